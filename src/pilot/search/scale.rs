//! Puts what a rollout comes to on one scale, from 0 to 1, on which more is better.

use deckpilot_sim::{Outcome, Position, Rebuilt};

use crate::goldfish::NO_RESULT;
use crate::model::general::pace;

/// The network's values are kept this far from 0 and 1, so that the end of a game outweighs them.
pub const UNCERTAINTY: f32 = 0.02;
/// What each turn takes from a win, and adds to a loss.
const DELAY: f32 = 0.004;
/// The whole scale, in turns. It makes a goldfish's rollouts about as noisy as a duel's.
const TURNS_ON_THE_SCALE: f32 = 6.0;
/// In turns: what a win that the network only expects is behind one that has happened.
const DOUBT: f32 = 0.02;

#[derive(Clone, Copy)]
pub enum Scale {
    ChanceOfWinning,
    /// The turn in the middle of the scale is the one that is expected before the search.
    WinningTurn {
        middle: f32,
    },
}

impl Scale {
    /// For a goldfish model that gives the request's own position this value.
    pub fn of_turns(position: &Position, value: f32) -> Self {
        Self::WinningTurn { middle: expected_turn(position, value) }
    }

    /// `value` is the network's, for the pilot.
    pub fn of_judged(self, position: &Position, value: f32) -> f32 {
        match self {
            Self::ChanceOfWinning => value,
            Self::WinningTurn { middle } => of_turn(middle, expected_turn(position, value) + DOUBT),
        }
    }

    /// Of a rollout that goes on, from the mean of what was judged.
    pub fn of_unfinished(self, mean: f32) -> f32 {
        match self {
            Self::ChanceOfWinning => UNCERTAINTY + (1.0 - 2.0 * UNCERTAINTY) * mean,
            Self::WinningTurn { .. } => mean,
        }
    }

    pub fn of_finished(self, end: &Position, outcome: Outcome, turns_ended: u16) -> f32 {
        let delay = (DELAY * f32::from(turns_ended)).min(UNCERTAINTY);
        let turn = f32::from(end.own_turn());
        match (self, outcome) {
            (Self::ChanceOfWinning, Outcome::Won(Rebuilt::VIEWER)) => 1.0 - delay,
            (Self::ChanceOfWinning, Outcome::Won(_)) => delay,
            (Self::ChanceOfWinning, Outcome::Draw) => 0.5,
            (Self::WinningTurn { middle }, Outcome::Won(Rebuilt::VIEWER)) => of_turn(middle, turn),
            (Self::WinningTurn { middle }, _) => {
                of_turn(middle, middle.max(turn).max(NO_RESULT.into()) + 1.0)
            }
        }
    }

    /// A chance of winning, or a turn.
    pub fn in_plain_terms(self, score: f32) -> f32 {
        match self {
            Self::ChanceOfWinning => score,
            Self::WinningTurn { middle } => middle + (0.5 - score) * TURNS_ON_THE_SCALE,
        }
    }
}

fn expected_turn(position: &Position, value: f32) -> f32 {
    f32::from(position.own_turn()) + pace::turns_left(value)
}

fn of_turn(middle: f32, turn: f32) -> f32 {
    0.5 + (middle - turn) / TURNS_ON_THE_SCALE
}
