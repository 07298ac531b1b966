//! The user's store of card text, and the files and downloads that fill it.

pub mod at_hand;
mod card;
mod catalog;
mod collection;
mod file;
mod forge;
mod json;
mod scryfall;
mod source;

pub use self::catalog::{catalog_for_play, catalog_of, load_lists, stored_cards, user_catalog};
pub use self::collection::Collection;
pub use self::file::{HOW_TO_FILL, Store};
pub use self::scryfall::{SCRYFALL_API, Scryfall};
pub use self::source::read_path;

#[cfg(test)]
mod tests;
