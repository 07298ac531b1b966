//! Priority: Argentum's legal actions as the protocol's options.

use serde_json::Value;

use super::memory::Memory;
use super::play::{self, subject};
use super::{board, declarations, faults};
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::{count, list, text};
use crate::protocol::{Action, Choice, Kind, Objective, Text, Via};

/// The action to submit.
pub fn choose(dialogue: &mut Dialogue, memory: &Memory, offers: &[Value]) -> Interruptible<Value> {
    let board = board::current(memory);
    let of_type = |wanted: &str| offers.iter().find(|offer| offer["actionType"] == wanted);
    if let Some(offer) = of_type("DeclareAttackers") {
        return declarations::attack(dialogue, memory, &board, offer);
    }
    if let Some(offer) = of_type("DeclareBlockers") {
        return declarations::block(dialogue, memory, &board, offer);
    }
    let state = board.state();
    let only_passes = dialogue.objective == Objective::Goldfish
        && (!state.is_sorcery_time() || faults::must_attack_first(&state));
    let is_offered = |offer: &&Value| {
        offer["actionType"] == "PassPriority" || (!only_passes && is_playable(offer, &board))
    };
    let playable: Vec<&Value> = offers.iter().filter(is_offered).collect();
    let options = playable.iter().map(|&offer| Offer::new(option(offer, &board, &playable), offer));
    let chosen = dialogue.ask(Kind::Main, state, options.collect())?;
    play::complete(dialogue, board, &memory.state, chosen, &playable)
}

fn is_playable(offer: &Value, board: &Board) -> bool {
    if offer["isAffordable"] == false || offer["isManaAbility"] == true {
        return false;
    }
    let cost = play::additional_cost(offer, board);
    let lacks_sacrifices = cost["costType"] == "SacrificePermanent"
        && list(&cost["validSacrificeTargets"]).len() < count(&cost["sacrificeCount"]);
    !lacks_sacrifices && !faults::is_stale_plot(offer, board)
}

fn option(offer: &Value, board: &Board, playable: &[&Value]) -> Choice {
    match text(&offer["action"]["type"]) {
        "PassPriority" => Choice::new(Action::Pass),
        "PlayLand" => Choice::with_card(Action::PlayLand, board.label(subject(offer))),
        "PlotCard" => Choice::with_card(Action::Plot, board.label(subject(offer))),
        "CastSpell" => cast_option(offer, board),
        _ => activation_option(offer, board, playable),
    }
}

/// A way to cast for which the protocol has no word is told apart by the engine's description.
fn cast_option(offer: &Value, board: &Board) -> Choice {
    let action = &offer["action"];
    let mut choice = Choice::with_card(Action::Cast, board.label(subject(offer)));
    choice.via = match text(&action["alternativeCostType"]) {
        "FLASHBACK" => Some(Via::Flashback),
        _ if board.card(subject(offer)).plotted.is_some() => Some(Via::Plot),
        _ => (action["useAlternativeCost"] == true).then_some(Via::Alternative),
    };
    let is_usual = action["alternativeCostType"] == "SELF_ALTERNATIVE"
        || matches!(
            text(&offer["actionType"]),
            "CastSpell" | "CastSpellMode" | "CastSpellModal" | "CastWithFlashback"
        );
    if !is_usual || !action["faceIndex"].is_null() {
        choice.text = Some(description(offer));
    }
    choice
}

/// Several abilities of one card are told apart by their index and their description.
fn activation_option(offer: &Value, board: &Board, playable: &[&Value]) -> Choice {
    let is_sibling = |other: &&Value| {
        subject(other) == subject(offer) && other["actionType"] == offer["actionType"]
    };
    let siblings: Vec<&Value> = playable.iter().copied().filter(is_sibling).collect();
    let index = siblings.iter().position(|other| *other == offer).filter(|_| siblings.len() > 1);
    let mut choice = Choice::with_card(Action::Activate, board.label(subject(offer)));
    choice.value = index.map(|index| index as i64);
    if index.is_some() || offer["actionType"] != "ActivateAbility" {
        choice.text = Some(description(offer));
    }
    choice
}

fn description(offer: &Value) -> Text {
    text(&offer["description"]).to_owned().into()
}
