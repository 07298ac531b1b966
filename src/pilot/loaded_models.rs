//! The models that a process has loaded, and which of them plays a deck.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::advisor::Advisor;
use crate::deck::Deck;
use crate::output::excerpt;
use crate::protocol::{DeckChoice, Objective};

/// A peer can name any number of decks, and must not fill the log or our memory that way.
const MAX_WARNINGS: usize = 64;

/// Every game and connection of a process shares these.
pub struct LoadedModels {
    /// An earlier model is preferred to a later one.
    models: RwLock<Vec<Arc<dyn Advisor>>>,
    /// The hashes of the decks that have been warned of.
    warned: Mutex<HashSet<u64>>,
    hasher: RandomState,
}

impl LoadedModels {
    pub fn new(models: Vec<Arc<dyn Advisor>>) -> Self {
        Self { models: models.into(), warned: Mutex::default(), hasher: RandomState::new() }
    }

    /// A decision under way finishes with its old model.
    pub fn replace(&self, models: Vec<Arc<dyn Advisor>>) {
        *self.models.write().unwrap_or_else(PoisonError::into_inner) = models;
    }

    pub fn model_for(&self, objective: Objective, deck: &Deck) -> Option<Arc<dyn Advisor>> {
        let models = self.models.read().unwrap_or_else(PoisonError::into_inner);
        models.iter().find(|model| model.plays(objective, deck)).cloned()
    }

    /// The same among the general models alone.
    pub fn searcher_for(&self, objective: Objective, deck: &Deck) -> Option<Arc<dyn Advisor>> {
        let models = self.models.read().unwrap_or_else(PoisonError::into_inner);
        models.iter().find(|it| it.as_searcher().is_some() && it.plays(objective, deck)).cloned()
    }

    /// Warns once for each deck that no goldfish model plays.
    pub(super) fn warn_of_unknown(&self, choice: &DeckChoice) {
        let Ok(mut warned) = self.warned.lock() else { return };
        if warned.len() >= MAX_WARNINGS || !warned.insert(self.hasher.hash_one(choice)) {
            return;
        }
        let deck = match choice {
            DeckChoice::Name(name) => name.clone(),
            DeckChoice::Counts(counts) => {
                counts.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
            }
        };
        let deck = excerpt(deck, 80);
        tracing::warn!(
            "no model knows this deck for the goldfish objective, so the rule pilot plays it: \
             {deck}"
        );
    }
}
