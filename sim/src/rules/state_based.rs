//! State-based actions (rule 704).

use deckpilot_cards::{Counter, Event, Keywords, Rule, Subtype, Types, Zones};

use super::zones::Trip;
use crate::pool::{Purpose, Rules};
use crate::set::{Id, Set};
use crate::state::{Asking, Outcome, Position, Status};

const FATAL_POISON: i32 = 10;

#[derive(Default, PartialEq)]
struct Findings {
    buried: Set,
    destroyed: Set,
    finished_sagas: Set,
    loose: Set,
    /// They have both +1/+1 and -1/-1 counters.
    mixed: Set,
    /// Legends of one name and controller.
    twins: Set,
}

impl Position<'_> {
    pub(crate) fn has_state_based_work(&self) -> bool {
        self.game.board.is_unsettled && self.findings() != Findings::default()
    }

    /// One round of them.
    pub(crate) fn settle(&mut self) -> Option<()> {
        let mut found = self.findings();
        // The legend rule is asked one sacrifice at a time, before anything else moves.
        if let Some(first) = found.twins.first() {
            let asking = Asking::Pick(Purpose::Sacrifice);
            let legend = self.ask_pick(self[first].controller, asking, found.twins, false)??;
            found.buried.insert(legend);
        }
        self.game.board.is_unsettled = false;
        self.check_players();
        let strays = self.game.board.tokens & self.zone(!(Zones::BATTLEFIELD | Zones::STACK));
        strays.into_iter().for_each(|id| self.vanish(id));
        if found == Findings::default() {
            return Some(());
        }
        self.count_step();
        self.game.batch += 1;
        found.destroyed -= found.buried;
        let dying = found.buried | self.unsaved(found.destroyed, false);
        let auras = dying.filter(|id| self[id].traits.has_subtype(Subtype::AURA));
        self.move_all(dying, &Trip::to(Zones::GRAVEYARD), &[]);
        // An Aura's own triggers on its host's death must find it in the graveyard (400.7f).
        for entry in self.pending.iter().map(|it| &it.entry).filter(|it| auras.has(it.source)) {
            let aura = &mut self.objects[entry.source.index()];
            aura.since = aura.since.min(entry.time);
        }
        self.sacrifice(found.finished_sagas);
        for id in found.loose & self.battlefield() {
            self[id].host = Id::NONE;
            self[id].face = self.pool[self[id].face].unbestowed.unwrap_or(self[id].face);
        }
        for id in found.mixed & self.battlefield() {
            let counters = &mut self[id].counters;
            let pairs = counters.get(Counter::PLUS).min(counters.get(Counter::MINUS));
            counters.add(Counter::PLUS, -pairs);
            counters.add(Counter::MINUS, -pairs);
        }
        (found.loose | found.mixed).into_iter().for_each(|id| self.touch_one(id));
        self.game.board.is_unsettled = true;
        Some(())
    }

    fn check_players(&mut self) {
        let [first, second] = Id::PLAYERS.map(|id| {
            let drew_from_nothing = std::mem::take(&mut self.player_mut(id).drew_from_nothing);
            let has_lost = std::mem::take(&mut self.player_mut(id).has_lost);
            let is_poisoned = self[id].counters.get(Counter::POISON) >= FATAL_POISON;
            (self.life(id) <= 0 || drew_from_nothing || has_lost || is_poisoned)
                && !self
                    .any_rule(Rules::CANT_LOSE, |rule, cx| *rule == Rule::CantLose && cx.you == id)
        });
        self.game.outcome = match (first, second) {
            (true, true) => Some(Outcome::Draw),
            (true, false) => Some(Outcome::Won(Id::PLAYERS[1])),
            (false, true) => Some(Outcome::Won(Id::PLAYERS[0])),
            (false, false) => self.game.outcome,
        };
    }

    fn findings(&self) -> Findings {
        let mut found = Findings::default();
        for id in self.game.board.creatures {
            let object = &self[id];
            if object.traits.toughness <= 0 {
                found.buried.insert(id);
            } else if object.damage > 0
                && (object.damage >= object.traits.toughness
                    || object.status.contains(Status::DEATHTOUCHED))
                && !object.traits.has_keyword(Keywords::INDESTRUCTIBLE)
            {
                found.destroyed.insert(id);
            }
        }
        for id in self.game.board.delicate {
            self.inspect(id, &mut found);
        }
        found
    }

    fn inspect(&self, id: Id, found: &mut Findings) {
        let (object, delicate) = (&self[id], self.game.board.delicate);
        let (traits, face, counters) = (&object.traits, &self.pool[object.face], &object.counters);
        if traits.is(Types::PLANESWALKER) && counters.get(Counter::LOYALTY) == 0 {
            found.buried.insert(id);
        }
        if counters.get(Counter::PLUS) > 0 && counters.get(Counter::MINUS) > 0 {
            found.mixed.insert(id);
        }
        if traits.is(Types::LEGENDARY) && found.twins.is_empty() {
            let twins = (delicate & self.controlled(object.controller)).filter(|it| {
                self[it].traits.is(Types::LEGENDARY) && self.name(it) == self.name(id)
            });
            found.twins = if twins.len() > 1 { twins } else { Set::EMPTY };
        }
        if face.last_chapter > 0
            && counters.get(Counter::LORE) >= face.last_chapter
            && !traits.is_blank
        {
            let mut waiting = self.stack.iter().chain(self.pending.iter().map(|it| &it.entry));
            if !waiting.any(|entry| entry.source == id && entry.life == object.since) {
                found.finished_sagas.insert(id);
            }
        }
        let is_aura = traits.subtypes.contains(&Subtype::AURA);
        if (is_aura || object.host.is_some()) && !self.can_attach(id, object.host) {
            let stays = !is_aura || face.unbestowed.is_some();
            if stays { &mut found.loose } else { &mut found.buried }.insert(id);
        }
        let is_newer_role = |it: Id| {
            (self[it].host, self[it].controller) == (object.host, object.controller)
                && self[it].traits.subtypes.contains(&Subtype::ROLE)
                && (self[it].since, it) > (object.since, id)
        };
        if traits.subtypes.contains(&Subtype::ROLE) && delicate.any(is_newer_role) {
            found.buried.insert(id);
        }
    }

    pub(crate) fn check_states(&mut self) {
        if self.game.board.watched.has(Event::State) {
            self.check_state_triggers();
        }
    }
}
