//! Many games: seeds, statistics and logs.

pub mod audit;
pub mod child;
pub mod conformance;
pub mod corpus;
pub mod duel;
pub mod goldfish;
pub mod host;
pub mod hosted;
pub mod log;
pub mod parallel;
pub mod recorded;
pub mod seated;
pub mod shim;
pub mod statistics;
