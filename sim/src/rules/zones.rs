//! Changes of zone.

use deckpilot_cards::{
    Counter, Event, Keywords, Layout, Marks, Rule, Subtype, Tally, Types, WayName, Zones,
};

use super::selectors::Past;
use crate::limits::Overflow;
use crate::pool::{AbilityData, FaceId, Rules};
use crate::set::{Id, Set};
use crate::state::{Happening, Link, Object, Position, Status};

/// Where things go, and how they arrive.
#[derive(Clone, Copy, Default)]
pub struct Trip {
    pub to: Zones,
    /// In a library: how many cards lie above it.
    pub depth: usize,
    pub tapped: bool,
    pub attacking: bool,
    pub transformed: bool,
    pub face_down: bool,
    pub under: Id,
    pub host: Id,
    pub counters: Option<(Counter, i32)>,
    pub link: Link,
    pub returns: bool,
}

impl Trip {
    pub const BOTTOM: usize = usize::MAX;

    pub fn to(zone: Zones) -> Self {
        Self { to: zone, ..Self::default() }
    }
}

impl<'p> Position<'p> {
    /// A new object, in no zone yet. `None` if the position is full.
    pub(crate) fn spawn(&mut self, face: FaceId, owner: Id) -> Option<Id> {
        let object = Object {
            card: face,
            face,
            owner,
            controller: owner,
            base_controller: owner,
            since: self.game.clock,
            ..Object::default()
        };
        let id = if let Some(id) = self.game.board.free.first() {
            self.game.board.free.remove(id);
            self[id] = object;
            id
        } else if self.objects.try_push(object).is_ok() {
            Id(self.objects.len() as u8 - 1)
        } else {
            self.game.overflow |= Overflow::OBJECTS;
            return None;
        };
        self.game.board.owned[owner.index()].insert(id);
        self.set_card(id, face);
        Some(id)
    }

    /// Makes an object this card.
    pub(crate) fn set_card(&mut self, id: Id, face: FaceId) {
        (self[id].card, self[id].face) = (face, face);
        self.forget_plays();
        let data = &self.pool[face];
        let zones = (data.playable_in - Zones::HAND) | data.mana_in;
        if !zones.is_empty() || !data.lurks_for.is_empty() {
            self.game.board.afield.insert(id);
            self.game.board.lurked |= data.lurks_for;
        }
    }

    pub(crate) fn spawn_token(&mut self, face: FaceId, owner: Id) -> Option<Id> {
        let id = self.spawn(face, owner)?;
        self.game.board.tokens.insert(id);
        Some(id)
    }

    /// A token or a copy ceases to exist.
    pub(crate) fn vanish(&mut self, id: Id) {
        self.take_from_library(id);
        self.shift(id, Zones::empty());
        self.game.board.gone.insert(id);
    }

    /// Only the zone's set and the object's own note of it.
    #[inline]
    pub(crate) fn shift(&mut self, id: Id, to: Zones) {
        let from = std::mem::replace(&mut self[id].zone, to);
        let zones = &mut self.game.board.zones;
        if let Some(zone) = zones.get_mut(from.bits().trailing_zeros() as usize) {
            zone.remove(id);
        }
        if let Some(zone) = zones.get_mut(to.bits().trailing_zeros() as usize) {
            zone.insert(id);
        }
    }

    pub(crate) fn take_from_library(&mut self, id: Id) {
        if self[id].zone == Zones::LIBRARY {
            let library = &mut self.player_mut(self[id].owner).library;
            if let Some(index) = library.iter().rposition(|card| *card == id) {
                library.remove(index);
            }
        }
    }

    pub(crate) fn move_one(&mut self, id: Id, trip: &Trip) -> bool {
        !self.move_all(Set::of(id), trip, &[]).is_empty()
    }

    /// Moves them at once. Those in `order` go first. Gives those that moved, wherever they ended.
    pub(crate) fn move_all(&mut self, ids: Set, trip: &Trip, order: &[Id]) -> Set {
        let ids = (ids - Set::PLAYERS).filter(|id| self.can_go(id, trip));
        if ids.is_empty() {
            return ids;
        }
        self.refresh();
        self.game.clock += 1;
        let exiled = ids.filter(|id| self.is_exiled_instead(id, trip.to));
        let to = |id| if exiled.has(id) { Zones::EXILE } else { trip.to };
        let leaving = ids & self.battlefield();
        leaving.into_iter().for_each(|id| self.announce_move(id, Zones::BATTLEFIELD, to(id)));
        let held = if leaving.is_empty() { Set::EMPTY } else { self.held_in_exile(leaving) };
        leaving.into_iter().for_each(|id| self.note_last_state(id));
        let first: Set = order.iter().copied().collect();
        let mut changed = Set::EMPTY;
        for id in order.iter().copied().filter(|id| ids.has(*id)).chain(ids - first) {
            if self[id].zone != to(id) {
                changed.insert(id);
            }
            self.relocate(id, &Trip { to: to(id), ..*trip });
        }
        self.stir();
        self.refresh();
        for id in changed - leaving - self.game.board.entering {
            self.announce_move(id, self[id].came_from, to(id));
        }
        if trip.to == Zones::BATTLEFIELD && self.game.board.unready.is_empty() {
            self.announce_arrivals();
        }
        for zone in [Zones::BATTLEFIELD, Zones::HAND, Zones::GRAVEYARD] {
            self.move_all(held.filter(|id| self[id].came_from == zone), &Trip::to(zone), &[]);
        }
        ids
    }

    fn note_last_state(&mut self, id: Id) {
        let board = &self.game.board;
        let worn = board.delicate.filter(|it| self[it].host == id);
        let wears = |kind| worn.any(|it| self[it].traits.has_subtype(kind));
        let mut status = self[id].status;
        status.set(Status::LEFT_TAPPED, board.tapped.has(id));
        status.set(Status::LEFT_ATTACKING, board.attacking.has(id));
        status.set(Status::LEFT_BLOCKING, board.blocking.has(id));
        status.set(Status::LEFT_ENCHANTED, wears(Subtype::AURA));
        status.set(Status::LEFT_EQUIPPED, wears(Subtype::EQUIPMENT));
        self[id].status = status;
    }

    fn can_go(&self, id: Id, trip: &Trip) -> bool {
        let (object, face) = (&self[id], &self.pool[self[id].face]);
        let is_token = self.game.board.tokens.has(id);
        let is_new = object.zone.is_empty() && !self.game.board.gone.has(id);
        if is_token && !is_new && !object.zone.intersects(Zones::BATTLEFIELD | Zones::STACK) {
            return false;
        }
        if trip.to != Zones::BATTLEFIELD {
            return object.zone != trip.to || trip.to == Zones::LIBRARY;
        }
        let has_back = matches!(face.layout, Layout::Transform | Layout::Modal);
        object.zone != Zones::BATTLEFIELD
            && if trip.transformed {
                has_back
            } else {
                trip.face_down || face.traits.is(Types::PERMANENT)
            }
    }

    fn is_exiled_instead(&self, id: Id, to: Zones) -> bool {
        let (object, traits) = (&self[id], self.traits(id, Past::NONE));
        let is_leaving = match object.zone {
            Zones::BATTLEFIELD => traits.has_keyword(Keywords::EXILED_IF_LEAVES),
            Zones::STACK => {
                matches!(
                    object.cast.way,
                    WayName::Flashback | WayName::JumpStart | WayName::Aftermath
                ) && to != Zones::BATTLEFIELD
            }
            _ => false,
        };
        if is_leaving || to != Zones::GRAVEYARD {
            return is_leaving;
        }
        let exiles_victims = |it: &Id| self[*it].traits.has_keyword(Keywords::EXILES_VICTIMS);
        let is_doomed = traits.has_keyword(Keywords::EXILED_IF_DIES)
            || object.counters.get(Counter::FINALITY) > 0
            || object
                .damaged_by
                .iter()
                .filter(|it| self.battlefield().has(**it))
                .any(exiles_victims);
        (object.zone == Zones::BATTLEFIELD && is_doomed)
            || traits.has_keyword(Keywords::EXILED_FOR_GRAVEYARD)
            || self.any_rule(Rules::EXILE_INSTEAD, |rule, cx| {
                matches!(rule, Rule::ExileInstead(filter, from)
                    if (from.is_empty() || from.intersects(object.zone)) && self.fits(filter, id, cx))
            })
    }

    /// The cards that are in exile only until one of these leaves.
    fn held_in_exile(&self, leaving: Set) -> Set {
        self.zone(Zones::EXILE).filter(|id| {
            self[id].status.contains(Status::RETURNS) && leaving.has(self[id].link.source)
        })
    }

    /// Counts a move and lets triggers see it.
    pub(crate) fn announce_move(&mut self, id: Id, from: Zones, to: Zones) {
        let (player, owner) = (self.controller(id, Past::NONE), self[id].owner);
        let (types, is_card) = (self.traits(id, Past::NONE).types, !self.game.board.tokens.has(id));
        let (is_land, dies) = (types.contains(Types::LAND), to == Zones::GRAVEYARD);
        if from == Zones::BATTLEFIELD {
            self.count(player, Tally::PermanentsLeft, 1);
            self.count(player, Tally::NonlandsLeft, (!is_land).into());
            self.count(
                player,
                Tally::CreaturesDied,
                (dies && types.contains(Types::CREATURE)).into(),
            );
        }
        if from == Zones::GRAVEYARD {
            self.count(owner, Tally::LeftGraveyard, 1);
        }
        if dies && is_card && types.intersects(Types::PERMANENT) {
            self.count(owner, Tally::Descents, 1);
        }
        self.raise(Happening {
            event: Event::Moves,
            subject: id,
            player,
            from,
            to,
            ..Happening::default()
        });
    }

    /// Makes it a new object in the zone.
    pub(crate) fn relocate(&mut self, id: Id, trip: &Trip) {
        let old = self[id];
        self.take_from_library(id);
        if trip.to == Zones::LIBRARY {
            let library = &mut self.player_mut(old.owner).library;
            if library.len() < library.capacity() {
                library.insert(library.len().saturating_sub(trip.depth), id);
            }
            if old.zone == Zones::LIBRARY {
                return;
            }
        }
        self.forget(id, old.zone);
        self.shift(id, trip.to);
        self.game.board.new.insert(id);
        self.game.board.is_unsettled |= self.game.board.tokens.has(id);
        let object = &mut self.objects[id.index()];
        (object.came_from, object.since) = (old.zone, self.game.clock);
        (object.marks, object.link, object.face) = (Marks::empty(), trip.link, old.card);
        object.status.set(Status::RETURNS, trip.returns && trip.to == Zones::EXILE);
        if old.zone != Zones::BATTLEFIELD {
            // What it was on the battlefield, or as a spell, is kept for one move.
            let Object { card, zone, came_from, since, owner, controller, link, .. } = *object;
            let cast = if old.zone == Zones::STACK { old.cast } else { Default::default() };
            let (face, status) = (card, object.status & Status::RETURNS);
            *object = Object {
                card,
                face,
                zone,
                came_from,
                since,
                owner,
                controller,
                link,
                cast,
                status,
                ..Object::default()
            };
        }
        if trip.to == Zones::BATTLEFIELD {
            self.arrive(id, &old, trip);
        }
    }

    /// Nothing that was about the old object is about the new one.
    pub(crate) fn forget(&mut self, id: Id, from: Zones) {
        let (pool, before) = (self.pool, self.ongoing.len());
        self.ongoing.retain(|ongoing| {
            let was_all = ongoing.about == Set::of(id);
            ongoing.about.remove(id);
            !was_all || matches!(pool[ongoing.ability], AbilityData::Triggered(_))
        });
        self.game.board.is_stale |= self.ongoing.len() < before;
        if from == Zones::STACK {
            self.stack.retain(|entry| entry.source != id || entry.ability.is_some());
        }
        if from == Zones::BATTLEFIELD {
            let board = &mut self.game.board;
            let [first, second] = &mut board.controlled;
            for set in [&mut board.tapped, &mut board.attacking, &mut board.blocking, first, second]
            {
                set.remove(id);
            }
            board.entering.remove(id);
            board.unready.remove(id);
            for other in self.battlefield() {
                let other = &mut self[other];
                other.host = if other.host == id { Id::NONE } else { other.host };
                if other.foe == id {
                    (other.foe, other.lost_foe) = (Id::NONE, id);
                }
            }
            self.touch_one(id);
        }
    }

    pub(crate) fn top_card(&self, player: Id) -> Set {
        self.player(player).library.last().copied().into_iter().collect()
    }

    /// Gives the card drawn.
    pub(crate) fn draw(&mut self, player: Id) -> Option<Id> {
        self.uncover(|game| game.top_card(player));
        let Some(&card) = self.player(player).library.last() else {
            self.player_mut(player).drew_from_nothing = true;
            self.game.board.is_unsettled = true;
            return None;
        };
        self.game.clock += 1;
        self.game.batch += 1;
        self.relocate(card, &Trip::to(Zones::HAND));
        let amount = self.count(player, Tally::Drawn, 1);
        self.stir();
        self.raise(Happening { amount, ..self.happening(Event::Drawn, card) });
        Some(card)
    }

    pub(crate) fn discard(&mut self, cards: Set) -> Set {
        let cards = cards & self.zone(Zones::HAND);
        let mad = cards.filter(|id| self.traits(id, Past::NONE).has_keyword(Keywords::MADNESS));
        self.move_all(cards - mad, &Trip::to(Zones::GRAVEYARD), &[]);
        self.move_all(mad, &Trip::to(Zones::EXILE), &[]);
        for id in cards {
            self.count(self[id].owner, Tally::Discarded, 1);
            self.raise(self.happening(Event::Discarded, id));
        }
        cards
    }

    pub(crate) fn sacrifice(&mut self, permanents: Set) -> Set {
        let permanents = permanents & self.battlefield();
        // Its triggers are of the moment after the move, as those of the move itself are.
        self.game.clock += 1;
        for id in permanents {
            self.count(self[id].controller, Tally::Sacrificed, 1);
            self.raise(self.happening(Event::Sacrificed, id));
        }
        self.game.clock -= 1;
        self.move_all(permanents, &Trip::to(Zones::GRAVEYARD), &[])
    }
}
