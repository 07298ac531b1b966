//! The inputs of released models: goldfish features 3 and duel features 2.
//!
//! Frozen. Users' model folders were trained on exactly these values, so new features get a new
//! module and a new version.

pub mod duel;
pub mod goldfish;
mod vocabulary;
