//! The catalog that the commands use: the written definitions, and the user's store.

use std::sync::Arc;

use anyhow::Result;
use deckpilot_cards::{Card, Catalog};
use deckpilot_sim::Pool;

use super::collection::Collection;
use super::file::Store;

/// A user with no home folder has no store, and so no cards in it.
pub fn stored_cards() -> Result<Collection> {
    Store::of_user().map_or_else(|_| Ok(Collection::default()), |store| Ok(store.read()?.cards))
}

pub fn catalog_of(cards: impl Into<Arc<Collection>>) -> Catalog {
    let cards = cards.into();
    Catalog::with_store(move |name| cards.find(name).cloned()).checked_by(faults_in_simulator)
}

/// What the card says that the simulator cannot play.
pub fn faults_in_simulator(card: &Card) -> Vec<String> {
    let mut pool = Pool::default();
    pool.add(card);
    pool.faults().to_vec()
}

/// It reads the whole store, so make one and share it.
pub fn user_catalog() -> Result<Catalog> {
    Ok(catalog_of(stored_cards()?))
}
