//! The built-in goldfish table: the Madness and Tron cards by their printed rules, against an opponent who does nothing.

pub mod cards;
mod deck;
mod game;
pub mod mana;
mod moves;
mod plays;
mod position;
mod request;
mod resolve;

pub use deck::{Setup, SimDeck, SimDeckError, nearest, with_blanks};
pub use game::Game;
pub use moves::{Attackers, Move, Moves};
pub use position::{Position, Role, Step, Target};

/// A game with no result by this turn counts as the next.
pub const LAST_TURN: u8 = 12;
pub const NO_RESULT: u8 = LAST_TURN + 1;

#[cfg(test)]
pub(crate) mod tests;
