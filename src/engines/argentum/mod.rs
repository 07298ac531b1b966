//! Argentum, as its game server speaks. The shim for seeded games sends the same messages.

mod decisions;
mod declarations;
mod faults;
mod frames;
mod lobby;
mod memory;
mod plays;
mod seat;

pub use faults::must_attack_first;
pub use lobby::{Booking, Company};
pub use seat::Seat;

#[cfg(test)]
mod tests;
