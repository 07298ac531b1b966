//! Coworld MTG, which runs on the Phase engine. The shim for Phase without the host speaks the same frames.

mod actions;
mod frames;
mod memory;
mod picks;
mod prompt;
mod seat;
mod shown;
mod view;

pub use seat::Seat;
pub use shown::FULL_STATES;

#[cfg(test)]
mod tests;
