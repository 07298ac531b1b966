//! What an effect has done before the step that asks, as far as a request lets that be worked out.

use deckpilot_cards::{Effect, Event, Node, Pick, Place, Selector, Tally, Zones};
use deckpilot_protocol::Action;

use super::Approximations;
use super::builder::{Builder, OPPONENT, OWN};
use crate::pool::{Op, operand};
use crate::set::{Id, Set};
use crate::state::{Context, Frame, Happening, Loop, Position};

impl<'c> Builder<'c, '_> {
    /// Gives the frame what the earlier steps have most likely left in it.
    pub fn recall(&mut self, frame: &mut Frame<'c>) {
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
    pub fn recall_draws(&mut self, frame: &Frame) {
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
    pub fn lay_out_cards(&mut self, frame: &mut Frame<'c>, owner: Id) -> Set {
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
