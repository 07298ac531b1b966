//! What a card costs and does, as far as phrases in its text show, and the shipped decks' cards.
//!
//! The `rules` yardstick and the released features are computed from this, so a change in what it
//! reads changes their answers.

mod cost;
pub mod effects;
pub mod keywords;
pub mod mana;
pub mod oracle;
pub mod phase_cost;
pub mod printed;
pub mod reading;
pub mod restriction;
pub mod targeting;
pub mod tron;
