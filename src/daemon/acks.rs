//! Which request to answer next, when the peer confirms each answer. A state machine with no I/O.

use std::time::{Duration, Instant};

use serde_json::Value;
use serde_json::value::RawValue;

use crate::protocol::wire::{Message, ReceivedRequest, Refusal};
use crate::protocol::{ErrorCode, ProtocolError};

/// A request to answer now, and which of its options are still open.
pub struct OpenRequest {
    pub received: Box<ReceivedRequest>,
    /// The indices of the options that the peer has not refused, in rising order.
    pub open: Vec<usize>,
}

impl OpenRequest {
    pub fn new(received: Box<ReceivedRequest>) -> Self {
        Self { open: (0..received.request.options.len()).collect(), received }
    }
}

struct Unconfirmed {
    pending: OpenRequest,
    choice: usize,
    until: Instant,
}

pub struct Acks {
    timeout: Duration,
    unconfirmed: Option<Unconfirmed>,
    newest: Option<Box<ReceivedRequest>>,
}

impl Acks {
    pub fn new(timeout: Duration) -> Self {
        Self { timeout, unconfirmed: None, newest: None }
    }

    pub fn handle_message(&mut self, message: Message) -> Result<Option<OpenRequest>, Refusal> {
        match message {
            Message::Request(received) if received.id.is_none() => Err(Refusal {
                id: None,
                error: ProtocolError::new(
                    ErrorCode::InvalidRequest,
                    "id is missing, and --acks needs one",
                ),
            }),
            Message::Request(received) => {
                let Some(Unconfirmed { pending, .. }) = &self.unconfirmed else {
                    return Ok(Some(OpenRequest::new(received)));
                };
                let sent_again = received.id.as_deref().is_some_and(|id| is_for(pending, id))
                    && received.request == pending.received.request;
                if !sent_again {
                    self.newest = Some(received);
                }
                Ok(None)
            }
            Message::Ack(id) => Ok(self.settle(&id).and_then(|_| self.stop_waiting())),
            Message::Reject(id) => {
                let Some(Unconfirmed { mut pending, choice, .. }) = self.settle(&id) else {
                    return Ok(None);
                };
                pending.open.retain(|&index| index != choice);
                match self.stop_waiting() {
                    None if pending.open.is_empty() => Err(Refusal {
                        id: pending.received.id,
                        error: ProtocolError::new(
                            ErrorCode::NoOptions,
                            "every one of options was rejected",
                        ),
                    }),
                    newer => Ok(newer.or(Some(pending))),
                }
            }
        }
    }

    /// A confirmation of anything but the last answer is stale, and changes nothing.
    fn settle(&mut self, id: &RawValue) -> Option<Unconfirmed> {
        self.unconfirmed.take_if(|unconfirmed| is_for(&unconfirmed.pending, id))
    }

    pub fn handle_answered(&mut self, pending: OpenRequest, choice: usize, now: Instant) {
        self.unconfirmed = Some(Unconfirmed { pending, choice, until: now + self.timeout });
    }

    /// When to call [`Self::stop_waiting`].
    pub fn deadline(&self) -> Option<Instant> {
        self.unconfirmed.as_ref().map(|unconfirmed| unconfirmed.until)
    }

    /// At the deadline, or at the end of input.
    pub fn stop_waiting(&mut self) -> Option<OpenRequest> {
        self.unconfirmed = None;
        self.newest.take().map(OpenRequest::new)
    }
}

/// Ids are compared as JSON values, since the peer may write one id in two ways.
fn is_for(pending: &OpenRequest, id: &RawValue) -> bool {
    let Some(own) = pending.received.id.as_deref() else { return false };
    let value = |raw: &RawValue| serde_json::from_str::<Value>(raw.get()).ok().and_then(exact);
    own.get() == id.get() || value(own).is_some_and(|own| Some(own) == value(id))
}

/// `None` for a number that may have been rounded to the same float as another.
fn exact(id: Value) -> Option<Value> {
    const LAST_EXACT_FLOAT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match id.as_f64().filter(|_| id.is_f64()) {
        None => Some(id),
        Some(number) => (number.fract() == 0.0 && number.abs() < LAST_EXACT_FLOAT)
            .then(|| Value::from(number as i64)),
    }
}

#[cfg(test)]
mod tests;
