//! deckpilot takes a player's seat in Magic: The Gathering engines.
//!
//! The library offers the types of the bridge [`protocol`] and the [`Pilot`] trait.

#![warn(missing_docs)]

mod arena;
mod cli;
mod deck;
mod engines;
#[cfg(any(test, feature = "fuzz"))]
#[doc(hidden)]
pub mod fuzz;
mod lab;
mod pilot;
pub mod protocol;
mod table;
mod transport;
mod web;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use pilot::Pilot;
