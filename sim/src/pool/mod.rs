//! The cards of a game, with their phrases expanded and their effects laid out as programs.

mod data;
mod load;
mod lower;
mod program;
mod traits;

pub use data::*;
pub(crate) use load::is_about_itself;
pub(crate) use lower::first_step;
pub use program::*;
pub use traits::*;
