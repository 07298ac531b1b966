//! One player's results and mishaps, over one game or many.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub rejected: u64,
    pub timeouts: u64,
    pub fallbacks: u64,
    /// Unfinished games in which it was this player's move.
    pub stalls: u64,
    #[serde(default)]
    pub unknown_prompts: u64,
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            rejected: self.rejected + other.rejected,
            timeouts: self.timeouts + other.timeouts,
            fallbacks: self.fallbacks + other.fallbacks,
            stalls: self.stalls + other.stalls,
            unknown_prompts: self.unknown_prompts + other.unknown_prompts,
        }
    }
}

impl Tally {
    /// Counts a game from the engine's account of it, for the player in this slot.
    pub fn count(&mut self, slot: usize, outcome: &Value) {
        match outcome["winner_slot"].as_u64() {
            None => self.draws += 1,
            Some(winner) if winner == slot as u64 => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }

    /// Of one game: 1 for a win, 0 for a draw and −1 for a loss.
    pub fn result(&self) -> Option<f32> {
        (self.wins + self.losses + self.draws > 0).then_some(self.wins as f32 - self.losses as f32)
    }
}
