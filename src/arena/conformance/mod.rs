//! Holds the simulator and the adapters to each other: one position must give one request.

mod agreement;
pub mod duel;
mod essentials;
mod follow;
mod replay;
#[cfg(test)]
mod tests;
mod verify;

pub use verify::verify;
