//! Cards by name, however the name is typed.

use std::collections::{BTreeMap, BTreeSet};

use deckpilot_cards::{PrintedCard, name_key};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq)]
pub struct Collection {
    by_name: BTreeMap<String, PrintedCard>,
    /// From a card's other names to its key in `by_name`.
    aliases: BTreeMap<String, String>,
    /// Those of a source. The store keeps its own in another file, as few commands need them.
    pub translations: Translations,
}

/// From a name in another language, in lower case, to the cards that have it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Translations(BTreeMap<String, BTreeSet<String>>);

impl Translations {
    pub fn insert(&mut self, foreign: &str, english: &str) {
        if foreign != english {
            self.0.entry(Self::key(foreign)).or_default().insert(english.into());
        }
    }

    pub fn append(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, cards)| self.0.entry(key).or_default().extend(cards));
    }

    pub fn english(&self, foreign: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.0.get(&Self::key(foreign)).into_iter().flatten().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn key(name: &str) -> String {
        name.to_lowercase().replace('’', "'")
    }
}

impl Collection {
    /// Replaces the card of that name. Some sources give only a front, so its other faces stay.
    pub fn insert(&mut self, mut card: PrintedCard) {
        let name = name_key(&card.name());
        if let Some(old) = self.by_name.remove(&name)
            && old.faces.len() > card.faces.len()
        {
            card.layout = old.layout;
            card.faces.extend(old.faces.into_iter().skip(card.faces.len()));
        }
        if card.faces.len() > 1 {
            for alias in card.faces.iter().map(|face| name_key(&face.name)) {
                self.aliases.entry(alias).or_insert_with(|| name.clone());
            }
            self.aliases.insert(name_key(&card.full_name()), name.clone());
        }
        self.by_name.insert(name, card);
    }

    /// For a card that must not take the place of another with its name.
    pub fn insert_if_new(&mut self, card: PrintedCard) {
        if !self.by_name.contains_key(&name_key(&card.name())) {
            self.insert(card);
        }
    }

    /// By the card's name, that of any of its faces, or all of them joined by ` // `.
    pub fn find(&self, name: &str) -> Option<&PrintedCard> {
        let name = name_key(name);
        self.by_name.get(&name).or_else(|| self.by_name.get(self.aliases.get(&name)?))
    }

    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.by_name.values().map(PrintedCard::name)
    }

    /// In the order of their names.
    pub fn cards(&self) -> impl Iterator<Item = &PrintedCard> {
        self.by_name.values()
    }

    /// In the order of their names.
    pub fn into_cards(self) -> impl Iterator<Item = PrintedCard> {
        self.by_name.into_values()
    }
}

impl Extend<PrintedCard> for Collection {
    fn extend<Cards: IntoIterator<Item = PrintedCard>>(&mut self, cards: Cards) {
        cards.into_iter().for_each(|card| self.insert(card));
    }
}

impl FromIterator<PrintedCard> for Collection {
    fn from_iter<Cards: IntoIterator<Item = PrintedCard>>(cards: Cards) -> Self {
        let mut collection = Self::default();
        collection.extend(cards);
        collection
    }
}
