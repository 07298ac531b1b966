//! The bridge protocol: what a Magic: The Gathering engine asks a pilot, and what it answers.
//!
//! `README.md`, beside this crate's source, is the specification. An engine builds a [`Request`],
//! sends it as one line of JSON, and plays the option at the answer's `choice`:
//!
//! ```
//! use deckpilot_protocol::{Action, Card, Choice, Kind, Opponent, Request, State};
//!
//! let bolt = Card::named("Lightning Bolt");
//! let state = State::default()
//!     .with_hand(vec![bolt.clone()])
//!     .with_battlefield(vec![Card::named("Mountain")])
//!     .with_opponent(Opponent::default().with_life(3));
//! let options = vec![Choice::new(Action::Pass), Choice::with_card(Action::Cast, bolt)];
//! let line = serde_json::to_string(&Request::new(Kind::Main, options, state))?;
//! assert!(line.contains(r#"{"action":"cast","card":"Lightning Bolt"}"#));
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! A bot reads such lines, and writes its answers, with [`wire`].

#![warn(missing_docs)]

mod answer;
mod card;
mod deck;
mod details;
mod effect;
mod event;
mod fields;
mod leniency;
mod limits;
mod mana;
mod request;
mod state;
mod vocabulary;
pub mod wire;

pub use answer::{By, Decision, ErrorCode, ExpectedPlay, ProtocolError};
pub use card::{Card, Play, Plotted, Target, Text};
pub use deck::{DeckChoice, DeckCounts};
pub use details::{Cause, Combat, Status};
pub use effect::LastingEffect;
pub use event::GameEvent;
pub use limits::{MAX_DEPTH, MAX_MESSAGE_BYTES, MAX_OPTIONS, MAX_VALUES};
pub use mana::ManaPool;
pub use request::{Block, Choice, Objective, Request};
pub use state::{Opponent, Phase, State};
pub use vocabulary::{Action, EffectKind, EventKind, Kind, Player, Stage, Step, Until, Via, Zone};

#[cfg(test)]
mod tests;
