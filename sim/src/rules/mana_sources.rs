//! What a player could get mana from.

use arrayvec::ArrayVec;
use deckpilot_cards::{
    Colors, Effect, Frequency, Keywords, Mana, Rule, Selector, Stat, Types, Zones,
};

use super::selectors::Past;
use crate::pool::{AbilityId, ActivatedData, Has, Rules, operand};
use crate::set::{Id, Set};
use crate::state::{Bill, Context, Position};

/// More are not looked at.
const SOURCES: usize = 96;
/// Of an ability that could be used any number of times in one payment.
const MOST_USES: i32 = 20;

/// Some mana. Each one of it can be any of the kinds. With no kind, it pays only generic mana.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub kinds: Colors,
    pub count: u8,
}

pub type Yield = tinyvec::ArrayVec<[Batch; 5]>;

/// How it is used. The payer prefers the earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Means {
    Delve,
    Improvise,
    /// It taps, and that is all.
    #[default]
    Tap,
    Convoke,
    Ability(AbilityId),
}

/// One way to use one thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Source {
    /// What it can tap or exile besides, and how many of those it must.
    pub helpers: Set,
    pub needs: u8,
    pub id: Id,
    pub means: Means,
    pub gives: Yield,
    /// Generic mana.
    pub fee: u8,
    pub life: u8,
    pub uses: u8,
    pub taps: bool,
    pub is_spent: bool,
    /// What is left over is lost.
    pub is_restricted: bool,
    /// The lower is used first.
    pub rank: u16,
}

impl Source {
    pub fn total(&self) -> i32 {
        self.gives.iter().map(|batch| i32::from(batch.count)).sum()
    }

    pub fn kinds(&self) -> Colors {
        self.gives.iter().map(|batch| batch.kinds).collect()
    }

    fn one(id: Id, means: Means, kinds: Colors) -> Self {
        let mut gives = Yield::new();
        gives.push(Batch { kinds, count: 1 });
        let is_spent = means == Means::Delve;
        Self { id, means, gives, uses: 1, taps: !is_spent, is_spent, ..Self::default() }
    }
}

pub type Sources = ArrayVec<Source, SOURCES>;

/// What an ability adds. One part of it may have to be all of one kind, which is still open.
#[derive(Default)]
struct Output {
    gives: Yield,
    open: Option<usize>,
    is_restricted: bool,
}

impl<'p> Position<'p> {
    /// Fills `sources`, which is too large to be returned cheaply.
    pub(crate) fn find_sources(&self, bill: &Bill, sources: &mut Sources) {
        let (board, &Bill { payer: player, spell, helps, .. }) = (&self.game.board, bill);
        let own = self.controlled(player) - board.entering;
        for id in board.producers & own {
            let (traits, is_tapped) = (&self[id].traits, board.tapped.has(id));
            if traits.has.contains(Has::MANA) && !traits.has_keyword(Keywords::CANT_ACTIVATE) {
                self.add_abilities(id, spell, !is_tapped && !self.is_summoning_sick(id), sources);
            }
            if !is_tapped && !self.plain_mana(id).is_empty() {
                _ = sources.try_push(Source::one(id, Means::Tap, self.plain_mana(id)));
            }
        }
        if board.rules.contains(Rules::EXTRA_MANA) {
            sources.iter_mut().filter(|it| it.taps).for_each(|it| self.add_extra_mana(it));
        }
        for id in board.afield & self.cards(player, Zones::HAND | Zones::GRAVEYARD) {
            if self.pool[self[id].card].mana_in.intersects(self[id].zone) {
                self.add_abilities(id, spell, false, sources);
            }
        }
        if !helps.is_empty() {
            self.add_helps(player, own - board.tapped, helps, sources);
        }
    }

    fn add_helps(&self, player: Id, untapped: Set, helps: Keywords, sources: &mut Sources) {
        let mut add = |id, means, kinds| _ = sources.try_push(Source::one(id, means, kinds));
        for id in untapped {
            let traits = &self[id].traits;
            if helps.contains(Keywords::CONVOKE) && traits.is(Types::CREATURE) {
                add(id, Means::Convoke, traits.colors);
            } else if helps.contains(Keywords::IMPROVISE) && traits.is(Types::ARTIFACT) {
                add(id, Means::Improvise, Colors::empty());
            }
        }
        if helps.contains(Keywords::DELVE) {
            let cards = self.cards(player, Zones::GRAVEYARD) - self.game.board.tokens;
            cards.into_iter().for_each(|id| add(id, Means::Delve, Colors::empty()));
        }
    }

    fn add_abilities(&self, id: Id, spell: Id, can_tap: bool, sources: &mut Sources) {
        for ability in self.abilities(id) {
            let Some(data) = self.activated(Some(ability)) else { continue };
            if !data.mana_kinds.is_empty()
                && data.zone.intersects(self[id].zone)
                && (can_tap || !data.cost.taps_source)
                && !self.is_spent(id, data.limit)
            {
                self.add_ability(id, ability, data, spell, sources);
            }
        }
    }

    fn add_ability(
        &self,
        id: Id,
        ability: AbilityId,
        data: &ActivatedData,
        spell: Id,
        sources: &mut Sources,
    ) {
        let cx = self.context_of(id);
        let mut bill = Bill::of(cx.you);
        if !self.holds(&data.when, &cx) || !self.set_aside_parts(&data.cost, &cx, &mut bill, false)
        {
            return;
        }
        let mut output = Output::default();
        self.foresee(&data.effect, spell, &cx, &mut output);
        let (taps, is_spent) = (data.cost.taps_source, data.cost.spends_source);
        let is_single = taps || is_spent || data.limit.frequency != Frequency::Freely;
        let mut source = Source {
            id,
            means: Means::Ability(ability),
            gives: output.gives,
            fee: data.cost.mana.generic.min(255) as u8,
            life: bill.life.min(255) as u8,
            uses: if is_single { 1 } else { self.most_uses(data, &cx) as u8 },
            taps,
            is_spent,
            is_restricted: output.is_restricted,
            ..Source::default()
        };
        if let Some(part) = data.cost.parts.first()
            && let Some(Selector::Choose(pick)) = operand(part)
        {
            let cx = Self::as_chooser(pick, cx.you, &cx);
            source.helpers = self.group(&pick.group, &cx) - self.game.board.tapped;
            source.needs = self.amount(&pick.count, &cx).clamp(0, 255) as u8;
        }
        let Some(open) = output.open else {
            sources.extend((source.total() > 0 && !sources.is_full()).then_some(source));
            return;
        };
        for kind in output.gives[open].kinds {
            source.gives[open].kinds = kind;
            _ = sources.try_push(source);
        }
    }

    fn most_uses(&self, data: &ActivatedData, cx: &Context) -> i32 {
        let uses = data.cost.parts.iter().map(|part| match part {
            Effect::RemoveCounters(things, kind, count) => {
                let stat = kind.map_or(Stat::AllCounters, Stat::Counters);
                let holder = self.select(things, cx).first().unwrap_or(cx.source);
                self.stat(stat, holder, cx, Past::NONE) / self.amount(count, cx).max(1)
            }
            Effect::Tap(_) | Effect::PayLife(_) | Effect::Move(Selector::Choose(_), _) => MOST_USES,
            _ => 1,
        });
        uses.min().unwrap_or(MOST_USES).min(MOST_USES)
    }

    fn foresee(&self, effect: &Effect, spell: Id, cx: &Context, output: &mut Output) {
        match effect {
            Effect::Sequence(steps) => {
                steps.iter().for_each(|it| self.foresee(it, spell, cx, output))
            }
            Effect::If(test, then, or) => {
                self.foresee(if self.holds(test, cx) { then } else { or }, spell, cx, output);
            }
            Effect::AddMana(_, mana) => {
                let is_allowed = |filter| spell.is_some() && self.fits(filter, spell, cx);
                let batch = self.batch(mana, cx);
                output.is_restricted |= mana.only_for.is_some();
                if mana.only_for.as_ref().is_none_or(is_allowed)
                    && batch.count > 0
                    && output.gives.try_push(batch).is_none()
                    && !mana.mixed
                    && batch.count > 1
                    && batch.kinds.bits().count_ones() > 1
                {
                    output.open = Some(output.gives.len() - 1);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn batch(&self, mana: &Mana, cx: &Context) -> Batch {
        let chosen = if mana.or_chosen { self.chosen_color(cx) } else { Colors::empty() };
        let kinds = (mana.colors | chosen) & Colors::ANY_MANA;
        let count = if kinds.is_empty() { 0 } else { self.amount(&mana.amount, cx).clamp(0, 255) };
        Batch { kinds, count: count as u8 }
    }

    fn add_extra_mana(&self, source: &mut Source) {
        self.any_rule(Rules::EXTRA_MANA, |rule, cx| {
            if let Rule::ExtraMana(filter, mana) = rule
                && self.fits(filter, source.id, cx)
            {
                source.gives.try_push(self.batch(mana, cx));
            }
            false
        });
    }

    /// Whether it has to be given up to make mana.
    pub(crate) fn is_spent_for_mana(&self, id: Id) -> bool {
        let mut abilities = self.abilities(id).filter_map(|ability| self.activated(Some(ability)));
        abilities.any(|data| data.is_automatic && data.cost.spends_source)
    }
}
