//! The cards that Phase is told about. It has none of its own, and parses the text it is given.

use std::collections::BTreeMap;

use anyhow::Result;
use deckpilot_cards::PrintedCard;

use crate::card_store::Store;
use crate::card_text::printed;
use crate::deck::Deck;

/// The shipped cards and those of these decks, by the name that a list gives each. One that is
/// not found is left out, and the shim names it.
pub fn for_decks(decks: &[&Deck]) -> Result<BTreeMap<String, PrintedCard>> {
    let shipped = printed::of_decks().map(|card| (card.name.into(), card.into()));
    let mut cards: BTreeMap<_, _> = shipped.collect();
    // Madness keeps its built-in text, so that its figures do not depend on what the user imported.
    let is_fixed = |name: &&str| printed::is_of_madness(name) || *name == printed::ISLAND.name;
    let names = decks.iter().flat_map(|deck| deck.entries()).map(|(name, _)| name);
    let wanted: Vec<&str> = names.filter(|name| !is_fixed(name)).collect();
    if !wanted.is_empty() {
        let stored = Store::of_user()?.read()?.cards;
        let found =
            wanted.iter().filter_map(|&name| Some((name.into(), stored.find(name)?.clone())));
        cards.extend(found);
    }
    Ok(cards)
}
