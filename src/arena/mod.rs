//! Many games: engine processes, seeds, statistics, and checks against the engines.

pub mod audit;
pub mod compare;
pub mod conformance;
pub mod corpus;
pub mod duel;
mod fallbacks;
pub mod field;
pub mod gauntlet;
pub mod goldfish;
mod host;
pub mod inexact;
pub mod keeps;
pub mod known_cards;
mod parallel;
mod progress;
#[cfg(test)]
mod recorded_matches;
pub mod review;
pub mod shim;
mod statistics;

pub use parallel::Batch;
pub use progress::Pace;
