//! Forge's declarations of attackers and blockers, and its division of combat damage.

use serde_json::{Value, json};

use crate::card_text::oracle::CardFacts;
use crate::engines::board::Board;
use crate::engines::combat::{self, Attacker, BlockIds};
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{count, limit, list, text, texts};
use crate::engines::steps;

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
    board: &Board,
    input: &Value,
) -> Interruptible<Value> {
    let (power, _) = board.card(text(&input["attackerId"])).size();
    let blockers = kill_order(dialogue, board, input, power.max(0) as usize)?;
    Ok(json!({"type": "damageAssignmentOrderDecision", "orderedBlockerIds": blockers}))
}

/// Lethal damage to each blocker in turn. The rest tramples over, or goes to the last blocker.
pub fn assign_damage(
    dialogue: &mut Dialogue,
    board: &Board,
    input: &Value,
    is_ordered: bool,
) -> Interruptible<Value> {
    let mut left = count(&input["totalDamage"]);
    let mut assignees = if is_ordered {
        texts(&input["blockerIds"])
    } else {
        kill_order(dialogue, board, input, left)?
    };
    assignees.extend(input["defenderId"].as_str().map(str::to_owned));
    let mut assignments = Vec::new();
    for (index, id) in assignees.iter().enumerate() {
        let is_last = index + 1 == assignees.len();
        let damage = if is_last { left } else { lethal_damage(board, input, id).min(left) };
        left -= damage;
        assignments.push(json!({"assigneeId": id, "damage": damage}));
    }
    Ok(json!({"type": "combatDamageAssignmentDecision", "assignments": assignments}))
}

/// Where the damage cannot kill every blocker, the pilot picks those that die, one at a time.
fn kill_order(
    dialogue: &mut Dialogue,
    board: &Board,
    input: &Value,
    mut damage: usize,
) -> Interruptible<Vec<String>> {
    let mut board = board.clone();
    board.set_source(text(&input["attackerId"]));
    let lethal = |id: &String| lethal_damage(&board, input, id);
    let mut rest = texts(&input["blockerIds"]);
    rest.sort_by_key(lethal);
    let mut order = Vec::new();
    while rest.iter().map(lethal).sum::<usize>() > damage {
        let killable: Vec<String> =
            rest.iter().filter(|id| lethal(id) <= damage).cloned().collect();
        if killable.is_empty() {
            break;
        }
        for victim in steps::targets(dialogue, &board, &killable, 1..=1, false)? {
            damage -= lethal(&victim);
            rest.retain(|id| *id != victim);
            order.push(victim);
        }
    }
    Ok([order, rest].concat())
}

fn lethal_damage(board: &Board, input: &Value, id: &str) -> usize {
    let blocker = board.card(id);
    let needed = (blocker.size().1 - i64::from(blocker.damage)).max(0) as usize;
    if input["attackerHasDeathtouch"] == true { needed.min(1) } else { needed }
}
