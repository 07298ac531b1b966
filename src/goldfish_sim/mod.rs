//! The built-in simulator: the Madness and Tron cards by their printed rules, against an opponent
//! who does nothing.

pub mod cards;
mod deck;
mod game;
pub mod mana;
mod moves;
mod payment;
mod plays;
mod position;
mod request;
mod resolve;

pub use deck::{Setup, SimDeck, SimDeckError, nearest, with_blanks};
pub use game::Game;
pub use moves::{Attackers, Move, Moves};
pub use position::{LAST_TURN, NO_RESULT, Position, Role, Step, Target};

#[cfg(test)]
pub(crate) mod tests;
