//! What the sources share in writing a printed card.

use deckpilot_cards::{PrintedCard, PrintedFace};

use crate::card_text::mana::{COLOR_NAMES, COLORS};
use crate::card_text::printed::Printed;

impl From<&Printed> for PrintedCard {
    fn from(printed: &Printed) -> Self {
        Self::with_one_face(PrintedFace {
            name: printed.name.into(),
            mana_cost: printed.mana_cost.into(),
            type_line: printed.type_line.into(),
            oracle_text: printed.oracle_text.into(),
            power: printed.power_toughness.map(|(power, _)| power.to_string()),
            toughness: printed.power_toughness.map(|(_, toughness)| toughness.to_string()),
            ..PrintedFace::default()
        })
    }
}

/// Such as `Legendary Creature — Elf Druid`.
pub fn type_line(types: &[&str], subtypes: &[&str]) -> String {
    let types = types.join(" ");
    if subtypes.is_empty() { types } else { format!("{types} — {}", subtypes.join(" ")) }
}

/// The letter of a colour's name, in any case.
pub fn color_letter(name: &str) -> Option<char> {
    let index = COLOR_NAMES.iter().position(|color| color.eq_ignore_ascii_case(name.trim()))?;
    COLORS.chars().nth(index)
}
