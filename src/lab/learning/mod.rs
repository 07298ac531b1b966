//! Trains a general model by self-play, on this machine's cores and with no Python.

mod coach;
mod embedder;
mod learner;
mod loss;
mod matrix;
mod network;
mod optimizer;
mod practice;
mod recipe;
mod returns;
mod run;
mod sparse;
mod teacher;
#[cfg(test)]
mod tests;
mod training;
mod weights;

pub use coach::{Coach, Lectern};
pub use recipe::Recipe;
pub use run::{Progress, Run, Settings};
