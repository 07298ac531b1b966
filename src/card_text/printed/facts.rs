//! What is kept of one printed card.

use serde::Serialize;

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

pub(super) const fn card(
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
    pub(super) const fn sized(self, power: i32, toughness: i32) -> Self {
        Self { power_toughness: Some((power, toughness)), ..self }
    }

    pub(super) const fn with_part(self, part: Part) -> Self {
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

    /// The mana cost of a payoff, with X taken as 2.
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

/// Stands for a card that does nothing towards the goal.
pub const BLANK: Printed = card("Blank", "", "Blank", "It is never played.").with_part(Part::Blank);
