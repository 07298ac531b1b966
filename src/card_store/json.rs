//! Cards in the JSON of Scryfall, MTGJSON and Phase.
//!
//! Each nests its cards in several ways, in files of up to gigabytes. So the JSON is walked as it
//! streams in, and an object is known to be a card by its fields.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufReader, Read};

use anyhow::{Result, bail};
use deckpilot_cards::{PrintedCard, PrintedFace};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::card::{color_letter, type_line};
use super::collection::Collection;
use crate::card_text::phase_cost;

/// The fields of a card that any of the formats has and the store needs.
#[rustfmt::skip]
const KEPT_FIELDS: &[&str] = &[
    "name", "layout", "power", "toughness", "loyalty", "defense",
    "type_line", "mana_cost", "oracle_text", "color_indicator", "card_faces", "set_type",
    "faceName", "side", "type", "types", "manaCost", "text", "colorIndicator", "isFunny",
    "card_type", "color_override", "scryfall_oracle_id", "face_index", "printed_name", "foreignData",
];
/// These hold things that look like cards, or nothing of use.
const SKIPPED_FIELDS: &[&str] = &["all_parts", "tokens", "legalities", "abilities", "triggers"];
const NOT_FOR_DECKS: &[&str] =
    &["token", "double_faced_token", "emblem", "art_series", "planar", "scheme", "vanguard"];

pub fn read(json: impl Read) -> Result<Collection> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(json);
    let mut stream = serde_json::Deserializer::from_reader(BufReader::new(text));
    let mut finder = CardFinder::default();
    // JSON Lines are many values in a row.
    loop {
        match (&mut finder).deserialize(&mut stream).and_then(|()| at_end(&mut stream)) {
            Ok(true) => return Ok(finder.finish()),
            Ok(false) => {}
            Err(error) if error.is_eof() => bail!("it is cut short, at line {}", error.line()),
            Err(error) if error.is_io() => bail!("it is cut short or damaged: {error}"),
            Err(error) => bail!("it is not JSON of Scryfall, MTGJSON or Coworld: {error}"),
        }
    }
}

fn at_end<R: Read>(
    stream: &mut serde_json::Deserializer<serde_json::de::IoRead<R>>,
) -> serde_json::Result<bool> {
    match stream.end() {
        Err(error) if error.is_io() => Err(error),
        end => Ok(end.is_ok()),
    }
}

#[derive(Default)]
struct CardFinder {
    cards: Collection,
    /// Joke cards and odd printings, which may have the name of a real card.
    lesser_cards: Collection,
    /// MTGJSON and Phase give each face as an object of its own.
    unfinished: BTreeMap<String, LooseFaces>,
}

#[derive(Default)]
struct LooseFaces {
    layout: String,
    is_lesser: bool,
    by_side: BTreeMap<String, PrintedFace>,
}

impl CardFinder {
    fn take(&mut self, object: &Value) {
        let layout = object["layout"].as_str().unwrap_or("normal");
        if !object["name"].is_string() || NOT_FOR_DECKS.contains(&layout) {
            return;
        }
        self.take_translations(object);
        if object["type_line"].is_string() || object["card_faces"].is_array() {
            self.take_scryfall(object, layout);
        } else if object["type"].is_string() && object["types"].is_array() {
            self.take_mtgjson(object, layout);
        } else if object["card_type"]["core_types"].is_array() {
            self.take_phase(object, layout);
        }
    }

    /// Scryfall has a printing's own name, and MTGJSON every language's.
    fn take_translations(&mut self, object: &Value) {
        let all = |list: &'static str| object[list].as_array().into_iter().flatten();
        let faces = [object].into_iter().chain(all("card_faces"));
        let printed = faces.map(|face| (&face["printed_name"], &face["name"]));
        let foreign = all("foreignData")
            .flat_map(|it| ["name", "faceName"].map(|field| (&it[field], &object[field])));
        for (foreign, english) in printed.chain(foreign) {
            if let Some((foreign, english)) = foreign.as_str().zip(english.as_str()) {
                self.cards.translations.insert(foreign, english);
            }
        }
    }

    fn take_scryfall(&mut self, object: &Value, layout: &str) {
        let faces = object["card_faces"].as_array().filter(|faces| !faces.is_empty());
        let faces = faces.map_or(std::slice::from_ref(object), Vec::as_slice);
        let face = |of: &Value| {
            plain_face(of, ["name", "mana_cost", "type_line", "oracle_text", "color_indicator"])
        };
        let is_lesser = object["set_type"] == "funny" || object["set_type"] == "memorabilia";
        self.add(layout, faces.iter().map(face).collect(), is_lesser);
    }

    fn take_mtgjson(&mut self, object: &Value, layout: &str) {
        let name = if object["faceName"].is_string() { "faceName" } else { "name" };
        let face = plain_face(object, [name, "manaCost", "type", "text", "colorIndicator"]);
        let is_lesser = object["isFunny"] == true;
        match object["side"].as_str().filter(|_| layout != "meld") {
            None => self.add(layout, vec![face], is_lesser),
            Some(side) => {
                let card = format!("{} {layout} {is_lesser}", object["name"]);
                let faces = self.unfinished.entry(card).or_default();
                faces.layout = layout.into();
                faces.is_lesser = is_lesser;
                faces.by_side.insert(side.into(), face);
            }
        }
    }

    fn take_phase(&mut self, object: &Value, layout: &str) {
        let types = &object["card_type"];
        let kinds = [texts(&types["supertypes"]), texts(&types["core_types"])].concat();
        let size = |field: &str| match &object[field] {
            Value::Null => None,
            size => Some(size["value"].as_i64().map_or("*".into(), |value| value.to_string())),
        };
        let colors = object["color_override"].as_array().map(|_| texts(&object["color_override"]));
        let face = PrintedFace {
            mana_cost: phase_cost::printed(&object["mana_cost"]),
            type_line: type_line(&kinds, &texts(&types["subtypes"])),
            power: size("power"),
            toughness: size("toughness"),
            color_indicator: colors
                .map(|names| names.into_iter().filter_map(color_letter).collect()),
            ..plain_face(object, ["name", "", "", "oracle_text", ""])
        };
        match object["scryfall_oracle_id"].as_str().filter(|_| !matches!(layout, "normal" | "meld"))
        {
            None => self.add("normal", vec![face], false),
            Some(card) => {
                let faces = self.unfinished.entry(card.into()).or_default();
                let index = object["face_index"].as_u64();
                // Older files do not number the faces. A back has no cost, or is the spell.
                let is_back = face.mana_cost.is_empty() || is_spell(&face);
                faces.layout = layout.into();
                let side = format!("{} {}", index.unwrap_or(is_back.into()), face.name);
                faces.by_side.insert(side, face);
            }
        }
    }

    fn add(&mut self, layout: &str, mut faces: Vec<PrintedFace>, is_lesser: bool) {
        // Such a printing has the same card on both sides.
        let is_reversible = layout == "reversible_card";
        let is_omen = faces.get(1).is_some_and(|face| face.type_line.ends_with("Omen"));
        if is_reversible && !is_omen {
            faces.truncate(1);
        }
        let layout = match layout {
            _ if faces.len() == 1 => "normal",
            _ if is_omen => "adventure",
            "aftermath" => "split",
            other => other,
        };
        let cards =
            if is_lesser || is_reversible { &mut self.lesser_cards } else { &mut self.cards };
        if faces.iter().all(|face| !face.name.trim().is_empty()) {
            cards.insert(PrintedCard { layout: layout.into(), faces });
        }
    }

    fn finish(mut self) -> Collection {
        for faces in std::mem::take(&mut self.unfinished).into_values() {
            self.add(&faces.layout, faces.by_side.into_values().collect(), faces.is_lesser);
        }
        self.lesser_cards.into_cards().for_each(|card| self.cards.insert_if_new(card));
        self.cards
    }
}

/// For the formats that give a face as it is printed, each under its own names for the fields.
fn plain_face(object: &Value, [name, cost, types, text, colors]: [&str; 5]) -> PrintedFace {
    let field = |name: &str| match &object[name] {
        Value::Number(number) => Some(number.to_string()),
        value => value.as_str().map(str::to_owned),
    };
    PrintedFace {
        name: field(name).unwrap_or_default(),
        mana_cost: field(cost).unwrap_or_default(),
        type_line: field(types).unwrap_or_default(),
        oracle_text: field(text).unwrap_or_default(),
        power: field("power"),
        toughness: field("toughness"),
        loyalty: field("loyalty"),
        defense: field("defense"),
        color_indicator: object[colors].is_array().then(|| texts(&object[colors]).concat()),
    }
}

fn is_spell(face: &PrintedFace) -> bool {
    face.type_line.contains("Instant") || face.type_line.contains("Sorcery")
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

impl<'de> DeserializeSeed<'de> for &mut CardFinder {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Visits that pass over a value.
macro_rules! pass_over {
    ($($method:ident: $type:ty),+) => {
        $(fn $method<E>(self, _: $type) -> Result<(), E> {
            Ok(())
        })+
    };
}

impl<'de> Visitor<'de> for &mut CardFinder {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut kept = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            if KEPT_FIELDS.contains(&key.as_str()) {
                kept.insert(key, map.next_value()?);
            } else if SKIPPED_FIELDS.contains(&key.as_str()) {
                map.next_value::<IgnoredAny>()?;
            } else {
                map.next_value_seed(&mut *self)?;
            }
        }
        self.take(&kept.into());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    pass_over!(visit_str: &str, visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f64: f64);
}
