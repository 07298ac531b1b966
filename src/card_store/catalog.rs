//! The catalog that the commands use: the written definitions, and the user's store.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use deckpilot_cards::{Card, Catalog};
use deckpilot_sim::{Cards, FaceId, Pool};

use super::collection::Collection;
use super::file::Store;
use crate::card_text::printed;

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

/// The cards of one game, and for each list a face for each of its names.
pub fn load_lists<const N: usize>(
    lists: [&[&str]; N],
    catalog: &Catalog,
    texts: &Collection,
) -> (Cards, [Vec<FaceId>; N]) {
    let mut cards = Cards::default();
    let faces = lists.map(|names| names.iter().map(|name| cards.add(catalog, name)).collect());
    cards.add_texts(|name| texts.find(name).cloned());
    (cards, faces)
}

/// It reads the whole store, so make one and share it.
pub fn user_catalog() -> Result<Catalog> {
    Ok(catalog_of(stored_cards()?))
}

/// For a pilot, with the shipped decks' text too. The store is read when a card is first looked up,
/// and play goes on without one that cannot be read.
pub fn catalog_for_play() -> Catalog {
    let cards = LazyLock::new(texts_for_play);
    Catalog::with_store(move |name| cards.find(name).cloned()).checked_by(faults_in_simulator)
}

pub(super) fn texts_for_play() -> Collection {
    let mut cards = stored_cards().unwrap_or_else(|error| {
        tracing::warn!("play goes on without the card store: {error:#}");
        Collection::default()
    });
    printed::of_decks().for_each(|card| cards.insert_if_new(card.into()));
    cards
}
