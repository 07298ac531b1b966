//! What has to be remembered about a play, which spans several of Phase's prompts.

use serde_json::Value;

use super::frames::{ObjectId, Snapshot, tag};

/// The fields in which Phase's plays name their card.
const CARD_FIELDS: [&str; 9] = [
    "object_id",
    "source_id",
    "source",
    "hand_object",
    "ninjutsu_object_id",
    "equipment_id",
    "vehicle_id",
    "mount_id",
    "spacecraft_id",
];

/// The id of the card that a play is made with.
pub fn card_id(action: &Value) -> &Value {
    CARD_FIELDS.iter().find_map(|field| action["data"].get(field)).unwrap_or(&Value::Null)
}

/// For a play that Phase lists once for each creature that it could involve: that creature.
pub fn second_card_id(action: &Value) -> Option<&Value> {
    action["data"].get("creature_to_return").or(action["data"].get("target_id"))
}

/// The answer to one prompt.
#[derive(Clone)]
pub struct Reply {
    /// One of the listed actions, unchanged, unless the engine takes others.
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
    /// How many steps of its payment have been taken by hand.
    pub payment_steps: u32,
    /// When that play was begun.
    begun_at: Moment,
    cancelled: Vec<(Value, Moment)>,
    /// When those were cancelled.
    cancelled_in: Situation,
}

/// While this stays the same, a play that had to be cancelled would have to be again.
#[derive(Default, PartialEq)]
struct Situation {
    turn: u32,
    permanents: usize,
}

/// Within a situation, a new step, spell or card may give a play what it lacked.
#[derive(Clone, Default, PartialEq)]
struct Moment {
    step: String,
    stack: Vec<ObjectId>,
    cards_in_hands: usize,
}

impl Moment {
    fn of(snapshot: &Snapshot) -> Self {
        Self {
            step: snapshot.phase.clone(),
            stack: snapshot.stack.iter().map(|entry| entry.id).collect(),
            cards_in_hands: snapshot.players.iter().map(|player| player.hand.len()).sum(),
        }
    }
}

impl Situation {
    fn of(snapshot: &Snapshot) -> Self {
        Self { turn: snapshot.turn, permanents: snapshot.battlefield.len() }
    }
}

impl Plays {
    /// Takes note of a reply that is sent to this snapshot's prompt.
    pub fn observe(&mut self, reply: &Reply, snapshot: &Snapshot) {
        if snapshot.waiting_for.tag == "ManaPayment" {
            self.payment_steps += 1;
        }
        if snapshot.is_priority() {
            self.current = (tag(&reply.action) != "PassPriority").then(|| reply.clone());
            self.begun_at = Moment::of(snapshot);
            self.payment_steps = 0;
        } else if tag(&reply.action) == "CancelCast" {
            if self.cancelled_in != Situation::of(snapshot) {
                self.cancelled.clear();
                self.cancelled_in = Situation::of(snapshot);
            }
            self.cancelled
                .extend(self.current.take().map(|play| (play.action, self.begun_at.clone())));
        }
    }

    /// Trying again costs the clock on the host, so only the shim's plays are `retried_soon`.
    pub fn is_dead_end(&self, action: &Value, snapshot: &Snapshot, retried_soon: bool) -> bool {
        let is_it = |(cancelled, moment): &(Value, Moment)| {
            cancelled == action && (!retried_soon || *moment == Moment::of(snapshot))
        };
        self.cancelled_in == Situation::of(snapshot) && self.cancelled.iter().any(is_it)
    }

    /// The card whose mana this prompt is about, which Phase does not name.
    pub fn paid_for(&self, snapshot: &Snapshot) -> Option<ObjectId> {
        let own_card = || card_id(&self.current.as_ref()?.action).as_u64();
        let on_top = || Some(snapshot.stack.last()?.source_id);
        let is_payment = snapshot.waiting_for.tag == "ManaPayment" || self.payment_steps > 0;
        own_card().or_else(on_top).filter(|_| is_payment && !snapshot.is_priority())
    }

    /// See [`Reply::pays_alternative`].
    pub fn pays_alternative(&self) -> Option<bool> {
        self.current.as_ref()?.pays_alternative
    }
}
