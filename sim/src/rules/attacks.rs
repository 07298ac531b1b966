//! Declaring attackers. The attack grows a creature at a time, in `Turn::handled`.

use deckpilot_cards::{Event, Keywords, Tally, Types};

use crate::set::{Id, Set};
use crate::state::{Asking, Happening, Move, Position, Stage, Status};

impl Position<'_> {
    /// Whether it is a creature that has come too lately to attack or to pay {T}.
    pub(crate) fn is_summoning_sick(&self, id: Id) -> bool {
        let object = &self[id];
        object.status.contains(Status::SUMMONING_SICK)
            && object.traits.is(Types::CREATURE)
            && !object.traits.has_keyword(Keywords::HASTE)
    }

    pub(crate) fn able_attackers(&self) -> Set {
        let board = &self.game.board;
        let able = ((board.creatures & self.controlled(self.game.turn.active)) - board.tapped)
            .filter(|id| {
                let has = |keyword| self[id].traits.has_keyword(keyword);
                let is_held_back =
                    has(Keywords::DEFENDER) && !has(Keywords::ATTACKS_DESPITE_DEFENDER);
                !(self.is_summoning_sick(id) || is_held_back || has(Keywords::CANT_ATTACK))
            });
        if self.is_lonely(able, Keywords::CANT_ATTACK_ALONE) { Set::EMPTY } else { able }
    }

    /// Whether it is just one creature, which must have company.
    pub(crate) fn is_lonely(&self, creatures: Set, keyword: Keywords) -> bool {
        creatures.any(|id| self[id].traits.has_keyword(keyword)) && creatures.len() == 1
    }

    pub(crate) fn declare_attackers(&mut self) -> Option<()> {
        let able = self.able_attackers();
        let required = able.filter(|id| self[id].traits.has_keyword(Keywords::MUST_ATTACK));
        let declared = self.game.turn.handled | required;
        let (is_limited, is_begun) = (self.game.settings.host_limits, declared != required);
        let answer = self.ask(self.game.turn.active, Asking::Attack, |game| {
            if !game.is_lonely(declared, Keywords::CANT_ATTACK_ALONE) {
                game.offer(Move::Done);
            }
            let rest = able - declared;
            for id in game.folded(rest) {
                if !(is_limited
                    && game.is_lonely(declared | Set::of(id), Keywords::CANT_ATTACK_ALONE))
                {
                    game.offer(Move::Attack(id));
                }
            }
            if !is_begun && rest.len() > 1 {
                game.offer(Move::AttackWithAll);
            }
        })?;
        match answer {
            Move::Attack(id) if !is_limited => self.game.turn.handled = declared | Set::of(id),
            Move::Attack(id) => self.attack_with(declared | Set::of(id)),
            Move::AttackWithAll => self.attack_with(able),
            _ => self.attack_with(declared),
        }
        Some(())
    }

    pub(crate) fn attack_with(&mut self, attackers: Set) {
        self.game.turn.handled = attackers;
        self.game.turn.stage = Stage::Defenders;
    }

    pub(crate) fn choose_defenders(&mut self) -> Option<()> {
        let (active, attackers) = (self.game.turn.active, self.game.turn.handled);
        let walkers = self.game.board.delicate & self.controlled(active.opponent());
        let foes = walkers.filter(|id| self[id].traits.is(Types::PLANESWALKER))
            | Set::of(active.opponent());
        for id in attackers - self.game.board.attacking {
            self[id].foe = self.ask_pick(active, Asking::Defender(id), foes, false)??;
            self.game.board.attacking.insert(id);
        }
        self.open_priority();
        if attackers.is_empty() {
            return Some(());
        }
        self.game.turn.has_attacks = true;
        self.count(active, Tally::Attackers, attackers.len() as i32);
        self.tap(attackers.filter(|id| !self[id].traits.has_keyword(Keywords::VIGILANCE)));
        attackers.into_iter().for_each(|id| self[id].status |= Status::ATTACKED);
        self.refresh();
        for id in attackers {
            self.raise(Happening { other: self[id].foe, ..self.happening(Event::Attacks, id) });
        }
        Some(())
    }
}
