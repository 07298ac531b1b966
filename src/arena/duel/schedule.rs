//! The seed, seats and decks of each game of a match.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use crate::daemon::{RecordedPilot, Tally};

#[derive(Clone, Serialize, Deserialize)]
pub struct GameResult {
    #[serde(rename = "game")]
    pub number: u64,
    /// A's and B's.
    pub tallies: [Tally; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// Those of the simulator that the game met.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<String>,
}

/// Who sits where. The two games of a pair have the same deal, and the pilots change places.
#[derive(Debug, PartialEq)]
pub struct Rotation {
    pub slot_of_a: usize,
    /// For each slot, an index into the two decks.
    pub decks: [usize; 2],
}

impl Rotation {
    pub fn of_game(game: u64) -> Self {
        Self { slot_of_a: (game % 2) as usize, decks: if game % 4 < 2 { [0, 1] } else { [1, 0] } }
    }

    pub fn deck_of_a(&self) -> usize {
        self.decks[self.slot_of_a]
    }
}

/// One game of a match.
pub struct ScheduledGame {
    pub number: u64,
    pub seed: u64,
    pub rotation: Rotation,
    /// The seed that it would have without pairing, which names its logs.
    label: u64,
    /// The first that was begun: A's, unless A is an outside bot.
    log: OnceCell<String>,
    limits: OnceCell<Vec<String>>,
}

impl ScheduledGame {
    pub fn new(first_seed: u64, game: u64) -> Self {
        Self {
            number: game,
            seed: first_seed + game - game % 2,
            rotation: Rotation::of_game(game),
            label: first_seed + game,
            log: OnceCell::new(),
            limits: OnceCell::new(),
        }
    }

    /// Starts the log of A, whose `side` is 0, or of B.
    pub fn begin(&self, pilot: &mut RecordedPilot, side: usize, engine: &str) {
        pilot.begin(&format!("match-{}-{}", self.label, ["a", "b"][side]), engine, Some(self.seed));
        if let Some(path) = pilot.log_path() {
            let _ = self.log.set(path.display().to_string());
        }
    }

    pub fn note_limits(&self, limits: Vec<String>) {
        let _ = self.limits.set(limits);
    }

    pub fn into_result(self, tallies: [Tally; 2]) -> GameResult {
        let limits = self.limits.into_inner().unwrap_or_default();
        GameResult { number: self.number, tallies, log: self.log.into_inner(), limits }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn four_games_give_every_slot_and_deck_and_a_pair_has_one_deal() {
        let games = [0, 1, 2, 3].map(|game| ScheduledGame::new(69, game));
        let seatings =
            games.iter().map(|game| (game.rotation.slot_of_a, game.rotation.deck_of_a()));
        assert_eq!(seatings.collect::<BTreeSet<_>>().len(), 4);
        assert_eq!(
            games.map(|game| (game.seed, game.rotation.decks)),
            [(69, [0, 1]), (69, [0, 1]), (71, [1, 0]), (71, [1, 0])]
        );
    }
}
