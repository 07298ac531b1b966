//! A question in the middle of an effect. Every step of its program that asks is a candidate.

use deckpilot_cards::{Effect, Event, Node, Pick, Place, Selector, Subtype, Tally, Zones};
use deckpilot_protocol::{Action, Card, Zone};

use super::Approximations;
use super::builder::{Builder, OPPONENT, OWN};
use super::question::Best;
use crate::pool::{AbilityData, Op, operand};
use crate::set::{Id, Set};
use crate::state::{Context, Entry, Frame, Happening, Loop, Move, Position, Task};

impl<'c, 'r> Builder<'c, 'r> {
    pub fn ask_resolving(&self, card: &Card, best: &mut Best<'c, 'r>) {
        if best.is_settled() {
            return;
        }
        let mut builder = self.clone();
        if !card.ability && self.asking_place().is_none() {
            builder.take_from_next_zone(card);
        }
        let entries = match builder.add_spell(card) {
            Some(spell) => vec![builder.spell_entry(card, spell)],
            None => builder.ability_entries(card),
        };
        for entry in entries {
            let program = &builder.position.script_of(&entry).program;
            let is_inline = builder
                .position
                .activated(entry.ability)
                .is_some_and(|it| it.is_mana || it.is_special());
            let mut builder = builder.clone();
            if is_inline {
                builder.position.game.turn.priority = entry.you;
            }
            let frame =
                Frame::new(entry, if is_inline { Task::Inline } else { Task::Resolve }, program);
            // The Undercity's program takes a player out of their room, and an engine has not yet.
            if entry.source.is_player() && card.play().x.is_none() {
                builder.clone().resume(frame.clone(), Set::EMPTY, best);
            }
            builder.ask_within(&frame, best);
        }
    }

    /// An engine may list a resolving spell where it will go, and not on the stack.
    fn take_from_next_zone(&mut self, card: &Card) {
        let owner = Self::player(card.controller.as_ref(), OWN);
        let traits = &self.position.pool[self.cards.identify(card).face].traits;
        let is_exiled = traits.subtypes.contains(&Subtype::ADVENTURE)
            || card.play().from == Some(Zone::Graveyard);
        let zones = if is_exiled {
            [Zones::EXILE, Zones::GRAVEYARD]
        } else {
            [Zones::GRAVEYARD, Zones::EXILE]
        };
        let early = if traits.subtypes.contains(&Subtype::OMEN) {
            self.position.player(owner).library.first().copied()
        } else {
            self.find(card, &zones, owner).filter(|id| self.position[*id].owner == owner)
        };
        early.into_iter().filter(|_| !card.token).for_each(|id| self.take_out(id));
    }

    /// What is done as a permanent enters. An engine may show it there already, or not yet.
    pub fn ask_entering(&self, card: &'r Card, best: &mut Best<'c, 'r>) {
        let pool = self.position.pool;
        let face = &pool[self.cards.identify(card).face];
        let programs = face.abilities.iter().filter_map(|ability| match &pool[*ability] {
            AbilityData::Enters(program) => Some(program),
            _ => None,
        });
        for (index, program) in programs.enumerate() {
            let mut builder = self.clone();
            let Some(id) = builder.entering(card).filter(|_| !best.is_settled()) else { return };
            let board = &mut builder.position.game.board;
            (board.entering, board.unready, board.readied) =
                (Set::of(id), Set::of(id), index as u8 + 1);
            let x = builder.position[id].cast.x.into();
            builder.tick();
            let entry = Entry { x, subject: id, ..builder.position.entry_of(id) };
            builder.ask_within(&Frame::new(entry, Task::Enter, program), best);
        }
    }

    fn entering(&mut self, card: &'r Card) -> Option<Id> {
        let state = self.state;
        let named = self.permanents_named(card) & self.position.controlled(OWN);
        let newest = named.into_iter().max_by_key(|id| self.position[*id].since);
        let is_new =
            |id: &Id| self.position.game.board.new.has(*id) || self.request.sequence.is_none();
        let on_stack =
            self.asking_place().map(|place| &state.stack[place]).filter(|it| !it.ability);
        let id = match newest.filter(is_new) {
            Some(id) if on_stack.is_none() => id,
            _ => {
                let is_played = on_stack.is_none() && state.in_progress.is_none();
                if let Some(held) = self.find(card, &[Zones::HAND], OWN).filter(|_| is_played) {
                    self.take_out(held);
                }
                let id = self.add_permanent(on_stack.unwrap_or(card), OWN)?;
                self.position[id].status |= crate::state::Status::SUMMONING_SICK;
                self.position.game.board.new.insert(id);
                if self.position[id].traits.has_keyword(deckpilot_cards::Keywords::ENTERS_TAPPED) {
                    self.position.game.board.tapped.insert(id);
                }
                let host = on_stack.and_then(|spell| self.target(spell.targets.first()?));
                self.position[id].host = host.unwrap_or(Id::NONE);
                id
            }
        };
        self.refresh();
        Some(id)
    }

    fn ask_within(&self, start: &Frame<'c>, best: &mut Best<'c, 'r>) {
        for (at, op) in start.program.iter().enumerate() {
            let owners = match op {
                Op::Pick { pick, .. }
                    if pick.group.zones.intersects(Zones::HAND | Zones::LIBRARY) =>
                {
                    &[OWN, OPPONENT][..]
                }
                Op::Order(_) => &[OWN, OPPONENT],
                Op::Pick { .. } | Op::May { .. } | Op::OneOf { .. } | Op::Cast { .. } => &[OWN],
                Op::Act(
                    Effect::ChooseColor(_)
                    | Effect::ChooseType(_)
                    | Effect::ChooseNumber(_)
                    | Effect::AddMana(..)
                    | Effect::CopySpell(..),
                ) => &[OWN],
                _ => &[],
            };
            for &owner in owners {
                if best.is_settled() || !self.can_reach(start, at) {
                    break;
                }
                let (mut builder, mut frame) = (self.clone(), Frame { at, ..start.clone() });
                builder.recall(&mut frame);
                if self.state.waiting.is_empty() {
                    builder.recall_draws(&frame);
                }
                if matches!(op, Op::Act(Effect::CopySpell(..))) {
                    builder.take_back_copy(&mut frame);
                }
                let guesses = builder.lay_out_cards(&mut frame, owner);
                builder.resume(frame, guesses, best);
            }
        }
    }

    /// Runs the frame. It counts only if it asks before it has done anything.
    pub fn resume(mut self, frame: Frame<'c>, guesses: Set, best: &mut Best<'c, 'r>) {
        let (at, task, is_from_start) = (frame.at, frame.task, frame.cx.source.is_player());
        self.position.call(frame);
        self.position.advance();
        let outer = self.position.frames.first();
        let is_cast = self.position.frames.len() > 1;
        if outer.is_some_and(|it| {
            it.task == task && (it.at == at || is_from_start || (is_cast && it.at == at + 1))
        }) {
            self.drop_picks(guesses);
            self.offer_to_decline();
            best.consider(&self);
        }
    }

    /// An engine may ask for the pick of an optional effect at once, with `done` to decline it.
    fn offer_to_decline(&mut self) {
        let position = &mut self.position;
        let is_optional = position.frames.last().is_some_and(|frame| {
            let steps = frame.at.checked_sub(1).and_then(|before| frame.program.get(before..));
            matches!(steps, Some([Op::May { .. }, Op::Pick { .. }, ..]))
                && frame.picking.all.is_empty()
        });
        let is_offered = self.request.options.iter().any(|option| option.action == Action::Done);
        if is_optional && is_offered && !position.moves().contains(&Move::Done) {
            position.offer(Move::Done);
        }
    }

    /// An engine lists a copy on the stack while its targets are chosen. It is made again.
    fn take_back_copy(&mut self, frame: &mut Frame) {
        let position = &self.position;
        let Some(&top) = position.stack.last().filter(|top| top.ability.is_none()) else { return };
        let is_like = |it: &&Entry| {
            it.ability.is_none() && position.name(it.source) == position.name(top.source)
        };
        let made = position.stack.iter().filter(is_like).count() as i32 - 1;
        let is_own = frame.cx.ability.is_none()
            && position.name(frame.cx.source) == position.name(top.source);
        if made == 0 && !is_own && !position.game.board.tokens.has(top.source) {
            return;
        }
        let times = frame.program[..frame.at].iter().rev().find_map(|op| match op {
            Op::LoopTimes(times) => Some(position.amount(times, &frame.cx)),
            _ => None,
        });
        if let Some((inner, times)) = frame.loops.last_mut().zip(times) {
            inner.times = (times - made).clamp(0, crate::limits::REPEATS);
        }
        self.position.stack.pop();
        self.take_out(top.source);
    }

    /// Not if it is within a mode that was not chosen.
    fn can_reach(&self, frame: &Frame, at: usize) -> bool {
        frame.cx.modes == 0
            || frame.program[..at].iter().all(|op| match op {
                Op::JumpUnless(test @ deckpilot_cards::Condition::Mode(_), to) if *to > at => {
                    self.position.holds(test, &frame.cx)
                }
                _ => true,
            })
    }

    /// Gives the frame what the earlier steps have most likely left in it.
    fn recall(&mut self, frame: &mut Frame<'c>) {
        let (program, at, position) = (frame.program, frame.at, &self.position);
        frame.cx.did = true;
        for (index, op) in program[..at].iter().enumerate() {
            let cx = &mut frame.cx;
            let is_open = matches!(program.get(index + 1), Some(Op::Round(end)) if *end > at);
            match op {
                Op::LoopOver(things) if is_open => {
                    let all = position.select(things, cx);
                    let each = if all.has(OWN) { OWN } else { all.first().unwrap_or(Id::NONE) };
                    let is_last = each == OWN && position.game.turn.active != OWN;
                    let left = if is_last { Set::EMPTY } else { all - Set::of(each) };
                    frame.loops.try_push(Loop { left, times: 0, outer: cx.each });
                    cx.each = each;
                }
                Op::LoopTimes(_) if is_open => {
                    _ = frame.loops.try_push(Loop { outer: cx.each, ..Loop::default() })
                }
                Op::May { player, skip, .. } if *skip > at => {
                    cx.actor = position.players(player, cx).next().unwrap_or(cx.actor);
                }
                Op::OneOf { player, branches } => {
                    let last = branches.last().map_or(at, |branch| branch.start).min(at);
                    if !program[last..at].iter().any(|op| matches!(op, Op::Settle { .. })) {
                        cx.actor = position.players(player, cx).next().unwrap_or(cx.actor);
                    }
                }
                Op::Keep => cx.entry.kept |= cx.memory.them,
                Op::Save => frame.saved = cx.memory,
                Op::Act(effect) => self.recall_action(effect, cx),
                _ => {}
            }
        }
    }

    /// Not every engine shows the triggers that wait for the effect to end. Those of its own draws
    /// can be worked out.
    fn recall_draws(&mut self, frame: &Frame) {
        let position = &mut self.position;
        let draws = frame.program[..frame.at].iter().map(|op| match op {
            Op::Act(Effect::Draw(player, count)) if position.select(player, &frame.cx).has(OWN) => {
                position.amount(count, &frame.cx).max(0)
            }
            _ => 0,
        });
        let (count, drawn) = (draws.sum::<i32>(), position.tally(OWN, Tally::Drawn));
        for amount in (drawn - count).max(0) + 1..=drawn {
            position.raise(Happening { amount, ..position.happening(Event::Drawn, OWN) });
        }
    }

    fn recall_action(&self, effect: &Effect, cx: &mut Context) {
        let position = &self.position;
        let newest = |things: Set, count: usize| {
            let mut ids: Vec<Id> = things.into_iter().collect();
            ids.sort_by_key(|id| std::cmp::Reverse(position[*id].since));
            ids.into_iter().take(count).collect::<Set>()
        };
        let things = match (effect, operand(effect)) {
            (Effect::Draw(_, count), _) => {
                newest(position.cards(OWN, Zones::HAND), position.amount(count, cx).max(0) as usize)
            }
            (
                Effect::Move(top @ (Selector::Top(player, _) | Selector::Until(player, _)), place),
                _,
            ) => {
                let zone = if *place == Place::Graveyard { Zones::GRAVEYARD } else { Zones::EXILE };
                let cards =
                    position.cards(position.players(player, cx).next().unwrap_or(OWN), zone);
                cx.memory.seen = match top {
                    Selector::Top(_, count) => {
                        newest(cards, position.amount(count, cx).max(0) as usize)
                    }
                    _ => {
                        (cards & position.game.board.new).filter(|id| position[id].marks.is_empty())
                    }
                };
                cx.memory.seen
            }
            (Effect::Look(things) | Effect::Reveal(things), _) if *things != Selector::Them => {
                cx.memory.seen = position.select(things, cx);
                cx.memory.seen
            }
            (_, Some(things)) => {
                cx.memory.done = position.select(things, cx);
                if !matches!(effect, Effect::Select(_)) && !matches!(things, Selector::All(_)) {
                    return;
                }
                cx.memory.done
            }
            _ => return,
        };
        (cx.memory.them, cx.memory.done) = (things, things);
    }

    /// Puts the cards on offer, and the earlier picks, where the step takes them from. Gives the
    /// cards beside them whose faces are guesses.
    fn lay_out_cards(&mut self, frame: &mut Frame<'c>, owner: Id) -> Set {
        let (pick, zones) = match &frame.program[frame.at] {
            Op::Pick { pick, .. } => (Some(pick), pick.group.zones),
            Op::Order(_) => (None, Zones::LIBRARY),
            _ => return Set::EMPTY,
        };
        let hidden_zone = [Zones::LIBRARY, Zones::HAND]
            .into_iter()
            .find(|it| zones.contains(*it) && (*it, owner) != (Zones::HAND, OWN));
        let visible = [Zones::HAND, Zones::GRAVEYARD, Zones::EXILE]
            .into_iter()
            .find(|it| zones.contains(*it));
        let picked = self.put_picked(owner, hidden_zone.or(visible).unwrap_or(Zones::BATTLEFIELD));
        let picking = &mut frame.picking;
        (picking.all, picking.own) = (picked, picked);
        picked.into_iter().for_each(|id| _ = picking.order.try_push(id));
        if let Some(pick) = pick {
            self.recall_other_chooser(pick, frame);
        }
        let Some(zone) = hidden_zone else { return Set::EMPTY };
        let mut shown = picked;
        let options = self
            .request
            .options
            .iter()
            .filter(|it| matches!(it.action, Action::Choose | Action::Target));
        for card in options.filter_map(|option| option.card.as_ref()) {
            let is_elsewhere = zones != zone && self.find(card, &[zones - zone], owner).is_some();
            if !is_elsewhere {
                shown.extend(self.unveil(self.cards.identify(card).card, owner, zone, shown));
            }
        }
        let is_among_seen = pick.is_none_or(|pick| {
            (&pick.group as &dyn Node)
                .contains(&|it| matches!(it, Selector::Seen | Selector::Them | Selector::Top(..)))
        });
        if zone == Zones::HAND {
            frame.cx.memory.seen = self.position.cards(owner, Zones::HAND);
        } else if is_among_seen {
            return self.lay_out_top(frame, pick, owner, shown);
        }
        self.hidden
    }

    /// Where both players pick at once, a request does not show what the first has picked.
    fn recall_other_chooser(&mut self, pick: &Pick, frame: &mut Frame) {
        if self.position.choosers(pick, &frame.cx).eq([OPPONENT, OWN]) {
            let cx = Position::as_chooser(pick, OPPONENT, &frame.cx);
            let among = self.position.group(&pick.group, &cx);
            let count = self.position.amount(&pick.count, &cx).max(0) as usize;
            frame.picking.all.extend(among.into_iter().take(count));
            frame.picking.finished = 1;
            if among.len() > count || pick.up_to {
                self.approximations |= Approximations::GUESSED_CHOICE;
            }
        }
    }

    /// The cards that were looked at and are not on offer do not fit, or are copies of an option.
    fn lay_out_top(
        &mut self,
        frame: &mut Frame<'c>,
        pick: Option<&Pick>,
        owner: Id,
        shown: Set,
    ) -> Set {
        let position = &self.position;
        let is_move = |op: &&Op| matches!(op, Op::Act(Effect::Move(Selector::Them, _)));
        let since_look = frame.program[..frame.at].iter().rev().take_while(|op| {
            !matches!(op, Op::Act(Effect::Look(_) | Effect::Reveal(Selector::Top(..))))
        });
        let has_moved = since_look.filter(is_move).count() > 0;
        let count =
            if has_moved { 0 } else { frame.cx.memory.seen.len().saturating_sub(shown.len()) };
        let mut others: Vec<Id> =
            (position.cards(owner, Zones::LIBRARY) - shown).into_iter().collect();
        others.sort_by_key(|&id| {
            let mut cx = frame.cx;
            (cx.memory.seen, cx.memory.them, cx.each) = (Set::of(id), Set::of(id), OWN);
            let fits = pick.is_none_or(|pick| position.fits(&pick.group.filter, id, &cx));
            (fits, !shown.any(|it| position[it].card == position[id].card))
        });
        let guesses: Set = others.into_iter().take(count).collect();
        let library = &mut self.position.player_mut(owner).library;
        library.sort_by_key(|id| (shown.has(*id), guesses.has(*id)));
        (frame.cx.memory.seen, frame.cx.memory.them) = (shown | guesses, shown | guesses);
        self.pinned = shown;
        guesses
    }

    /// A request has taken them out of their zone.
    pub fn put_picked(&mut self, owner: Id, zone: Zones) -> Set {
        let (state, mut picked) = (self.state, Set::EMPTY);
        for card in &state.picked {
            let placed = self.permanents.iter().find(|(_, known)| std::ptr::eq(*known, card));
            picked.extend(match (zone, owner) {
                _ if placed.is_some() => placed.map(|(id, _)| *id),
                (Zones::BATTLEFIELD, _) => self.add_permanent(card, owner),
                (Zones::LIBRARY, _) | (Zones::HAND, OPPONENT) => {
                    self.unveil(self.cards.identify(card).card, owner, zone, picked)
                }
                _ => self.put(card, owner, zone),
            });
        }
        self.refresh();
        picked
    }
}
