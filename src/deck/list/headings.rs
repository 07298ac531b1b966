//! The words that head a part of a list.

use super::entry::Zone;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Zone(Zone),
    /// Or a companion. A blank line ends this section.
    Commander,
    /// Such as `Creatures`. It groups cards within a zone.
    Category,
    /// What follows is about the deck, and lists no cards.
    Notes,
}

impl Heading {
    pub fn zone(self) -> Option<Zone> {
        match self {
            Self::Zone(zone) => Some(zone),
            Self::Commander => Some(Zone::Other),
            Self::Category | Self::Notes => None,
        }
    }
}

/// The words of category headings, each without a final `s`.
const CATEGORIES: [&str; 21] = [
    "creature",
    "instant",
    "sorcery",
    "sorcerie",
    "sorc",
    "spell",
    "land",
    "artifact",
    "enchantment",
    "planeswalker",
    "battle",
    "other",
    "and",
    "noncreature",
    "non",
    "nonland",
    "basic",
    "nonbasic",
    "tribal",
    "kindred",
    "total",
];

/// Marks and counts around the words do not matter: `-- Sideboard (15) --`.
pub fn parse_heading(text: &str) -> Option<Heading> {
    let text = text.to_lowercase();
    let words = text
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !["", "card", "cards"].contains(word));
    let words: Vec<&str> = words.map(|word| word.strip_suffix('s').unwrap_or(word)).collect();
    Some(match words.concat().as_str() {
        "main" | "maindeck" | "mainboard" | "deck" | "decklist" => Heading::Zone(Zone::Main),
        "sideboard" | "side" | "sb" => Heading::Zone(Zone::Sideboard),
        "maybeboard" | "maybe" | "considering" | "token" | "avatar" | "plane" | "scheme"
        | "dungeon" | "attraction" | "contraption" | "sticker" => Heading::Zone(Zone::Other),
        "commander" | "companion" => Heading::Commander,
        "metadata" | "general" | "shop" | "quest" | "duel" | "about" => Heading::Notes,
        // `60 cards` is a heading, and a bare `60` is not.
        "" if !text.contains("card") => return None,
        _ if words.iter().all(|word| CATEGORIES.contains(word)) => Heading::Category,
        _ => return None,
    })
}

/// The zone that a tag, a cell or an attribute names.
pub fn parse_zone(text: &str) -> Option<Zone> {
    parse_heading(text)?.zone()
}
