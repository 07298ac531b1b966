//! A legal response to each of the decisions for which Argentum pauses.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::board;
use super::frames::CardView;
use super::memory::Memory;
use super::shares::divide_evenly;
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption};
use crate::engines::json::{count, integer, limit, list, range, text, texts};
use crate::engines::optional_costs::OptionalCosts;
use crate::engines::steps::{self, Mode};
use crate::protocol::Kind;

pub fn respond(dialogue: &mut Dialogue, memory: &Memory, decision: &Value) -> Interruptible<Value> {
    // Cancelling can loop, so it is tried only once every other response has been refused.
    let cancel = decision["canCancel"] == true && dialogue.first_of(vec![false, true])?;
    let mut response = if cancel {
        json!({"type": "CancelDecisionResponse"})
    } else {
        response(dialogue, &decision_board(memory, decision), decision)?
    };
    response["decisionId"] = decision["id"].clone();
    Ok(json!({"type": "SubmitDecision", "playerId": decision["playerId"], "response": response}))
}

fn offers_madness(decision: &Value) -> bool {
    decision["type"] == "YesNoDecision" && text(&decision["prompt"]).contains("madness cost")
}

/// The board with the cards that the decision reveals, and the spell that asks on the stack.
fn decision_board(memory: &Memory, decision: &Value) -> Board {
    let mut board = board::current(memory);
    let revealed = ["cardInfo", "cards"].iter().filter_map(|field| decision[field].as_object());
    for (id, card) in revealed.flatten() {
        if let Ok(card) = CardView::deserialize(card) {
            board.reveal(id, &card.to_card(&memory.state.player));
        }
    }
    let source = text(&decision["context"]["sourceId"]);
    if let Some(card) = memory.last_seen.get(source) {
        board.reveal(source, &card.to_card(&memory.state.player));
    }
    board.set_source(source);
    let card = board.card(source);
    let zone = board.object(source).map(|object| object.zone);
    let is_spell = ["Instant", "Sorcery"].iter().any(|kind| card.types().contains(kind));
    if is_spell && !offers_madness(decision) && zone != Some(Zone::Stack) {
        board.move_to(source, Zone::Stack);
    }
    if decision["context"]["phase"] == "CASTING" && zone == Some(Zone::Exile) {
        board.status.mana_due = mana_value(symbols_after(card.text(), "Madness "));
    }
    board
}

fn response(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Interruptible<Value> {
    Ok(match text(&decision["type"]) {
        "YesNoDecision" if offers_madness(decision) => {
            let source = board.card(text(&decision["context"]["sourceId"]));
            json!({"type": "YesNoResponse", "choice": steps::madness(dialogue, board, &source)?})
        }
        "YesNoDecision" => {
            let yes = steps::yes_or_no(dialogue, board, Kind::Confirm)?;
            json!({"type": "YesNoResponse", "choice": yes})
        }
        "BatchYesNoDecision" => {
            let yes = steps::yes_or_no(dialogue, board, Kind::Confirm)?;
            json!({"type": "BatchYesNoResponse", "choice": yes, "applyToAll": false})
        }
        "SelectCardsDecision" | "SearchLibraryDecision" => {
            let options = texts(&decision["options"]);
            let count = range(decision, "minSelections", "maxSelections");
            let cards = steps::cards(dialogue, board, &selection_kind(decision), &options, count)?;
            json!({"type": "CardsSelectedResponse", "selectedCards": cards})
        }
        "ChooseTargetsDecision" => targets(dialogue, board, decision)?,
        "ChooseOptionDecision" => {
            let index = option_index(dialogue, board, decision)?;
            json!({"type": "OptionChosenResponse", "optionIndex": index})
        }
        "ChooseModeDecision" => modes(dialogue, board, decision)?,
        "BudgetModalDecision" => modes_within_budget(dialogue, board, decision)?,
        "ChooseColorDecision" => {
            let colors = texts(&decision["availableColors"]);
            let index = steps::one_mode(dialogue, board, &colors)?;
            json!({"type": "ColorChosenResponse", "color": colors[index]})
        }
        "ChooseReplacementDecision" => word_replacement(dialogue, board, decision)?,
        "ChooseNumberDecision" => {
            let values = integer(&decision["minValue"])..=integer(&decision["maxValue"]);
            let number = steps::number(dialogue, board, values)?;
            json!({"type": "NumberChosenResponse", "number": number})
        }
        "SelectManaSourcesDecision" => {
            let wants_to_pay =
                decision["canDecline"] != true || steps::yes_or_no(dialogue, board, Kind::Confirm)?;
            // If the payment is refused, decline.
            let pays = wants_to_pay && dialogue.first_of(vec![true, false])?;
            json!({"type": "ManaSourcesSelectedResponse", "autoPay": pays, "declined": !pays})
        }
        _ => chore(decision).ok_or(Interruption::DeadEnd)?,
    })
}

fn targets(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Interruptible<Value> {
    let mut chosen = Map::new();
    for requirement in list(&decision["targetRequirements"]) {
        let index = count(&requirement["index"]).to_string();
        let candidates = texts(&decision["legalTargets"][&index]);
        let count = range(requirement, "minTargets", "maxTargets");
        chosen.insert(index, steps::targets(dialogue, board, &candidates, count, false)?.into());
    }
    Ok(json!({"type": "TargetsResponse", "selectedTargets": chosen}))
}

fn modes(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Interruptible<Value> {
    let available: Vec<&Value> =
        list(&decision["modes"]).iter().filter(|mode| mode["available"] != false).collect();
    let modes: Vec<Mode> = available.iter().map(|mode| Mode::once(text(&mode["text"]))).collect();
    let picked = steps::modes(dialogue, board, &modes, range(decision, "minModes", "maxModes"))?;
    let indices: Vec<&Value> = picked.into_iter().map(|at| &available[at]["index"]).collect();
    Ok(json!({"type": "ModesChosenResponse", "selectedModes": indices}))
}

fn modes_within_budget(
    dialogue: &mut Dialogue,
    board: &Board,
    decision: &Value,
) -> Interruptible<Value> {
    let mode = |mode: &Value| Mode {
        text: text(&mode["description"]).to_owned(),
        weight: count(&mode["cost"]),
        repeatable: true,
    };
    let modes: Vec<Mode> = list(&decision["modes"]).iter().map(mode).collect();
    let picked = steps::modes(dialogue, board, &modes, 0..=count(&decision["budget"]))?;
    Ok(json!({"type": "BudgetModalResponse", "selectedModeIndices": picked}))
}

/// Asks which word to replace, and then with which.
fn word_replacement(
    dialogue: &mut Dialogue,
    board: &Board,
    decision: &Value,
) -> Interruptible<Value> {
    let from = steps::one_mode(dialogue, board, &texts(&decision["fromOptions"]))?;
    let allowed: Vec<usize> = match list(&decision["allowedToByFrom"][from]) {
        [] => (0..list(&decision["toOptions"]).len()).collect(),
        listed => listed.iter().map(count).collect(),
    };
    let words: Vec<&str> = allowed.iter().map(|&at| text(&decision["toOptions"][at])).collect();
    let to = allowed[steps::one_mode(dialogue, board, &words)?];
    Ok(json!({"type": "ReplacementChosenResponse", "fromIndex": from, "toIndex": to}))
}

/// In a scry or a surveil, the selected cards are the ones that the player does not want.
fn selection_kind(decision: &Value) -> Kind {
    let label = text(&decision["selectedLabel"]).to_lowercase();
    let unwanted = label.contains("bottom") || label.contains("graveyard");
    if unwanted { Kind::Bottom } else { steps::selection_kind(text(&decision["prompt"])) }
}

fn option_index(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Interruptible<usize> {
    let options = texts(&decision["options"]);
    // Answering "Done" before any mode is chosen makes the engine ask again, for ever.
    let modes = options.strip_suffix(&["Done".to_owned()]).unwrap_or(&options);
    match OptionalCosts::among(modes.iter().map(String::as_str), board) {
        Some(costs) => costs.choose_without_declining(dialogue, board),
        None if text(&decision["prompt"]).contains("(1 of ") => {
            steps::one_mode(dialogue, board, modes)
        }
        None => steps::one_mode(dialogue, board, &options),
    }
}

/// A response that no pilot is asked for. Orders stay as they are, damage goes as the engine
/// suggests, and amounts and piles are divided evenly.
fn chore(decision: &Value) -> Option<Value> {
    Some(match text(&decision["type"]) {
        "OrderObjectsDecision" => {
            json!({"type": "OrderedResponse", "orderedObjects": decision["objects"]})
        }
        "ReorderLibraryDecision" => {
            json!({"type": "OrderedResponse", "orderedObjects": decision["cards"]})
        }
        "AssignDamageDecision" => {
            let assignments = &decision["defaultAssignments"];
            json!({"type": "DamageAssignmentResponse", "assignments": assignments})
        }
        "CombatResolutionDecision" => {
            let own = list(&decision["edges"])
                .iter()
                .filter(|edge| edge["editableBy"] == decision["playerId"]);
            let edges: Vec<Value> =
                own.map(|edge| json!({"edgeId": edge["id"], "amount": edge["amount"]})).collect();
            json!({"type": "CombatResolutionResponse", "edges": edges})
        }
        "DistributeDecision" => {
            let targets = texts(&decision["targets"]);
            let most = |id: &str| limit(&decision["maxPerTarget"][id]);
            let shares = divide_evenly(count(&decision["totalAmount"]), &targets, most);
            json!({"type": "DistributionResponse", "distribution": shares})
        }
        "SplitPilesDecision" => {
            let cards = list(&decision["cards"]);
            let piles = count(&decision["numberOfPiles"]);
            let pile = |first| cards.iter().skip(first).step_by(piles).collect::<Vec<_>>();
            json!({"type": "PilesSplitResponse", "piles": (0..piles).map(pile).collect::<Vec<_>>()})
        }
        _ => return None,
    })
}
