//! A question in the middle of an effect. Every step of its program that asks is a candidate.

use deckpilot_cards::{Effect, Subtype, Zones};
use deckpilot_protocol::{Action, Card, Zone};

use super::builder::{Builder, OPPONENT, OWN};
use super::question::Best;
use crate::pool::{AbilityData, Op};
use crate::set::{Id, Set};
use crate::state::{Entry, Frame, Move, Task};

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
}
