//! What a card is and does.

mod algebra;
mod compiler;
pub mod glossary;
mod node;
mod notation;
mod printed;

pub use algebra::*;
pub use compiler::compile;
pub use node::Node;
pub use notation::NotationError;
pub use printed::{PrintedCard, PrintedFace};
