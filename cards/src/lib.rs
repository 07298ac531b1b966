//! What a card is and does.

mod algebra;
mod node;

pub use algebra::*;
pub use node::Node;
