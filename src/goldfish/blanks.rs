//! Puts a card that does nothing in the place of others.

use super::released;
use crate::card_store::at_hand;
use crate::card_text::printed::BLANK;
use crate::deck::{Deck, Goal};

pub struct Blanked {
    pub deck: Deck,
    /// The names of the cards that became blanks.
    pub dead: Vec<String>,
}

/// A list with the three Urza lands becomes green Tron, so that it is measured by its Tron turn.
pub fn against_a_goldfish(deck: &Deck) -> Blanked {
    if deck.goal() == Goal::Tron { as_released(deck) } else { for_the_unknown(deck) }
}

pub fn for_the_unknown(deck: &Deck) -> Blanked {
    all_but(deck, |name| at_hand::listed_name(name).is_some())
}

/// For every card that is not of Madness or green Tron.
pub fn as_released(deck: &Deck) -> Blanked {
    all_but(deck, released::has)
}

fn all_but(deck: &Deck, stays: fn(&str) -> bool) -> Blanked {
    let dead: Vec<String> =
        deck.entries().filter(|it| !stays(it.0)).map(|(name, _)| name.into()).collect();
    let blanked = || deck.renamed(|name| if stays(name) { name } else { BLANK.name });
    Blanked { deck: if dead.is_empty() { deck.clone() } else { blanked() }, dead }
}
