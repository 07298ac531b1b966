//! The bridge protocol: what a pilot is received, and what it answers. `protocol/README.md` is the specification.

mod answer;
mod card;
mod fields;
mod limits;
mod request;
mod state;
mod vocabulary;
pub mod wire;

pub use answer::{By, Decision, ErrorCode, ProtocolError};
pub use card::{Card, Plotted, Text};
pub use limits::{MAX_DEPTH, MAX_MESSAGE_BYTES, MAX_OPTIONS, MAX_VALUES};
pub use request::{Block, Choice, DeckChoice, Objective, Request};
pub use state::{DeckCounts, ManaPool, Opponent, Phase, State};
pub use vocabulary::{Action, Kind, Player, Via};

#[cfg(test)]
mod tests;
