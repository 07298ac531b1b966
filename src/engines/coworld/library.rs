//! What the player knows of their library: its list, and what a search, a dig or a scry reveals.
//!
//! The host's usual state gives only their ids. A full state names them, and the deck list of
//! `hello` describes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::frames::{DeckCard, ObjectId, Snapshot, object_ids};
use crate::card_text::phase_cost;
use crate::engines::cards::non_empty;
use crate::protocol::Card;

/// One of each name, sorted: the list's own order follows the object ids.
pub fn distinct_cards(deck: &[DeckCard]) -> Arc<[Card]> {
    let described = deck.iter().filter(|card| card.type_line.is_some());
    let by_name: BTreeMap<_, _> = described.map(|card| (&card.name, card)).collect();
    by_name.into_values().map(to_card).collect()
}

/// Only the ids that the prompt lists are looked up, and only in the player's own deck, so nothing
/// else that a full state names can reach a pilot.
pub fn revealed_cards(snapshot: &Snapshot, deck: &[DeckCard]) -> BTreeMap<ObjectId, Card> {
    let describe = |id| {
        let name = snapshot.full_state.as_ref()?.object(id)?.name.as_str();
        let listed = deck.iter().find(|card| card.name.split(" // ").next() == Some(name))?;
        Some((id, to_card(listed)))
    };
    let ids = object_ids(&snapshot.waiting_for.data["cards"]);
    ids.into_iter().filter(|&id| snapshot.object(id).is_none()).filter_map(describe).collect()
}

fn to_card(listed: &DeckCard) -> Card {
    let mut card = Card::named(listed.name.clone());
    card.type_line = listed.type_line.clone().map(Into::into);
    card.oracle_text = listed.oracle_text.clone().map(Into::into);
    card.mana_cost = match listed.mana_cost.as_str() {
        Some(symbols) => non_empty(&phase_cost::with_letters(symbols)),
        None => non_empty(&phase_cost::symbols_of(&listed.mana_cost)),
    };
    let size = listed.power_toughness.as_deref().unwrap_or_default();
    if let Some((power, toughness)) = size.split_once('/') {
        card.power = power.parse().ok();
        card.toughness = toughness.parse().ok();
    }
    card
}
