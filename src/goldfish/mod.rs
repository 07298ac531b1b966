//! A list's games against an opponent who does nothing, in the simulator.

pub mod blanks;
mod game;
pub mod released;
mod setup;
mod shuffles;

pub use game::{Game, LAST_TURN, NO_RESULT, Offer, Waiting};
pub use setup::{Setup, SetupError, goal_of, tron_pieces};

#[cfg(test)]
mod tests;
