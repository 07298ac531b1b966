//! A question of a spell or an ability that is going on the stack.
//!
//! The play is begun again, and its earlier choices are made as the request shows them. Every
//! question on the way is a candidate, so it does not matter in what order the engine asks.

use deckpilot_cards::{Marks, WayName, Zones};
use deckpilot_protocol::Card;

use super::Approximations;
use super::board::cast_record;
use super::builder::{Builder, OWN};
use super::question::Best;
use super::stack::program_of;
use crate::pool::Op;
use crate::rules::offered_as;
use crate::set::{Id, Set};
use crate::state::{Asking, Casting, Entry, Frame, Move, Task};

/// The choices that the request shows, and that have not been made again yet.
#[derive(Clone)]
struct Shown {
    targets: Vec<Id>,
    modes: Vec<u32>,
    picked: Set,
    depth: u32,
}

/// No play asks more than this before the question that is looked for.
const MOST_STEPS: u32 = 40;

impl<'c, 'r> Builder<'c, 'r> {
    pub fn ask_announcing(&self, card: &Card, best: &mut Best<'c, 'r>) {
        let zones = [Zones::BATTLEFIELD, Zones::GRAVEYARD, Zones::HAND];
        for zone in zones.into_iter().take(if self.state.picked.is_empty() { 1 } else { 3 }) {
            if !best.is_settled() {
                self.announce(card, zone, best);
            }
        }
        if !card.ability && !best.is_settled() {
            self.clone().ask_new_targets(card, best);
        }
    }

    /// With the earlier picks of a cost taken to be from this zone.
    fn announce(&self, card: &Card, zone: Zones, best: &mut Best<'c, 'r>) {
        let mut builder = self.clone();
        let picked = builder.put_picked(OWN, zone);
        if card.ability {
            for entry in builder.ability_entries(card) {
                let is_triggered = builder.position.activated(entry.ability).is_none();
                let is_aimed =
                    !entry.targets.is_empty() || builder.position.script_of(&entry).aims.is_empty();
                // An engine may take an ability's mana before it asks for the other costs.
                if is_aimed && self.state.in_progress.is_some() && self.state.mana_due == 0 {
                    builder.ask_later_cost(entry, Casting::default(), picked, best);
                }
                let fresh = Entry { targets: Default::default(), modes: 0, ..entry };
                let task = if is_triggered { Task::Offer } else { Task::Modes };
                let fresh = if is_triggered { fresh } else { Entry { kept: Set::EMPTY, ..fresh } };
                let sources = if is_triggered || card.play().source.is_some() {
                    Set::of(entry.source)
                } else {
                    builder.possible_sources(card, &entry)
                };
                for source in sources {
                    let entry = Entry { source, life: builder.position[source].since, ..fresh };
                    builder.clone().replay(Frame::new(entry, task, &[]), card, picked, best);
                }
                builder.ask_later_cost(entry, Casting::default(), picked, best);
            }
        } else {
            builder.ask_casting(card, picked, best);
        }
    }

    /// A request may name an ability's source only by its name.
    fn possible_sources(&self, card: &Card, entry: &Entry) -> Set {
        let position = &self.position;
        let own = position.controlled(OWN) | position.cards(OWN, Zones::HAND | Zones::GRAVEYARD);
        let can_activate = |id| entry.ability.is_some_and(|it| position.can_activate(id, it, OWN));
        let able = own.filter(|id| self.matcher().names(card, id) && can_activate(id));
        if able.is_empty() { Set::of(entry.source) } else { position.distinct_things(able) }
    }

    fn ask_casting(mut self, card: &Card, picked: Set, best: &mut Best<'c, 'r>) {
        let record = cast_record(card.play());
        let from = match record.way {
            _ if record.from.intersects(Zones::HAND | Zones::GRAVEYARD | Zones::EXILE)
                && card.play().from.is_some() =>
            {
                record.from
            }
            WayName::Flashback | WayName::Escape | WayName::Retrace => Zones::GRAVEYARD,
            WayName::Madness | WayName::Plot | WayName::Foretell => Zones::EXILE,
            _ => Zones::HAND,
        };
        // Until its way is chosen, a card is still where it was.
        let is_on_stack = self.asking_place().is_some();
        let in_place = self
            .find(card, &[from, Zones::HAND, Zones::EXILE, Zones::GRAVEYARD], OWN)
            .filter(|_| !is_on_stack);
        let Some(id) = self.ids.of(card).or(in_place).or_else(|| self.put(card, OWN, from)) else {
            return;
        };
        let pool = self.position.pool;
        let face = self.cards.identify(card).face;
        if pool[face].layout == deckpilot_cards::Layout::Prepare && face != self.position[id].card {
            self.position.set_card(id, face);
            self.position.game.board.tokens.insert(id);
            self.position.shift(id, Zones::empty());
        }
        self.position[id].marks |= match record.way {
            WayName::Foretell => Marks::FORETOLD,
            WayName::Plot => Marks::PLOTTED,
            _ => Marks::empty(),
        };
        let entry = self.position.context_for(id, OWN).entry;
        let mut castings = self.castings(id, record.way);
        castings.sort_by_cached_key(|casting| !self.is_castable(id, *casting));
        for casting in castings {
            self.clone().replay(
                Frame { casting, ..Frame::new(entry, Task::Way, &[]) },
                card,
                picked,
                best,
            );
        }
        if is_on_stack {
            self.position.shift(id, Zones::STACK);
            (self.position[id].cast, self.position[id].face) =
                (record, self.face_cast_by(id, record.way));
            let way = pool[self.position[id].card].ways.iter().position(|it| it.name == record.way);
            let casting =
                Casting { way: way.unwrap_or(0) as u8, name: record.way, ..Casting::default() };
            if !pool[self.position[id].card].ways.is_empty() {
                let entry = self.spell_entry(card, id);
                self.ask_later_cost(entry, casting, picked, best);
            }
        }
    }

    fn is_castable(&mut self, id: Id, like: Casting<'c>) -> bool {
        let position = &mut self.position;
        let ways = position.castings(id, OWN, &position.permits(OWN));
        like.is_now
            || ways
                .into_iter()
                .any(|it| offered_as(it.name) == like.name && position.can_cast(id, OWN, it))
    }

    /// How the card may have come to be cast, the likeliest first.
    fn castings(&self, id: Id, way: WayName) -> Vec<Casting<'c>> {
        let (pool, object) = (self.position.pool, &self.position[id]);
        let now = |name, price| Casting { way: 0, name, price, is_now: true };
        let programs = pool[object.card].abilities.iter().flat_map(|it| program_of(pool, *it));
        let by_itself = programs.filter_map(|op| match op {
            Op::Cast { name, cost, .. } if *name == way || object.zone == Zones::EXILE => {
                Some(now(*name, Some(&**cost)))
            }
            _ => None,
        });
        let mut castings: Vec<Casting> = by_itself.collect();
        let mut names = vec![offered_as(way)];
        if way == WayName::Normal {
            names.extend(
                pool[object.card].ways.iter().map(|it| offered_as(it.name)).filter(|it| *it != way),
            );
        }
        castings.extend(names.into_iter().map(|name| Casting { name, ..Casting::default() }));
        if object.zone != Zones::HAND || way == WayName::Free {
            // The request no longer shows what let it be cast.
            let is_paid = self.state.mana_due > 0;
            castings.push(now(way, (!is_paid).then_some(&pool.no_cost)));
        }
        castings
    }

    fn replay(mut self, frame: Frame<'c>, card: &Card, picked: Set, best: &mut Best<'c, 'r>) {
        if best.is_settled() {
            return;
        }
        let play = card.play();
        let targets = play
            .targets
            .iter()
            .flatten()
            .chain(card.targets.iter().filter(|_| play.targets.is_empty()));
        let targets =
            targets.take(crate::limits::TARGETS).filter_map(|it| self.target(it)).collect();
        let modes = play.modes.iter().copied().take(8).collect();
        self.tick();
        self.keep_priority(&frame);
        self.position.call(frame);
        self.position.advance();
        self.walk(card, Shown { targets, modes, picked, depth: 0 }, best);
    }

    fn walk(&self, card: &Card, mut shown: Shown, best: &mut Best<'c, 'r>) {
        let (position, play) = (&self.position, card.play());
        let frame = position
            .frames
            .last()
            .filter(|it| !matches!(it.task, Task::Resolve | Task::Inline | Task::Enter));
        let (Some(question), Some(frame)) = (position.question(), frame) else { return };
        if best.is_settled() || shown.depth > MOST_STEPS {
            return;
        }
        shown.depth += 1;
        let moves = position.moves();
        let offered = |answer: Move| Some(answer).filter(|it| moves.contains(it));
        let known = match question.asking {
            Asking::Target if !shown.targets.is_empty() => {
                offered(Move::Pick(shown.targets[0])).inspect(|_| _ = shown.targets.remove(0))
            }
            Asking::Mode if !shown.modes.is_empty() => {
                offered(Move::Mode(shown.modes.remove(0) as u8))
            }
            Asking::Pick(_) => shown
                .picked
                .into_iter()
                .find_map(|id| offered(Move::Pick(id)).inspect(|_| shown.picked.remove(id))),
            Asking::Kicker(0) if play.kicked > 0 => {
                offered(Move::Yes).or(offered(Move::Number(play.kicked.min(255) as u8)))
            }
            Asking::X => play.x.and_then(|x| offered(Move::Number(x.min(255) as u8))),
            _ => None,
        };
        if known.is_none() && shown.picked.is_empty() {
            best.consider(self);
        }
        let is_past = play.stage.is_some();
        let implied = match question.asking {
            Asking::Way if is_past => {
                let (way, face) = (cast_record(play).way, self.cards.identify(card).face);
                let ways = &position.pool[position[frame.cx.source].card].ways;
                let index = ways
                    .iter()
                    .position(|it| it.name == way && (way != WayName::Normal || it.face == face));
                index.and_then(|index| offered(Move::Mode(index as u8)))
            }
            Asking::Kicker(_) if is_past => offered(Move::No).or(offered(Move::Number(0))),
            Asking::Mode | Asking::Target | Asking::Pick(_) if is_past => offered(Move::Done),
            _ => None,
        };
        let guesses = match question.asking {
            Asking::Way | Asking::Mode | Asking::Branch | Asking::Kicker(_) | Asking::Confirm => {
                moves
            }
            _ => &moves[moves.len().saturating_sub(1)..],
        };
        let sure = known.or(implied);
        for &answer in if sure.is_some() { sure.as_slice() } else { guesses } {
            let mut next = self.clone();
            if sure.is_none() && moves.len() > 1 && question.asking != Asking::Branch {
                next.approximations |= Approximations::GUESSED_CHOICE;
            }
            next.position.play(answer);
            next.walk(card, shown.clone(), best);
        }
        // An engine may show a choice before it has asked for it.
        if known.is_some() && shown.picked.is_empty() && !best.is_settled() {
            best.consider(self);
        }
    }

    /// A cost that is asked for once the mana and the first cost have been paid.
    fn ask_later_cost(
        &self,
        entry: Entry,
        casting: Casting<'c>,
        picked: Set,
        best: &mut Best<'c, 'r>,
    ) {
        for (index, cost) in self.position.costs(&entry.into(), casting).enumerate() {
            for (at, op) in cost.program.iter().enumerate() {
                let asks = match op {
                    Op::Pick { pick, .. } => {
                        (picked - self.position.group(&pick.group, &entry.into())).is_empty()
                    }
                    _ => matches!(op, Op::OneOf { .. }),
                };
                if asks && !best.is_settled() {
                    let mut frame = Frame {
                        casting,
                        at,
                        ..Frame::new(entry, Task::Pay(index as u8), &cost.program)
                    };
                    (frame.picking.all, frame.picking.own) = (picked, picked);
                    let mut builder = self.clone();
                    builder.keep_priority(&frame);
                    builder.resume(frame, Set::EMPTY, best);
                }
            }
        }
    }

    /// A player who casts or activates with priority gets it back.
    fn keep_priority(&mut self, frame: &Frame) {
        let is_by_effect = frame.casting.is_now && frame.casting.price.is_some();
        if frame.task != Task::Offer && !is_by_effect {
            self.position.game.turn.priority = frame.cx.you;
        }
    }

    /// A copy's.
    fn ask_new_targets(mut self, card: &Card, best: &mut Best<'c, 'r>) {
        let Some(copy) = self.add_spell(card).filter(|_| card.token) else { return };
        let entry = self.spell_entry(card, copy);
        for index in 0..entry.targets.len() {
            self.clone().resume(
                Frame::new(entry, Task::Retarget(index as u8), &[]),
                Set::EMPTY,
                best,
            );
        }
    }
}
