//! Forge, as Manabrew's WebAssembly build of it speaks.

mod board;
mod combat;
mod frames;
mod memory;
mod payment;
mod priority;
mod prompts;
mod seat;

pub use seat::Seat;

#[cfg(test)]
mod tests;
