//! Cards in Forge's scripts, which hold their Oracle text.

use anyhow::{Result, anyhow};
use deckpilot_cards::{PrintedCard, PrintedFace};

use super::card::{color_letter, type_line};
use super::collection::Collection;

/// A script's types are one list. These go before the dash.
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "Basic", "Legendary", "Snow", "World", "Artifact", "Battle", "Creature", "Enchantment",
    "Instant", "Kindred", "Land", "Planeswalker", "Sorcery", "Tribal", "Conspiracy", "Host",
];

/// The layout of the WebAssembly build's `cardset.rkyv`. Tokens are apart from the cards.
#[derive(rkyv::Archive, rkyv::Serialize)]
#[archive(check_bytes)]
#[archive_attr(repr(C))]
#[derive(Default)]
pub(super) struct CardSet {
    pub cards: Vec<NamedText>,
    tokens: Vec<NamedText>,
    editions: Vec<NamedText>,
    blocks: Vec<NamedText>,
    type_lists: String,
    other_files: Vec<NamedText>,
    version: u32,
}

#[derive(rkyv::Archive, rkyv::Serialize)]
#[archive(check_bytes)]
#[archive_attr(repr(C))]
pub(super) struct NamedText {
    pub name: String,
    pub text: String,
}

pub fn read_card_set(bytes: &rkyv::AlignedVec) -> Result<Collection> {
    let set = rkyv::check_archived_root::<CardSet>(bytes)
        .map_err(|_| anyhow!("it is cut short, or not the card set of a Forge that is known"))?;
    Ok(read_scripts(set.cards.iter().map(|script| script.text.as_str())))
}

pub fn read_scripts<'a>(scripts: impl Iterator<Item = &'a str>) -> Collection {
    let (borrowers, whole): (Vec<&str>, Vec<&str>) =
        scripts.partition(|script| field(script, "CopyFaceFrom").is_some());
    let mut cards = Collection::default();
    // A script may take a face from another card, so those are read last.
    for script in whole.into_iter().chain(borrowers) {
        cards.extend(read_script(script, &cards));
    }
    cards
}

/// `None` for a card that goes in no deck, such as a plane.
fn read_script(script: &str, known: &Collection) -> Option<PrintedCard> {
    let script = script.split("\nSPECIALIZE:").next()?;
    let face = |part| read_face(part, known);
    let mut faces: Vec<PrintedFace> =
        script.split("\nALTERNATE").map(face).collect::<Option<_>>()?;
    let layout = match field(script, "AlternateMode").filter(|_| faces.len() > 1) {
        Some("Split") => "split",
        Some("DoubleFaced") => "transform",
        Some("Modal") => "modal_dfc",
        Some("Adventure" | "Omen") => "adventure",
        Some("Flip") => "flip",
        Some("Prepare") => "prepare",
        _ => {
            faces.truncate(1);
            "normal"
        }
    };
    Some(PrintedCard { layout: layout.into(), faces })
}

fn read_face(script: &str, known: &Collection) -> Option<PrintedFace> {
    if let Some(name) = field(script, "CopyFaceFrom") {
        return known.find(name)?.faces.iter().find(|face| face.name == name).cloned();
    }
    let (types, subtypes): (Vec<&str>, Vec<&str>) =
        field(script, "Types")?.split_whitespace().partition(|word| TYPES.contains(word));
    let size = field(script, "PT").and_then(|size| size.split_once('/'));
    let colors = field(script, "Colors");
    let face = PrintedFace {
        name: field(script, "Name")?.into(),
        mana_cost: field(script, "ManaCost").map_or(String::new(), printed_cost),
        type_line: type_line(&types, &subtypes),
        oracle_text: field(script, "Oracle").unwrap_or_default().replace("\\n", "\n"),
        power: size.map(|(power, _)| power.into()),
        toughness: size.map(|(_, toughness)| toughness.into()),
        loyalty: field(script, "Loyalty").map(Into::into),
        defense: field(script, "Defense").map(Into::into),
        color_indicator: colors.map(|names| names.split(',').filter_map(color_letter).collect()),
    };
    (!types.is_empty()).then_some(face)
}

fn field<'a>(script: &'a str, name: &str) -> Option<&'a str> {
    script.lines().find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim()))
}

/// `{2}{G/W}{B/P}` for Forge's `2 GW BP`.
fn printed_cost(cost: &str) -> String {
    let symbol = |word: &str| {
        if word.parse::<u32>().is_ok() {
            return format!("{{{word}}}");
        }
        let mut parts: Vec<&str> = word.matches(char::is_alphanumeric).collect();
        parts.sort_by_key(|part| *part == "P");
        format!("{{{}}}", parts.join("/"))
    };
    if cost == "no cost" { String::new() } else { cost.split_whitespace().map(symbol).collect() }
}
