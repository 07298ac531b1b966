//! Many games: seeds, statistics and logs.

pub mod conformance;
pub mod corpus;
pub mod duel;
pub mod goldfish;
pub mod host;
pub mod hosted;
pub mod log;
pub mod parallel;
pub mod phase;
pub mod recorded;
pub mod seated;
pub mod statistics;
