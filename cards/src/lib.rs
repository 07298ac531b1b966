//! What a card is and does.

mod algebra;
mod catalog;
mod compiler;
mod definitions;
pub mod glossary;
mod node;
mod notation;
mod printed;
mod wording;

pub use algebra::*;
pub use catalog::{Catalog, Described, Fidelity, Origin, name_key};
pub use compiler::{Gap, compile, compile_with_reasons};
pub use definitions::{definition, definitions};
pub use node::Node;
pub use notation::NotationError;
pub use printed::{PrintedCard, PrintedFace};
