//! Argentum's division of combat damage: a `number` for each creature.

use serde_json::{Value, json};

use crate::engines::board::Board;
use crate::engines::damage::ask_share;
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{count, list, text};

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
