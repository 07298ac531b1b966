//! Attacks and blocks, for engines that take any declaration.
//!
//! Every option is a whole declaration. The first request has those that the Coworld host would
//! list. In a duel the chosen one is then offered again, beside each way to add a creature to it,
//! until the pilot keeps it.

use super::board::Board;
use super::dialogue::{Dialogue, Interruptible, Offer};
use crate::protocol::{Action, Block, Choice, Kind, Objective};

/// The ids of the creatures that attack: all that are `required`, and any of those `able`.
pub fn attackers(
    dialogue: &mut Dialogue,
    board: &Board,
    able: &[String],
    required: &[String],
) -> Interruptible<Vec<String>> {
    let offer = |mut ids: Vec<String>| {
        ids.sort_by_cached_key(|id| board.card(id).id.and_then(|number| number.as_u64()));
        let attackers = ids.iter().map(|id| board.card(id)).collect();
        Offer::new(Choice::new(Action::Attack).with_attackers(attackers), ids)
    };
    let mut declared = required.to_vec();
    for round in 0.. {
        let mut declarations = vec![declared.clone()];
        for id in able.iter().filter(|id| !declared.contains(id)) {
            declarations.push(declared.iter().chain([id]).cloned().collect());
        }
        if round == 0 {
            declarations.push(able.to_vec());
        }
        let offers = declarations.into_iter().map(offer).collect();
        let chosen = dialogue.ask(Kind::Attack, board.state(), offers)?;
        let is_kept = chosen.len() == declared.len();
        declared = chosen;
        if is_kept || dialogue.objective == Objective::Goldfish {
            break;
        }
    }
    Ok(declared)
}

pub struct Attacker {
    pub id: String,
    pub possible_blockers: Vec<String>,
    /// Such as 2 for menace.
    pub fewest_blockers: usize,
    pub most_blockers: usize,
}

/// One creature blocking another, by the engine's ids.
#[derive(Clone, PartialEq)]
pub struct BlockIds {
    pub blocker: String,
    pub attacker: String,
}

pub fn blocks(
    dialogue: &mut Dialogue,
    board: &Board,
    attackers: &[Attacker],
    required: &[BlockIds],
) -> Interruptible<Vec<BlockIds>> {
    let block = |ids: &BlockIds| Block {
        blocker: board.card(&ids.blocker),
        attacker: board.card(&ids.attacker),
    };
    let offer = |declaration: Vec<BlockIds>| {
        let blocks = declaration.iter().map(block).collect();
        Offer::new(Choice::new(Action::Block).with_blocks(blocks), declaration)
    };
    let mut declared = required.to_vec();
    for round in 0.. {
        let mut declarations = vec![declared.clone()];
        for attacker in attackers {
            declarations.extend(with_one_more_block(&declared, attacker));
        }
        if round == 0 && dialogue.was_refused() {
            // Engines do not list every requirement to block. If one was broken, the fullest
            // declarations are the likeliest to meet it.
            let fullest = (0..attackers.len()).map(|first| everyone_blocks(attackers, first));
            declarations.extend(fullest);
        }
        let offers = declarations.into_iter().map(offer).collect();
        let state = board.state().with_blocks_declared(false);
        let chosen = dialogue.ask(Kind::Block, state, offers)?;
        if chosen == declared {
            break;
        }
        declared = chosen;
    }
    Ok(declared)
}

/// A block of this attacker by each creature that can, and does not block yet.
fn free_blocks(declared: &[BlockIds], attacker: &Attacker) -> Vec<BlockIds> {
    let is_free = |id: &&String| !declared.iter().any(|block| block.blocker == **id);
    let block = |id: &String| BlockIds { blocker: id.clone(), attacker: attacker.id.clone() };
    attacker.possible_blockers.iter().filter(is_free).map(block).collect()
}

/// Each declaration with one more blocker on this attacker, or as many as it takes to block it.
fn with_one_more_block(declared: &[BlockIds], attacker: &Attacker) -> Vec<Vec<BlockIds>> {
    let blocking = declared.iter().filter(|block| block.attacker == attacker.id).count();
    let needed = attacker.fewest_blockers.saturating_sub(blocking).max(1);
    if blocking + needed > attacker.most_blockers {
        return Vec::new();
    }
    free_blocks(declared, attacker).windows(needed).map(|more| [declared, more].concat()).collect()
}

/// Gives each attacker in turn, from the one at index `first`, all the blockers that are left.
fn everyone_blocks(attackers: &[Attacker], first: usize) -> Vec<BlockIds> {
    let mut declared = Vec::new();
    for attacker in attackers[first..].iter().chain(&attackers[..first]) {
        let free = free_blocks(&declared, attacker);
        if free.len() >= attacker.fewest_blockers {
            declared.extend(free.into_iter().take(attacker.most_blockers));
        }
    }
    declared
}
