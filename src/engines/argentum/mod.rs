//! Argentum, as its game server speaks. The shim for seeded games sends the same messages.

mod board;
mod card_choices;
mod costs;
mod decisions;
mod declarations;
mod details;
mod evasion;
mod faults;
mod frames;
mod history;
mod kinds;
mod lobby;
mod mana;
mod memory;
mod payment;
mod play;
mod priority;
mod prompts;
mod seat;
mod selection;
mod shares;
mod targets;

pub use faults::must_attack_first;
pub use lobby::{Booking, Company};
pub use seat::Seat;

#[cfg(test)]
mod tests;
