//! The bridge protocol: what a pilot is asked, and what it answers. `protocol/README.md` is the specification.

mod answer;
mod card;
mod request;
mod state;
mod vocabulary;
pub(crate) mod wire;

pub use answer::{By, Decision, ErrorCode, ProtocolError};
pub use card::{Card, Plotted, Text};
pub use request::{Block, Choice, DeckChoice, DeckCounts, Objective, Request};
pub use state::{ManaPool, Opponent, Phase, State};
pub use vocabulary::{Action, Kind, Player, Via};
pub use wire::{MAX_DEPTH, MAX_MESSAGE_BYTES, MAX_OPTIONS, MAX_VALUES};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests;
