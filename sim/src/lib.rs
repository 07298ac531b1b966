//! A two-player game of Magic: The Gathering, with no I/O, no clock and no pilot.
//!
//! A [`Pool`] holds the cards of a game, ready to be played. A [`Position`] always waits at a
//! [`Question`], until the game has an [`Outcome`].

mod bridge;
pub mod compare;
pub mod features;
pub mod limits;
mod playout;
mod pool;
mod rules;
mod set;
mod state;

pub use bridge::{
    Approximations, Asked, Cards, Identity, Menu, MenuItem, NoSuchOption, Place, RebuildError,
    Rebuilt, Table,
};
pub use pool::{AbilityId, FaceId, Pool};
pub use set::{Id, Set};
pub use state::{
    Asking, DealError, Move, Outcome, Position, Question, Settings, Shuffle, Shuffler, Stacking,
};
