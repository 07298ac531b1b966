//! The rules, a case at a time.

mod casting;
mod combat;
mod effects;
mod mana;
mod pitfalls;
mod scene;

use deckpilot_cards::{Counter, Steps, WayName, Zones};
use scene::Scene;

use crate::{Asking, Move};
