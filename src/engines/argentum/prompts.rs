//! The reply to each kind of prompt.

use serde_json::{Value, json};

use super::frames::OpeningHand;
use super::kinds::{self, Decision};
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
    /// One that has the player play a card comes with the ways to do so.
    Decision {
        decision: Value,
        offers: Vec<Value>,
    },
}

impl Prompt {
    /// For messages.
    pub fn name(&self) -> &str {
        match self {
            Self::Decision { decision, .. } => text(&decision["type"]),
            _ => "priority",
        }
    }

    /// The names of the decision, actions or costs in it that the adapter does not know.
    pub fn unknown_parts(&self) -> Vec<&str> {
        match self {
            Self::Decision { decision, .. } if Decision::of(decision).is_none() => {
                vec![self.name()]
            }
            Self::Decision { offers, .. } | Self::Priority(offers) => {
                offers.iter().filter_map(kinds::unknown_in).collect()
            }
            Self::Mulligan(_) | Self::Bottom(_) => Vec::new(),
        }
    }
}

/// The messages to send, one after the other.
pub fn reply(
    dialogue: &mut Dialogue,
    memory: &Memory,
    prompt: &Prompt,
) -> Interruptible<Vec<Value>> {
    let submit = |action| json!({"type": "submitAction", "action": action});
    match prompt {
        Prompt::Mulligan(opening) => {
            let keep = steps::keep_hand(dialogue, &board::opening(memory, &opening.hand))?;
            Ok(vec![json!({"type": if keep { "keepHand" } else { "mulligan" }})])
        }
        Prompt::Bottom(opening) => {
            let board = board::opening(memory, &opening.hand);
            let due = opening.cards_to_put_on_bottom;
            let cards = steps::cards(dialogue, &board, &Kind::Bottom, &opening.hand, due..=due)?;
            Ok(vec![json!({"type": "chooseBottomCards", "cardIds": cards})])
        }
        Prompt::Priority(offers) => {
            Ok(priority::choose(dialogue, memory, offers)?.into_iter().map(submit).collect())
        }
        Prompt::Decision { decision, offers } => {
            Ok(vec![submit(decisions::respond(dialogue, memory, decision, offers)?)])
        }
    }
}
