//! Mana in a pool, or spent.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Floating mana.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected an amount, symbols such as \"RR\", or an object such as {\"R\": 2}"
)]
pub enum ManaPool {
    /// An amount, of no stated colour.
    Amount(u32),
    /// Symbols, with or without braces.
    Symbols(String),
    /// Colour to amount.
    ByColor(BTreeMap<String, u32>),
}

impl Default for ManaPool {
    fn default() -> Self {
        Self::Amount(0)
    }
}

impl ManaPool {
    /// From each colour's letter and amount. An empty pool is the default one.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// assert_eq!(ManaPool::of([("R".into(), 2), ("G".into(), 0)]).total(), 2);
    /// assert_eq!(ManaPool::of([]), ManaPool::default());
    /// ```
    pub fn of(amounts: impl IntoIterator<Item = (String, u32)>) -> Self {
        let mut amounts = amounts.into_iter().filter(|(_, amount)| *amount > 0).peekable();
        if amounts.peek().is_none() { Self::default() } else { Self::ByColor(amounts.collect()) }
    }

    /// How much mana there is, of all colours.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// assert_eq!(ManaPool::Symbols("{R}{R}{G}".into()).total(), 3);
    /// ```
    pub fn total(&self) -> u32 {
        match self {
            Self::Amount(amount) => *amount,
            Self::Symbols(symbols) => {
                symbols.bytes().filter(u8::is_ascii_alphabetic).count() as u32
            }
            Self::ByColor(amounts) => {
                amounts.values().fold(0, |sum, amount| sum.saturating_add(*amount))
            }
        }
    }
}
