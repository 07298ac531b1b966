//! Coworld MTG, which runs on the Phase engine. The shim for Phase alone speaks the same frames.

mod actions;
mod board;
mod casts;
mod catalog;
mod clock;
mod details;
mod events;
mod frames;
mod history;
mod library;
mod memory;
mod payment;
mod plays;
mod priority;
mod prompts;
mod seat;
mod selections;
mod shortfall;
mod situation;
mod stack;
mod unlisted;
mod wording;

pub use frames::FULL_STATES;
pub use seat::Seat;

#[cfg(test)]
mod tests;
