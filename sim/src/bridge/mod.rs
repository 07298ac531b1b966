//! Positions as the protocol's requests, and any engine's request as a position.

mod cards;
mod cues;
pub(crate) mod matching;
mod rebuild;
mod table;
pub(crate) mod tell;
pub(crate) mod vocabulary;
mod wording;

pub use cards::{Cards, Identity};
pub use rebuild::{Approximations, Menu, MenuItem, RebuildError, Rebuilt};
pub use table::{Asked, NoSuchOption, Place, Table};
