//! deckpilot takes a player's seat in Magic: The Gathering engines.
//!
//! The library offers the types of the bridge [`protocol`] and the [`Pilot`] trait. A program
//! that needs only the types can depend on the `deckpilot-protocol` crate, which builds in seconds.

#![warn(missing_docs)]

mod arena;
mod card_store;
mod card_text;
mod cli;
mod daemon;
mod deck;
mod engines;
#[cfg(any(test, feature = "fuzz"))]
#[doc(hidden)]
pub mod fuzz;
mod goldfish;
mod lab;
mod model;
mod output;
mod pilot;
mod scores;
mod throttle;
mod transport;
mod usage;
mod web;

#[doc(hidden)]
pub use cli::run as run_command_line;
#[doc(inline)]
pub use deckpilot_protocol as protocol;
pub use pilot::Pilot;
