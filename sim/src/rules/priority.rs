//! Priority: what the game does before a player gets it, and what comes of their answer.

use deckpilot_cards::{Event, Layout, Marks, Tally, WayName, Zones};

use super::zones::Trip;
use crate::set::Id;
use crate::state::{Asking, Casting, Frame, Move, Position, Task};

impl<'p> Position<'p> {
    pub(crate) fn give_priority(&mut self) -> Option<()> {
        if self.game.board.is_unsettled {
            self.forget_plays();
            return self.settle();
        }
        self.check_states();
        self.check_assembly();
        if self.game.outcome.is_some() {
            return Some(());
        } else if !self.pending.is_empty() {
            self.forget_plays();
            self.place_trigger();
            return Some(());
        }
        loop {
            let player = self.game.turn.priority;
            let play = self.ask(player, Asking::Priority, |game| game.offer_plays(player))?;
            if play != Move::Pass {
                self.begin_play(player, play);
                return Some(());
            }
            if !std::mem::take(&mut self.game.turn.refused).is_empty() {
                self.forget_plays();
            }
            if std::mem::replace(&mut self.game.turn.was_passed, true) {
                break;
            }
            self.game.turn.priority = player.opponent();
        }
        if let Some(entry) = self.stack.pop() {
            self.forget_plays();
            self.open_priority();
            self.resolve(entry);
        } else {
            self.next_step();
        }
        Some(())
    }

    fn begin_play(&mut self, player: Id, play: Move) {
        let turn = &mut self.game.turn;
        (turn.was_passed, turn.plays) = (false, turn.plays + 1);
        self.game.batch += 1;
        self.forget_plays();
        match play {
            Move::PlayLand(id, transformed) => {
                self.count(player, Tally::LandsPlayed, 1);
                self.move_one(
                    id,
                    &Trip { transformed, under: player, ..Trip::to(Zones::BATTLEFIELD) },
                );
                self.raise(self.happening(Event::LandPlayed, id));
            }
            Move::Cast(id, name) => self.begin_cast(id, player, name),
            Move::CastPrepared(id) => {
                if let Some(copy) = self.spawn_prepared(id) {
                    self[id].marks -= Marks::PREPARED;
                    self.touch();
                    self.begin_cast(copy, player, WayName::Normal);
                }
            }
            Move::Activate(id, ability) => {
                let mut entry = self.context_for(id, player).entry;
                entry.ability = Some(ability);
                self.game.clock += 1;
                self.call(Frame::new(entry, Task::Modes, &[]));
            }
            _ => {}
        }
    }

    fn begin_cast(&mut self, id: Id, player: Id, name: WayName) {
        let mut frame = Frame::new(self.context_for(id, player).entry, Task::Way, &[]);
        frame.casting = Casting { name, ..Casting::default() };
        self.call(frame);
    }

    pub(crate) fn spawn_prepared(&mut self, id: Id) -> Option<Id> {
        let face = &self.pool[self[id].face];
        let spell = face.other.filter(|_| face.layout == Layout::Prepare)?;
        self.spawn_token(spell, self[id].controller)
    }
}
