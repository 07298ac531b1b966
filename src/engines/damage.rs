//! Dividing combat damage among several creatures.

use super::board::Board;
use super::dialogue::{Dialogue, Interruptible};
use super::steps;

#[derive(Clone)]
pub struct Recipient {
    pub id: String,
    /// The damage that kills it.
    pub lethal: usize,
}

impl Recipient {
    /// For an engine that does not say what is lethal.
    pub fn on(board: &Board, id: &str, is_deathtouch: bool) -> Self {
        let card = board.card(id);
        let left = i64::from(card.toughness.unwrap_or(0)) - i64::from(card.damage);
        let lethal = if is_deathtouch { left.min(1) } else { left };
        Self { id: id.to_owned(), lethal: lethal.max(0) as usize }
    }
}

/// The order in which they are dealt lethal damage by the board's source. Where the damage cannot
/// kill them all, the pilot targets those that die, one at a time.
pub fn kill_order(
    dialogue: &mut Dialogue,
    board: &Board,
    mut rest: Vec<Recipient>,
    mut damage: usize,
) -> Interruptible<Vec<Recipient>> {
    rest.sort_by_key(|recipient| recipient.lethal);
    let mut order = Vec::new();
    while rest.iter().map(|recipient| recipient.lethal).sum::<usize>() > damage {
        let killable = rest.iter().filter(|recipient| recipient.lethal <= damage);
        let killable: Vec<String> = killable.map(|recipient| recipient.id.clone()).collect();
        if killable.is_empty() {
            break;
        }
        let victims = steps::targets(dialogue, board, &killable, 1..=1, false)?;
        for victim in rest.extract_if(.., |recipient| victims.contains(&recipient.id)) {
            damage -= victim.lethal;
            order.push(victim);
        }
    }
    Ok([order, rest].concat())
}

/// Lethal damage to each in turn, as far as it goes. What is over is for the caller to place.
pub fn amounts(order: &[Recipient], mut damage: usize) -> Vec<usize> {
    let take = |recipient: &Recipient| {
        let dealt = recipient.lethal.min(damage);
        damage -= dealt;
        dealt
    };
    order.iter().map(take).collect()
}
