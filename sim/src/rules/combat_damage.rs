//! Assigning and dealing combat damage.

use deckpilot_cards::{Keywords, Steps};

use super::damage::Hit;
use super::selectors::Past;
use crate::limits::clamp;
use crate::set::{Id, Set};
use crate::state::{Asking, Position, Status};

const FAST: Keywords = Keywords::FIRST_STRIKE.union(Keywords::DOUBLE_STRIKE);

impl Position<'_> {
    fn fighters(&self) -> Set {
        self.game.board.attacking | self.game.board.blocking
    }

    pub(crate) fn has_first_strikers(&self) -> bool {
        self.fighters().any(|id| self[id].traits.has_keyword(FAST))
    }

    fn strikes_now(&self, id: Id) -> bool {
        let object = &self[id];
        if self.game.turn.step == Steps::FIRST_STRIKE {
            return object.traits.has_keyword(FAST);
        }
        !object.status.contains(Status::STRUCK_FIRST)
            || object.traits.has_keyword(Keywords::DOUBLE_STRIKE)
    }

    fn strength(&self, id: Id) -> i32 {
        let traits = &self[id].traits;
        let by_toughness = traits.has_keyword(Keywords::DAMAGES_BY_TOUGHNESS);
        let size = if by_toughness { traits.toughness } else { traits.power };
        if traits.has_keyword(Keywords::ASSIGNS_NO_DAMAGE) { 0 } else { size.max(0).into() }
    }

    fn blockers_of(&self, attacker: Id) -> Set {
        self.game.board.blocking.filter(|id| self[id].foe == attacker)
    }

    fn assigned(&self, blockers: Set) -> i32 {
        blockers.into_iter().map(|id| i32::from(self[id].assigned)).sum()
    }

    fn lethal(&self, blocker: Id, attacker: Id) -> i32 {
        let left =
            (i32::from(self[blocker].traits.toughness) - i32::from(self[blocker].damage)).max(1);
        if self[attacker].traits.has_keyword(Keywords::DEATHTOUCH) { 1 } else { left }
    }

    /// Where it cannot kill them all, its controller picks those that die, one at a time. What is
    /// left tramples over, or goes to one that lives, or else to the first.
    fn assign(&mut self, attacker: Id) -> Option<()> {
        let blockers = self.blockers_of(attacker);
        loop {
            let left = self.strength(attacker) - self.assigned(blockers);
            let rest = blockers.filter(|id| self[id].assigned == 0);
            let killable = rest.filter(|id| self.lethal(id, attacker) <= left);
            let Some(first) = killable.first() else {
                let tramples = self[attacker].traits.has_keyword(Keywords::TRAMPLE);
                let weakest = rest.into_iter().min_by_key(|id| self.lethal(*id, attacker));
                if let Some(id) = weakest.or(blockers.first().filter(|_| !tramples)) {
                    self[id].assigned = clamp(i32::from(self[id].assigned) + left);
                }
                return Some(());
            };
            let kills_all =
                rest.into_iter().map(|id| self.lethal(id, attacker)).sum::<i32>() <= left;
            let victim = if kills_all {
                first
            } else {
                self.ask_pick(self.game.turn.active, Asking::Victim(attacker), killable, false)??
            };
            self[victim].assigned = clamp(self.lethal(victim, attacker));
        }
    }

    pub(crate) fn combat_damage(&mut self) -> Option<()> {
        let strikers = self.fighters().filter(|id| self.strikes_now(id));
        for attacker in (strikers & self.game.board.attacking) - self.game.turn.handled {
            self.assign(attacker)?;
            self.game.turn.handled.insert(attacker);
        }
        let mut linked = arrayvec::ArrayVec::<(Id, i32), { crate::limits::OBJECTS }>::new();
        for source in strikers {
            let hit = |to, amount| Hit { source, past: Past::NONE, to, amount, is_combat: true };
            let (foe, mut left, mut dealt) = (self[source].foe, self.strength(source), 0);
            let mut reaches_foe = self.game.board.attacking.has(foe);
            if self.game.board.attacking.has(source) {
                for blocker in self.blockers_of(source) {
                    let amount = std::mem::take(&mut self[blocker].assigned).into();
                    left -= amount;
                    dealt += self.deal_damage(hit(blocker, amount));
                }
                let is_stopped = self[source].status.contains(Status::BLOCKED)
                    && !self[source].traits.has_keyword(Keywords::TRAMPLE);
                reaches_foe = foe.is_some() && !is_stopped;
            }
            if reaches_foe {
                dealt += self.deal_damage(hit(foe, left));
            }
            linked.push((source, dealt));
            if self.game.turn.step == Steps::FIRST_STRIKE {
                self[source].status |= Status::STRUCK_FIRST;
            }
        }
        linked.into_iter().for_each(|(source, dealt)| self.link_life(source, Past::NONE, dealt));
        self.open_priority();
        Some(())
    }
}
