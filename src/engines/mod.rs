//! Adapters: each turns one engine's frames into the protocol's requests, and does no I/O.
//!
//! An adapter fills in a [`board::Board`] from the engine's state, and answers each prompt with a
//! plain function that puts its questions through a [`dialogue::Dialogue`].

mod adapter;
pub mod argentum;
mod board;
mod cards;
mod combat;
pub mod coworld;
mod damage;
mod details;
mod dialogue;
mod draws;
pub mod forge;
#[cfg(test)]
pub mod harness;
mod json;
mod optional_costs;
mod steps;
mod tallies;
mod turns;

pub use adapter::{Adapter, Event, Output, Unseated};
