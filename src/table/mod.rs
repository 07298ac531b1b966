//! The built-in goldfish table: the Madness cards by their printed rules, against an opponent who does nothing.

pub mod cards;
mod game;
mod moves;
mod position;
mod request;
mod resolve;

pub use game::{Game, Setup, TableDeck, TableError};
pub use moves::{Attackers, Move, Moves};
pub use position::{Position, Role, Step, Target};

/// A game with no result by this turn counts as the next.
pub const LAST_TURN: u8 = 12;
pub const NO_RESULT: u8 = LAST_TURN + 1;

#[cfg(test)]
pub(crate) mod tests;
