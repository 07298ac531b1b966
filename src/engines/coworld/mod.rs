//! Coworld MTG, which runs on the Phase engine. The shim for Phase alone speaks the same frames.

mod actions;
mod board;
mod clock;
mod frames;
mod library;
mod mana;
mod memory;
mod plays;
mod prompts;
mod seat;
mod selections;

pub use frames::FULL_STATES;
pub use seat::Seat;

#[cfg(test)]
mod tests;
