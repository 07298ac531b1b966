//! Forge, as Manabrew's WebAssembly build of it speaks.

mod board;
mod combat;
mod cost;
mod details;
mod events;
mod extra_costs;
mod frames;
mod memory;
mod payment;
mod plan;
mod play;
mod priority;
mod prompts;
mod purse;
mod questions;
mod resources;
mod responder;
mod seat;
mod selections;
mod wording;

pub use seat::Seat;

#[cfg(test)]
mod tests;
