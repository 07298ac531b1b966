//! The cards of a game, with their phrases expanded and their effects laid out as programs.

mod abilities;
mod data;
mod load;
mod lower;
mod program;
mod traits;

pub(crate) use abilities::{is_about_itself, or_else};
pub use data::*;
pub(crate) use lower::first_step;
pub use program::*;
pub use traits::*;
