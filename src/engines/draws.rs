//! How many cards a play will still draw. No engine says, so it is read from the card's text.

use crate::card_text::oracle::{CardFacts, amount_after, plain_text};
use crate::protocol::Card;

/// For a spell or ability that waits on the stack.
pub fn on_resolving(card: &Card) -> u32 {
    in_text(&plain_text(card.text()))
}

/// For the card that asks the current question. If that is about its discard, it has yet to do
/// what its text says afterwards.
pub fn after_discard(card: &Card) -> u32 {
    plain_text(card.text()).split_once("discard").map_or(0, |(_, rest)| in_text(rest))
}

fn in_text(text: &str) -> u32 {
    amount_after(text, "draw ").or(amount_after(text, "player draws ")).unwrap_or(0)
}
