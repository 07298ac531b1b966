//! Declaring blockers. The blocks grow one at a time: `Turn::handled` has the blockers so far.

use deckpilot_cards::{Event, Keywords, Rule, Types};

use super::selectors::Past;
use crate::set::{Id, Set};
use crate::state::{Asking, Happening, Move, Position, Status};

impl Position<'_> {
    pub(crate) fn can_block(&self, blocker: Id, attacker: Id) -> bool {
        let (own, theirs) = (&self[blocker].traits, &self[attacker].traits);
        let is_artifact = own.is(Types::ARTIFACT);
        let evades = |keyword, is_caught: bool| theirs.has_keyword(keyword) && !is_caught;
        let is_evaded = evades(Keywords::UNBLOCKABLE, false)
            || evades(Keywords::FLYING, own.has_keyword(Keywords::FLYING | Keywords::REACH))
            || evades(Keywords::HORSEMANSHIP, own.has_keyword(Keywords::HORSEMANSHIP))
            || evades(
                Keywords::FEAR,
                is_artifact || own.colors.contains(deckpilot_cards::Colors::BLACK),
            )
            || evades(Keywords::INTIMIDATE, is_artifact || own.colors.intersects(theirs.colors))
            || evades(Keywords::SKULK, own.power <= theirs.power)
            || own.has_keyword(Keywords::SHADOW) != theirs.has_keyword(Keywords::SHADOW);
        !is_evaded
            && !self.is_protected(attacker, blocker, Past::NONE)
            && !self.any_own_rule(attacker, |rule, cx| {
                matches!(rule, Rule::NotBlockedBy(filter) if self.fits(filter, blocker, cx))
            })
            && !self.any_own_rule(blocker, |rule, cx| {
                matches!(rule, Rule::DoesNotBlock(filter) if self.fits(filter, attacker, cx))
            })
    }

    pub(crate) fn able_blockers(&self) -> Set {
        let board = &self.game.board;
        let own = board.creatures & self.controlled(self.game.turn.active.opponent());
        (own - board.tapped).filter(|id| !self[id].traits.has_keyword(Keywords::CANT_BLOCK))
    }

    pub(crate) fn fewest_blockers(&self, attacker: Id) -> usize {
        let mut fewest = 1 + usize::from(self[attacker].traits.has_keyword(Keywords::MENACE));
        self.any_own_rule(attacker, |rule, _| {
            if let Rule::FewestBlockers(count) = rule {
                fewest = fewest.max(*count as usize);
            }
            false
        });
        fewest
    }

    pub(crate) fn declare_blockers(&mut self) -> Option<()> {
        let defender = self.game.turn.active.opponent();
        let Move::Block { attacker, blocker, partner } =
            self.ask(defender, Asking::Block, Self::offer_blocks)?
        else {
            self.finish_blocks();
            return Some(());
        };
        for id in [blocker].into_iter().chain(partner) {
            self.add_blocker(id, attacker);
        }
        if self.game.settings.host_limits {
            self.finish_blocks();
        }
        Some(())
    }

    pub(crate) fn add_blocker(&mut self, blocker: Id, attacker: Id) {
        self[blocker].foe = attacker;
        self.game.turn.handled.insert(blocker);
    }

    /// Only what meets a requirement to block is offered, while any such block is possible.
    fn offer_blocks(&mut self) {
        let declared = self.game.turn.handled;
        let free = self.able_blockers() - declared;
        if free.is_empty() {
            return;
        }
        let is_limited = self.game.settings.host_limits;
        let (mut has_required, mut is_short) = (false, false);
        for attacker in self.folded(self.game.board.attacking) {
            let has = |game: &Self, id: Id, keyword| game[id].traits.has_keyword(keyword);
            let blocking = declared.filter(|id| self[id].foe == attacker).len();
            let needed = self.fewest_blockers(attacker).saturating_sub(blocking).max(1);
            let able = free.filter(|id| self.can_block(id, attacker));
            let is_single = is_limited || has(self, attacker, Keywords::ONE_BLOCKER_AT_MOST);
            if able.len() < needed || (is_single && blocking + needed > 1) {
                continue;
            }
            // Where three or more are needed, the rest are added one at a time, and at once.
            let is_unfinished = blocking > 0 && blocking < self.fewest_blockers(attacker);
            if is_unfinished {
                self.options.clear();
            }
            for blocker in self.folded(able) {
                let is_required = has(self, blocker, Keywords::MUST_BLOCK)
                    || has(self, attacker, Keywords::LURE)
                    || (blocking == 0 && has(self, attacker, Keywords::MUST_BE_BLOCKED));
                let could_be_joined = !is_limited
                    && (free - Set::of(blocker)).any(|id| {
                        self.game
                            .board
                            .attacking
                            .any(|it| self.can_block(id, it) && self.fewest_blockers(it) == 1)
                    });
                let is_alone = declared.is_empty() && needed == 1 && !could_be_joined;
                if (is_alone && has(self, blocker, Keywords::CANT_BLOCK_ALONE))
                    || (has_required && !is_required && !is_unfinished)
                {
                    continue;
                }
                if is_required && !has_required && !is_unfinished {
                    has_required = true;
                    self.options.clear();
                }
                if needed == 1 || is_unfinished {
                    self.offer(Move::Block { attacker, blocker, partner: None });
                    continue;
                }
                for partner in self.folded(able.filter(|id| id > blocker)) {
                    self.offer(Move::Block { attacker, blocker, partner: Some(partner) });
                }
            }
            if is_unfinished {
                is_short = true;
                break;
            }
        }
        let may_stop =
            !has_required && !is_short && !self.is_lonely(declared, Keywords::CANT_BLOCK_ALONE);
        if may_stop {
            self.options.truncate(crate::limits::OPTIONS - 1);
            self.options.insert(0, Move::Done);
        }
    }

    pub(crate) fn finish_blocks(&mut self) {
        let blockers = self.game.turn.handled;
        self.game.board.blocking = blockers;
        self.game.turn.has_blocks = true;
        for id in blockers {
            let attacker = self[id].foe;
            self[attacker].status |= Status::BLOCKED;
        }
        self.stir();
        self.refresh();
        for id in blockers {
            let attacker = self[id].foe;
            self.raise(Happening { other: attacker, ..self.happening(Event::Blocks, id) });
            self.raise(Happening { other: id, ..self.happening(Event::Blocked, attacker) });
        }
        for id in self.game.board.attacking.filter(|id| !self[id].status.contains(Status::BLOCKED))
        {
            self.raise(self.happening(Event::Unblocked, id));
        }
        self.open_priority();
    }
}
