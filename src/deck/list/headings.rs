//! The words that head a part of a list.

use super::entry::Zone;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Zone(Zone),
    /// A commander or a companion: a blank line ends it.
    Leader,
    /// It only groups cards.
    Category,
    /// What follows is about the deck, and lists no cards.
    Notes,
}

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
pub fn heading(text: &str) -> Option<Heading> {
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
        "commander" | "companion" => Heading::Leader,
        "metadata" | "general" | "shop" | "quest" | "duel" | "about" => Heading::Notes,
        "" if !text.contains("card") => return None,
        _ if words.iter().all(|word| CATEGORIES.contains(word)) => Heading::Category,
        _ => return None,
    })
}

/// The zone that a tag, a cell or an attribute names.
pub fn zone(text: &str) -> Option<Zone> {
    match heading(text)? {
        Heading::Zone(zone) => Some(zone),
        Heading::Leader => Some(Zone::Other),
        Heading::Category | Heading::Notes => None,
    }
}
