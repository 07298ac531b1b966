//! The stack, the play under way and the lasting effects, as a player sees them.

use deckpilot_cards::{
    Amount, Change, Colors, Duration, Effect, Keywords, Rule, Selector, Steps, Zones,
};
use deckpilot_protocol::{
    self as protocol, Card, Cause, EffectKind, LastingEffect, Play, State, Until,
};

use super::state::{View, unless_empty};
use crate::bridge::vocabulary::{self, DURATIONS, ZONES, word};
use crate::bridge::wording;
use crate::pool::{AbilityData, Op};
use crate::rules::Past;
use crate::set::{Id, Set};
use crate::state::{Asking, Entry, Frame, Move, Ongoing, Stage, Task};

impl<'p> View<'_, 'p> {
    /// The spells and abilities that are being announced or resolved, the innermost last.
    fn plays_under_way(&self) -> impl DoubleEndedIterator<Item = &Frame<'p>> {
        self.position.frames.iter().filter(|it| !matches!(it.task, Task::Enter | Task::Planned))
    }

    fn is_asked(&self) -> bool {
        self.position.question().is_some_and(|it| it.player == self.viewer)
    }

    pub(super) fn earlier_picks(&self) -> Set {
        let turn = &self.position.game.turn;
        match self.position.frames.last() {
            _ if !self.is_asked() => Set::EMPTY,
            Some(frame) => frame.picking.own - Set::PLAYERS,
            None if turn.step == Steps::CLEANUP && turn.stage == Stage::Begin => turn.handled,
            None => Set::EMPTY,
        }
    }

    /// The things that need an `id`.
    pub(super) fn referred_to(&self) -> Set {
        let position = self.position;
        let mut things = Set::EMPTY;
        let under_way = position.frames.iter().map(|frame| &frame.cx.entry);
        for entry in position.stack.iter().chain(under_way).chain(self.waiting()) {
            things.extend([entry.source, entry.subject, entry.other]);
            things.extend(entry.targets.iter().map(|target| target.id));
        }
        for ongoing in position.ongoing.iter() {
            things |= ongoing.about | Set::of(ongoing.source);
        }
        for id in position.battlefield() {
            things.extend([position[id].host, position[id].foe]);
        }
        things.extend(position.zone(Zones::EXILE).into_iter().map(|id| position[id].link.source));
        things
    }

    /// A trigger of a card in the opponent's hand is their secret until it goes on the stack.
    fn waiting(&self) -> impl Iterator<Item = &Entry> {
        let is_seen = |entry: &&Entry| {
            entry.you == self.viewer
                || !self.position[entry.source].zone.intersects(Zones::HAND | Zones::LIBRARY)
        };
        self.position.pending.iter().map(|pending| &pending.entry).filter(is_seen)
    }

    pub(super) fn stack(&self) -> Vec<Card> {
        let position = self.position;
        let is_spell = |frame: &&Frame| {
            frame.cx.ability.is_none() && position[frame.cx.source].zone == Zones::STACK
        };
        let waiting = position.stack.iter().map(|entry| self.entry(entry));
        waiting
            .chain(self.plays_under_way().filter(is_spell).map(|it| self.under_way(it)))
            .collect()
    }

    fn under_way(&self, frame: &Frame) -> Card {
        let card = self.entry(&frame.cx.entry);
        let is_resolving = matches!(frame.task, Task::Resolve | Task::Inline);
        let stage =
            if is_resolving { protocol::Stage::Resolving } else { protocol::Stage::Announcing };
        let play = card.play().clone().with_stage(Some(stage));
        card.with_play(unless_empty(play))
    }

    /// An ability's source is named even if it has gone to a hidden zone since.
    fn entry(&self, entry: &Entry) -> Card {
        let mut card = self.unmarked(entry.source).with_controller(Some(self.side(entry.you)));
        let play = self.play(entry);
        card.ability = entry.ability.is_some();
        card.id = self.id(entry.source).filter(|_| !card.ability);
        card.targets = play.targets.iter().flatten().cloned().collect();
        card.with_play(unless_empty(play))
    }

    pub(super) fn cast_record(&self, id: Id) -> Play {
        let cast = &self.position[id].cast;
        let mut play = Play::default().with_x((cast.x > 0).then_some(cast.x.into()));
        play.kicked = cast.kicked.into_iter().map(u32::from).sum();
        (play.via, play.from) = (vocabulary::via(cast.way), word(&ZONES, cast.from));
        // Only the colours and the total are remembered.
        let mut mana = [0; 6];
        let colors = cast.colors_spent & Colors::ANY_MANA;
        colors.iter().for_each(|color| mana[color.bits().trailing_zeros() as usize] = 1);
        let rest = cast.mana_spent.saturating_sub(colors.bits().count_ones() as u8);
        mana[(colors.bits().trailing_zeros() as usize).min(5)] += rest;
        play.with_mana_spent(vocabulary::mana_pool(mana))
    }

    fn play(&self, entry: &Entry) -> Play {
        let position = self.position;
        let mut play = Play::default();
        if let Some(ability) = entry.ability {
            play.activated = matches!(position.pool[ability], AbilityData::Activated(_));
            play.triggered = matches!(position.pool[ability], AbilityData::Triggered(_));
            play.text = Some(wording::ability(position.pool, ability).to_owned().into());
            play.source =
                self.id(entry.source).filter(|_| position[entry.source].since <= entry.time);
            play.cause = play.triggered.then(|| self.cause(entry));
        } else {
            play = self.cast_record(entry.source);
        }
        play.x = u32::try_from(entry.x).ok().filter(|x| *x > 0);
        play.modes = (0..u8::BITS).filter(|mode| entry.modes >> mode & 1 == 1).collect();
        let is_aimed =
            self.plays_under_way().all(|it| it.cx.entry != *entry || it.task == Task::Resolve);
        let is_there = |id: Id| !is_aimed || position[id].since <= entry.aimed;
        let targets = entry.targets.iter().map(|it| self.target(it.id).filter(|_| is_there(it.id)));
        play.targets = targets.collect();
        let is_open =
            |id: Id| !position[id].zone.intersects(Zones::HAND | Zones::LIBRARY | Zones::PLAYERS);
        let paid =
            entry.kept.filter(|id| is_open(id) || (entry.you == self.viewer && !id.is_player()));
        play.paid =
            self.in_order(paid).into_iter().map(|id| self.as_it_last_was(id, entry)).collect();
        play
    }

    fn as_it_last_was(&self, id: Id, entry: &Entry) -> Card {
        let (card, traits) = (self.unmarked(id), self.position.traits(id, Past(entry.time)));
        let size = |printed: Option<i32>, last: i16| printed.and(Some(last.into()));
        let (power, toughness) =
            (size(card.power, traits.power), size(card.toughness, traits.toughness));
        card.with_power(power).with_toughness(toughness).with_id(self.id(id))
    }

    fn cause(&self, entry: &Entry) -> Cause {
        Cause::default()
            .with_card(self.id(entry.subject))
            .with_other(self.id(entry.other))
            .with_player(entry.player.is_player().then(|| self.side(entry.player)))
            .with_amount((entry.amount != 0).then_some(entry.amount))
    }

    pub(super) fn effects(&self) -> Vec<LastingEffect> {
        let position = self.position;
        let mut effects: Vec<_> =
            position.ongoing.iter().filter_map(|it| self.effect(it)).collect();
        for id in position.battlefield() {
            let shield = || {
                LastingEffect::default()
                    .with_source(self.unmarked(id))
                    .with_kind(Some(EffectKind::Regeneration))
                    .with_affects(Vec::from_iter(self.target(id)))
                    .with_until(Some(Until::EndOfTurn))
            };
            effects.extend(std::iter::repeat_with(shield).take(position[id].regenerations.into()));
        }
        effects
    }

    /// `None` if it changes only permanents that have gone.
    fn effect(&self, ongoing: &Ongoing) -> Option<LastingEffect> {
        let (position, turn) = (self.position, &self.position.game.turn);
        let mut effect = LastingEffect::default().with_controller(Some(self.side(ongoing.you)));
        effect.affects = ongoing.about.into_iter().filter_map(|id| self.target(id)).collect();
        let has_begun = ongoing.you == turn.active && ongoing.turn < turn.number;
        effect.until = match ongoing.duration {
            Duration::ThroughYourNextTurn if has_begun => Some(Until::EndOfTurn),
            duration => word(&DURATIONS, duration),
        };
        effect.colors = vocabulary::color_words(ongoing.chosen.color);
        let mut play = Play::default();
        play.text = Some(wording::ability(position.pool, ongoing.ability).to_owned().into());
        play.source =
            self.id(ongoing.source).filter(|_| position[ongoing.source].since <= ongoing.time);
        play.x = u32::try_from(ongoing.amounts[0]).ok().filter(|x| *x > 0);
        effect.kind = Some(match &position.pool[ongoing.ability] {
            AbilityData::Static(data)
                if data.affects == Selector::Kept && ongoing.about.is_empty() =>
            {
                return None;
            }
            AbilityData::Static(data) => {
                let mut gained = Keywords::empty();
                for edit in &data.edits {
                    match edit.change {
                        Change::Gain(keywords) => gained |= keywords,
                        Change::Boost(Amount::X, Amount::Event) => {
                            [effect.power, effect.toughness] = ongoing.amounts.map(i32::from);
                        }
                        _ => {}
                    }
                }
                effect.keywords = vocabulary::keyword_words(gained - Keywords::RESTRICTIONS);
                EffectKind::Continuous
            }
            AbilityData::Rule { rule: Rule::Prevent(.., most), .. } => {
                let cx = crate::Position::entry_of_ongoing(ongoing).into();
                let left = |most| position.amount(most, &cx) - i32::from(ongoing.spent);
                effect.amount = most.as_ref().map(|most| left(most).max(0) as u32);
                EffectKind::Prevention
            }
            AbilityData::Triggered(_) => EffectKind::DelayedTrigger,
            _ => EffectKind::Restriction,
        });
        Some(effect.with_source(self.unmarked(ongoing.source).with_play(unless_empty(play))))
    }

    /// The fields of a step in the middle of a play.
    pub(super) fn add_step_of_play(&self, state: &mut State, asking: Asking) {
        let position = self.position;
        let frame = position.frames.last();
        let source = match asking {
            Asking::Defender(id) | Asking::Victim(id) | Asking::Untap(id) => Some(id),
            _ => frame.map(|frame| frame.cx.source),
        };
        state.source = source.map(|id| self.unmarked(id).with_id(self.id(id)));
        state.in_progress = self.plays_under_way().next_back().map(|frame| self.under_way(frame));
        state.waiting = self.waiting().map(|entry| self.entry(entry)).collect();
        state.mana_due = frame.map_or(0, |frame| self.mana_due(frame).max(0) as u32);
        let hand = position.cards(self.viewer, Zones::HAND).len()
            - self.picked.len().min(state.hand.len());
        let wanted = match (asking, frame) {
            (Asking::Pick(_), Some(frame)) => match frame.program.get(frame.at) {
                Some(Op::Pick { pick, .. }) if pick.total.is_none() => {
                    position.amount(&pick.count, &frame.cx) - self.picked.len() as i32
                }
                _ => 1,
            },
            (Asking::Pick(_), None) if position.game.turn.stage == Stage::Begin => hand as i32 - 7,
            (Asking::Pick(_), None) if position.game.turn.stage != Stage::Priority => {
                hand as i32 + state.mulligans as i32 - 7
            }
            _ => 1,
        };
        let offered = position.moves().iter().filter(|it| matches!(it, Move::Pick(_))).count();
        let most = if wanted > 7 { offered as i32 } else { wanted };
        state.picks_left = most.max(1) as u32;
        state.pending_draws = self.pending_draws();
    }

    fn mana_due(&self, frame: &Frame) -> i32 {
        let (pool, source) = (self.position.pool, &self.position[frame.cx.source]);
        let cost = match frame.cx.ability.map(|ability| &pool[ability]) {
            _ if matches!(frame.task, Task::Pay(_)) => return frame.bill.mana.value(),
            _ if matches!(
                frame.task,
                Task::Resolve | Task::Inline | Task::Enter | Task::Retarget(_)
            ) =>
            {
                None
            }
            Some(AbilityData::Activated(it)) => Some(&it.cost),
            Some(_) => None,
            None => frame.casting.price.or_else(|| {
                pool[source.card].ways.get(usize::from(frame.casting.way))?.cost.as_ref()
            }),
        };
        cost.map_or(0, |cost| cost.mana.value() + i32::from(cost.mana.x) * frame.cx.x)
    }

    fn pending_draws(&self) -> u32 {
        let (position, pool) = (self.position, self.position.pool);
        let program = |entry: &Entry| match entry.ability.map(|ability| &pool[ability]) {
            Some(AbilityData::Activated(it)) => &it.script.program[..],
            Some(_) => &[],
            None => &pool[position[entry.source].face].spell.program[..],
        };
        let is_own = |entry: &Entry| entry.you == self.viewer;
        let waiting = position.stack.iter().filter(|entry| is_own(entry)).map(program);
        let under_way = self.plays_under_way().filter(|frame| is_own(&frame.cx)).map(|frame| {
            let rest = frame.program.get(frame.at..).unwrap_or_default();
            if frame.task == Task::Resolve { rest } else { program(&frame.cx) }
        });
        let draws = |op: &Op| match op {
            Op::Act(Effect::Draw(Selector::You, Amount::Number(count))) => {
                u32::try_from(*count).ok()
            }
            _ => None,
        };
        waiting.chain(under_way).filter_map(|program| program.iter().find_map(draws)).sum()
    }
}
