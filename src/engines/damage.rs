//! Dividing damage, or counters, among several recipients.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::board::{Board, Object};
use super::dialogue::{Dialogue, Interruptible, Offer};
use super::steps;
use crate::protocol::{Action, Choice, Kind};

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

/// An object of id to share, without those who get nothing.
pub fn divide(
    dialogue: &mut Dialogue,
    board: &Board,
    total: RangeInclusive<usize>,
    recipients: &[String],
    least_each: usize,
    most_for: impl Fn(&str) -> usize,
) -> Interruptible<Value> {
    let (mut due, mut left) = total.into_inner();
    // With too many recipients to give each the least, some go without.
    let least_each =
        if least_each.saturating_mul(recipients.len()) > left { 0 } else { least_each };
    let mut shares = Map::new();
    for (index, id) in recipients.iter().enumerate() {
        let later = &recipients[index + 1..];
        let room_later = later.iter().map(|id| most_for(id)).fold(0, usize::saturating_add);
        let least = least_each.max(due.saturating_sub(room_later));
        let most = most_for(id).min(left.saturating_sub(least_each * later.len()));
        let share = ask_share(dialogue, board, id, least..=most)?;
        due = due.saturating_sub(share);
        left -= share;
        if share > 0 {
            shares.insert(id.clone(), share.into());
        }
    }
    Ok(shares.into())
}

/// A `number` whose options name the recipient.
pub fn ask_share(
    dialogue: &mut Dialogue,
    board: &Board,
    id: &str,
    amounts: impl IntoIterator<Item = usize>,
) -> Interruptible<usize> {
    let player = board.player(id);
    let controller = board.object(id).map(Object::controller);
    let card = player.is_none().then(|| board.card(id).with_controller(controller));
    let offer = |amount: usize| {
        let number = Choice::new(Action::Number).with_value(i64::try_from(amount).ok());
        let mut option = number.with_player(player.clone());
        option.card = card.clone();
        Offer::new(option, amount)
    };
    let offers = amounts.into_iter().take(steps::MOST_NUMBERS as usize).map(offer).collect();
    dialogue.ask(Kind::Number, board.state(), offers)
}
