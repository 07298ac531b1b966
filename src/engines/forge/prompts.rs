//! A legal answer to each of Forge's prompts.

use serde_json::{Value, json};

use super::frames::PromptKind;
use super::payment::{self, Step};
use super::play::Ending;
use super::responder::{Intent, Responder};
use super::{combat, priority, questions, selections};
use crate::engines::dialogue::{Interruptible, Interruption};
use crate::engines::json::list;
use crate::engines::steps;

/// Forge takes a pass at any prompt, and then does the least that the prompt allows.
pub fn default_action() -> Value {
    json!({"type": "chooseAction", "output": pass()})
}

fn pass() -> Value {
    json!({"type": "pass", "exhaustStack": false})
}

/// The `output` field of the response.
pub fn output(responder: &mut Responder) -> Interruptible<Value> {
    let input = responder.input();
    let Responder { dialogue, board, memory, prompt, .. } = responder;
    Ok(match prompt.kind().ok_or(Interruption::DeadEnd)? {
        PromptKind::DiceRolled => json!({"type": "diceRolledAcknowledged"}),
        PromptKind::RevealCards => json!({"type": "revealCardsAcknowledged"}),
        PromptKind::Mulligan => {
            json!({"type": "mulliganDecision", "keep": steps::keep_hand(dialogue, board)?})
        }
        PromptKind::MulliganPutBack => {
            json!({"type": "mulliganPutBackDecision", "cardIds": selections::bottom(responder)?})
        }
        PromptKind::ChooseAction => priority(responder)?,
        PromptKind::PayManaCost => payment(responder)?,
        PromptKind::ChooseAttackers => combat::attack(dialogue, board, input)?,
        PromptKind::ChooseBlockers => combat::block(dialogue, board, input)?,
        PromptKind::ChooseDamageAssignmentOrder => combat::order_blockers(dialogue, board, input)?,
        PromptKind::ChooseCombatDamageAssignment => {
            combat::assign_damage(dialogue, board, input, memory.orders_blockers)?
        }
        PromptKind::ChooseBoardTargets => selections::board_target(responder)?,
        PromptKind::ChooseCards => {
            json!({"type": "chooseCardsDecision", "chosenCardIds": selections::cards(responder)?})
        }
        PromptKind::Scry => {
            json!({"type": "scryDecision", "zoneCardIds": selections::scry(responder)?})
        }
        PromptKind::Reorder => {
            json!({"type": "reorderDecision", "orderedIds": selections::order(responder)?})
        }
        PromptKind::ChooseBoolean => {
            json!({"type": "decision", "value": questions::yes_or_no(responder)?})
        }
        PromptKind::ChooseFromSelection => {
            json!({"type": "selectionDecision", "chosenIndices": questions::selection(responder)?})
        }
        PromptKind::ChooseNumber => {
            json!({"type": "numberDecision", "chosenNumber": questions::number(responder)?})
        }
        PromptKind::ChooseColor => {
            json!({"type": "colorDecision", "chosenColors": questions::colors(responder)?})
        }
        PromptKind::GameOver => return Err(Interruption::DeadEnd),
    })
}

fn priority(responder: &mut Responder) -> Interruptible<Value> {
    let Responder { dialogue, board, memory, prompt, failures, intent } = responder;
    let play = priority::choose(dialogue, board, memory, list(&prompt.input["actions"]), failures)?;
    let output = play.as_ref().map_or_else(pass, |play| payment::act(&play.action["id"]));
    *intent = Intent { play, ..Intent::default() };
    Ok(output)
}

fn payment(responder: &mut Responder) -> Interruptible<Value> {
    let Responder { dialogue, board, memory, prompt, intent, .. } = responder;
    if let Some(play) = &mut intent.play {
        play.unpaid_cost.clear();
    }
    let mut payment = intent.payment.take().unwrap_or_default();
    Ok(match payment.next_step(dialogue, board, memory, prompt)? {
        Step::Continue(output) => {
            intent.payment = Some(payment);
            output
        }
        Step::Finish(output) => output,
        Step::GiveUp => responder.cancel(Ending::Unpayable),
    })
}
