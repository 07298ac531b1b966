//! What is printed on the cards of the shipped decks, for engines and requests that give only a
//! name.

mod facts;
mod madness;
mod tron;

use self::facts::card;
pub use self::facts::{BLANK, Printed};
pub use self::madness::*;
pub use self::tron::*;
use super::cost::mana_value;

pub const ISLAND: Printed = card("Island", "", "Basic Land — Island", "({T}: Add {U}.)");

pub fn all() -> impl Iterator<Item = &'static Printed> {
    madness::CARDS.iter().chain(tron::CARDS).chain(&[ISLAND, BLANK])
}

/// Those that a deck can hold: no token, and not the blank.
pub fn of_decks() -> impl Iterator<Item = &'static Printed> {
    all().filter(|card| card.name != BLANK.name && !card.type_line.contains("Token"))
}

pub fn find(name: &str) -> Option<&'static Printed> {
    let name = name.strip_suffix(" Token").unwrap_or(name);
    all().find(|card| card.name.eq_ignore_ascii_case(name))
}

pub fn is_of_madness(name: &str) -> bool {
    let name = name.strip_suffix(" Token").unwrap_or(name);
    madness::CARDS.iter().any(|card| card.name.eq_ignore_ascii_case(name))
}

/// Ranks cards that a model cannot tell apart: a payoff above a blank, and first the largest that
/// Tron can cast.
pub fn worth(name: &str) -> u32 {
    match find(name).and_then(Printed::payoff_cost).map(|cost| mana_value(&cost)) {
        Some(mana @ ..=7) => 20 + mana,
        Some(mana) => 20_u32.saturating_sub(mana).max(1),
        None => 0,
    }
}
