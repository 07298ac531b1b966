//! Deck lists.

mod counts;
mod error;
mod goal;
pub mod list;
mod opening;
pub mod shipped;
pub mod unknown;

pub use self::counts::Deck;
pub use self::error::DeckError;
pub use self::goal::Goal;
