//! A legal response to each of the decisions for which Argentum pauses.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::details;
use super::frames::{CardView, GameState};
use super::kinds::Decision;
use super::mana::{Cost, Purse};
use super::memory::Memory;
use super::targets::Requirement;
use super::{board, card_choices, priority, shares};
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::engines::board::{Board, Zone};
use crate::engines::damage;
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption};
use crate::engines::json::{count, integer, limit, list, range, text, texts};
use crate::engines::optional_costs::OptionalCosts;
use crate::engines::steps::{self, Mode};
use crate::protocol::{Kind, Objective};

/// The action to submit. `offers` are the legal actions that came with the decision.
pub fn respond(
    dialogue: &mut Dialogue,
    memory: &Memory,
    decision: &Value,
    offers: &[Value],
) -> Interruptible<Value> {
    let mut response = match Decision::of(decision) {
        None => dialogue.first_of(guesses(decision))?,
        // Cancelling can loop, so it waits until the pilot gives up or all else has been refused.
        Some(_) if decision["canCancel"] == true && dialogue.first_of(vec![false, true])? => {
            json!({"type": "CancelDecisionResponse"})
        }
        Some(kind) => {
            let mut board = decision_board(memory, kind, decision);
            if dialogue.objective == Objective::Duel {
                details::add(&memory.state, &mut board);
            }
            response(dialogue, &board, &memory.state, kind, decision, offers)?
        }
    };
    response["decisionId"] = decision["id"].clone();
    Ok(json!({"type": "SubmitDecision", "playerId": decision["playerId"], "response": response}))
}

/// For a decision that the adapter does not know: the least answer to whatever it resembles, then
/// ways to decline, and last an empty response named as Argentum names them.
fn guesses(decision: &Value) -> Vec<Value> {
    let has = |field: &str| !decision[field].is_null();
    let fewest: Vec<&Value> =
        list(&decision["options"]).iter().take(count(&decision["minSelections"])).collect();
    let own_name = text(&decision["type"]).replace("Decision", "Response");
    let guesses = [
        (has("maxSelections"), json!({"type": "CardsSelectedResponse", "selectedCards": fewest})),
        (has("options"), json!({"type": "OptionChosenResponse", "optionIndex": 0})),
        (has("minValue"), json!({"type": "NumberChosenResponse", "number": decision["minValue"]})),
        (has("objects"), json!({"type": "OrderedResponse", "orderedObjects": decision["objects"]})),
        (decision["canCancel"] == true, json!({"type": "CancelDecisionResponse"})),
        (true, json!({"type": "YesNoResponse", "choice": false})),
        (true, json!({"type": own_name})),
    ];
    guesses.into_iter().filter_map(|(fits, guess)| fits.then_some(guess)).collect()
}

fn offers_madness(decision: &Value) -> bool {
    decision["type"] == "YesNoDecision" && text(&decision["prompt"]).contains("madness cost")
}

/// The board with the cards that the decision reveals, and the spell that asks on the stack.
fn decision_board(memory: &Memory, kind: Decision, decision: &Value) -> Board {
    let mut board = match kind {
        Decision::CombatResolution => board::before_damage(memory),
        _ => board::current(memory),
    };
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

fn response(
    dialogue: &mut Dialogue,
    board: &Board,
    state: &GameState,
    kind: Decision,
    decision: &Value,
    offers: &[Value],
) -> Interruptible<Value> {
    Ok(match kind {
        Decision::YesNo if offers_madness(decision) => {
            let source = board.card(text(&decision["context"]["sourceId"]));
            json!({"type": "YesNoResponse", "choice": steps::madness(dialogue, board, &source)?})
        }
        Decision::YesNo => {
            let yes = steps::yes_or_no(dialogue, board, Kind::Confirm)?;
            json!({"type": "YesNoResponse", "choice": yes})
        }
        Decision::BatchYesNo => {
            let yes = steps::yes_or_no(dialogue, board, Kind::Confirm)?;
            json!({"type": "BatchYesNoResponse", "choice": yes, "applyToAll": false})
        }
        Decision::SelectCards | Decision::SearchLibrary => {
            let cards = card_choices::select(dialogue, board, decision)?;
            json!({"type": "CardsSelectedResponse", "selectedCards": cards})
        }
        Decision::ReorderLibrary => {
            let cards = card_choices::reorder(dialogue, board, decision)?;
            json!({"type": "OrderedResponse", "orderedObjects": cards})
        }
        Decision::SplitPiles => {
            let piles = card_choices::split(dialogue, board, decision)?;
            json!({"type": "PilesSplitResponse", "piles": piles})
        }
        Decision::ChooseTargets => targets(dialogue, board, state, decision)?,
        Decision::ChooseOption => {
            let index = option_index(dialogue, board, decision)?;
            json!({"type": "OptionChosenResponse", "optionIndex": index})
        }
        Decision::ChooseMode => modes(dialogue, board, decision)?,
        Decision::BudgetModal => modes_within_budget(dialogue, board, decision)?,
        Decision::ChooseColor => {
            let colors = texts(&decision["availableColors"]);
            let names: Vec<String> = colors.iter().map(|color| color.to_lowercase()).collect();
            let index = steps::one_mode(dialogue, board, &names)?;
            json!({"type": "ColorChosenResponse", "color": colors[index]})
        }
        Decision::ChooseReplacement => word_replacement(dialogue, board, decision)?,
        Decision::ChooseNumber => {
            let values = integer(&decision["minValue"])..=integer(&decision["maxValue"]);
            let number = steps::number(dialogue, board, values)?;
            json!({"type": "NumberChosenResponse", "number": number})
        }
        Decision::SelectManaSources => mana_payment(dialogue, board, state, decision)?,
        Decision::Distribute => distribution(dialogue, board, decision)?,
        Decision::CombatResolution => {
            let edges = shares::combat_damage(dialogue, board, decision)?;
            json!({"type": "CombatResolutionResponse", "edges": edges})
        }
        Decision::PlayCard => {
            // Nothing else may be done first, so a play that needs a mana ability will be refused.
            let mut actions = priority::choose_play(dialogue, board.clone(), state, offers)?;
            let action = actions.pop().ok_or(Interruption::DeadEnd)?;
            json!({"type": "PlayCardResponse", "action": action})
        }
        // Argentum declares these two, and raises neither.
        Decision::OrderObjects => {
            json!({"type": "OrderedResponse", "orderedObjects": decision["objects"]})
        }
        Decision::AssignDamage => {
            let assignments = &decision["defaultAssignments"];
            json!({"type": "DamageAssignmentResponse", "assignments": assignments})
        }
    })
}

fn targets(
    dialogue: &mut Dialogue,
    board: &Board,
    state: &GameState,
    decision: &Value,
) -> Interruptible<Value> {
    let mut chosen = Map::new();
    let mut earlier = Vec::new();
    for fields in list(&decision["targetRequirements"]) {
        let index = count(&fields["index"]).to_string();
        let requirement = Requirement::of_decision(fields, &decision["legalTargets"][&index]);
        let ids =
            requirement.meet(dialogue, board, state, &earlier, decision["canCancel"] == true)?;
        earlier.extend(ids.iter().cloned());
        chosen.insert(index, ids.into());
    }
    Ok(json!({"type": "TargetsResponse", "selectedTargets": chosen}))
}

/// Such as ward's. With nothing to pay from, it is declined without asking.
fn mana_payment(
    dialogue: &mut Dialogue,
    board: &Board,
    state: &GameState,
    decision: &Value,
) -> Interruptible<Value> {
    let cost = text(&decision["requiredCost"]);
    let is_payable = !list(&decision["autoPaySuggestion"]).is_empty()
        || Purse::of(state, &[]).plan(&Cost::parse(cost, 0)).is_some();
    let mut board = board.clone();
    board.status.mana_due = mana_value(cost);
    let wants_to_pay = decision["canDecline"] != true
        || (is_payable && steps::yes_or_no(dialogue, &board, Kind::Confirm)?);
    let pays = dialogue.first_of(vec![wants_to_pay, !wants_to_pay])?;
    Ok(json!({"type": "ManaSourcesSelectedResponse", "autoPay": pays, "declined": !pays}))
}

fn distribution(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Interruptible<Value> {
    let total = count(&decision["totalAmount"]);
    let due = if decision["allowPartial"] == true { 0 } else { total };
    let recipients = texts(&decision["targets"]);
    let least = count(&decision["minPerTarget"]);
    let most = |id: &str| limit(&decision["maxPerTarget"][id]);
    let shares = damage::divide(dialogue, board, due..=total, &recipients, least, most)?;
    Ok(json!({"type": "DistributionResponse", "distribution": shares}))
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
