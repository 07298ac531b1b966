//! The prompts that are answered with cards or players: targets, costs, searches and orders.

use serde_json::{Value, json};

use super::extra_costs::{self, Threshold};
use super::play::Ending;
use super::responder::Responder;
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption};
use crate::engines::json::{count, fields, list, text, texts};
use crate::engines::steps;
use crate::protocol::{Card, Kind};

pub fn bottom(responder: &mut Responder) -> Interruptible<Vec<String>> {
    let hand = texts(&responder.input()["handCardIds"]);
    let due = count(&responder.input()["count"]);
    steps::cards(responder.dialogue, &responder.board, &Kind::Bottom, &hand, due..=due)
}

/// A target or a sacrifice. Forge takes one pick per reply, and asks again for the next.
pub fn board_target(responder: &mut Responder) -> Interruptible<Value> {
    let input = responder.input();
    let Responder { dialogue, board, memory, intent, .. } = responder;
    let candidates = list(&input["candidates"]);
    let board_id = |candidate: &Value| memory.board_id(text(&candidate["id"])).to_owned();
    let ids: Vec<String> = candidates.iter().map(board_id).collect();
    let chosen = count(&input["chosenTargets"]);
    let needed = usize::from(chosen < count(&input["minTargets"]));
    let is_cancellable = input["cancellable"] == true;
    if ids.len() < needed && is_cancellable {
        return Ok(responder.cancel(Ending::NoTarget));
    }
    let is_sacrifice =
        input["intent"] == "sacrifice" && ids.iter().all(|id| board.player(id).is_none());
    let picked = if is_sacrifice {
        steps::cards(dialogue, board, &Kind::Sacrifice, &ids, needed..=1)?
    } else {
        let allows_cancel = is_cancellable && intent.play.is_some();
        match steps::targets(dialogue, board, &ids, needed.min(ids.len())..=1, allows_cancel) {
            Err(Interruption::Cancelled) => return Ok(responder.cancel(Ending::TakenBack)),
            Err(Interruption::Question { mut request, offer_indices }) => {
                let left = count(&input["maxTargets"]).saturating_sub(chosen);
                request.state.picks_left = left.min(ids.len()).max(1) as u32;
                return Err(Interruption::Question { request, offer_indices });
            }
            picked => picked?,
        }
    };
    let chosen = (0..ids.len()).filter(|&index| picked.contains(&ids[index]));
    let chosen: Vec<&Value> = chosen.map(|index| &candidates[index]).collect();
    Ok(json!({"type": "boardTargets", "chosen": chosen}))
}

pub fn cards(responder: &mut Responder) -> Interruptible<Vec<String>> {
    let input = responder.input();
    let purpose = responder.prompt.description();
    let mut ids = fields(&input["cards"], "id");
    let (mut least, mut most) = (count(&input["min"]), count(&input["max"]));
    if purpose == "Tap for cost"
        && let Some(payment) = responder.payment_that_asks()
    {
        ids.sort_by_key(|id| (payment.reserved.contains(id), responder.board.card(id).size()));
        ids.truncate(most);
        return Ok(ids);
    }
    let Responder { dialogue, board, memory, prompt, intent, .. } = responder;
    if let Some(threshold) = Threshold::in_words(purpose).filter(|_| least == 0) {
        return until_met(dialogue, board, ids, &threshold);
    }
    // The pilot has agreed to this cost. Forge would take no card, and fails on too few.
    if purpose.ends_with("for cost") || purpose == "Choose cards to discard" {
        least = most;
    }
    if let Some(play) = intent.play.as_ref().filter(|_| purpose == "Splice") {
        let cards: Vec<Card> = ids.iter().map(|id| board.card(id)).collect();
        most = most.min(extra_costs::most_splices(&cards, play, memory));
    }
    // The title is often the name of the card that asks, which may hold any word.
    let kind = steps::selection_kind(if purpose.is_empty() { prompt.title() } else { purpose });
    steps::cards(dialogue, board, &kind, &ids, least..=most)
}

/// One card at a time, for as long as the total is too low.
fn until_met(
    dialogue: &mut Dialogue,
    board: &mut Board,
    mut left: Vec<String>,
    threshold: &Threshold,
) -> Interruptible<Vec<String>> {
    let mut picked = Vec::new();
    let mut cards = Vec::new();
    while !left.is_empty() && !threshold.is_met_by(&cards) {
        for id in steps::cards(dialogue, board, &Kind::Select, &left, 1..=1)? {
            cards.push(board.card(&id));
            board.move_to(&id, Zone::Picked);
            left.retain(|other| *other != id);
            picked.push(id);
        }
    }
    Ok(picked)
}

/// The pilot picks the cards for each zone after the first, and the rest go to the first.
pub fn scry(responder: &mut Responder) -> Interruptible<Vec<Vec<String>>> {
    let input = responder.input();
    let Responder { dialogue, board, .. } = responder;
    let mut rest = fields(&input["cards"], "id");
    let mut piles = Vec::new();
    for zone in list(&input["zones"]).iter().skip(1) {
        let is_wanted = zone == "hand" || zone == "libraryTop";
        let kind = if is_wanted { Kind::Select } else { Kind::Bottom };
        let pile = steps::cards(dialogue, board, &kind, &rest, 0..=rest.len())?;
        rest.retain(|id| !pile.contains(id));
        piles.push(pile);
    }
    if input["zones"][0] == "libraryTop" {
        rest = top_first(dialogue, board, rest)?;
    }
    piles.insert(0, rest);
    Ok(piles)
}

/// Triggers, of which the first resolves first, or cards that go to one zone together.
pub fn order(responder: &mut Responder) -> Interruptible<Vec<String>> {
    let mut items: Vec<&Value> = list(&responder.input()["items"]).iter().collect();
    let Responder { dialogue, board, .. } = responder;
    // Madness goes last, so that it is decided when the most is known.
    items.sort_by_key(|item| text(&item["oracle"]).contains("Madness"));
    let ids = items.iter().map(|item| text(&item["id"]).to_owned()).collect();
    // Forge does not say where the cards go, and only the top of the library is worth a question.
    let source = board.source_text();
    let are_cards = items.iter().all(|item| item["id"] == item["card"]["id"]);
    let go_on_top = source.contains("back in any order") || source.contains("on top of");
    if !(are_cards && go_on_top) {
        return Ok(ids);
    }
    // They are put there one after the other, so the last is on top.
    Ok(top_first(dialogue, board, ids)?.into_iter().rev().collect())
}

/// The pilot picks the card to be drawn first, then the next.
fn top_first(
    dialogue: &mut Dialogue,
    board: &mut Board,
    mut left: Vec<String>,
) -> Interruptible<Vec<String>> {
    let mut order = Vec::new();
    while left.len() > 1 {
        for id in steps::cards(dialogue, board, &Kind::Select, &left, 1..=1)? {
            board.move_to(&id, Zone::Picked);
            left.retain(|other| *other != id);
            order.push(id);
        }
    }
    Ok([order, left].concat())
}
