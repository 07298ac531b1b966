//! What has to be remembered about a play, which spans several of Phase's prompts.

use serde_json::Value;

use super::frames::{Snapshot, tag};

/// The answer to one prompt.
#[derive(Clone)]
pub struct Reply {
    /// One of the legal actions, unchanged.
    pub action: Value,
    /// For the cast of a spell with two costs: which to choose when Phase asks.
    pub pays_alternative: Option<bool>,
}

impl Reply {
    pub fn new(action: &Value) -> Self {
        Self { action: action.clone(), pays_alternative: None }
    }
}

/// Phase offers plays that can only be cancelled. Trying one again at once would loop.
#[derive(Default)]
pub struct Plays {
    /// The last play that was begun at priority.
    current: Option<Reply>,
    cancelled: Vec<Value>,
    /// When those were cancelled.
    cancelled_in: Situation,
}

/// While this stays the same, a play that had to be cancelled would have to be again.
#[derive(Default, PartialEq)]
struct Situation {
    turn: u32,
    permanents: usize,
}

impl Situation {
    fn of(snapshot: &Snapshot) -> Self {
        Self { turn: snapshot.turn, permanents: snapshot.battlefield.len() }
    }
}

impl Plays {
    /// Takes note of a reply that is sent to this snapshot's prompt.
    pub fn observe(&mut self, reply: &Reply, snapshot: &Snapshot) {
        if snapshot.waiting_for.tag == "Priority" {
            self.current = (tag(&reply.action) != "PassPriority").then(|| reply.clone());
        } else if tag(&reply.action) == "CancelCast" {
            if self.cancelled_in != Situation::of(snapshot) {
                self.cancelled.clear();
                self.cancelled_in = Situation::of(snapshot);
            }
            self.cancelled.extend(self.current.take().map(|play| play.action));
        }
    }

    pub fn is_dead_end(&self, action: &Value, snapshot: &Snapshot) -> bool {
        self.cancelled_in == Situation::of(snapshot) && self.cancelled.contains(action)
    }

    /// See [`Reply::pays_alternative`].
    pub fn pays_alternative(&self) -> Option<bool> {
        self.current.as_ref()?.pays_alternative
    }
}
