//! The small algebra of which every ability is built.

mod abilities;
mod card;
mod flags;
mod mana;
mod names;
mod queries;
mod words;

pub use abilities::*;
pub use card::*;
pub use flags::*;
pub use mana::*;
pub use names::*;
pub use queries::*;
pub use words::*;
