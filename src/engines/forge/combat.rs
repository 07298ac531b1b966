//! Forge's declarations of attackers and blockers, and its division of combat damage.

use serde_json::{Value, json};

use super::frames::GameView;
use crate::card_text::oracle::CardFacts;
use crate::engines::board::Board;
use crate::engines::combat::{self, Attacker, BlockIds};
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

/// The blocker that is easiest to kill goes first.
pub fn order_blockers(board: &Board, view: &GameView, input: &Value) -> Value {
    let mut blockers = texts(&input["blockerIds"]);
    blockers.sort_by_key(|id| lethal_damage(board, view, id));
    json!({"type": "damageAssignmentOrderDecision", "orderedBlockerIds": blockers})
}

/// Lethal damage to each blocker in turn. The rest tramples over, or goes to the last blocker.
pub fn assign_damage(board: &Board, view: &GameView, input: &Value) -> Value {
    let most_needed = if input["attackerHasDeathtouch"] == true { 1 } else { usize::MAX };
    let mut assignees = texts(&input["blockerIds"]);
    assignees.extend(input["defenderId"].as_str().map(str::to_owned));
    let mut left = count(&input["totalDamage"]);
    let mut assignments = Vec::new();
    for (index, id) in assignees.iter().enumerate() {
        let is_last = index + 1 == assignees.len();
        let damage =
            if is_last { left } else { lethal_damage(board, view, id).min(most_needed).min(left) };
        left -= damage;
        assignments.push(json!({"assigneeId": id, "damage": damage}));
    }
    json!({"type": "combatDamageAssignmentDecision", "assignments": assignments})
}

fn lethal_damage(board: &Board, view: &GameView, id: &str) -> usize {
    let (_, toughness) = board.card(id).size();
    let marked = view.card(id).map_or(0, |card| card.damage);
    (toughness - i64::from(marked)).max(0) as usize
}
