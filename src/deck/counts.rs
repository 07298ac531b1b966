//! A main deck.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::goal::Goal;
use super::list::List;
use crate::card_text::{printed, tron};
use crate::protocol::{DeckChoice, DeckCounts};

/// Known cards go by their printed names.
#[derive(Clone, Debug)]
pub struct Deck {
    counts: DeckCounts,
    /// If it was read from a list: the line on which each card first stands.
    lines: Option<Arc<BTreeMap<String, usize>>>,
}

impl PartialEq for Deck {
    fn eq(&self, other: &Self) -> bool {
        self.counts == other.counts
    }
}

impl From<List> for Deck {
    fn from(list: List) -> Self {
        Self { counts: Arc::new(list.main), lines: Some(Arc::new(list.lines.first_of_each_card)) }
    }
}

impl From<DeckCounts> for Deck {
    fn from(counts: DeckCounts) -> Self {
        Self { counts, lines: None }
    }
}

impl Deck {
    /// The goldfish's own deck.
    pub fn islands() -> &'static Self {
        static ISLANDS: LazyLock<Deck> =
            LazyLock::new(|| Deck::from_counts([(printed::ISLAND.name, 60)]));
        &ISLANDS
    }

    pub fn from_counts<'a>(entries: impl IntoIterator<Item = (&'a str, u32)>) -> Self {
        let mut counts = BTreeMap::new();
        for (name, count) in entries.into_iter().filter(|&(_, count)| count > 0) {
            let name = printed::find(name).map_or(name, |card| card.name);
            let total: &mut u32 = counts.entry(name.to_owned()).or_default();
            *total = total.saturating_add(count);
        }
        Arc::new(counts).into()
    }

    pub fn line_of(&self, name: &str) -> Option<usize> {
        self.lines.as_ref()?.get(name).copied()
    }

    pub fn copies(&self, name: &str) -> u32 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    pub fn counts(&self) -> &DeckCounts {
        &self.counts
    }

    pub fn choice(&self) -> DeckChoice {
        DeckChoice::Counts(self.counts.clone())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, u32)> {
        self.counts
            .iter()
            .map(|(name, &count)| (name.as_str(), count))
            .filter(|&(_, count)| count > 0)
    }

    /// Tron, for a list with all three of its lands.
    pub fn goal(&self) -> Goal {
        let holds = |land: &&str| self.entries().any(|(name, _)| name.eq_ignore_ascii_case(land));
        if tron::LANDS.iter().all(holds) { Goal::Tron } else { Goal::Kill }
    }

    /// The list with `rename` applied to each name. Cards that get the same name are merged.
    pub fn renamed(&self, rename: impl Fn(&str) -> &str) -> Self {
        Self::from_counts(self.entries().map(|(name, count)| (rename(name), count)))
    }

    /// Every card, a name per copy.
    pub fn names(&self) -> Vec<&str> {
        self.entries().flat_map(|(name, count)| std::iter::repeat_n(name, count as usize)).collect()
    }

    /// Each deck's cards, with those that both have in the same places. `rank` sorts them.
    pub fn aligned(decks: [&Self; 2], rank: impl Fn(&str) -> usize) -> [Vec<&str>; 2] {
        [0, 1].map(|own| {
            let mut entries: Vec<_> = decks[own].entries().collect();
            entries.sort_by_key(|(name, _)| rank(name));
            let shared = |name, count: u32| count.min(decks[1 - own].copies(name));
            let both = entries.iter().map(|&(name, count)| (name, shared(name, count)));
            let rest = entries.iter().map(|&(name, count)| (name, count - shared(name, count)));
            let copies = |(name, count)| std::iter::repeat_n(name, count as usize);
            both.chain(rest).flat_map(copies).collect()
        })
    }

    /// How many cards have to be swapped, added or cut to make this list from another.
    pub fn changes_from(&self, other: &Self) -> u32 {
        let shared: u32 = self.entries().map(|(name, count)| count.min(other.copies(name))).sum();
        self.size().max(other.size()) - shared
    }

    pub fn size(&self) -> u32 {
        self.entries().fold(0, |size, (_, count)| size.saturating_add(count))
    }
}
