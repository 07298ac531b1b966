//! The goldfish measure: the turn on which a deck reaches its goal against a passive opponent.

mod measure;
mod play;
mod report;

pub use measure::{inexact_cards, measure_in_simulator, measure_on_engine};
pub use play::{Outcome, play_in_simulator, play_on_engine};
pub use report::Report;
