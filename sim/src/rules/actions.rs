//! The effects that are done to things.

use deckpilot_cards::{Amount, Arrival, Effect, Event, Place, Selector, Zones};

use super::damage::Hit;
use super::selectors::Past;
use super::zones::Trip;
use crate::limits;
use crate::pool::{FaceId, operand};
use crate::set::{Id, Set};
use crate::state::{Context, Detail, Frame, Happening, Link, Position};

/// Where a card can have counters.
const COUNTED: Zones = Zones::BATTLEFIELD.union(Zones::EXILE).union(Zones::PLAYERS);

/// Whether it finds things afresh, and if so whether on top of a library.
fn finding(things: &Selector) -> Option<bool> {
    match things {
        Selector::All(_) => Some(false),
        Selector::Top(..) | Selector::Until(..) => Some(true),
        Selector::Only(inner, _) => finding(inner),
        Selector::Both(parts) => parts.iter().find_map(finding),
        _ => None,
    }
}

impl<'p> Position<'p> {
    /// Sets `Them` and `Seen` for an action's main operand.
    pub(crate) fn note_operand(operand: &Selector, things: Set, cx: &mut Context) {
        if let Some(is_top) = finding(operand) {
            cx.memory.them = things;
            if is_top {
                cx.memory.seen = things;
            }
        }
    }

    pub(crate) fn act(&mut self, effect: &'p Effect, frame: &mut Frame<'p>) -> Option<()> {
        let Some(operand) = operand(effect) else { return self.act_alone(effect, frame) };
        self.game.batch += 1;
        if finding(operand) == Some(true) {
            self.game.library_mattered = true;
            self.uncover(|game| game.present(operand, &frame.cx));
        }
        let things = self.present(operand, &frame.cx);
        let done = match effect {
            Effect::Move(_, place) => {
                // The first that was picked ends on top, so it goes last.
                let mut order = std::mem::take(&mut frame.picking.order);
                if *place == Place::Top {
                    order.reverse();
                }
                self.send(things, place, &order, &mut frame.cx)
            }
            Effect::Select(_) | Effect::Look(_) | Effect::Reveal(_) => {
                self.regard(effect, things, &mut frame.cx);
                Self::note_operand(operand, things, &mut frame.cx);
                frame.cx.did = !things.is_empty();
                return Some(());
            }
            Effect::Announce(_, action) => {
                for id in self.select(operand, &frame.cx) {
                    let detail = Detail::Action(action);
                    self.raise(Happening { detail, ..self.happening(Event::Announced, id) });
                }
                return Some(());
            }
            _ => self.act_on(things, effect, &mut frame.cx),
        };
        let cx = &mut frame.cx;
        (cx.memory.done, cx.did) = (done, !done.is_empty());
        if !matches!(effect, Effect::CreateCopy(..)) {
            Self::note_operand(operand, things, cx);
        }
        Some(())
    }

    fn regard(&mut self, effect: &Effect, things: Set, cx: &mut Context) {
        cx.memory.them = things;
        // To show one of the cards that were looked at does not put the others out of mind.
        let is_among_seen = operand(effect).is_some_and(|it| finding(it).is_none())
            && (things - cx.memory.seen).is_empty();
        if !matches!(effect, Effect::Select(_)) && !is_among_seen {
            cx.memory.seen = things;
        }
        if matches!(effect, Effect::Reveal(_)) && self.notices.is_some() {
            for id in things {
                let happening = self.happening(Event::Announced, id);
                self.tell(Happening { detail: Detail::Reveal, ..happening });
            }
        }
    }

    /// Gives the things that were affected.
    fn act_on(&mut self, things: Set, effect: &Effect, cx: &mut Context) -> Set {
        let permanents = things & self.battlefield();
        let mut follow = |moved: Set| {
            cx.followed |= moved;
            moved
        };
        match effect {
            Effect::Destroy(_) => follow(self.destroy(things)),
            Effect::Discard(_) => follow(self.discard(things)),
            Effect::Sacrifice(what) => {
                let is_own = crate::pool::is_this(what);
                let yours = permanents.filter(|id| !is_own || self[id].controller == cx.you);
                cx.followed |= yours;
                self.sacrifice(yours)
            }
            Effect::Damage(sources, amount, _) => self.damage(sources, amount, things, cx),
            Effect::Fight(_, other) => self.fight(things, self.present(other, cx)),
            Effect::Tap(_) => self.tap(things),
            Effect::Untap(_) => self.untap(things),
            Effect::Counter(spells, to) => self.counter(spells, to, cx),
            Effect::CreateCopy(of, arrival) => {
                let faces: arrayvec::ArrayVec<_, { limits::OBJECTS }> = (self.select(of, cx)
                    - Set::PLAYERS)
                    .into_iter()
                    .map(|id| self[id].face)
                    .collect();
                self.create(faces.into_iter(), arrival, cx)
            }
            Effect::Mark(_, marks) => things.filter(|id| {
                self.mark(id, *marks);
                true
            }),
            Effect::Transform(_) => permanents.filter(|id| self.transform(id)),
            Effect::TurnUp(_) => permanents.filter(|id| self.turn_up(id)),
            Effect::LeaveCombat(_) => {
                self.leave_combat(permanents);
                permanents
            }
            Effect::AddCounters(..)
            | Effect::RemoveCounters(..)
            | Effect::Proliferate(_)
            | Effect::CopyCounters(..) => self.change_counters(things, effect, cx),
            _ => things.filter(|id| self.alter(id, effect, cx)),
        }
    }

    fn alter(&mut self, id: Id, effect: &Effect, cx: &Context) -> bool {
        let is_permanent = self[id].zone == Zones::BATTLEFIELD;
        match effect {
            Effect::Unmark(_, marks) => self[id].marks -= *marks,
            Effect::Regenerate(_) if is_permanent => {
                self[id].regenerations = self[id].regenerations.saturating_add(1);
            }
            Effect::Attach(_, None) if is_permanent => self[id].host = Id::NONE,
            Effect::Attach(_, Some(hosts)) if is_permanent => {
                let host = self.present(hosts, cx).first();
                let Some(host) = host.filter(|host| self.can_attach(id, *host)) else {
                    return false;
                };
                self[id].host = host;
            }
            Effect::BecomeCopy(_, of) if is_permanent => {
                let Some(model) = (self.select(of, cx) - Set::PLAYERS).first() else {
                    return false;
                };
                // It enters as the model would.
                if self.game.board.entering.has(id) && self[id].face != self[model].face {
                    self.game.board.readied = 0;
                    self.count_step();
                }
                self[id].face = self[model].face;
            }
            _ => return false,
        }
        self.touch();
        true
    }

    fn change_counters(&mut self, things: Set, effect: &Effect, cx: &mut Context) -> Set {
        let (mut total, mut things) = (0, things & self.zone(COUNTED));
        let count = match effect {
            Effect::AddCounters(.., count) | Effect::RemoveCounters(.., count) => {
                self.amount(count, cx)
            }
            Effect::CopyCounters(_, to) => {
                things = self.present(to, cx) & self.zone(COUNTED);
                0
            }
            _ => 1,
        };
        let changed = things.filter(|id| {
            let before = total;
            let own = self.counters(id, Past::NONE).iter().filter(|it| !it.0.is_bookkeeping());
            match effect {
                Effect::AddCounters(_, kind, _) => total += self.add_counters(id, *kind, count),
                Effect::RemoveCounters(_, Some(kind), _) => {
                    total += self.remove_counters(id, *kind, count);
                }
                Effect::RemoveCounters(..) => own.for_each(|(kind, _)| {
                    total += self.remove_counters(id, kind, count - (total - before));
                }),
                Effect::CopyCounters(from, _) => {
                    for model in self.select(from, cx) {
                        for (kind, count) in self.counters(model, Past::of(from, cx)).iter() {
                            total += self.add_counters(id, kind, count);
                        }
                    }
                }
                _ => own.for_each(|(kind, _)| total += self.add_counters(id, kind, 1)),
            }
            total > before
        });
        cx.done_amount = total;
        changed
    }

    fn damage(&mut self, sources: &Selector, amount: &Amount, to: Set, cx: &mut Context) -> Set {
        let (past, mut hurt, mut total) = (Past::of(sources, cx), Set::EMPTY, 0);
        let even = self.amount(amount, cx);
        for source in self.select(sources, cx) - Set::PLAYERS {
            let mut dealt = 0;
            hurt |= to.filter(|to| {
                let amount = match amount {
                    Amount::Share => self.amount(amount, &Context { each: to, ..*cx }),
                    _ => even,
                };
                let more = self.deal_damage(Hit { source, past, to, amount, is_combat: false });
                dealt += more;
                more > 0
            });
            self.link_life(source, past, dealt);
            total = limits::clamp(total + dealt).into();
        }
        cx.done_amount = total;
        hurt
    }

    fn fight(&mut self, ones: Set, others: Set) -> Set {
        let creatures = self.game.board.creatures;
        let (Some(one), Some(other)) = ((ones & creatures).first(), (others & creatures).first())
        else {
            return Set::EMPTY;
        };
        let hits = [(one, other), (other, one)].map(|(source, to)| {
            let amount = self[source].traits.power.into();
            Hit { source, past: Past::NONE, to, amount, is_combat: false }
        });
        for hit in hits {
            let dealt = self.deal_damage(hit);
            self.link_life(hit.source, hit.past, dealt);
        }
        Set::of(one) | Set::of(other)
    }

    /// Gives those that moved.
    pub(crate) fn send(&mut self, things: Set, to: &Place, order: &[Id], cx: &mut Context) -> Set {
        let link = Link { source: cx.source, life: cx.life };
        let library = |depth| Trip { depth, ..Trip::to(Zones::LIBRARY) };
        let source = &self[cx.source];
        let trip = match to {
            Place::Graveyard => Some(Trip::to(Zones::GRAVEYARD)),
            Place::Hand => Some(Trip::to(Zones::HAND)),
            Place::Exile => Some(Trip { link, ..Trip::to(Zones::EXILE) }),
            Place::ExileWhileHere => (source.zone == Zones::BATTLEFIELD && source.since == cx.life)
                .then_some(Trip { link, returns: true, ..Trip::to(Zones::EXILE) }),
            Place::Top | Place::Shuffled => Some(library(0)),
            Place::Bottom => Some(library(Trip::BOTTOM)),
            Place::FromTop(place) => Some(library((*place).max(1) as usize - 1)),
            Place::Battlefield(arrival) => self.arrival(arrival, cx),
        };
        let moved = trip.map_or(Set::EMPTY, |trip| self.move_all(things, &trip, order));
        if *to == Place::Shuffled {
            let owners: Set = moved.into_iter().map(|id| self[id].owner).collect();
            owners.into_iter().for_each(|owner| self.shuffle(owner));
        }
        cx.followed |= moved;
        cx.memory.seen -= moved;
        moved
    }

    /// `None` if what it must be attached to has gone.
    fn arrival(&self, arrival: &Arrival, cx: &Context) -> Option<Trip> {
        let Arrival { tapped, attacking, transformed, face_down, .. } = *arrival;
        let host = match &arrival.attached_to {
            Some(hosts) => (self.present(hosts, cx)
                & self.zone(Zones::BATTLEFIELD | Zones::PLAYERS))
            .first()?,
            None => Id::NONE,
        };
        let under = match &arrival.under {
            Some(players) => self.players(players, cx).next()?,
            None => Id::NONE,
        };
        let counters = arrival.counter.map(|kind| (kind, self.amount(&arrival.counters, cx)));
        let trip = Trip::to(Zones::BATTLEFIELD);
        Some(Trip { tapped, attacking, transformed, face_down, under, host, counters, ..trip })
    }

    pub(crate) fn create(
        &mut self,
        faces: impl Iterator<Item = FaceId>,
        arrival: &Arrival,
        cx: &mut Context,
    ) -> Set {
        self.game.batch += 1;
        let mut tokens = Set::EMPTY;
        if let Some(trip) = self.arrival(arrival, cx) {
            let owner = if trip.under.is_player() { trip.under } else { cx.you };
            let made: Set = faces.map_while(|face| self.spawn_token(face, owner)).collect();
            tokens = self.move_all(made, &trip, &[]);
            (made - tokens).into_iter().for_each(|id| self.vanish(id));
        }
        (cx.memory.them, cx.memory.done, cx.did) = (tokens, tokens, !tokens.is_empty());
        cx.followed |= tokens;
        tokens
    }
}
