//! Priority: Argentum's legal actions as the protocol's options.

use serde_json::Value;

use super::details;
use super::frames::GameState;
use super::mana::Purse;
use super::memory::Memory;
use super::payment::Bill;
use super::play::{self, subject};
use super::{board, costs, declarations, faults, kinds};
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::{count, list, text};
use crate::protocol::{Action, Choice, Kind, Objective, Text, Via};

/// The actions to submit, in order.
pub fn choose(
    dialogue: &mut Dialogue,
    memory: &Memory,
    offers: &[Value],
) -> Interruptible<Vec<Value>> {
    let mut board = board::current(memory);
    if dialogue.objective == Objective::Duel {
        details::add(&memory.state, &mut board);
    }
    let of_type = |wanted: &str| offers.iter().find(|offer| offer["actionType"] == wanted);
    if let Some(offer) = of_type("DeclareAttackers") {
        return Ok(vec![declarations::attack(dialogue, memory, &board, offer)?]);
    }
    if let Some(offer) = of_type("DeclareBlockers") {
        return Ok(vec![declarations::block(dialogue, memory, &board, offer)?]);
    }
    let only_passes = dialogue.objective == Objective::Goldfish && {
        let state = board.state();
        !state.is_sorcery_time() || faults::must_attack_first(&state)
    };
    match of_type("PassPriority") {
        Some(pass) if only_passes => {
            choose_play(dialogue, board, &memory.state, std::slice::from_ref(pass))
        }
        _ => choose_play(dialogue, board, &memory.state, offers),
    }
}

/// One of these offers, which need not include a pass.
pub fn choose_play(
    dialogue: &mut Dialogue,
    board: Board,
    state: &GameState,
    offers: &[Value],
) -> Interruptible<Vec<Value>> {
    let purse = Purse::of(state, offers);
    let playable: Vec<&Value> = offers.iter().filter(|offer| is_playable(offer, &board)).collect();
    let options = playable.iter().map(|&offer| {
        let mut option = option(offer, &board, offers, &playable);
        option.unpayable = is_unpayable(offer, state, &purse);
        Offer::new(option, offer)
    });
    let chosen = dialogue.ask(Kind::Main, board.state(), options.collect())?;
    play::complete(dialogue, board, state, &purse, chosen, &playable)
}

fn is_playable(offer: &Value, board: &Board) -> bool {
    if offer["isAffordable"] == false || offer["isManaAbility"] == true {
        return false;
    }
    let cost = costs::additional_cost(offer, board);
    let lacks_sacrifices = cost["costType"] == "SacrificePermanent"
        && list(&cost["validSacrificeTargets"]).len() < count(&cost["sacrificeCount"]);
    !lacks_sacrifices
        && cost["isAffordable"] != false
        && !faults::lacks_life(offer, board)
        && !faults::is_stale_plot(offer, board)
}

/// Argentum counts generously whatever it cannot tap by itself.
fn is_unpayable(offer: &Value, state: &GameState, purse: &Purse) -> bool {
    let gets_cheaper = offer["additionalCostInfo"]["costType"] == "SacrificeForCostReduction"
        || offer["action"]["alternativeCostType"] == "EMERGE";
    let bill = Bill::new(offer, state, purse, count(&offer["minX"]));
    !gets_cheaper && !bill.is_plain() && !bill.can_be_paid()
}

fn option(offer: &Value, board: &Board, offers: &[Value], playable: &[&Value]) -> Choice {
    let named = |action| Choice::with_card(action, board.label(subject(offer)));
    match text(&offer["action"]["type"]) {
        "PassPriority" => Choice::new(Action::Pass),
        "PlayLand" => named(Action::PlayLand).with_text(origin(offer)),
        "PlotCard" => named(Action::Plot),
        "CastSpell" => cast_option(offer, board, offers),
        unknown if !kinds::is_known_action(offer) => {
            Choice::new(Action::Other(unknown.to_owned())).with_text(Some(description(offer)))
        }
        _ => activation_option(offer, board, offers, playable),
    }
}

/// A way to cast for which the protocol has no word is told apart by the engine's description.
fn cast_option(offer: &Value, board: &Board, offers: &[Value]) -> Choice {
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
    // Such as one of two additional costs. Modes are a step of their own.
    let is_variant = offer["actionType"] != "CastSpellMode"
        && offers.iter().any(|other| {
            is_sibling(other, offer)
                && other["action"]["faceIndex"].is_null()
                && description(other).len() < description(offer).len()
        });
    if !is_usual || is_variant || !action["faceIndex"].is_null() {
        choice.text = Some(description(offer));
    } else if choice.via.is_none() {
        choice.text = origin(offer);
    }
    choice
}

/// Tells a card from its copy in the hand.
fn origin(offer: &Value) -> Option<Text> {
    let zone = offer["sourceZone"].as_str().filter(|zone| *zone != "HAND")?;
    Some(format!("from {}", zone.to_lowercase()).into())
}

/// Several abilities of one card are told apart by their index and their description.
fn activation_option(
    offer: &Value,
    board: &Board,
    offers: &[Value],
    playable: &[&Value],
) -> Choice {
    let siblings: Vec<_> = playable.iter().filter(|other| is_sibling(other, offer)).collect();
    let index = siblings.iter().position(|other| **other == offer).filter(|_| siblings.len() > 1);
    let mut choice = Choice::with_card(Action::Activate, board.label(subject(offer)));
    choice.value = index.map(|index| index as i64);
    let has_others = offers.iter().filter(|other| is_sibling(other, offer)).count() > 1;
    if has_others || offer["actionType"] != "ActivateAbility" {
        choice.text = Some(description(offer));
    }
    choice
}

fn is_sibling(other: &Value, offer: &Value) -> bool {
    subject(other) == subject(offer)
        && other["actionType"] == offer["actionType"]
        && other["isManaAbility"] != true
}

fn description(offer: &Value) -> Text {
    text(&offer["description"]).to_owned().into()
}
