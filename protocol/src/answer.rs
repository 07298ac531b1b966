//! What comes back: a decision, or an error.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fields::setters;
use crate::request::Choice;
use crate::vocabulary::Player;

/// Which part of a pilot chose.
///
/// ```
/// # use deckpilot_protocol::*;
/// assert_eq!(serde_json::json!(By::Fallback), "fallback");
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum By {
    /// The policy network, or a pilot in another process that did not say.
    Policy,
    /// The mulligan scorer.
    Scorer,
    /// A rule pilot, or a baseline.
    Rules,
    /// A guard left one option, or ended a loop.
    Guard,
    /// There was only one option.
    Forced,
    /// The pilot failed or ran late, and a rule answered for it.
    Fallback,
}

/// A pilot's answer.
///
/// ```
/// # use deckpilot_protocol::*;
/// let decision = Decision::new(1, By::Policy).with_scores(Some(vec![0.25, 0.75]));
/// let json = serde_json::to_string(&decision)?;
/// assert_eq!(json, r#"{"choice":1,"by":"policy","scores":[0.25,0.75]}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// An index into the request's options.
    pub choice: usize,
    /// Which part of the pilot chose.
    pub by: By,
    /// The model that is seated for this deck and objective, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Arc<str>>,
    /// One probability per option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<f32>>,
    /// The turn on which the model expects to win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_turn: Option<f32>,
    /// In a duel: the chance of winning after this choice, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f32>,
    /// The chance of winning after each option. It is null for one that was not played forward.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Option<f32>>>,
    /// What the pilot expects both players to do after this choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<ExpectedPlay>>,
}

/// One step of the line that a pilot expects. A card that the pilot cannot see is its guess.
///
/// ```
/// # use deckpilot_protocol::*;
/// let cast = Choice::with_card(Action::Cast, Card::named("Shock"));
/// let json = serde_json::to_string(&ExpectedPlay::new(Player::Opponent, cast))?;
/// assert_eq!(json, r#"{"player":"opponent","option":{"action":"cast","card":"Shock"}}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ExpectedPlay {
    /// Who makes it.
    pub player: Player,
    /// Written as in a request, with cards by name alone.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub option: Choice,
}

impl ExpectedPlay {
    /// This player takes this option.
    pub fn new(player: Player, option: Choice) -> Self {
        Self { player, option }
    }
}

impl Decision {
    /// A decision with nothing to explain.
    pub fn new(choice: usize, by: By) -> Self {
        let (model, scores, expected_turn, win_chance, values, line) = Default::default();
        Self { choice, by, model, scores, expected_turn, win_chance, values, line }
    }
}

/// Why a message got no decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The message is not UTF-8.
    InvalidUtf8,
    /// The message is not JSON.
    InvalidJson,
    /// A field is missing or has the wrong type.
    InvalidRequest,
    /// There is nothing to choose.
    NoOptions,
    /// The message is over a size limit.
    TooLarge,
    /// The message is nested too deeply.
    TooDeep,
}

/// The answer to a bad message.
///
/// ```
/// # use deckpilot_protocol::*;
/// let error = wire::parse(br#"{"kind": "main", "state": {}}"#).unwrap_err().error;
/// assert_eq!(error, ProtocolError::new(ErrorCode::InvalidRequest, "options is missing"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct ProtocolError {
    /// For programs.
    pub code: ErrorCode,
    /// For people: it names the field or the limit.
    pub message: String,
}

impl ProtocolError {
    /// An error with this code and message.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

setters! {
    Decision {
        with_choice => choice: usize,
        with_by => by: By,
        with_model => model: Option<Arc<str>>,
        with_scores => scores: Option<Vec<f32>>,
        with_expected_turn => expected_turn: Option<f32>,
        with_win_chance => win_chance: Option<f32>,
        with_values => values: Option<Vec<Option<f32>>>,
        with_line => line: Option<Vec<ExpectedPlay>>,
    }
}
