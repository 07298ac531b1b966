//! Attacks and blocks, for engines that take any declaration.
//!
//! The first request has the declarations that the Coworld host lists. In a duel the chosen one is then offered again,
//! beside each way to add a creature to it, until the pilot keeps it. Every option is a whole declaration.

use super::board::Board;
use super::dialogue::{Asked, Dialogue};
use crate::protocol::{Action, Block, Choice, Kind, Objective};

pub fn attackers(
    dialogue: &mut Dialogue,
    board: &Board,
    able: &[String],
    required: &[String],
) -> Asked<Vec<String>> {
    let offer = |mut ids: Vec<String>| {
        ids.sort_by_cached_key(|id| board.card(id).id.and_then(|number| number.as_u64()));
        (
            Choice::new(Action::Attack)
                .with_attackers(ids.iter().map(|id| board.card(id)).collect()),
            ids,
        )
    };
    let mut declared = required.to_vec();
    for round in 0.. {
        let others = able.iter().filter(|id| !declared.contains(id));
        let with_one_more = others.map(|id| declared.iter().chain([id]).cloned().collect());
        let declarations = [declared.clone()]
            .into_iter()
            .chain(with_one_more)
            .chain((round == 0).then(|| able.to_vec()));
        let chosen =
            dialogue.ask(Kind::Attack, board.state(), declarations.map(offer).collect())?;
        let kept = chosen.len() == std::mem::replace(&mut declared, chosen.clone()).len();
        if kept || dialogue.objective == Objective::Goldfish {
            break;
        }
    }
    Ok(declared)
}

pub struct Attacker {
    pub id: String,
    pub blockers: Vec<String>,
    /// Such as 2 for menace.
    pub fewest_blockers: usize,
    pub most_blockers: usize,
}

/// A blocker and its attacker.
pub type Pair = (String, String);

pub fn blocks(
    dialogue: &mut Dialogue,
    board: &Board,
    attackers: &[Attacker],
    required: &[Pair],
) -> Asked<Vec<Pair>> {
    let block = |(blocker, attacker): &Pair| Block {
        blocker: board.card(blocker),
        attacker: board.card(attacker),
    };
    let offer = |pairs: Vec<Pair>| {
        (Choice::new(Action::Block).with_blocks(pairs.iter().map(block).collect()), pairs)
    };
    let mut declared = required.to_vec();
    for round in 0.. {
        let mut declarations = vec![declared.clone()];
        declarations
            .extend(attackers.iter().flat_map(|attacker| one_more_block(&declared, attacker)));
        if round == 0 && dialogue.was_refused() {
            // An engine does not list every requirement to block, and the fullest declarations are likeliest to meet it.
            declarations
                .extend((0..attackers.len()).map(|first| everyone_blocks(attackers, first)));
        }
        let chosen = dialogue.ask(
            Kind::Block,
            board.state().with_blocks_declared(false),
            declarations.into_iter().map(offer).collect(),
        )?;
        if chosen == std::mem::replace(&mut declared, chosen.clone()) {
            break;
        }
    }
    Ok(declared)
}

fn free_blockers(declared: &[Pair], attacker: &Attacker) -> Vec<Pair> {
    let free =
        attacker.blockers.iter().filter(|id| !declared.iter().any(|(blocker, _)| blocker == *id));
    free.map(|blocker| (blocker.clone(), attacker.id.clone())).collect()
}

/// Each declaration with one more blocker on this attacker, or as many more as it takes to block it at all.
fn one_more_block(declared: &[Pair], attacker: &Attacker) -> Vec<Vec<Pair>> {
    let blocking = declared.iter().filter(|(_, id)| *id == attacker.id).count();
    let needed = attacker.fewest_blockers.saturating_sub(blocking).max(1);
    let free = if blocking + needed > attacker.most_blockers {
        Vec::new()
    } else {
        free_blockers(declared, attacker)
    };
    free.windows(needed).map(|more| [declared, more].concat()).collect()
}

fn everyone_blocks(attackers: &[Attacker], first: usize) -> Vec<Pair> {
    let mut declared = Vec::new();
    for attacker in attackers[first..].iter().chain(&attackers[..first]) {
        let free = free_blockers(&declared, attacker);
        if free.len() >= attacker.fewest_blockers {
            declared.extend(free.into_iter().take(attacker.most_blockers));
        }
    }
    declared
}
