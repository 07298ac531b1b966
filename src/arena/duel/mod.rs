//! Pilot against pilot, an outside bot or an engine's own AI, on paired seeds with seats and decks rotated.

mod journal;
mod report;

use std::time::Instant;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::journal::Journal;
pub use self::report::{Report, clear_after};
use super::host::{Guest, Host};
use super::recorded::RecordedPilot;
use super::seated::{SeatedPilot, Tally};
use super::shim::{Controller, Deal, Ending, Played, Shim};
use crate::deck::Deck;
use crate::engines::coworld;
use crate::protocol::Objective;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Game {
    #[serde(rename = "game")]
    pub number: u64,
    /// A's and B's.
    pub tallies: [Tally; 2],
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
pub struct Fixture {
    pub seed: u64,
    pub rotation: Rotation,
    pub objective: Objective,
    /// The seed that it would have without pairing, which names its logs.
    label: u64,
}

impl Fixture {
    pub fn new(first_seed: u64, game: u64, objective: Objective) -> Self {
        Self {
            seed: first_seed + game - game % 2,
            rotation: Rotation::of_game(game),
            objective,
            label: first_seed + game,
        }
    }

    fn begin(&self, pilot: &mut RecordedPilot, side: usize, engine: &str) {
        pilot.begin(&format!("match-{}-{}", self.label, ["a", "b"][side]), engine, Some(self.seed));
    }

    /// Gives the tallies of A and B. A game that fails is unfinished, not fatal.
    pub fn play_on_host(&self, host: Host, entrants: &mut [Entrant; 2]) -> [Tally; 2] {
        let mut sides = 0..;
        let mut guests =
            entrants.each_mut().map(|entrant| match (entrant, sides.next().unwrap_or(0)) {
                (Entrant::Bot(command), _) => Guest::Bot(command),
                (Entrant::Pilot(pilot), side) => {
                    self.begin(pilot, side, "coworld");
                    Guest::Pilot(Box::new(SeatedPilot::new(
                        pilot,
                        Box::new(coworld::Seat::new(self.objective, Instant::now())),
                    )))
                }
            });
        guests.rotate_left(self.rotation.slot_of_a);
        let (mut tallies, failure) = host.play(&mut guests);
        if let Some(error) = failure {
            tracing::warn!("the game with seed {} is unfinished: {error:#}", self.seed);
        }
        tallies.rotate_left(self.rotation.slot_of_a);
        tallies
    }

    /// Like [`Self::play_on_host`]. A lone pilot plays the engine's own AI, and always sits in slot 0.
    pub fn play_on_shim(
        &self,
        shim: &mut Shim,
        pilots: &mut [RecordedPilot],
        decks: &[Deck; 2],
    ) -> Result<[Tally; 2]> {
        pilots
            .iter_mut()
            .enumerate()
            .for_each(|(side, pilot)| self.begin(pilot, side, shim.engine().key()));
        let slot_of_a = self.rotation.slot_of_a;
        let (mut seated, mut decks): (Vec<_>, _) =
            (pilots.iter_mut().collect(), self.rotation.decks.map(|index| &decks[index]));
        let opponent = if seated.len() == 2 { Controller::Pilot } else { Controller::Engine };
        match opponent {
            Controller::Pilot => seated.rotate_left(slot_of_a),
            _ => decks.rotate_left(slot_of_a),
        }
        let Played { ending, tallies } =
            shim.play(&Deal::duel(decks, opponent, self.seed), self.objective, seated)?;
        if let Ending::Stuck(cause) = ending {
            tracing::warn!("the game with seed {} is unfinished: {cause:#}", self.seed);
        }
        let a = tallies[slot_of_a % tallies.len()];
        let unwatched =
            Tally { wins: a.losses, losses: a.wins, draws: a.draws, ..Tally::default() };
        Ok([a, if opponent == Controller::Pilot { tallies[1 - slot_of_a] } else { unwatched }])
    }
}

pub enum Entrant {
    Pilot(Box<RecordedPilot>),
    /// A command that takes the seat named by `COWORLD_PLAYER_WS_URL`.
    Bot(Vec<String>),
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn four_games_give_every_slot_and_deck_and_a_pair_has_one_deal() {
        let games = [0, 1, 2, 3].map(|game| Fixture::new(69, game, Objective::Duel));
        let seatings =
            games.iter().map(|game| (game.rotation.slot_of_a, game.rotation.deck_of_a()));
        assert_eq!(seatings.collect::<BTreeSet<_>>().len(), 4);
        assert_eq!(
            games.map(|game| (game.seed, game.rotation.decks)),
            [(69, [0, 1]), (69, [0, 1]), (71, [1, 0]), (71, [1, 0])]
        );
    }
}
