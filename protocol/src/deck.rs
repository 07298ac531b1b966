//! A deck on the wire: a shipped one's name, or any list.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Card name to count.
pub type DeckCounts = Arc<BTreeMap<String, u32>>;

/// The deck that a player plays.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum DeckChoice {
    /// A shipped deck.
    Name(String),
    /// Any list.
    Counts(DeckCounts),
}

/// serde's own reading of an untagged enum would copy the list first.
impl<'de> Deserialize<'de> for DeckChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrCounts;

        impl<'de> Visitor<'de> for NameOrCounts {
            type Value = DeckChoice;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a deck's name, or an object of card name to count")
            }

            fn visit_str<E>(self, name: &str) -> Result<DeckChoice, E> {
                Ok(DeckChoice::Name(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<DeckChoice, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(map)).map(DeckChoice::Counts)
            }
        }

        deserializer.deserialize_any(NameOrCounts)
    }
}
