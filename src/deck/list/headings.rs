//! The words that head a part of a list.

use std::collections::HashMap;
use std::sync::LazyLock;

use deckpilot_cards::name_key;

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

/// As Arena writes them in its other languages.
#[rustfmt::skip]
const TRANSLATED: [(Heading, &[&str]); 4] = [
    (Heading::Zone(Zone::Main), &["Mazo", "Mazzo", "Baralho", "Колода", "デッキ", "덱", "套牌"]),
    (Heading::Zone(Zone::Sideboard), &[
        "Banquillo", "Réserve", "Reserva", "Сайдборд", "Дополнительная колода", "サイドボード",
        "사이드보드", "备牌",
    ]),
    (Heading::Commander, &[
        "Comandante", "Commandant", "Kommandeur", "Командир", "統率者", "커맨더", "사령관", "指挥官",
        "Compañero", "Compagnon", "Gefährte", "Compagno", "Companheiro", "Спутник", "相棒", "단짝",
        "동료", "行侣",
    ]),
    (Heading::Notes, &["Acerca de", "À propos", "Über", "Informazioni", "Sobre"]),
];

fn translated_heading(text: &str) -> Option<Heading> {
    static BY_KEY: LazyLock<HashMap<String, Heading>> = LazyLock::new(|| {
        let keys = |&(heading, words): &(Heading, &'static [&str])| {
            words.iter().map(move |word| (name_key(word), heading))
        };
        TRANSLATED.iter().flat_map(keys).collect()
    });
    // A count may follow a heading, but what follows a count is a card.
    let words = text.trim_start_matches(|it: char| !it.is_alphanumeric());
    let key = name_key(words.trim_end_matches(|it: char| !it.is_alphabetic()));
    BY_KEY.get(&key).copied()
}

/// Marks and counts around the words do not matter: `-- Sideboard (15) --`.
pub fn parse_heading(text: &str) -> Option<Heading> {
    translated_heading(text).or_else(|| english_heading(text))
}

fn english_heading(text: &str) -> Option<Heading> {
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
