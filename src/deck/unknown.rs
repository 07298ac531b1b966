//! The cards of a list that have no text, and what the user can do about each.

use std::fmt;

use super::counts::Deck;
use super::error::DeckError;
use crate::card_store::{HOW_TO_FILL, at_hand};
use crate::card_text::printed::BLANK;

/// More are only counted, which also bounds the search for hints.
const MOST_NAMED: usize = 60;
/// Where more of a list than one card in this many is dead, a figure would say nothing of it.
const FEWEST_CARDS_PER_DEAD: u32 = 3;
const OTHER_LANGUAGES: &str = "Names in other languages are known only from MTGJSON's files and \
     Scryfall's All Cards: import one of those, or export the list in English";

pub struct UnknownCards {
    /// By their lines.
    cards: Vec<UnknownCard>,
    deck_size: u32,
}

struct UnknownCard {
    name: String,
    copies: u32,
    line: Option<usize>,
    /// The cards that it may stand for.
    meant: Vec<String>,
}

impl UnknownCards {
    pub fn of(deck: &Deck) -> Self {
        Self::among(deck, |name| at_hand::listed_name(name).is_some())
    }

    pub fn among(deck: &Deck, is_known: impl Fn(&str) -> bool) -> Self {
        let unknown = deck.entries().filter(|(name, _)| *name != BLANK.name && !is_known(name));
        let card = |(name, copies): (&str, u32)| UnknownCard {
            name: name.into(),
            copies,
            line: deck.line_of(name),
            meant: Vec::new(),
        };
        let mut cards: Vec<UnknownCard> = unknown.map(card).collect();
        cards.sort_by_key(|card| card.line);
        for card in cards.iter_mut().take(MOST_NAMED) {
            card.meant = at_hand::translated(&card.name).into_iter().map(From::from).collect();
            if card.meant.is_empty() {
                card.meant.extend(at_hand::nearest(&card.name));
            }
        }
        Self { cards, deck_size: deck.size() }
    }

    pub fn is_empty(&self) -> bool {
        self.cards.is_empty()
    }

    /// A few cards that only lack their text can be played as dead cards. A slip is refused.
    pub fn check_few(&self) -> Result<(), DeckError> {
        let dead: u32 = self.cards.iter().map(|card| card.copies).sum();
        let has_slip = self.cards.iter().any(|card| !card.meant.is_empty());
        if has_slip || dead * FEWEST_CARDS_PER_DEAD > self.deck_size {
            return Err(DeckError::UnknownCards(format!(
                "{self}\nTo play them as dead cards, treat unknown cards as blanks (--blanks)"
            )));
        }
        Ok(())
    }

    pub fn check_none(&self) -> Result<(), DeckError> {
        if self.is_empty() { Ok(()) } else { Err(DeckError::UnknownCards(self.to_string())) }
    }
}

impl fmt::Display for UnknownCards {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the simulator does not know these cards, as it has no text for them:")?;
        for UnknownCard { name, line, meant, .. } in self.cards.iter().take(MOST_NAMED) {
            let line = line.map_or(String::new(), |line| format!("line {line}: "));
            write!(out, "\n  {line}{name}")?;
            if !meant.is_empty() {
                write!(out, " (the nearest is {})", meant.join(", or "))?;
            }
        }
        if self.cards.len() > MOST_NAMED {
            write!(out, "\n  and {} more", self.cards.len() - MOST_NAMED)?;
        }
        if self.cards.iter().any(|card| card.meant.is_empty()) {
            write!(out, "\n{HOW_TO_FILL}.")?;
            // Not even its lands are known if a list is in another language.
            let dead: u32 = self.cards.iter().map(|card| card.copies).sum();
            if dead == self.deck_size || self.cards.iter().any(|card| !card.name.is_ascii()) {
                write!(out, "\n{OTHER_LANGUAGES}.")?;
            }
        }
        Ok(())
    }
}
