//! Deck lists.

mod error;
mod goal;
pub mod list;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub use self::error::DeckError;
pub use self::goal::Goal;
use self::list::List;
use crate::card_text::{printed, tron};
use crate::protocol::{DeckChoice, DeckCounts};

/// A main deck. Known cards go by their printed names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck(DeckCounts);

static MADNESS: LazyLock<Deck> = LazyLock::new(|| {
    Deck::parse(include_str!("../../models/madness/deck.txt")).expect("the shipped list is valid")
});

static TRON: LazyLock<Deck> = LazyLock::new(|| {
    Deck::parse(include_str!("../../models/tron/deck.txt")).expect("the shipped list is valid")
});

impl From<List> for Deck {
    fn from(list: List) -> Self {
        Self(Arc::new(list.main))
    }
}

impl Deck {
    pub fn madness() -> Self {
        MADNESS.clone()
    }

    /// The goldfish's own deck.
    pub fn islands() -> &'static Self {
        static ISLANDS: LazyLock<Deck> =
            LazyLock::new(|| Deck::from_counts([(printed::ISLAND.name, 60)]));
        &ISLANDS
    }

    pub fn shipped(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("madness") {
            Some(MADNESS.clone())
        } else if name.eq_ignore_ascii_case("tron") {
            Some(TRON.clone())
        } else {
            None
        }
    }

    /// Reads `--deck`: a shipped name, a file, or `-` for standard input.
    pub fn open(name_or_path: &str) -> Result<Self, DeckError> {
        Self::shipped(name_or_path).map_or_else(|| List::open(name_or_path).map(Self::from), Ok)
    }

    pub fn parse(text: &str) -> Result<Self, DeckError> {
        List::read(text.as_bytes()).map(Self::from)
    }

    pub fn from_counts<'a>(entries: impl IntoIterator<Item = (&'a str, u32)>) -> Self {
        let mut counts = BTreeMap::new();
        for (name, count) in entries.into_iter().filter(|&(_, count)| count > 0) {
            let name = printed::find(name).map_or(name, |card| card.name);
            let total: &mut u32 = counts.entry(name.to_owned()).or_default();
            *total = total.saturating_add(count);
        }
        Self(Arc::new(counts))
    }

    /// The deck of a request. `None` for a name that is not a shipped deck's.
    pub fn from_choice(choice: &DeckChoice) -> Option<Self> {
        match choice {
            DeckChoice::Name(name) => Self::shipped(name),
            DeckChoice::Counts(counts) => Some(Self(counts.clone())),
        }
    }

    pub fn counts(&self) -> &DeckCounts {
        &self.0
    }

    pub fn choice(&self) -> DeckChoice {
        DeckChoice::Counts(self.0.clone())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, u32)> {
        self.0.iter().map(|(name, &count)| (name.as_str(), count)).filter(|&(_, count)| count > 0)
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

    /// How many cards have to be swapped, added or cut to make this list from another.
    pub fn changes_from(&self, other: &Self) -> u32 {
        let shared: u32 = self
            .entries()
            .map(|(name, count)| count.min(other.0.get(name).copied().unwrap_or(0)))
            .sum();
        self.size().max(other.size()) - shared
    }

    pub fn size(&self) -> u32 {
        self.entries().fold(0, |size, (_, count)| size.saturating_add(count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_decks_have_sixty_printed_cards() {
        for (name, goal) in [("madness", Goal::Kill), ("Tron", Goal::Tron)] {
            let deck = Deck::shipped(name).unwrap();
            assert_eq!((deck.size(), deck.goal()), (60, goal));
            assert!(deck.entries().all(|(name, _)| printed::find(name).is_some()));
        }
    }
}
