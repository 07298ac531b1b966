//! The goldfish model for a deck, and a warning when it was trained on quite another list.

use anyhow::Result;

use super::Shared;
use super::crew::bad_model;
use crate::deck::Deck;
use crate::pilot::model::{self, Advisor, Model};
use crate::protocol::Objective;

/// A list with more cards changed than this is far from a model's.
const MOST_CHANGES: u32 = 8;

pub fn training_command(list: &str) -> String {
    format!("scripts/train/run --deck {} --out models/mine", shlex::try_quote(list).unwrap_or_default())
}

/// The one that `policy` plays with. `list` is where the deck came from.
pub fn goldfish_model(deck: &Deck, list: &str, shared: &Shared) -> Result<Option<Model>> {
    let mut models = Vec::new();
    for folder in &shared.model {
        if model::open(folder).map_err(|error| bad_model(folder, &error))?.plays(Objective::Goldfish, deck) {
            models.push(Model::open(folder)?);
        }
    }
    models.push(Model::shipped()?);
    let found = models.into_iter().find(|model| model.plays(Objective::Goldfish, deck));
    if let Some(Model { manifest, .. }) = &found {
        let changes =
            deck.changes_from(&Deck::from_counts(manifest.deck.iter().map(|(name, &count)| (name.as_str(), count))));
        if changes > MOST_CHANGES {
            tracing::warn!(
                "{list} is {changes} cards away from the list that the model {} was trained on, so it may be played and \
                 mulliganed poorly. To train a model for it: {}",
                manifest.name,
                training_command(list),
            );
        }
    }
    Ok(found)
}
