//! deckpilot takes a player's seat in Magic: The Gathering engines.
//!
//! The library offers the types of the bridge [`protocol`] and the [`Pilot`] trait.

#![warn(missing_docs)]

mod arena;
mod cli;
mod deck;
mod engines;
mod lab;
mod pilot;
pub mod protocol;
mod table;
mod transport;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use pilot::Pilot;
