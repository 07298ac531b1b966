//! The reply to each kind of prompt.

use serde_json::{Value, json};

use super::frames::OpeningHand;
use super::memory::Memory;
use super::{board, decisions, priority};
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::text;
use crate::engines::steps;
use crate::protocol::Kind;

#[derive(PartialEq)]
pub enum Prompt {
    Mulligan(OpeningHand),
    Bottom(OpeningHand),
    /// With the legal actions. Attackers and blockers are declared this way too.
    Priority(Vec<Value>),
    /// The game has paused for a choice, such as one that a resolving spell asks for.
    Decision(Value),
}

impl Prompt {
    /// For messages.
    pub fn name(&self) -> &str {
        match self {
            Self::Decision(decision) => text(&decision["type"]),
            _ => "priority",
        }
    }
}

/// The message to send.
pub fn reply(dialogue: &mut Dialogue, memory: &Memory, prompt: &Prompt) -> Interruptible<Value> {
    let submit = |action| json!({"type": "submitAction", "action": action});
    match prompt {
        Prompt::Mulligan(opening) => {
            let keep = steps::keep_hand(dialogue, &board::opening(memory, &opening.hand))?;
            Ok(json!({"type": if keep { "keepHand" } else { "mulligan" }}))
        }
        Prompt::Bottom(opening) => {
            let board = board::opening(memory, &opening.hand);
            let due = opening.cards_to_put_on_bottom;
            let cards = steps::cards(dialogue, &board, &Kind::Bottom, &opening.hand, due..=due)?;
            Ok(json!({"type": "chooseBottomCards", "cardIds": cards}))
        }
        Prompt::Priority(offers) => priority::choose(dialogue, memory, offers).map(submit),
        Prompt::Decision(decision) => decisions::respond(dialogue, memory, decision).map(submit),
    }
}
