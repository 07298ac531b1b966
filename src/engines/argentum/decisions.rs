//! A legal response to each of the decisions for which Argentum pauses.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::frames::CardView;
use super::memory::Memory;
use super::plays::spread;
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Asked, Dialogue, Stop};
use crate::engines::json::{count, list, text, texts};
use crate::engines::steps::{self, Mode, OptionalCosts};
use crate::protocol::Kind;

pub fn respond(dialogue: &mut Dialogue, memory: &Memory, decision: &Value) -> Asked<Value> {
    // Cancelling invites loops, so it is only ever the last way out.
    let cancel = decision["canCancel"] == true && dialogue.first_of(vec![false, true])?;
    let mut response = if cancel {
        json!({"type": "CancelDecisionResponse"})
    } else {
        response(dialogue, &scene(memory, decision), decision)?
    };
    response["decisionId"] = decision["id"].clone();
    Ok(json!({"type": "SubmitDecision", "playerId": decision["playerId"], "response": response}))
}

fn offers_madness(decision: &Value) -> bool {
    decision["type"] == "YesNoDecision" && text(&decision["prompt"]).contains("madness cost")
}

/// The board with the cards that the decision shows, and with the spell that asks on the stack.
fn scene(memory: &Memory, decision: &Value) -> Board {
    let mut board = memory.board();
    let shown =
        ["cardInfo", "cards"].into_iter().filter_map(|field| decision[field].as_object()).flatten();
    for (id, card) in shown.filter_map(|(id, card)| Some((id, CardView::deserialize(card).ok()?))) {
        board.show(id, &card.to_card(&memory.state.player));
    }
    let source = text(&decision["context"]["sourceId"]);
    if let Some(card) = memory.last_seen.get(source) {
        board.show(source, &card.to_card(&memory.state.player));
    }
    board.set_source(source);
    let (card, zone) = (board.card(source), board.object(source).map(|object| object.zone));
    let is_spell = ["Instant", "Sorcery"].iter().any(|kind| card.types().contains(kind));
    if is_spell && !offers_madness(decision) && zone != Some(Zone::Stack) {
        board.move_to(source, Zone::Stack);
    }
    if decision["context"]["phase"] == "CASTING" && zone == Some(Zone::Exile) {
        board.facts.mana_due = mana_value(symbols_after(card.text(), "Madness "));
    }
    board
}

fn response(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Asked<Value> {
    let range = |least: &str, most: &str| count(&decision[least])..=count(&decision[most]);
    Ok(match text(&decision["type"]) {
        "YesNoDecision" => {
            let source = board.card(text(&decision["context"]["sourceId"]));
            let yes = if offers_madness(decision) {
                steps::madness(dialogue, board, &source)
            } else {
                steps::yes_or_no(dialogue, board, Kind::Confirm)
            };
            json!({"type": "YesNoResponse", "choice": yes?})
        }
        "BatchYesNoDecision" => {
            json!({"type": "BatchYesNoResponse", "choice": steps::yes_or_no(dialogue, board, Kind::Confirm)?, "applyToAll": false})
        }
        "SelectCardsDecision" | "SearchLibraryDecision" => {
            let (kind, options) = (selection_kind(decision), texts(&decision["options"]));
            let cards = steps::cards(
                dialogue,
                board,
                &kind,
                &options,
                range("minSelections", "maxSelections"),
            )?;
            json!({"type": "CardsSelectedResponse", "selectedCards": cards})
        }
        "ChooseTargetsDecision" => {
            let mut chosen = Map::new();
            for requirement in list(&decision["targetRequirements"]) {
                let index = count(&requirement["index"]).to_string();
                let range = count(&requirement["minTargets"])..=count(&requirement["maxTargets"]);
                let targets = steps::targets(
                    dialogue,
                    board,
                    &texts(&decision["legalTargets"][&index]),
                    range,
                    false,
                )?;
                chosen.insert(index, targets.into());
            }
            json!({"type": "TargetsResponse", "selectedTargets": chosen})
        }
        "ChooseOptionDecision" => {
            json!({"type": "OptionChosenResponse", "optionIndex": option(dialogue, board, decision)?})
        }
        "ChooseModeDecision" => {
            let available: Vec<&Value> =
                list(&decision["modes"]).iter().filter(|mode| mode["available"] != false).collect();
            let modes: Vec<Mode> =
                available.iter().map(|mode| Mode::once(text(&mode["text"]))).collect();
            let picked = steps::modes(dialogue, board, &modes, range("minModes", "maxModes"))?;
            let indices: Vec<&Value> =
                picked.into_iter().map(|index| &available[index]["index"]).collect();
            json!({"type": "ModesChosenResponse", "selectedModes": indices})
        }
        "BudgetModalDecision" => {
            let mode = |mode: &Value| Mode {
                weight: count(&mode["cost"]),
                repeatable: true,
                ..Mode::once(text(&mode["description"]))
            };
            let modes: Vec<Mode> = list(&decision["modes"]).iter().map(mode).collect();
            let picked = steps::modes(dialogue, board, &modes, 0..=count(&decision["budget"]))?;
            json!({"type": "BudgetModalResponse", "selectedModeIndices": picked})
        }
        "ChooseColorDecision" => {
            let colors = texts(&decision["availableColors"]);
            json!({"type": "ColorChosenResponse", "color": colors[steps::one_mode(dialogue, board, &colors)?]})
        }
        "ChooseReplacementDecision" => {
            let from = steps::one_mode(dialogue, board, &texts(&decision["fromOptions"]))?;
            let mut allowed: Vec<usize> =
                list(&decision["allowedToByFrom"][from]).iter().map(count).collect();
            if allowed.is_empty() {
                allowed.extend(0..list(&decision["toOptions"]).len());
            }
            let words: Vec<&str> =
                allowed.iter().map(|&index| text(&decision["toOptions"][index])).collect();
            let to = allowed[steps::one_mode(dialogue, board, &words)?];
            json!({"type": "ReplacementChosenResponse", "fromIndex": from, "toIndex": to})
        }
        "ChooseNumberDecision" => {
            let [least, most] =
                ["minValue", "maxValue"].map(|bound| decision[bound].as_i64().unwrap_or(0));
            json!({"type": "NumberChosenResponse", "number": steps::number(dialogue, board, least..=most)?})
        }
        "SelectManaSourcesDecision" => {
            let pay =
                decision["canDecline"] != true || steps::yes_or_no(dialogue, board, Kind::Confirm)?;
            let pay = pay && dialogue.first_of(vec![true, false])?;
            json!({"type": "ManaSourcesSelectedResponse", "autoPay": pay, "declined": !pay})
        }
        _ => chore(decision).ok_or(Stop::DeadEnd)?,
    })
}

/// In a scry or a surveil, the selected cards are the ones that the player does not want.
fn selection_kind(decision: &Value) -> Kind {
    let label = text(&decision["selectedLabel"]).to_lowercase();
    let unwanted = label.contains("bottom") || label.contains("graveyard");
    if unwanted { Kind::Bottom } else { steps::selection_kind(text(&decision["prompt"])) }
}

fn option(dialogue: &mut Dialogue, board: &Board, decision: &Value) -> Asked<usize> {
    let options = texts(&decision["options"]);
    // Choosing no mode with "Done" has the engine ask again, for ever.
    let modes = options.strip_suffix(&["Done".to_owned()]).unwrap_or(&options);
    match OptionalCosts::among(modes.iter().map(String::as_str), board) {
        Some(costs) => costs.choose_without_declining(dialogue, board),
        None if text(&decision["prompt"]).contains("(1 of ") => {
            steps::one_mode(dialogue, board, modes)
        }
        None => steps::one_mode(dialogue, board, &options),
    }
}

/// Orders stay as they are, damage goes as the engine suggests, and amounts and piles are divided evenly.
fn chore(decision: &Value) -> Option<Value> {
    Some(match text(&decision["type"]) {
        "OrderObjectsDecision" => {
            json!({"type": "OrderedResponse", "orderedObjects": decision["objects"]})
        }
        "ReorderLibraryDecision" => {
            json!({"type": "OrderedResponse", "orderedObjects": decision["cards"]})
        }
        "AssignDamageDecision" => {
            json!({"type": "DamageAssignmentResponse", "assignments": decision["defaultAssignments"]})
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
            let limit = |id: &str| {
                decision["maxPerTarget"][id].as_u64().map_or(usize::MAX, |most| most as usize)
            };
            let shares =
                spread(count(&decision["totalAmount"]), &texts(&decision["targets"]), limit);
            json!({"type": "DistributionResponse", "distribution": shares})
        }
        "SplitPilesDecision" => {
            let (cards, piles) = (list(&decision["cards"]), count(&decision["numberOfPiles"]));
            let pile = |first| cards.iter().skip(first).step_by(piles).collect::<Vec<_>>();
            json!({"type": "PilesSplitResponse", "piles": (0..piles).map(pile).collect::<Vec<_>>()})
        }
        _ => return None,
    })
}
