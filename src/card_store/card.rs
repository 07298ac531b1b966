//! A card as it is printed, whichever source it came from.

use serde::{Deserialize, Serialize};

use crate::card_text::mana::{COLOR_NAMES, COLORS};
use crate::card_text::printed::Printed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredCard {
    /// In Scryfall's words, such as `normal`, `split`, `transform` or `adventure`.
    pub layout: String,
    /// The front first. Never empty.
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Face {
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub mana_cost: String,
    pub type_line: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub oracle_text: String,
    /// Text, because it may be `*`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toughness: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loyalty: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defense: Option<String>,
    /// Letters of `WUBRG`, for a face whose cost does not give its colours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_indicator: Option<String>,
}

impl StoredCard {
    pub fn with_one_face(face: Face) -> Self {
        Self { layout: "normal".into(), faces: vec![face] }
    }

    /// As a deck list gives it. A split card goes by both halves, and any other by its front.
    pub fn name(&self) -> String {
        if self.layout == "split" { self.full_name() } else { self.faces[0].name.clone() }
    }

    pub fn full_name(&self) -> String {
        self.faces.iter().map(|face| face.name.as_str()).collect::<Vec<_>>().join(" // ")
    }
}

impl From<&Printed> for StoredCard {
    fn from(printed: &Printed) -> Self {
        Self::with_one_face(Face {
            name: printed.name.into(),
            mana_cost: printed.mana_cost.into(),
            type_line: printed.type_line.into(),
            oracle_text: printed.oracle_text.into(),
            power: printed.power_toughness.map(|(power, _)| power.to_string()),
            toughness: printed.power_toughness.map(|(_, toughness)| toughness.to_string()),
            ..Face::default()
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
