//! Permanents that enter the battlefield.

use deckpilot_cards::{Counter, Event, Keywords, Rule, Steps, Tally, Types, Zones};

use super::zones::Trip;
use crate::pool::{AbilityData, FaceId, Has, Rules};
use crate::set::Id;
use crate::state::{Entry, Frame, Happening, Object, Position, Status, Task};

impl Position<'_> {
    pub(crate) fn arrive(&mut self, id: Id, old: &Object, trip: &Trip) {
        let (pool, turn) = (self.pool, self.game.turn);
        let object = &mut self[id];
        object.face = match pool[old.card].other {
            _ if trip.face_down => FaceId::FACE_DOWN,
            Some(back) if trip.transformed => back,
            _ if old.zone == Zones::STACK => old.face,
            _ => old.card,
        };
        let face = &pool[object.face];
        object.base_controller = if trip.under.is_player() { trip.under } else { old.owner };
        (object.controller, object.traits) = (object.base_controller, face.traits);
        (object.status, object.host) = (Status::SUMMONING_SICK, trip.host);
        let is_in_combat = Steps::COMBAT.contains(turn.step) && turn.has_attacks;
        if trip.attacking && is_in_combat && object.controller == turn.active {
            object.foe = turn.active.opponent();
            self.game.board.attacking.insert(id);
        }
        let board = &mut self.game.board;
        if trip.tapped || face.traits.has_keyword(Keywords::ENTERS_TAPPED) {
            board.tapped.insert(id);
        }
        board.entering.insert(id);
        if face.traits.has.contains(Has::ENTERS) || board.rules.contains(Rules::OTHERS_ENTER) {
            board.unready.insert(id);
        }
        self.touch_one(id);
        if let Some(loyalty) = &face.printed.loyalty {
            let loyalty = self.amount(loyalty, &self.entry_on_arrival(id).into());
            self.add_counters(id, Counter::LOYALTY, loyalty);
        }
        if let Some((kind, count)) = trip.counters {
            self.add_counters(id, kind, count);
        }
    }

    fn entry_on_arrival(&self, id: Id) -> Entry {
        Entry { x: self[id].cast.x.into(), subject: id, ..self.entry_of(id) }
    }

    /// Begins the next thing that is done as a permanent enters, or else announces them all.
    pub(crate) fn admit(&mut self) {
        let Some(id) = self.game.board.unready.first() else { return self.announce_arrivals() };
        let pool = self.pool;
        let own = self.abilities(id).filter_map(|ability| match &pool[ability] {
            AbilityData::Enters(program) => Some((self.entry_on_arrival(id), program)),
            _ => None,
        });
        let rulers = (self.game.board.rulers - self.game.board.entering).into_iter();
        let standing = rulers.flat_map(|it| self.abilities(it).map(move |ability| (it, ability)));
        let standing = standing.map(|(ruler, ability)| (self.entry_of(ruler), ability));
        let lasting = self.ongoing.iter().map(|it| (Self::entry_of_ongoing(it), it.ability));
        let imposed = standing.chain(lasting).filter_map(|(entry, ability)| {
            let AbilityData::Rule { rule: Rule::OthersEnter(filter, _), when, program } =
                &pool[ability]
            else {
                return None;
            };
            let entry = Entry { subject: id, time: self.game.clock, ..entry };
            (self.holds(when, &entry.into()) && self.fits(filter, id, &entry.into()))
                .then_some((entry, program))
        });
        let next = own.chain(imposed).nth(self.game.board.readied.into());
        match next.filter(|_| self.game.board.readied < u8::MAX) {
            Some((entry, program)) => {
                self.game.board.readied += 1;
                self.call(Frame::new(entry, Task::Enter, program));
            }
            None => {
                self.game.board.unready.remove(id);
                self.game.board.readied = 0;
            }
        }
    }

    pub(crate) fn announce_arrivals(&mut self) {
        let arrivals = std::mem::take(&mut self.game.board.entering);
        self.stir();
        self.refresh();
        for id in arrivals {
            let Object { controller: player, came_from: from, counters, .. } = self[id];
            let types = self[id].traits.types;
            let is_land = types.contains(Types::LAND);
            self.count(
                player,
                if is_land { Tally::LandsEntered } else { Tally::NonlandsEntered },
                1,
            );
            self.count(player, Tally::CreaturesEntered, types.contains(Types::CREATURE).into());
            self.count(player, Tally::ArtifactsEntered, types.contains(Types::ARTIFACT).into());
            self.announce_move(id, from, Zones::BATTLEFIELD);
            self.raise(Happening { from, ..self.happening(Event::Enters, id) });
            counters.iter().for_each(|(kind, count)| self.announce_counters(id, kind, count));
            if self.pool[self[id].face].last_chapter > 0 {
                self.add_counters(id, Counter::LORE, 1);
            }
        }
    }
}
