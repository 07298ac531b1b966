//! Forge, as Manabrew's WebAssembly build of it speaks.

mod frames;
mod memory;
mod payment;
mod plays;
mod prompts;
mod seat;

pub use seat::Seat;

#[cfg(test)]
mod tests;
