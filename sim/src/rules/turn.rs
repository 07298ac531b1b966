//! The steps of a turn.

use deckpilot_cards::{Counter, Duration, Event, Keywords, Marks, Rule, Steps, Tally, Zones};

use super::deal::HAND_SIZE;
use crate::limits::{self, Overflow};
use crate::pool::{Purpose, Rules};
use crate::set::{Id, Set};
use crate::state::{Asking, Detail, Happening, Ongoing, Outcome, Position, Stage, Status, Turn};

impl Position<'_> {
    pub(crate) fn begin_turn(&mut self, active: Id) {
        let number = self.game.turn.number + 1;
        self.game.turn = Turn { number, active, ..Turn::default() };
        if number > limits::TURNS {
            self.game.overflow |= Overflow::TURNS;
            self.game.outcome = Some(Outcome::Draw);
        }
        for player in &mut self.game.players {
            let spells = std::mem::take(&mut player.tallies)[Tally::Spells as usize];
            player.tallies[Tally::SpellsLastTurn as usize] = spells;
        }
        self.player_mut(active).turns += 1;
        for id in self.battlefield() | self.game.board.afield | Set::PLAYERS {
            let object = &mut self[id];
            (object.used_this_turn, object.resolutions) = (0, 0);
            object.status -= Status::ATTACKED | Status::DAMAGED;
            if object.controller == active {
                object.status -= Status::SUMMONING_SICK;
            }
        }
        let board = &mut self.game.board;
        let gone = std::mem::take(&mut board.gone);
        let [first, second] = &mut board.owned;
        [first, second, &mut board.tokens, &mut board.afield]
            .into_iter()
            .for_each(|set| *set -= gone);
        board.free |= gone;
        board.new = Set::EMPTY;
        self.end_effects(|it| it.duration == Duration::UntilYourTurn && it.you == active);
        self.enter_step(Steps::UNTAP);
    }

    fn end_effects(&mut self, ends: impl Fn(&Ongoing) -> bool) {
        let before = self.ongoing.len();
        self.ongoing.retain(|ongoing| !ends(ongoing));
        self.game.board.is_stale |= self.ongoing.len() < before;
    }

    fn enter_step(&mut self, step: Steps) {
        let turn = &mut self.game.turn;
        (turn.step, turn.stage, turn.handled) = (step, Stage::Begin, Set::EMPTY);
        let is_in_combat = turn.has_attacks;
        let [first, second] = self.game.players.each_mut().map(|it| std::mem::take(&mut it.mana));
        self.game.batch += 1;
        if is_in_combat
            || [first, second] != [[0; 6]; 2]
            || self.pool.minds_steps
            || step == Steps::UNTAP
        {
            self.stir();
        }
    }

    /// The active player gets priority.
    pub(crate) fn open_priority(&mut self) {
        let turn = &mut self.game.turn;
        (turn.stage, turn.priority, turn.was_passed) = (Stage::Priority, turn.active, false);
    }

    pub(crate) fn begin_step(&mut self) -> Option<()> {
        let Turn { active, step, number, .. } = self.game.turn;
        match step {
            Steps::UNTAP => return self.untap_step(),
            Steps::CLEANUP => return self.cleanup(),
            Steps::DRAW if number == 1 || self.take_mark(active, Marks::SKIPS_DRAW) => {
                self.next_step();
                return Some(());
            }
            Steps::DRAW => _ = self.draw(active),
            Steps::MAIN1 => {
                for id in self.game.board.delicate & self.controlled(active) {
                    if self.pool[self[id].face].last_chapter > 0 && !self[id].traits.is_blank {
                        self.add_counters(id, Counter::LORE, 1);
                    }
                }
            }
            Steps::END => {
                self.end_effects(|it| {
                    it.duration == Duration::UntilYourEndStep && it.you == active
                });
            }
            _ => {}
        }
        self.raise(self.happening(Event::Step, active));
        self.open_priority();
        self.game.turn.stage = match step {
            Steps::ATTACKERS => Stage::Attackers,
            Steps::BLOCKERS => Stage::Blockers,
            Steps::FIRST_STRIKE | Steps::DAMAGE => Stage::Damage,
            _ => Stage::Priority,
        };
        Some(())
    }

    fn take_mark(&mut self, id: Id, mark: Marks) -> bool {
        let had = self[id].marks.contains(mark);
        self[id].marks -= mark;
        had
    }

    /// Both players have passed with the stack empty.
    pub(crate) fn next_step(&mut self) {
        let Turn { active, step, has_attacks, extra_combats, .. } = self.game.turn;
        if step == Steps::END_COMBAT {
            self.end_combat();
        }
        let next = match step {
            Steps::MAIN1 | Steps::MAIN2 | Steps::END_COMBAT if extra_combats > 0 => {
                self.game.turn.extra_combats -= 1;
                // After a first main phase, the turn's own combat is still to come.
                self.game.turn.extra_combats += u8::from(step == Steps::MAIN1);
                Steps::BEGIN_COMBAT
            }
            Steps::MAIN1 if self.take_mark(active, Marks::SKIPS_COMBAT) => Steps::MAIN2,
            Steps::ATTACKERS if !has_attacks => Steps::END_COMBAT,
            Steps::BLOCKERS if !self.has_first_strikers() => Steps::DAMAGE,
            Steps::CLEANUP => Steps::CLEANUP,
            _ => Steps::from_bits_retain(step.bits() << 1),
        };
        self.enter_step(next);
    }

    fn end_combat(&mut self) {
        if self.game.turn.has_attacks {
            self.stir();
            for id in self.battlefield() {
                (self[id].foe, self[id].lost_foe) = (Id::NONE, Id::NONE);
                self[id].status -= Status::BLOCKED | Status::STRUCK_FIRST;
            }
        }
        (self.game.board.attacking, self.game.board.blocking) = (Set::EMPTY, Set::EMPTY);
        (self.game.turn.has_attacks, self.game.turn.has_blocks) = (false, false);
        self.end_effects(|it| it.duration == Duration::Combat);
    }

    fn untap_step(&mut self) -> Option<()> {
        let (active, tapped) = (self.game.turn.active, self.game.board.tapped);
        let own = self.controlled(active);
        let has = |game: &Self, id: Id, keyword| game[id].traits.has_keyword(keyword);
        // `handled` has those that were asked about, and `SKIPS_UNTAP` marks those that stay.
        for id in (own & tapped) - self.game.turn.handled {
            if has(self, id, Keywords::MAY_STAY_TAPPED) {
                if !self.confirm(active, Asking::Untap(id))? {
                    self[id].marks |= Marks::SKIPS_UNTAP;
                }
                self.game.turn.handled.insert(id);
            }
        }
        let mut untapping = (tapped - own).filter(|id| has(self, id, Keywords::UNTAPS_EACH_TURN));
        for id in own {
            if !self.take_mark(id, Marks::SKIPS_UNTAP) && !has(self, id, Keywords::DOESNT_UNTAP) {
                untapping.insert(id);
            }
        }
        self.tell(Happening { detail: Detail::NewTurn, ..self.happening(Event::Step, active) });
        self.untap(untapping);
        self.next_step();
        Some(())
    }

    fn cleanup(&mut self) -> Option<()> {
        let active = self.game.turn.active;
        let hand = self.cards(active, Zones::HAND) - self.game.turn.handled;
        if hand.len() > HAND_SIZE
            && !self.any_rule(Rules::NO_HAND_LIMIT, |rule, cx| {
                *rule == Rule::NoHandLimit && cx.you == active
            })
        {
            let card = self.ask_pick(active, Asking::Pick(Purpose::Discard), hand, false)??;
            self.game.turn.handled.insert(card);
            return Some(());
        }
        if !self.game.turn.handled.is_empty() {
            self.discard(self.game.turn.handled);
        }
        for id in self.battlefield() {
            let object = &mut self[id];
            (object.damage, object.regenerations) = (0, 0);
            object.damaged_by.clear();
            object.marks -= Marks::SADDLED;
        }
        self.stir();
        let number = self.game.turn.number;
        self.end_effects(|it| match it.duration {
            Duration::Turn | Duration::Combat => true,
            Duration::ThroughYourNextTurn => it.you == active && it.turn < number,
            _ => false,
        });
        self.refresh();
        if self.pending.is_empty() && !self.has_state_based_work() {
            let extra =
                [active, active.opponent()].into_iter().find(|it| self.player(*it).extra_turns > 0);
            extra.into_iter().for_each(|player| self.player_mut(player).extra_turns -= 1);
            self.begin_turn(extra.unwrap_or(active.opponent()));
        } else {
            self.count_step();
            self.open_priority();
        }
        Some(())
    }
}
