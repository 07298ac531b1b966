//! Dividing damage or counters: a `number` for each recipient, whose options name it.

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

use super::selection::number_option;
use crate::engines::board::{Board, Object};
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::{count, list, text};
use crate::engines::steps::MOST_NUMBERS;
use crate::protocol::Kind;

/// An object of id to share, without those who get nothing.
pub fn divide(
    dialogue: &mut Dialogue,
    board: &Board,
    total: RangeInclusive<usize>,
    recipients: &[String],
    least_each: usize,
    most_for: impl Fn(&str) -> usize,
) -> Interruptible<Value> {
    let (mut due, mut left) = total.into_inner();
    // With too many recipients to give each the least, some go without.
    let least_each =
        if least_each.saturating_mul(recipients.len()) > left { 0 } else { least_each };
    let mut shares = Map::new();
    for (index, id) in recipients.iter().enumerate() {
        let later = &recipients[index + 1..];
        let room_later = later.iter().map(|id| most_for(id)).fold(0, usize::saturating_add);
        let least = least_each.max(due.saturating_sub(room_later));
        let most = most_for(id).min(left.saturating_sub(least_each * later.len()));
        let share = ask_share(dialogue, board, id, least..=most)?;
        due = due.saturating_sub(share);
        left -= share;
        if share > 0 {
            shares.insert(id.clone(), share.into());
        }
    }
    Ok(shares.into())
}

fn ask_share(
    dialogue: &mut Dialogue,
    board: &Board,
    id: &str,
    amounts: impl IntoIterator<Item = usize>,
) -> Interruptible<usize> {
    let player = board.player(id);
    let controller = board.object(id).map(Object::controller);
    let card = player.is_none().then(|| board.card(id).with_controller(controller));
    let offer = |amount| {
        let mut option = number_option(amount).with_player(player.clone());
        option.card = card.clone();
        Offer::new(option, amount)
    };
    let offers = amounts.into_iter().take(MOST_NUMBERS as usize).map(offer).collect();
    dialogue.ask(Kind::Number, board.state(), offers)
}

/// The amount on each of the player's edges, which lead from a creature to what it can damage.
pub fn combat_damage(
    dialogue: &mut Dialogue,
    board: &Board,
    decision: &Value,
) -> Interruptible<Vec<Value>> {
    let is_own = |edge: &&Value| edge["editableBy"] == decision["playerId"];
    let edges: Vec<&Value> = list(&decision["edges"]).iter().filter(is_own).collect();
    let mut amounts: Vec<usize> = edges.iter().map(|edge| count(&edge["amount"])).collect();
    for (first, edge) in edges.iter().enumerate() {
        let is_sibling = |other: &Value| other["sourceId"] == edge["sourceId"];
        if edges[..first].iter().any(|other| is_sibling(other)) {
            continue;
        }
        let hits_creature =
            |&at: &usize| is_sibling(edges[at]) && edges[at]["isTrampleDrain"] != true;
        let places: Vec<usize> = (0..edges.len()).filter(hits_creature).collect();
        let victims: Vec<&Value> = places.iter().map(|&at| edges[at]).collect();
        if let Some(shares) = choose_victims(dialogue, board, &victims)? {
            places.into_iter().zip(shares).for_each(|(at, share)| amounts[at] = share);
        }
    }
    let answer = |(edge, amount): (&&Value, usize)| json!({"edgeId": edge["id"], "amount": amount});
    Ok(edges.iter().zip(amounts).map(answer).collect())
}

/// Asks of each creature whether it is dealt lethal damage or none. `None` if the damage kills them
/// all, so that Argentum's suggestion cannot be bettered.
fn choose_victims(
    dialogue: &mut Dialogue,
    board: &Board,
    edges: &[&Value],
) -> Interruptible<Option<Vec<usize>>> {
    let lethal: Vec<usize> = edges.iter().map(|edge| count(&edge["lethal"])).collect();
    let mut left = edges.iter().map(|edge| count(&edge["maximum"])).max().unwrap_or(0);
    if edges.len() < 2 || lethal.iter().copied().fold(0, usize::saturating_add) <= left {
        return Ok(None);
    }
    let mut board = board.clone();
    board.set_source(text(&edges[0]["sourceId"]));
    let mut shares = vec![0; edges.len()];
    for index in 0..edges.len() {
        // The last that can be killed is, because all the damage has to go somewhere.
        let has_later_victim = lethal[index + 1..].iter().any(|&later| later <= left);
        if lethal[index] <= left {
            let amounts = has_later_victim.then_some(0).into_iter().chain([lethal[index]]);
            shares[index] = ask_share(dialogue, &board, text(&edges[index]["targetId"]), amounts)?;
            left -= shares[index];
        }
    }
    let survivor = (0..edges.len()).find(|&index| shares[index] < lethal[index]);
    shares[survivor.unwrap_or(0)] += left;
    Ok(Some(shares))
}
