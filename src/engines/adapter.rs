//! What every adapter looks like from outside.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::protocol::{GameEvent, Request};

/// A seat in an engine, as a state machine. Frames and the time go in, and requests for the pilot
/// and frames for the engine come out.
pub trait Adapter: Send {
    /// A new connection. What was sent on the old one may or may not have arrived.
    fn handle_connected(&mut self, now: Instant);
    fn handle_frame(&mut self, bytes: &[u8], now: Instant) -> Result<(), serde_json::Error>;
    /// An answer to a prompt that has since been replaced is dropped.
    fn handle_answer(&mut self, ticket: u64, index: usize, now: Instant);
    /// The next thing to do. Call it until it gives `None`, and again by [`Self::wake_at`].
    fn poll(&mut self, now: Instant) -> Option<Output>;
    /// `None` if only a frame can give it something to do.
    fn wake_at(&self) -> Option<Instant>;
    /// A counter that rises whenever the match moves on.
    fn progress(&self) -> u64;
    /// How many answers have been dropped because their prompt was replaced.
    fn stale_answers(&self) -> u64;
    /// Whether the engine's last frame said that it was waiting for this seat.
    fn has_move(&self) -> bool;
    /// Once a game is over: what the player saw happen after their last request.
    fn take_last_events(&mut self) -> Vec<GameEvent>;
}

#[derive(Debug)]
pub enum Output {
    /// Give the index of an option to [`Adapter::handle_answer`], with this ticket.
    Ask {
        ticket: u64,
        request: Box<Request>,
    },
    Send(Value),
    Event(Event),
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Rejected {
        action: Value,
        error: Value,
    },
    /// The host acted for the player.
    TimedOut,
    /// An answer came too late to be sent safely.
    DroppedLateAnswer,
    /// The engine waits for the player and offers nothing that it has not refused.
    NoLegalAction {
        prompt: String,
    },
    /// The adapter cannot read this prompt or message. It answers as safely as it can.
    UnknownPrompt {
        prompt: String,
    },
    /// The engine has been silent for so long that the connection is presumed dead.
    Silent(Duration),
    /// The game starts when somebody joins with this code.
    AwaitingOpponent(String),
    /// No game can be played in this seat, and trying again would not help.
    Unseated(Unseated),
    GameEnd {
        slot: usize,
        outcome: Value,
    },
    MatchEnd {
        slot: usize,
        scores: Vec<f64>,
    },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unseated {
    /// The user has to change a deck, or a lobby's code.
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Lost(String),
}
