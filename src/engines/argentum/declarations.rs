//! Argentum's declarations of attackers and blockers.

use serde_json::{Value, json};

use super::frames::GameState;
use super::memory::Memory;
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Object, Zone};
use crate::engines::combat::{self, Attacker, BlockIds};
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{list, text, texts};

pub fn attack(
    dialogue: &mut Dialogue,
    memory: &Memory,
    board: &Board,
    offer: &Value,
) -> Interruptible<Value> {
    let able = memory.late_returns.without_wrong_returns(&offer["validAttackers"], board);
    let declared = combat::attackers(dialogue, board, &able, &texts(&offer["mandatoryAttackers"]))?;
    let defenders = list(&offer["validAttackTargets"]);
    let opponent = defenders.iter().find(|id| text(id) == board.players.opponent);
    let defender = json!(opponent.or(defenders.first()));
    let mut action = offer["action"].clone();
    action["attackers"] = declared.into_iter().map(|id| (id, defender.clone())).collect();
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
        let may_block = |blocker: &&String| can_block(&memory.state, board, blocker, &object.id);
        Attacker {
            id: object.id.clone(),
            possible_blockers: able.iter().filter(may_block).cloned().collect(),
            fewest_blockers: if has_keyword(&memory.state, &object.id, "MENACE") { 2 } else { 1 },
            most_blockers: usize::MAX,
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

/// Argentum lists the creatures that can block, but not what each can block. This knows the common
/// kinds of evasion. With a rarer one the declaration is refused, and the pilot is asked again.
fn can_block(state: &GameState, board: &Board, blocker: &str, attacker: &str) -> bool {
    let has = |id, keyword: &str| has_keyword(state, id, keyword);
    let is_walked = |land: &Object| {
        let mut types = land.card.types().split(' ');
        types.any(|kind| has(attacker, &format!("{}WALK", kind.to_uppercase())))
    };
    let mut lands = board.own_objects_in(Zone::Battlefield).filter(|object| object.card.is_land());
    !has(attacker, "CANT_BE_BLOCKED")
        && (!has(attacker, "FLYING") || has(blocker, "FLYING") || has(blocker, "REACH"))
        && (!has(attacker, "HORSEMANSHIP") || has(blocker, "HORSEMANSHIP"))
        && has(attacker, "SHADOW") == has(blocker, "SHADOW")
        && !lands.any(is_walked)
}

fn has_keyword(state: &GameState, id: &str, keyword: &str) -> bool {
    let Some(card) = state.cards.get(id) else { return false };
    card.keywords.iter().chain(&card.ability_flags).any(|own| own == keyword)
}
