//! Pilots: each takes a request and returns the index of an offered option.

pub(crate) mod advisor;
mod beliefs;
mod choice;
pub(crate) mod cogas;
pub(crate) mod deadline;
pub(crate) mod explorer;
pub(crate) mod guard;
pub(crate) mod loaded_models;
pub(crate) mod opening_hand;
pub(crate) mod policy;
pub(crate) mod random;
mod reflex;
pub(crate) mod rules;
pub(crate) mod search;
mod sides;

pub use choice::Pilot;
pub(crate) use choice::choose_among;

#[cfg(test)]
pub(crate) mod tests;
