//! Trains the general duel model by self-play, on this machine's cores and with no Python.

mod embedder;
mod learner;
mod loss;
mod matrix;
mod network;
mod optimizer;
mod practice;
mod returns;
mod run;
mod sparse;
mod teacher;
#[cfg(test)]
mod tests;
mod weights;

pub use run::{Run, Settings};
