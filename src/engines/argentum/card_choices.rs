//! Decisions about cards: which of them, in what order, and in which pile.

use std::collections::BTreeSet;

use serde_json::Value;

use super::selection::Selection;
use crate::card_text::oracle::{BASIC_LANDS, CardFacts};
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{count, limit, list, range, text, texts};
use crate::engines::steps;
use crate::protocol::Kind;

const CARD_TYPES: [&str; 9] = [
    "Artifact",
    "Battle",
    "Creature",
    "Enchantment",
    "Instant",
    "Kindred",
    "Land",
    "Planeswalker",
    "Sorcery",
];

pub fn select(
    dialogue: &mut Dialogue,
    board: &Board,
    decision: &Value,
) -> Interruptible<Vec<String>> {
    let mut options = texts(&decision["options"]);
    if text(&decision["prompt"]).contains("(legend rule)") {
        // Argentum asks which to keep. A pilot knows better what it would rather lose.
        let losses = options.len().saturating_sub(1);
        let lost = steps::cards(dialogue, board, &Kind::Sacrifice, &options, losses..=losses)?;
        options.retain(|id| !lost.contains(id));
        return Ok(options);
    }
    let mana_value =
        |ids: &[String]| ids.iter().map(|id| board.card(id).mana_value() as usize).sum();
    let is_worth_enough = |ids: &[String]| count(&decision["minTotalManaValue"]) <= mana_value(ids);
    if !is_worth_enough(&options) {
        options.clear();
    }
    let is_allowed = |ids: &[String]| {
        let power: i64 = ids.iter().map(|id| board.card(id).size().0).sum();
        limit(&decision["maxTotalManaValue"]) >= mana_value(ids)
            && decision["maxTotalPower"].as_i64().is_none_or(|most| power <= most)
            && are_all_different(board, decision, ids)
    };
    let is_complete = |ids: &[String]| {
        (ids.is_empty() || is_worth_enough(ids)) && meets_conditional_minimum(decision, ids)
    };
    let count = range(decision, "minSelections", "maxSelections");
    let selection = Selection::of(selection_kind(decision), options, count);
    Selection { is_allowed: &is_allowed, is_complete: &is_complete, ..selection }
        .pick(dialogue, board)
}

/// In a scry or a surveil, the selected cards are the ones that the player does not want.
fn selection_kind(decision: &Value) -> Kind {
    let label = text(&decision["selectedLabel"]).to_lowercase();
    let unwanted = label.contains("bottom") || label.contains("graveyard");
    if unwanted { Kind::Bottom } else { steps::selection_kind(text(&decision["prompt"])) }
}

/// Such as "discard two cards unless you discard an artifact card".
fn meets_conditional_minimum(decision: &Value, ids: &[String]) -> bool {
    let minimums = list(&decision["conditionalMinimums"]).iter();
    let mut unmet = minimums.filter(|it| ids.len() < count(&it["requiredSelections"])).peekable();
    let is_excused = |minimum: &Value| {
        let matching = texts(&minimum["matchingOptions"]).into_iter().filter(|id| ids.contains(id));
        ids.len() >= count(&minimum["minimumSelections"])
            && matching.count() >= minimum["requiredMatches"].as_u64().unwrap_or(1) as usize
    };
    unmet.peek().is_none() || unmet.any(is_excused)
}

/// In whatever the decision allows only one of. Argentum would drop the others without a word.
fn are_all_different(board: &Board, decision: &Value, ids: &[String]) -> bool {
    let differ = |flag: &str, traits: &dyn Fn(&String) -> Vec<String>| {
        let mut seen = BTreeSet::new();
        decision[flag] != true || ids.iter().flat_map(traits).all(|it| seen.insert(it))
    };
    let types = |id: &String, among: &[&str]| {
        let card = board.card(id);
        among.iter().filter(|kind| card.types().contains(*kind)).map(|&kind| kind.into()).collect()
    };
    differ("onePerCardName", &|id| vec![board.card(id).name.into()])
        && differ("onePerPower", &|id| vec![board.card(id).size().0.to_string()])
        && differ("onePerColor", &|id| texts(&decision["cardInfo"][id]["colors"]))
        && differ("onePerCardType", &|id| types(id, &CARD_TYPES))
        && differ("onePerBasicLandType", &|id| types(id, &BASIC_LANDS))
}

/// The top card first. The order on the bottom is not worth a question.
pub fn reorder(
    dialogue: &mut Dialogue,
    board: &Board,
    decision: &Value,
) -> Interruptible<Vec<String>> {
    let cards = texts(&decision["cards"]);
    if text(&decision["prompt"]).contains("bottom") {
        return Ok(cards);
    }
    let all_but_one = cards.len().saturating_sub(1);
    let top = steps::cards(dialogue, board, &Kind::Select, &cards, all_but_one..=all_but_one)?;
    let last: Vec<String> = cards.into_iter().filter(|id| !top.contains(id)).collect();
    Ok([top, last].concat())
}

/// The pilot fills each pile in turn, and the last one gets the rest.
pub fn split(
    dialogue: &mut Dialogue,
    board: &Board,
    decision: &Value,
) -> Interruptible<Vec<Vec<String>>> {
    let mut left = texts(&decision["cards"]);
    let mut piles = Vec::new();
    for _ in 1..count(&decision["numberOfPiles"]).min(steps::MOST_NUMBERS as usize) {
        let pile = steps::cards(dialogue, board, &Kind::Select, &left, 0..=left.len())?;
        left.retain(|id| !pile.contains(id));
        piles.push(pile);
    }
    piles.push(left);
    Ok(piles)
}
