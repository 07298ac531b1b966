//! Argentum, as its game server speaks. The shim for seeded games sends the same messages.

mod board;
mod decisions;
mod declarations;
mod faults;
mod frames;
mod lobby;
mod memory;
mod play;
mod priority;
mod prompts;
mod seat;
mod shares;

pub use faults::must_attack_first;
pub use lobby::{Booking, Company};
pub use seat::Seat;

#[cfg(test)]
mod tests;
