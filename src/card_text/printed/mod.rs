//! What is printed on the cards of the shipped decks, for engines and requests that give only a name.

mod madness;
mod tron;

use serde::Serialize;

pub use self::madness::*;
pub use self::tron::*;
use super::oracle::mana_value;
use crate::protocol::Card;

#[derive(Debug, Serialize)]
pub struct Printed {
    pub name: &'static str,
    pub mana_cost: &'static str,
    pub type_line: &'static str,
    pub power_toughness: Option<(i32, i32)>,
    pub oracle_text: &'static str,
    #[serde(skip)]
    pub part: Part,
}

/// What a card is to a goldfish game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// It is played by its printed rules.
    Own,
    /// A land that is played for its mana alone, as the named one is.
    Like(&'static str),
    /// It is never played, but it counts if Tron could cast it.
    Payoff,
    Blank,
}

const fn card(
    name: &'static str,
    mana_cost: &'static str,
    type_line: &'static str,
    text: &'static str,
) -> Printed {
    Printed {
        name,
        mana_cost,
        type_line,
        power_toughness: None,
        oracle_text: text,
        part: Part::Own,
    }
}

impl Printed {
    const fn sized(self, power: i32, toughness: i32) -> Self {
        Self { power_toughness: Some((power, toughness)), ..self }
    }

    const fn with_part(self, part: Part) -> Self {
        Self { part, ..self }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.part, Part::Payoff | Part::Blank)
    }

    /// The card that a goldfish model takes it for.
    pub fn stand_in(&self) -> &'static str {
        match self.part {
            Part::Own => self.name,
            Part::Like(land) => land,
            Part::Payoff | Part::Blank => BLANK.name,
        }
    }

    /// With X as 2.
    pub fn payoff_cost(&self) -> Option<String> {
        (self.part == Part::Payoff).then(|| self.mana_cost.replace("{X}", "{2}"))
    }

    pub fn to_card(&self) -> Card {
        Card::named(self.name)
            .with_type_line(Some(self.type_line.into()))
            .with_mana_cost((!self.mana_cost.is_empty()).then(|| self.mana_cost.into()))
            .with_oracle_text(Some(self.oracle_text.into()))
            .with_power(self.power_toughness.map(|(power, _)| power))
            .with_toughness(self.power_toughness.map(|(_, toughness)| toughness))
    }
}

pub const ISLAND: Printed = card("Island", "", "Basic Land — Island", "({T}: Add {U}.)");
/// Stands for a card that does nothing towards the goal.
pub const BLANK: Printed = card("Blank", "", "Blank", "It is never played.").with_part(Part::Blank);

pub fn all() -> impl Iterator<Item = &'static Printed> {
    madness::CARDS.iter().chain(tron::CARDS).chain(&[ISLAND, BLANK])
}

pub fn find(name: &str) -> Option<&'static Printed> {
    let name = name.strip_suffix(" Token").unwrap_or(name);
    all().find(|card| card.name.eq_ignore_ascii_case(name))
}

pub fn is_of_madness(name: &str) -> bool {
    let name = name.strip_suffix(" Token").unwrap_or(name);
    madness::CARDS.iter().any(|card| card.name.eq_ignore_ascii_case(name))
}

/// Ranks cards that a model cannot tell apart: a payoff above a blank, and first the largest that Tron can cast.
pub fn worth(name: &str) -> u32 {
    match find(name).and_then(Printed::payoff_cost).map(|cost| mana_value(&cost)) {
        Some(mana @ ..=7) => 20 + mana,
        Some(mana) => 20_u32.saturating_sub(mana).max(1),
        None => 0,
    }
}
