//! Which request to answer next, when the peer confirms each answer. A state machine with no I/O.

use std::time::{Duration, Instant};

use serde_json::Value;
use serde_json::value::RawValue;

use crate::protocol::wire::{Message, ReceivedRequest, Refusal};
use crate::protocol::{ErrorCode, ProtocolError};

/// A request to answer now.
pub struct Due {
    pub received: Box<ReceivedRequest>,
    /// The indices of the options that the peer has not refused.
    pub open: Vec<usize>,
}

impl Due {
    pub fn new(received: Box<ReceivedRequest>) -> Self {
        Self { open: (0..received.request.options.len()).collect(), received }
    }
}

struct Unconfirmed {
    due: Due,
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

    pub fn handle_message(&mut self, message: Message) -> Result<Option<Due>, Refusal> {
        match message {
            Message::Request(received) if received.id.is_none() => Err(Refusal {
                id: None,
                error: ProtocolError::new(
                    ErrorCode::InvalidRequest,
                    "id is missing, and --acks needs one",
                ),
            }),
            Message::Request(received) => {
                let Some(Unconfirmed { due, .. }) = &self.unconfirmed else {
                    return Ok(Some(Due::new(received)));
                };
                let sent_again = received.id.as_deref().is_some_and(|id| is_for(due, id))
                    && received.request == due.received.request;
                if !sent_again {
                    self.newest = Some(received);
                }
                Ok(None)
            }
            Message::Ack(id) => Ok(self.settle(&id).and_then(|_| self.stop_waiting())),
            Message::Reject(id) => {
                let Some(Unconfirmed { mut due, choice, .. }) = self.settle(&id) else {
                    return Ok(None);
                };
                due.open.retain(|&index| index != choice);
                match self.stop_waiting() {
                    None if due.open.is_empty() => Err(Refusal {
                        id: due.received.id,
                        error: ProtocolError::new(
                            ErrorCode::NoOptions,
                            "every one of options was rejected",
                        ),
                    }),
                    newer => Ok(newer.or(Some(due))),
                }
            }
        }
    }

    /// A confirmation of anything but the last answer is stale, and changes nothing.
    fn settle(&mut self, id: &RawValue) -> Option<Unconfirmed> {
        self.unconfirmed.take_if(|unconfirmed| is_for(&unconfirmed.due, id))
    }

    pub fn handle_answered(&mut self, due: Due, choice: usize, now: Instant) {
        self.unconfirmed = Some(Unconfirmed { due, choice, until: now + self.timeout });
    }

    /// When to call [`Self::stop_waiting`].
    pub fn deadline(&self) -> Option<Instant> {
        self.unconfirmed.as_ref().map(|unconfirmed| unconfirmed.until)
    }

    /// At the deadline, or at the end of input.
    pub fn stop_waiting(&mut self) -> Option<Due> {
        self.unconfirmed = None;
        self.newest.take().map(Due::new)
    }
}

/// Ids are compared as JSON values, since the peer may write the same one differently.
fn is_for(due: &Due, id: &RawValue) -> bool {
    let value = |raw: &RawValue| serde_json::from_str::<Value>(raw.get()).ok();
    // Numbers too large for 64 bits would be rounded into each other.
    let exact = |value: &Value| !value.is_f64();
    due.received.id.as_deref().is_some_and(|own| {
        own.get() == id.get() || value(own).filter(exact).is_some_and(|own| Some(own) == value(id))
    })
}

#[cfg(test)]
mod tests;
