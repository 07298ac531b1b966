//! Argentum's declarations of attackers and blockers, filled in from the creatures that are `able`.

use serde_json::{Map, Value, json};

use super::frames::GameState;
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Zone};
use crate::engines::combat::{self, Attacker};
use crate::engines::dialogue::{Asked, Dialogue};
use crate::engines::json::{list, text, texts};

pub fn attack(
    dialogue: &mut Dialogue,
    board: &Board,
    able: &[String],
    offer: &Value,
) -> Asked<Value> {
    let declared = combat::attackers(dialogue, board, able, &texts(&offer["mandatoryAttackers"]))?;
    let defenders = list(&offer["validAttackTargets"]);
    let defender = defenders.iter().find(|id| text(id) == board.opponent_id).or(defenders.first());
    let mut action = offer["action"].clone();
    action["attackers"] =
        declared.into_iter().map(|id| (id, json!(defender))).collect::<Map<_, _>>().into();
    Ok(action)
}

pub fn block(
    dialogue: &mut Dialogue,
    board: &Board,
    state: &GameState,
    able: &[String],
    offer: &Value,
) -> Asked<Value> {
    let has = |id: &str, word: &str| {
        state.cards.get(id).is_some_and(|card| {
            card.keywords.iter().chain(&card.ability_flags).any(|own| own == word)
        })
    };
    // The engine lists the creatures that can block, but not what each can block. Rarer evasion shows as a refusal.
    let can_block = |blocker: &str, attacker: &str| {
        !has(attacker, "CANT_BE_BLOCKED")
            && (!has(attacker, "FLYING") || has(blocker, "FLYING") || has(blocker, "REACH"))
            && (!has(attacker, "HORSEMANSHIP") || has(blocker, "HORSEMANSHIP"))
            && has(attacker, "SHADOW") == has(blocker, "SHADOW")
            && !board.objects_in(Zone::Battlefield).filter(|own| own.own && own.card.is_land()).any(
                |land| {
                    land.card
                        .types()
                        .split(' ')
                        .any(|kind| has(attacker, &format!("{}WALK", kind.to_uppercase())))
                },
            )
    };
    let attacking = board.objects_in(Zone::Battlefield).filter(|object| object.card.attacking);
    let attackers: Vec<Attacker> = attacking
        .map(|attacker| Attacker {
            id: attacker.id.clone(),
            blockers: able.iter().filter(|id| can_block(id, &attacker.id)).cloned().collect(),
            fewest_blockers: 1 + usize::from(has(&attacker.id, "MENACE")),
            most_blockers: usize::MAX,
        })
        .collect();
    let duties = offer["mandatoryBlockerAssignments"].as_object().into_iter().flatten();
    let required: Vec<_> = duties
        .filter_map(|(blocker, ids)| Some((blocker.clone(), ids[0].as_str()?.to_owned())))
        .collect();
    let pairs = combat::blocks(dialogue, board, &attackers, &required)?;
    let mut action = offer["action"].clone();
    action["blockers"] = pairs
        .into_iter()
        .map(|(blocker, attacker)| (blocker, json!([attacker])))
        .collect::<Map<_, _>>()
        .into();
    Ok(action)
}
