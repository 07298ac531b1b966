//! The cards that a search or a dig shows.
//!
//! The host's usual state gives only their ids. With `client=phase` it adds Phase's own view for this player, which
//! names them, and the deck list of `hello` describes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::frames::{ManaCost, ObjectId, Snapshot};
use crate::protocol::Card;

/// A parameter of the seat's URL.
pub const FULL_STATES: (&str, &str) = ("client", "phase");

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PhaseClient {
    state: PhaseState,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PhaseState {
    objects: BTreeMap<String, Named>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DeckCard {
    pub name: String,
    type_line: Option<String>,
    /// Symbols from the host, and Phase's own form from the shim.
    mana_cost: Value,
    power_toughness: Option<String>,
    oracle_text: Option<String>,
}

impl DeckCard {
    fn to_card(&self) -> Card {
        let cost = self
            .mana_cost
            .as_str()
            .map_or_else(|| ManaCost::of(&self.mana_cost).symbols(), str::to_owned);
        let size = self.power_toughness.as_deref().and_then(|size| size.split_once('/'));
        Card::named(self.name.clone())
            .with_type_line(self.type_line.clone().map(Into::into))
            .with_mana_cost((!cost.is_empty()).then(|| cost.into()))
            .with_oracle_text(self.oracle_text.clone().map(Into::into))
            .with_power(size.and_then(|(power, _)| power.parse().ok()))
            .with_toughness(size.and_then(|(_, toughness)| toughness.parse().ok()))
    }
}

/// Only the cards that the prompt lists are looked up, and only among the player's own.
pub fn shown_cards(snapshot: &Snapshot, deck: &[DeckCard]) -> BTreeMap<ObjectId, Card> {
    let listed = snapshot.waiting_for.data["cards"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_u64);
    let card = |id: ObjectId| {
        let name = &snapshot.phase_client.as_ref()?.state.objects.get(&id.to_string())?.name;
        Some((id, deck.iter().find(|card| card.name.split(" // ").next() == Some(name))?.to_card()))
    };
    listed
        .filter(|&id| !snapshot.objects().any(|object| object.object_id == id))
        .filter_map(card)
        .collect()
}
