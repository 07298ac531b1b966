//! Argentum's declarations of attackers and blockers.

use serde_json::{Value, json};

use super::evasion::Evasion;
use super::memory::Memory;
use crate::engines::board::{Board, Object, Zone};
use crate::engines::combat::{self, Attacker, BlockIds};
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::texts;
use crate::engines::steps;

pub fn attack(
    dialogue: &mut Dialogue,
    memory: &Memory,
    board: &Board,
    offer: &Value,
) -> Interruptible<Value> {
    let able = memory.late_returns.without_wrong_returns(&offer["validAttackers"], board);
    let declared = combat::attackers(dialogue, board, &able, &texts(&offer["mandatoryAttackers"]))?;
    let defenders = texts(&offer["validAttackTargets"]);
    let mut action = offer["action"].clone();
    action["attackers"] = json!({});
    for id in declared {
        action["attackers"][&id] = match &defenders[..] {
            [] => board.players.opponent.clone(),
            [only] => only.clone(),
            // Planeswalkers and battles, beside the player.
            several => {
                let mut board = board.clone();
                board.set_source(&id);
                steps::targets(dialogue, &board, several, 1..=1, false)?.concat()
            }
        }
        .into();
    }
    Ok(action)
}

pub fn block(
    dialogue: &mut Dialogue,
    memory: &Memory,
    board: &Board,
    offer: &Value,
) -> Interruptible<Value> {
    let able = memory.late_returns.without_wrong_returns(&offer["validBlockers"], board);
    let attacker = |object: &Object| {
        let evasion = Evasion::of(&memory.state, board, &object.id);
        let may_block = |blocker: &&String| evasion.allows(blocker);
        Attacker {
            id: object.id.clone(),
            possible_blockers: able.iter().filter(may_block).cloned().collect(),
            fewest_blockers: evasion.fewest_blockers(),
            most_blockers: evasion.most_blockers(),
        }
    };
    let attacking = board.objects_in(Zone::Battlefield).filter(|object| object.card.attacking);
    let attackers: Vec<Attacker> = attacking.map(attacker).collect();
    let declared = combat::blocks(dialogue, board, &attackers, &required_blocks(offer))?;
    let mut action = offer["action"].clone();
    action["blockers"] =
        declared.into_iter().map(|block| (block.blocker, json!([block.attacker]))).collect();
    Ok(action)
}

fn required_blocks(offer: &Value) -> Vec<BlockIds> {
    let assignments = offer["mandatoryBlockerAssignments"].as_object().into_iter().flatten();
    let blocks = assignments.filter_map(|(blocker, attackers)| {
        Some(BlockIds { blocker: blocker.clone(), attacker: attackers[0].as_str()?.to_owned() })
    });
    blocks.collect()
}
