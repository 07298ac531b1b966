//! Bytes to messages and back. Ids and options travel as raw text, so that they return exactly as
//! they came.
//!
//! Tolerated: a byte-order mark, surrounding white space, unknown fields, whole numbers with a
//! point, any fields at all in an option whose action is unknown, and any shape of a field that is
//! newer than the first release.
//!
//! A bot that always takes the first option:
//!
//! ```
//! use deckpilot_protocol::wire::{self, Message};
//! use deckpilot_protocol::{By, Decision};
//!
//! let line = br#"{"id": 7, "kind": "main", "options": [{"action":"pass"}], "state": {}}"#;
//! let reply = match wire::parse(line) {
//!     Ok(Some(Message::Request(received))) => received.answer(Decision::new(0, By::Rules)),
//!     Ok(_) => String::new(),
//!     Err(refusal) => wire::to_line(&refusal),
//! };
//! assert_eq!(reply, r#"{"id":7,"choice":0,"by":"rules","option":{"action":"pass"}}"#);
//! ```

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::answer::{Decision, ErrorCode, ProtocolError};
use crate::card::Card;
use crate::deck::DeckChoice;
use crate::leniency::{Part, with_plain_integers, without_misfits};
use crate::limits::{MAX_DEPTH, MAX_MESSAGE_BYTES, MAX_OPTIONS, MAX_VALUES};
use crate::request::{Choice, Objective, Request};
use crate::state::{State, from_object};
use crate::vocabulary::{Action, Kind};

/// JSON text, kept as it came.
pub type Raw = Box<RawValue>;

/// What an engine can send.
#[derive(Debug)]
pub enum Message {
    /// A decision to be made.
    Request(Box<ReceivedRequest>),
    /// The answer to the request with this id was accepted.
    Ack(Raw),
    /// The answer to the request with this id was refused.
    Reject(Raw),
}

/// A request, with the parts that go back to the peer.
#[derive(Debug)]
pub struct ReceivedRequest {
    /// Its `id`, if it has one.
    pub id: Option<Raw>,
    /// What it asks.
    pub request: Request,
    /// The optional fields that had another shape than the protocol's, and count as absent.
    pub ignored_fields: BTreeSet<&'static str>,
    raw_options: Vec<Raw>,
}

/// The answer to a request.
#[derive(Serialize, JsonSchema)]
pub struct Answer<'a> {
    /// The request's id, if it had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Value>")]
    id: Option<&'a RawValue>,
    #[serde(flatten)]
    decision: Decision,
    /// The chosen element of `options`, unchanged.
    #[schemars(with = "serde_json::Map<String, Value>")]
    option: &'a RawValue,
}

/// The answer to a message that could not be served.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Refusal {
    /// The message's id, or null if none could be read.
    #[schemars(with = "Value")]
    pub id: Option<Raw>,
    #[expect(missing_docs, reason = "the schema takes the type's own description")]
    pub error: ProtocolError,
}

/// A decision to be made.
#[derive(Serialize, JsonSchema)]
pub struct Question<'a> {
    /// Any JSON value. It comes back as it went in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Value>,
    /// The rest of the fields.
    #[serde(flatten)]
    pub request: &'a Request,
}

impl ReceivedRequest {
    /// The line that answers it. Reasons are in it only if the request asked to `explain`.
    pub fn answer(&self, mut decision: Decision) -> String {
        if self.request.explain {
            let certain = || {
                (0..self.raw_options.len())
                    .map(|index| f32::from(index == decision.choice))
                    .collect()
            };
            decision.scores = Some(decision.scores.unwrap_or_else(certain));
        } else {
            decision = Decision::new(decision.choice, decision.by).with_model(decision.model);
        }
        to_line(&Answer {
            id: self.id.as_deref(),
            option: &self.raw_options[decision.choice],
            decision,
        })
    }
}

impl Refusal {
    /// For a message that is longer than this.
    pub fn over(max_bytes: usize) -> Self {
        let round = if max_bytes.is_multiple_of(1 << 20) {
            format!(" ({} MiB)", max_bytes >> 20)
        } else {
            String::new()
        };
        let message = format!("the message is over the limit of {max_bytes} bytes{round}");
        Self { id: None, error: ProtocolError::new(ErrorCode::TooLarge, message) }
    }
}

/// A message as one line of JSON, without a line end.
pub fn to_line(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("protocol types have only string keys")
}

#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(default, borrow, deserialize_with = "even_null")]
    id: Option<&'a RawValue>,
    #[serde(default, borrow, deserialize_with = "even_null")]
    ack: Option<&'a RawValue>,
    #[serde(default, borrow, deserialize_with = "even_null")]
    reject: Option<&'a RawValue>,
    kind: Option<&'a RawValue>,
    options: Option<&'a RawValue>,
    state: Option<&'a RawValue>,
    deck: Option<&'a RawValue>,
    deck_cards: Option<&'a RawValue>,
    objective: Option<&'a RawValue>,
    explain: Option<&'a RawValue>,
    deadline_ms: Option<&'a RawValue>,
    clock_ms: Option<&'a RawValue>,
    game: Option<&'a RawValue>,
    sequence: Option<&'a RawValue>,
}

fn even_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

/// Reads one message. A blank one is `None`.
pub fn parse(bytes: &[u8]) -> Result<Option<Message>, Refusal> {
    let anonymous = |code, message| Refusal { id: None, error: ProtocolError::new(code, message) };
    if bytes.len() > MAX_MESSAGE_BYTES {
        return Err(Refusal::over(MAX_MESSAGE_BYTES));
    }
    let text = str::from_utf8(bytes).map_err(|error| {
        anonymous(
            ErrorCode::InvalidUtf8,
            format!("the message is not UTF-8 at byte {}", error.valid_up_to()),
        )
    })?;
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    if let Some(received) = read_ordinary_request(text) {
        return Ok(Some(Message::Request(Box::new(received))));
    }
    let not_json = |error| match check_shape(text) {
        Err(error) => Refusal { id: None, error },
        Ok(()) => anonymous(ErrorCode::InvalidJson, format!("the message is not JSON: {error}")),
    };
    if !text.starts_with('{') {
        serde_json::from_str::<&RawValue>(text).map_err(not_json)?;
        check_shape(text).map_err(|error| Refusal { id: None, error })?;
        return Err(anonymous(
            ErrorCode::InvalidRequest,
            "the message must be a JSON object".into(),
        ));
    }
    let envelope: Envelope = serde_json::from_str(text).map_err(|error| {
        if error.is_data() {
            anonymous(ErrorCode::InvalidRequest, error.to_string())
        } else {
            not_json(error)
        }
    })?;
    let id = envelope.id.filter(|id| check_shape(id.get()).is_ok()).map(RawValue::to_owned);
    match check_shape(text).and_then(|()| read_message(&envelope)) {
        Ok(message) => Ok(Some(message)),
        Err(error) => Err(Refusal { id, error }),
    }
}

/// Reads a small, sound request in one pass. Anything else is read piece by piece, so that a fault
/// can be named.
fn read_ordinary_request(text: &str) -> Option<ReceivedRequest> {
    #[derive(Deserialize)]
    struct Whole {
        #[serde(default, deserialize_with = "even_null")]
        id: Option<Raw>,
        kind: Kind,
        options: Vec<Raw>,
        #[serde(deserialize_with = "from_object")]
        state: State,
        deck: Option<DeckChoice>,
        #[serde(default)]
        deck_cards: Arc<[Card]>,
        objective: Option<Objective>,
        explain: Option<bool>,
        deadline_ms: Option<u64>,
        clock_ms: Option<u64>,
        game: Option<Value>,
        sequence: Option<u64>,
    }

    // A text needs many brackets to be too deep, and many bytes to have too many values. Counting
    // in bytes lets the compiler vectorize, and `| 0x20` makes `[` into `{`.
    let brackets = || {
        text.as_bytes().chunks(255).map(|chunk| {
            chunk.iter().fold(0_u8, |count, byte| count + u8::from(byte | 0x20 == b'{'))
        })
    };
    if !text.starts_with('{')
        || text.len() >= MAX_VALUES
        || (brackets().map(usize::from).sum::<usize>() > MAX_DEPTH && check_shape(text).is_err())
    {
        return None;
    }
    let Whole {
        id,
        kind,
        options: raw_options,
        state,
        deck,
        deck_cards,
        objective,
        explain,
        deadline_ms,
        clock_ms,
        game,
        sequence,
    } = serde_json::from_str(text).ok()?;
    check_count(&raw_options).ok()?;
    let options = raw_options.iter().map(|raw| quick_object(raw.get())).collect::<Option<_>>()?;
    let request = Request {
        kind,
        options,
        state,
        deck,
        deck_cards,
        objective,
        explain: explain.unwrap_or(false),
        deadline_ms,
        clock_ms,
        game,
        sequence,
    };
    Some(ReceivedRequest { id, request, ignored_fields: BTreeSet::new(), raw_options })
}

fn read_message(envelope: &Envelope) -> Result<Message, ProtocolError> {
    match (envelope.kind, envelope.ack, envelope.reject) {
        (None, Some(id), None) => return Ok(Message::Ack(id.to_owned())),
        (None, None, Some(id)) => return Ok(Message::Reject(id.to_owned())),
        _ => {}
    }
    let kind = read("kind", required("kind", envelope.kind)?.get())?;
    let raw_options: Vec<Raw> = read("options", required("options", envelope.options)?.get())?;
    let mut ignored_fields = BTreeSet::new();
    let raw_state = required("state", envelope.state)?;
    let state = read_part("state", Part::State, raw_state, &mut ignored_fields)?;
    check_count(&raw_options)?;
    let options = raw_options.iter().enumerate();
    let options = options.map(|(index, raw)| read_option(index, raw, &mut ignored_fields));
    let request = Request {
        kind,
        options: options.collect::<Result<_, _>>()?,
        state,
        deck: optional("deck", envelope.deck)?,
        deck_cards: newer("deck_cards", envelope.deck_cards, &mut ignored_fields)
            .unwrap_or_default(),
        objective: optional("objective", envelope.objective)?,
        explain: optional("explain", envelope.explain)?.unwrap_or(false),
        deadline_ms: optional("deadline_ms", envelope.deadline_ms)?,
        clock_ms: optional("clock_ms", envelope.clock_ms)?,
        game: envelope.game.map(|raw| read("game", raw.get())).transpose()?,
        sequence: newer("sequence", envelope.sequence, &mut ignored_fields),
    };
    Ok(Message::Request(Box::new(ReceivedRequest {
        id: envelope.id.map(RawValue::to_owned),
        request,
        ignored_fields,
        raw_options,
    })))
}

/// A field that the first release ignored, and so may have any shape.
fn newer<T: DeserializeOwned>(
    name: &'static str,
    raw: Option<&RawValue>,
    ignored_fields: &mut BTreeSet<&'static str>,
) -> Option<T> {
    optional(name, raw).inspect_err(|_| _ = ignored_fields.insert(name)).ok()?
}

fn check_count(raw_options: &[Raw]) -> Result<(), ProtocolError> {
    match raw_options.len() {
        0 => Err(ProtocolError::new(
            ErrorCode::NoOptions,
            "options is empty: there is nothing to choose",
        )),
        1..=MAX_OPTIONS => Ok(()),
        count => Err(ProtocolError::new(
            ErrorCode::TooLarge,
            format!("options has {count}, over the limit of {MAX_OPTIONS}"),
        )),
    }
}

fn read_option(
    index: usize,
    raw: &RawValue,
    ignored_fields: &mut BTreeSet<&'static str>,
) -> Result<Choice, ProtocolError> {
    #[derive(Deserialize)]
    struct OnlyAction {
        action: Action,
    }

    let option = read_part(&format!("options[{index}]"), Part::Option, raw, ignored_fields);
    option.or_else(|error| match quick_object(raw.get()) {
        Some(OnlyAction { action: action @ Action::Other(_) }) => Ok(Choice::new(action)),
        _ => Err(error),
    })
}

fn required<'a>(field: &str, raw: Option<&'a RawValue>) -> Result<&'a RawValue, ProtocolError> {
    raw.ok_or_else(|| ProtocolError::new(ErrorCode::InvalidRequest, format!("{field} is missing")))
}

fn optional<T: DeserializeOwned>(
    field: &str,
    raw: Option<&RawValue>,
) -> Result<Option<T>, ProtocolError> {
    raw.map(|raw| read(field, &with_plain_integers(raw.get()))).transpose()
}

/// serde would fill a struct from an array, field by field.
fn quick_object<T: DeserializeOwned>(json: &str) -> Option<T> {
    json.starts_with('{').then(|| serde_json::from_str(json).ok()).flatten()
}

fn read_part<T: DeserializeOwned>(
    field: &str,
    part: Part,
    raw: &RawValue,
    ignored_fields: &mut BTreeSet<&'static str>,
) -> Result<T, ProtocolError> {
    if !raw.get().starts_with('{') {
        let message = format!("{field}: expected an object");
        return Err(ProtocolError::new(ErrorCode::InvalidRequest, message));
    }
    let json = with_plain_integers(raw.get());
    read(field, &json).or_else(|error| {
        let mut misfits = BTreeSet::new();
        let rewritten = without_misfits(part, &json, &mut misfits).filter(|_| !misfits.is_empty());
        ignored_fields.append(&mut misfits);
        read(field, rewritten.ok_or(error)?.get())
    })
}

fn read<T: DeserializeOwned>(field: &str, json: &str) -> Result<T, ProtocolError> {
    // Tracking the path is slow, so it is done only once there is an error to place.
    serde_json::from_str(json).or_else(|_| {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        deserializer.disable_recursion_limit();
        serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
            let inner = error.path().to_string();
            let path = if inner == "." { field.to_owned() } else { format!("{field}.{inner}") };
            let cause = error.inner().to_string();
            let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
            ProtocolError::new(ErrorCode::InvalidRequest, format!("{path}: {cause:.300}"))
        })
    })
}

/// Checks the limits on depth and on the number of values, before anything is built.
fn check_shape(json: &str) -> Result<(), ProtocolError> {
    let mut depth = 0_usize;
    let mut values = 0_usize;
    let mut in_string = false;
    let mut escaped = false;
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            let message = format!("the message is nested over the limit of {MAX_DEPTH} deep");
            return Err(ProtocolError::new(ErrorCode::TooDeep, message));
        }
    }
    if values >= MAX_VALUES {
        let message = format!("the message has over the limit of {MAX_VALUES} values");
        return Err(ProtocolError::new(ErrorCode::TooLarge, message));
    }
    Ok(())
}
