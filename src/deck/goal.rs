//! What a deck is measured by against a goldfish.

/// What ends a goldfish game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// The opponent dies.
    Kill,
    /// Urza's Tower, Mine and Power Plant are all in play.
    Tron,
}

impl Goal {
    /// What a report calls the result.
    pub fn turn_name(self) -> &'static str {
        match self {
            Self::Kill => "winning turn",
            Self::Tron => "Tron turn",
        }
    }
}
