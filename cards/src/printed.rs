//! A card as it is printed, whichever source it came from.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PrintedCard {
    /// In Scryfall's words, such as `normal`, `split`, `transform` or `adventure`.
    pub layout: String,
    /// The front first. Never empty.
    pub faces: Vec<PrintedFace>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintedFace {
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

impl PrintedCard {
    pub fn with_one_face(face: PrintedFace) -> Self {
        Self { layout: "normal".into(), faces: vec![face] }
    }

    /// As a deck list gives it. A split card goes by both halves, and any other by its front.
    pub fn name(&self) -> String {
        match self.faces.first() {
            Some(front) if self.layout != "split" => front.name.clone(),
            _ => self.full_name(),
        }
    }

    pub fn full_name(&self) -> String {
        self.faces.iter().map(|face| face.name.as_str()).collect::<Vec<_>>().join(" // ")
    }
}
