//! Counting turns.

use std::collections::BTreeMap;

use crate::protocol::Plotted;

/// Engines count both players' turns, and a request counts only the player's own.
pub fn own_turn(turn: u32, active: bool) -> u32 {
    turn.saturating_add(active.into()) / 2
}

/// The turn on which each object of a zone was first seen there, which no engine says.
#[derive(Default)]
pub struct Arrivals {
    turn_by_id: BTreeMap<String, u32>,
}

impl Arrivals {
    /// Objects that are no longer `present` are forgotten, and new ones arrive on this `turn`.
    pub fn observe(&mut self, present: impl Iterator<Item = String>, turn: u32) {
        let with_turn = |id: String| {
            let arrival = self.turn_of(&id).unwrap_or(turn);
            (id, arrival)
        };
        self.turn_by_id = present.map(with_turn).collect();
    }

    pub fn turn_of(&self, id: &str) -> Option<u32> {
        self.turn_by_id.get(id).copied()
    }

    /// For a card that was plotted when it arrived.
    pub fn plotted(&self, id: &str, current_turn: u32) -> Option<Plotted> {
        let is_new = self.turn_of(id)? == current_turn;
        Some(if is_new { Plotted::ThisTurn } else { Plotted::Earlier })
    }
}
