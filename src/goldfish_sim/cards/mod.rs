//! The simulator's cards. A new one goes in `catalog.rs`.

mod catalog;
mod counts;
mod id;
mod rules;

pub use catalog::CARD_COUNT;
pub use counts::Counts;
pub use id::CardId;
pub use rules::{Cost, Effect, Type};
