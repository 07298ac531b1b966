//! Many games: engine processes, seeds, statistics, and checks against the engines.

pub mod audit;
pub mod compare;
pub mod conformance;
pub mod corpus;
pub mod duel;
mod fallbacks;
pub mod goldfish;
mod host;
pub mod known_cards;
mod parallel;
#[cfg(test)]
mod recorded_matches;
pub mod shim;
mod statistics;

pub use parallel::Batch;
