//! What a card is and does.

mod algebra;
mod compiler;
mod node;
mod printed;

pub use algebra::*;
pub use compiler::compile;
pub use node::Node;
pub use printed::{PrintedCard, PrintedFace};
