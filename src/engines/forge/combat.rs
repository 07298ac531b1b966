//! Forge's declarations of attackers and blockers, and its division of combat damage.

use serde_json::{Value, json};

use crate::card_text::oracle::CardFacts;
use crate::engines::board::Board;
use crate::engines::combat::{self, Attacker, BlockIds};
use crate::engines::damage::{self, Recipient};
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{count, limit, list, text, texts};

pub fn attack(dialogue: &mut Dialogue, board: &Board, input: &Value) -> Interruptible<Value> {
    let id = |option: &Value| text(&option["attackerId"]).to_owned();
    let has_target = |option: &&Value| !list(&option["validTargetIds"]).is_empty();
    let options = list(&input["attackers"]).iter().filter(has_target);
    let able: Vec<String> = options.clone().map(id).collect();
    let required: Vec<String> =
        options.clone().filter(|option| option["mustAttack"] == true).map(id).collect();
    let declared = combat::attackers(dialogue, board, &able, &required)?;
    let assignment = |option: &Value| {
        let targets = list(&option["validTargetIds"]);
        let opponent = targets.iter().find(|target| text(target) == board.players.opponent);
        json!({"attackerId": option["attackerId"], "targetId": opponent.or(targets.first())})
    };
    let assignments: Value =
        options.filter(|option| declared.contains(&id(option))).map(assignment).collect();
    Ok(json!({"type": "declareAttackers", "assignments": assignments}))
}

pub fn block(dialogue: &mut Dialogue, board: &Board, input: &Value) -> Interruptible<Value> {
    let attacker = |option: &Value| Attacker {
        id: text(&option["attackerId"]).to_owned(),
        possible_blockers: texts(&option["validBlockerIds"]),
        fewest_blockers: count(&option["minBlockers"]),
        most_blockers: limit(&option["maxBlockers"]),
    };
    let attackers: Vec<Attacker> = list(&input["attackers"]).iter().map(attacker).collect();
    let assignment = |ids: &BlockIds| json!({"blockerId": ids.blocker, "attackerId": ids.attacker});
    let assignments: Value =
        combat::blocks(dialogue, board, &attackers, &[])?.iter().map(assignment).collect();
    Ok(json!({"type": "declareBlockers", "assignments": assignments}))
}

/// The creatures that the pilot would kill come first.
pub fn order_blockers(
    dialogue: &mut Dialogue,
    board: &mut Board,
    input: &Value,
) -> Interruptible<Value> {
    let attacker = text(&input["attackerId"]);
    board.set_source(attacker);
    let power = board.card(attacker).size().0.max(0) as usize;
    let order = damage::kill_order(dialogue, board, blockers(board, input), power)?;
    let ids: Vec<String> = order.into_iter().map(|blocker| blocker.id).collect();
    Ok(json!({"type": "damageAssignmentOrderDecision", "orderedBlockerIds": ids}))
}

/// Lethal damage to each blocker in turn. The rest tramples over, or goes to the last blocker.
pub fn assign_damage(
    dialogue: &mut Dialogue,
    board: &mut Board,
    input: &Value,
    is_ordered: bool,
) -> Interruptible<Value> {
    board.set_source(text(&input["attackerId"]));
    let total = count(&input["totalDamage"]);
    let mut order = blockers(board, input);
    if !is_ordered {
        order = damage::kill_order(dialogue, board, order, total)?;
    }
    order.extend(input["defenderId"].as_str().map(|id| Recipient { id: id.into(), lethal: 0 }));
    if let Some(last) = order.last_mut() {
        last.lethal = total;
    }
    let shares = order.iter().zip(damage::amounts(&order, total));
    let assignments: Value =
        shares.map(|(to, amount)| json!({"assigneeId": to.id, "damage": amount})).collect();
    Ok(json!({"type": "combatDamageAssignmentDecision", "assignments": assignments}))
}

fn blockers(board: &Board, input: &Value) -> Vec<Recipient> {
    let is_deathtouch = input["attackerHasDeathtouch"] == true;
    let ids = list(&input["blockerIds"]).iter();
    ids.map(|id| Recipient::on(board, text(id), is_deathtouch)).collect()
}
