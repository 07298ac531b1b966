//! The data of a position. What changes it is in `rules`.

mod frame;
mod moves;
mod object;
mod position;
mod stacking;

pub use frame::*;
pub use moves::*;
pub use object::*;
pub use position::*;
pub use stacking::*;
