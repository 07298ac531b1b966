//! Deck lists, and what cards say.

pub mod effects;
pub mod keywords;
pub mod mana;
pub mod oracle;
pub mod printed;
pub mod reading;
pub mod restriction;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::protocol::{DeckChoice, DeckCounts};

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_CARDS: u32 = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum DeckError {
    #[error("`{0}` is neither a shipped deck (madness) nor a readable file: {1}")]
    Unreadable(String, std::io::Error),
    #[error("the deck list is over the limit of 1 MiB")]
    TooLarge,
    #[error("the deck list has over the limit of {MAX_CARDS} cards")]
    TooManyCards,
    #[error("line {0} of the deck list should be a count and a name, such as `4 Lightning Bolt`, but is `{1:.80}`")]
    BadLine(usize, String),
    #[error("the deck list has no cards")]
    Empty,
}

/// A main deck. Known cards go by their printed names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck(DeckCounts);

static MADNESS: LazyLock<Deck> =
    LazyLock::new(|| Deck::parse(include_str!("../../models/madness/deck.txt")).expect("the shipped list is valid"));

impl Deck {
    pub fn madness() -> Self {
        MADNESS.clone()
    }

    /// What a goldfish holds.
    pub fn islands() -> &'static Self {
        static ISLANDS: LazyLock<Deck> = LazyLock::new(|| Deck::from_counts([(printed::ISLAND.name, 60)]));
        &ISLANDS
    }

    pub fn shipped(name: &str) -> Option<Self> {
        name.eq_ignore_ascii_case("madness").then(Self::madness)
    }

    /// Reads `--deck`: a shipped name, or a file.
    pub fn open(name_or_path: &str) -> Result<Self, DeckError> {
        if let Some(deck) = Self::shipped(name_or_path) {
            return Ok(deck);
        }
        let unreadable = |error| DeckError::Unreadable(name_or_path.to_owned(), error);
        let file = std::fs::File::open(Path::new(name_or_path)).map_err(unreadable)?;
        let text = std::io::read_to_string(std::io::Read::take(file, MAX_FILE_BYTES + 1)).map_err(unreadable)?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(DeckError::TooLarge);
        }
        Self::parse(&text)
    }

    /// Reads lines of `4 Name` or `4x Name`, up to a `Sideboard` heading. Blank lines and comments are skipped.
    pub fn parse(text: &str) -> Result<Self, DeckError> {
        let mut entries = Vec::new();
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\u{a0}', " ");
        for (index, line) in text.split(['\n', '\r']).map(str::trim).enumerate() {
            if line.trim_end_matches(':').eq_ignore_ascii_case("sideboard") {
                break;
            }
            if line.is_empty() || line.starts_with('#') || line.starts_with("//") || line.eq_ignore_ascii_case("deck") {
                continue;
            }
            let entry = line
                .split_once(char::is_whitespace)
                .and_then(|(count, name)| Some((name.trim(), count.trim_end_matches(['x', 'X']).parse().ok()?)));
            entries.push(entry.ok_or_else(|| DeckError::BadLine(index + 1, line.to_owned()))?);
        }
        let deck = Self::from_counts(entries);
        match deck.size() {
            0 => Err(DeckError::Empty),
            size if size > MAX_CARDS => Err(DeckError::TooManyCards),
            _ => Ok(deck),
        }
    }

    pub fn from_counts<'a>(entries: impl IntoIterator<Item = (&'a str, u32)>) -> Self {
        let mut counts = BTreeMap::new();
        for (name, count) in entries.into_iter().filter(|&(_, count)| count > 0) {
            let total: &mut u32 =
                counts.entry(printed::find(name).map_or(name, |card| card.name).to_owned()).or_default();
            *total = total.saturating_add(count);
        }
        Self(Arc::new(counts))
    }

    /// The deck that a request names, unless the name is not a shipped one.
    pub fn from_choice(choice: &DeckChoice) -> Option<Self> {
        match choice {
            DeckChoice::Name(name) => Self::shipped(name),
            DeckChoice::Counts(counts) => Some(Self(counts.clone())),
        }
    }

    pub fn choice(&self) -> DeckChoice {
        DeckChoice::Counts(self.0.clone())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, u32)> {
        self.0.iter().map(|(name, &count)| (name.as_str(), count)).filter(|&(_, count)| count > 0)
    }

    /// Every card, a name per copy.
    pub fn names(&self) -> Vec<&str> {
        self.entries().flat_map(|(name, count)| std::iter::repeat_n(name, count as usize)).collect()
    }

    pub fn size(&self) -> u32 {
        self.entries().fold(0, |size, (_, count)| size.saturating_add(count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_list_equals_a_clean_one() {
        let typed =
            "\u{feff}# mine\r\n2x lightning bolt\r\n\r\n2\tLIGHTNING\u{a0}BOLT \r9 Mountain\r\nSideboard:\r\n4 Smash";
        assert_eq!(Deck::parse(typed).unwrap(), Deck::parse("4 Lightning Bolt\n9 Mountain").unwrap());
    }

    #[test]
    fn bad_lists_name_their_fault() {
        assert!(matches!(Deck::parse("4 Mountain\nfour Bolts"), Err(DeckError::BadLine(2, _))));
        assert!(matches!(Deck::parse("# nothing"), Err(DeckError::Empty)));
        assert!(matches!(Deck::parse("4294967295 Mountain\n9 Mountain"), Err(DeckError::TooManyCards)));
    }

    #[test]
    fn madness_has_sixty_printed_cards() {
        assert_eq!(Deck::madness().size(), 60);
        assert!(Deck::madness().entries().all(|(name, _)| printed::find(name).is_some()));
    }
}
