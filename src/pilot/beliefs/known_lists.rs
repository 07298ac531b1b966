//! The lists that players are known to play.

use std::collections::HashMap;
use std::sync::LazyLock;

use deckpilot_cards::name_key;

use crate::deck::shipped;
use crate::protocol::DeckCounts;

pub static PAUPER: LazyLock<Vec<KnownList>> = LazyLock::new(|| {
    shipped::pauper().iter().map(|it| KnownList::new(it.deck.counts().clone(), it.share)).collect()
});

pub struct KnownList {
    pub counts: DeckCounts,
    /// Of all players.
    pub share: f64,
    pub size: f64,
    by_key: HashMap<String, u32>,
}

impl KnownList {
    pub fn new(counts: DeckCounts, share: f64) -> Self {
        let size = counts.values().copied().map(f64::from).sum();
        let by_key = counts.iter().map(|(name, count)| (front_key(name), *count)).collect();
        Self { counts, share, size, by_key }
    }

    /// `key` is from [`front_key`].
    pub fn copies(&self, key: &str) -> u32 {
        self.by_key.get(key).copied().unwrap_or(0)
    }
}

/// The same whether a name has both of a card's faces, or only the front.
pub fn front_key(name: &str) -> String {
    name_key(name.split("//").next().unwrap_or(name))
}
