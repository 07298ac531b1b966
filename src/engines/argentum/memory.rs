//! What a player remembers of a game that Argentum's state does not say.

use std::collections::BTreeMap;

use serde_json::Value;

use super::faults::LateReturns;
use super::frames::{CardView, Changes, GameState, OpeningHand};
use super::history::{History, cards_in_draw};
use crate::engines::json::text;
use crate::engines::turns::Arrivals;
use crate::protocol::GameEvent;

#[derive(Default)]
pub struct Memory {
    pub state: GameState,
    pub mulligans: u32,
    pub on_the_play: bool,
    /// By the player, this turn.
    pub cards_drawn: u32,
    /// By the player, this turn.
    pub spells_cast: u32,
    pub plots: Arrivals,
    pub late_returns: LateReturns,
    history: History,
    /// Every card seen so far. A resolving spell is in no zone, and an opening hand that is sent
    /// again comes without its cards' names.
    pub last_seen: BTreeMap<String, CardView>,
}

impl Memory {
    pub fn observe_hand(&mut self, opening: &OpeningHand) {
        self.mulligans = opening.mulligan_count.unwrap_or(self.mulligans);
        self.on_the_play = opening.is_on_the_play.unwrap_or(self.on_the_play);
        self.last_seen.extend(opening.cards.clone());
    }

    /// Gives what has happened in the open since the last state.
    pub fn observe(
        &mut self,
        mut changes: Changes,
        is_whole: bool,
        events: &[Value],
        before: &GameState,
    ) -> Vec<GameEvent> {
        // Events can be lost with a connection, so where there is a log, count again from that.
        let log = std::mem::take(&mut changes.game_log);
        if is_whole {
            self.state = GameState::default();
        }
        self.state.apply(changes);
        if !log.is_empty() {
            self.begin_turn();
        }
        for event in if log.is_empty() { events } else { &log } {
            self.late_returns.observe(event, self.cards_drawn);
            match text(&event["type"]) {
                "turnChanged" => self.begin_turn(),
                "spellCast" if event["isYours"] == true => self.spells_cast += 1,
                "cardDrawn" if event["isYours"] == true => self.cards_drawn += cards_in_draw(event),
                _ => {}
            }
        }
        let plotted = self.state.cards.iter().filter(|(_, card)| card.is_plotted);
        self.plots.observe(plotted.map(|(id, _)| id.clone()), self.state.turn);
        for (id, card) in &self.state.cards {
            if self.last_seen.get(id) != Some(card) {
                self.last_seen.insert(id.clone(), card.clone());
            }
        }
        self.history.read(events, &log, before, &self.state)
    }

    fn begin_turn(&mut self) {
        self.cards_drawn = 0;
        self.spells_cast = 0;
    }
}
