//! What the adapters share in giving a simulator the details of a duel.

use super::board::Board;
use crate::protocol::{Combat, Text};

pub const COLORS: [(&str, char); 5] =
    [("white", 'W'), ("blue", 'U'), ("black", 'B'), ("red", 'R'), ("green", 'G')];

/// A part of a card is left out if it says nothing.
pub fn unless_empty<T: Default + PartialEq>(part: T) -> Option<Box<T>> {
    (part != T::default()).then(|| Box::new(part))
}

/// The words of those that are set.
pub fn marks<const N: usize>(marks: [(&'static str, bool); N]) -> Vec<Text> {
    marks.into_iter().filter(|(_, is_set)| *is_set).map(|(word, _)| word.into()).collect()
}

/// `has` is asked about each colour, by its name and its letter.
pub fn colors_unlike_cost(cost: &str, has: impl Fn(&str, char) -> bool) -> Option<Vec<Text>> {
    let is_unlike = COLORS.iter().any(|&(name, letter)| has(name, letter) != cost.contains(letter));
    let present = COLORS.into_iter().filter(|&(name, letter)| has(name, letter));
    is_unlike.then(|| present.map(|(name, _)| name.into()).collect())
}

/// A blocker and the attacker that it blocks, by the engine's ids.
pub struct Block<'a> {
    pub blocker: &'a str,
    pub attacker: &'a str,
}

/// For an engine that shows only the blocks that still stand.
pub fn add_combat<'a>(
    board: &mut Board,
    attackers: impl Iterator<Item = &'a str>,
    blocks: &[Block],
) {
    for id in attackers {
        let blocked = blocks.iter().any(|block| block.attacker == id);
        if let Some(card) = board.card_mut(id) {
            card.combat = Some(Combat::default().with_attacking(true).with_blocked(blocked).into());
        }
    }
    for block in blocks {
        let attacker = board.refer(block.attacker);
        if let Some(card) = board.card_mut(block.blocker) {
            card.combat.get_or_insert_default().blocking.extend(attacker);
        }
    }
}
