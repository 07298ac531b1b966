//! The cards that a request shows, in their zones.

use deckpilot_cards::{Colors, Counter, Marks, Node, Place, Steps, Subtype, Types, WayName, Zones};
use deckpilot_protocol::{Card, Play, Plotted};

use super::Approximations;
use super::builder::{Builder, OPPONENT, OWN};
use crate::bridge::cues;
use crate::bridge::vocabulary::{self, ZONES, meaning};
use crate::limits::clamp;
use crate::pool::{AbilityData, FaceId};
use crate::set::Id;
use crate::state::{CastRecord, Link, Status};

impl<'r> Builder<'_, 'r> {
    pub fn add_zones(&mut self) {
        let (state, opponent) = (self.state, &self.state.opponent);
        let zones = [
            (&state.hand, OWN, Zones::HAND),
            (&state.graveyard, OWN, Zones::GRAVEYARD),
            (&opponent.graveyard, OPPONENT, Zones::GRAVEYARD),
        ];
        for (cards, owner, zone) in zones {
            cards.iter().for_each(|card| _ = self.put(card, owner, zone));
        }
        for (cards, player) in [(&state.battlefield, OWN), (&opponent.battlefield, OPPONENT)] {
            cards.iter().for_each(|card| _ = self.add_permanent(card, player));
        }
        // Other cards may refer to a permanent that has been picked, or count it.
        let is_permanent = |card: &&Card| card.keywords.is_some() || card.tapped;
        state.picked.iter().filter(is_permanent).for_each(|card| _ = self.add_permanent(card, OWN));
        for (cards, owner) in [(&state.exile, OWN), (&opponent.exile, OPPONENT)] {
            cards.iter().for_each(|card| _ = self.add_exiled(card, owner));
        }
        for (id, card) in self.permanents.clone() {
            let host = card.attached_to.as_ref().and_then(|host| self.ids.get(host));
            self.position[id].host = host.unwrap_or_else(|| self.likely_host(id));
            if host.is_some() && self.position[id].cast.way == WayName::Bestow {
                self.position[id].face = self.face_cast_by(id, WayName::Bestow);
            }
            self.add_combat(id, card);
            self.start_engines(id);
        }
        let turn = &mut self.position.game.turn;
        turn.has_attacks = !self.position.game.board.attacking.is_empty();
        turn.has_blocks = turn.has_attacks && turn.step.bits() >= Steps::BLOCKERS.bits();
    }

    /// `None` if the position is full.
    pub fn put(&mut self, card: &Card, owner: Id, zone: Zones) -> Option<Id> {
        let identity = self.cards.identify(card);
        self.tick();
        let id = self.position.put(identity.card, owner, zone)?;
        self.ids.insert(card, id);
        if zone.intersects(Zones::BATTLEFIELD | Zones::STACK) {
            self.position[id].face = identity.face;
        }
        if identity.is_token {
            self.position.game.board.tokens.insert(id);
        }
        if vocabulary::is_hidden(card) {
            self.hidden.insert(id);
        } else if identity.card == FaceId::UNKNOWN || !self.cards.is_exact(identity.card) {
            self.approximations |= Approximations::INEXACT_CARD;
        }
        Some(id)
    }

    pub fn add_permanent(&mut self, card: &'r Card, controller: Id) -> Option<Id> {
        let shown = card.status();
        let id =
            self.put(card, Self::player(shown.owner.as_ref(), controller), Zones::BATTLEFIELD)?;
        self.permanents.push((id, card));
        let has_mark = |mark: &str| shown.marks.iter().any(|it| it == mark);
        let counters = self.counters(&card.counters);
        let cast = cast_record(card.play());
        let face = match cast.way {
            _ if vocabulary::is_hidden(card) || has_mark("face_down") => self.face_down(id, card),
            WayName::Prototype => self.face_cast_by(id, WayName::Prototype),
            _ => self.position[id].face,
        };
        let pool = self.position.pool;
        let object = &mut self.position[id];
        (object.face, object.traits) = (face, pool[face].traits);
        (object.controller, object.base_controller) = (controller, controller);
        (object.counters, object.cast, object.marks) =
            (counters, cast, vocabulary::marks(&shown.marks));
        object.damage = clamp(card.damage.min(i16::MAX as u32) as i32);
        object.status.set(Status::SUMMONING_SICK, card.summoning_sick || shown.newly_controlled);
        object.status.set(Status::ATTACKED, has_mark("attacked"));
        object.status.set(Status::DAMAGED, card.damage > 0);
        object.chosen.color = vocabulary::colors(&shown.chosen) & Colors::FIVE;
        object.chosen.subtype = shown.chosen.iter().find_map(|word| Subtype::named(word));
        let board = &mut self.position.game.board;
        if card.tapped {
            board.tapped.insert(id);
        }
        if shown.arrived {
            board.new.insert(id);
        }
        shown.used.iter().take(16).for_each(|text| self.mark_used(id, text));
        Some(id)
    }

    pub fn face_down(&self, id: Id, card: &Card) -> FaceId {
        let mut ways = self.position.pool[self.position[id].card].ways.iter();
        let has_ward = card.keywords.iter().flatten().any(|keyword| keyword == "ward")
            || vocabulary::way(card.play().via.as_ref()) == WayName::Disguise
            || ways.any(|way| way.name == WayName::Disguise);
        if has_ward { FaceId::DISGUISED } else { FaceId::FACE_DOWN }
    }

    pub fn face_cast_by(&self, id: Id, name: WayName) -> FaceId {
        let object = &self.position[id];
        let mut ways = self.position.pool[object.card].ways.iter();
        ways.find(|way| way.name == name).map_or(object.face, |way| way.face)
    }

    fn mark_used(&mut self, id: Id, text: &str) {
        let (pool, face) = (self.position.pool, self.position[id].face);
        let limit = |ability| match &pool[ability] {
            AbilityData::Activated(it) => Some((ability, it.limit)),
            _ => None,
        };
        let limits = pool[face].abilities.iter().copied().filter_map(limit);
        if let Some((_, limit)) =
            limits.min_by_key(|it| cues::distance_to_ability(text, pool, face, it.0))
        {
            self.position.spend(id, limit);
        }
    }

    /// An Aura of which the request does not say what it enchants stays, on anything that it can.
    fn likely_host(&self, id: Id) -> Id {
        let position = &self.position;
        // In the middle of a play its host may just have gone.
        let may_be_loose = self.state.in_progress.is_some();
        if may_be_loose || !position[id].traits.subtypes.contains(&Subtype::AURA) {
            return Id::NONE;
        }
        let hosts = position.zone(Zones::BATTLEFIELD | Zones::PLAYERS).into_iter();
        let is_likely =
            |host: &Id| (position[*host].controller == position[id].controller) != host.is_player();
        hosts
            .filter(|host| position.can_attach(id, *host))
            .max_by_key(is_likely)
            .unwrap_or(Id::NONE)
    }

    /// Whoever has a permanent that gives speed has some, even if the request does not say.
    fn start_engines(&mut self, id: Id) {
        let (pool, player) = (self.position.pool, self.position[id].controller);
        let gives_speed = pool[self.position[id].face].abilities.iter().any(|ability| {
            let effect = pool[*ability].script().map(|script| &script.effect as &dyn Node);
            effect.is_some_and(|effect| effect.contains(&|kind: &Counter| *kind == Counter::SPEED))
        });
        let counters = &mut self.position[player].counters;
        if gives_speed && counters.get(Counter::SPEED) == 0 {
            counters.add(Counter::SPEED, 1);
        }
    }

    fn add_combat(&mut self, id: Id, card: &Card) {
        let turn = self.position.game.turn;
        if !Steps::COMBAT.contains(turn.step) || !vocabulary::may_be(card, Types::CREATURE) {
            return;
        }
        let combat = card.combat.as_deref();
        let is_active = self.position[id].controller == turn.active;
        if is_active && (card.attacking || combat.is_some_and(|it| it.attacking)) {
            let walker = combat.and_then(|it| self.ids.get(it.defender.as_ref()?));
            self.position[id].foe = walker.unwrap_or(turn.active.opponent());
            self.position.game.board.attacking.insert(id);
            if combat.is_some_and(|it| it.blocked) {
                self.position[id].status |= Status::BLOCKED;
            }
        } else if !is_active && (card.blocking.is_some() || combat.is_some()) {
            let attacker = card.blocking.as_ref().or(combat.and_then(|it| it.blocking.first()));
            self.position.game.board.blocking.insert(id);
            if let Some(attacker) = attacker.and_then(|attacker| self.ids.get(attacker)) {
                self.position[id].foe = attacker;
                self.position[attacker].status |= Status::BLOCKED;
            }
        }
    }

    fn add_exiled(&mut self, card: &Card, owner: Id) -> Option<Id> {
        let id = self.put(card, owner, Zones::EXILE)?;
        let shown = card.status();
        let counters = self.counters(&card.counters);
        let source = shown.exiled_by.as_ref().and_then(|source| self.ids.get(source));
        let position = &mut self.position;
        (position[id].counters, position[id].marks) = (counters, vocabulary::marks(&shown.marks));
        if card.plotted.is_some() {
            position[id].marks |= Marks::PLOTTED;
        }
        if shown.arrived || card.plotted == Some(Plotted::ThisTurn) {
            position.game.board.new.insert(id);
        }
        if !position[id].marks.is_empty() || shown.playable.is_some() {
            position.game.board.afield.insert(id);
        }
        if let Some(source) = source {
            let printed: &dyn Node = &position.pool[position[source].face].printed;
            let returns = printed.contains(&|place: &Place| *place == Place::ExileWhileHere);
            position[id].link = Link { source, life: position[source].since };
            position[id].came_from = Zones::BATTLEFIELD;
            position[id].status.set(Status::RETURNS, returns);
        }
        Some(id)
    }
}

pub fn cast_record(play: &Play) -> CastRecord {
    let mana = vocabulary::mana(&play.mana_spent);
    let way = vocabulary::way(play.via.as_ref());
    let spent = Colors::ANY_MANA.iter().zip(mana).filter(|(_, amount)| *amount > 0);
    let mana_spent = mana.into_iter().fold(0, u8::saturating_add);
    let from = play.from.as_ref().and_then(|zone| meaning(&ZONES, zone));
    let was_cast = way != WayName::Normal || mana_spent > 0;
    CastRecord {
        way,
        from: from.unwrap_or(if was_cast { Zones::HAND } else { Zones::empty() }),
        x: play.x.unwrap_or(0).min(u8::MAX.into()) as u8,
        kicked: [play.kicked.min(u8::MAX.into()) as u8, 0],
        mana_spent,
        colors_spent: spent.map(|(color, _)| color).collect(),
        spells_before: 0,
    }
}
