//! From a name, and perhaps some text, to the best description of a card.

#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use serde::Serialize;

use crate::{Card, Face, PrintedCard, PrintedFace, compile, definition};

/// How many answers are remembered.
const CACHED: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
/// A longer name and text, in bytes, is not remembered, so that the cache's size is bounded too.
const LONGEST_CACHED: usize = 8192;

/// The same for every way to type a name: letter case, accents, spaces and kind of apostrophe.
pub fn name_key(name: &str) -> String {
    // Nearly every name is plain already, and a decision looks up hundreds.
    let is_plain = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/')
    };
    if name.split(' ').all(is_plain) {
        return name.to_ascii_lowercase();
    }
    let plain = deunicode::deunicode(name).to_lowercase().replace("//", " // ");
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fidelity {
    /// Every ability is understood.
    Exact,
    /// The rest is listed in [`Card::missing`].
    Partial,
    /// There is neither text nor a definition.
    Unknown,
}

/// Where a description came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Request,
    Store,
    Definition,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Described {
    /// An unknown card has one face, with nothing but the name.
    pub card: Arc<Card>,
    /// `None` for an unknown card.
    pub origin: Option<Origin>,
}

impl Described {
    pub fn fidelity(&self) -> Fidelity {
        match self.origin {
            None => Fidelity::Unknown,
            Some(_) if self.card.is_exact() => Fidelity::Exact,
            Some(_) => Fidelity::Partial,
        }
    }

    fn unknown(name: &str) -> Self {
        let faces = vec![Face { name: name.into(), ..Face::default() }];
        let card = Card { faces, missing: vec!["all of its text".into()], ..Card::default() };
        Self { card: Arc::new(card), origin: None }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    name: String,
    text: Option<PrintedCard>,
}

impl Question {
    fn bytes(&self) -> usize {
        let of_face = |face: &PrintedFace| {
            let numbers = [&face.power, &face.toughness, &face.loyalty, &face.defense];
            let optional = numbers.into_iter().chain([&face.color_indicator]).flatten();
            let texts = [&face.name, &face.mana_cost, &face.type_line, &face.oracle_text];
            size_of_val(face) + texts.into_iter().chain(optional).map(String::len).sum::<usize>()
        };
        let of_card =
            |card: &PrintedCard| card.layout.len() + card.faces.iter().map(of_face).sum::<usize>();
        self.name.len() + self.text.as_ref().map_or(0, of_card)
    }
}

type Store = dyn Fn(&str) -> Option<PrintedCard> + Send + Sync;

/// Chooses among a request's text, the user's store and the written definitions.
///
/// The first of these that is exact wins, and failing that, the first that there is.
///
/// ```
/// use deckpilot_cards::{Catalog, Fidelity};
///
/// let catalog = Catalog::built_in();
/// assert_eq!(catalog.describe("island", None).fidelity(), Fidelity::Exact);
/// assert_eq!(catalog.describe("Isle of Nowhere", None).fidelity(), Fidelity::Unknown);
/// ```
pub struct Catalog {
    store: Box<Store>,
    faults_of: fn(&Card) -> Vec<String>,
    cache: Mutex<LruCache<Question, Described>>,
}

impl Catalog {
    /// With no store.
    pub fn built_in() -> Self {
        Self::with_store(|_| None)
    }

    /// `store` gives the text for a name as it was typed. Its answers are remembered.
    pub fn with_store(store: impl Fn(&str) -> Option<PrintedCard> + Send + Sync + 'static) -> Self {
        let cache = Mutex::new(LruCache::sparse(CACHED));
        Self { store: Box::new(store), faults_of: |_| Vec::new(), cache }
    }

    /// What `faults_of` finds in a compiled card counts as missing, such as what a game cannot
    /// load.
    pub fn checked_by(self, faults_of: fn(&Card) -> Vec<String>) -> Self {
        self.cache().clear();
        Self { faults_of, ..self }
    }

    /// `name` may be that of either face. `text` is the request's, with its printed numbers.
    pub fn describe(&self, name: &str, text: Option<&PrintedCard>) -> Described {
        let question = Question { name: name.into(), text: text.cloned() };
        if let Some(known) = self.cache().get(&question) {
            return known.clone();
        }
        let described = self.choose(name, text);
        if question.bytes() > LONGEST_CACHED {
            return described;
        }
        self.cache().get_or_insert(question, || described).clone()
    }

    fn cache(&self) -> MutexGuard<'_, LruCache<Question, Described>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn choose(&self, name: &str, text: Option<&PrintedCard>) -> Described {
        let stored = (self.store)(name);
        // The store may know that the name is another card's than the one defined with such a face.
        let defined = definition(&stored.as_ref().map_or_else(|| name.into(), PrintedCard::name));
        // One face of two may well compile exactly, but it is not the card.
        let stored_faces = stored.as_ref().map_or(0, |stored| stored.faces.len());
        let defined_faces = defined.as_ref().map_or(0, |defined| defined.faces.len());
        let faces = stored_faces.max(defined_faces).max(1);
        let mut first_partial = None;
        for (origin, text) in [(Origin::Request, text), (Origin::Store, stored.as_ref())] {
            let Some(text) = text.filter(|text| text.faces.len() >= faces) else { continue };
            let mut card = compile(text);
            card.missing.extend((self.faults_of)(&card));
            let described = Described { card: Arc::new(card), origin: Some(origin) };
            if described.card.is_exact() {
                return described;
            }
            first_partial.get_or_insert(described);
        }
        let defined = defined.map(|card| Described { card, origin: Some(Origin::Definition) });
        defined.or(first_partial).unwrap_or_else(|| Described::unknown(name))
    }
}

impl Default for Catalog {
    fn default() -> Self {
        Self::built_in()
    }
}

impl std::fmt::Debug for Catalog {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Catalog").finish_non_exhaustive()
    }
}
