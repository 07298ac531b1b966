//! From what a user or a request calls a deck, to the deck.

use std::path::Path;

use super::counts::Deck;
use super::error::DeckError;
use super::list::List;
use crate::protocol::DeckChoice;

impl Deck {
    /// Reads `--deck`: a shipped name, a file, or `-` for standard input.
    pub fn open(name_or_path: &str) -> Result<Self, DeckError> {
        let shipped = Self::shipped_unless_a_file(name_or_path);
        shipped.map_or_else(|| List::open(name_or_path).map(Self::from), Ok)
    }

    /// A user's own file named `elves` stays theirs. `madness` and `tron` always won.
    pub fn shipped_unless_a_file(name: &str) -> Option<Self> {
        let always_wins = ["madness", "tron"].iter().any(|it| it.eq_ignore_ascii_case(name));
        Self::shipped(name).filter(|_| always_wins || !Path::new(name).is_file())
    }

    pub fn parse(text: &str) -> Result<Self, DeckError> {
        List::read(text.as_bytes()).map(Self::from)
    }

    /// The deck of a request. `None` for a name that is not a shipped deck's.
    pub fn from_choice(choice: &DeckChoice) -> Option<Self> {
        match choice {
            DeckChoice::Name(name) => Self::shipped(name),
            DeckChoice::Counts(counts) => Some(counts.clone().into()),
        }
    }
}
