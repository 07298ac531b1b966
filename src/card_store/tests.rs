use std::io::Write;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use deckpilot_cards::{compile, definitions};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::catalog::faults_in_simulator;
use super::forge::{CardSet, NamedText};
use super::*;
use crate::card_text::reading::Reading;
use crate::protocol::Card;

const OGRE_SCRIPT: &str = "Name:Lúmen Ogre\nManaCost:2 GW BP\nTypes:Legendary Creature Ogre\n\
                           PT:3/*\nOracle:Reach\\nTrample\n";
const KNIGHT_SCRIPT: &str = "Name:Tin Knight\nManaCost:1 W\nTypes:Creature Knight\nPT:2/2\n\
                             AlternateMode:Adventure\nOracle:\n\nALTERNATE\n\n\
                             Name:Polish\nManaCost:W\nTypes:Instant Adventure\nOracle:Scry 1.\n";

fn scryfall_cards() -> Vec<Value> {
    let ogre = json!({
        "name": "Lúmen Ogre", "layout": "normal", "mana_cost": "{2}{G/W}{B/P}", "power": "3",
        "type_line": "Legendary Creature — Ogre", "oracle_text": "Reach\nTrample", "toughness": "*",
        "all_parts": [{"name": "A Part", "type_line": "Token"}],
    });
    let knight = json!({"name": "Tin Knight // Polish", "layout": "adventure", "card_faces": [
        {"name": "Tin Knight", "mana_cost": "{1}{W}", "type_line": "Creature — Knight",
         "oracle_text": "", "power": "2", "toughness": "2"},
        {"name": "Polish", "mana_cost": "{W}", "type_line": "Instant — Adventure",
         "oracle_text": "Scry 1."},
    ]});
    let token = json!({"name": "Tin Knight", "layout": "token", "type_line": "Token Creature"});
    vec![ogre, knight, token]
}

fn mtgjson() -> Value {
    let full_name = "Tin Knight // Polish";
    json!({"meta": {"date": "2026-01-01"}, "data": {
        "Lúmen Ogre": [{
            "name": "Lúmen Ogre", "layout": "normal", "manaCost": "{2}{G/W}{B/P}", "power": "3",
            "type": "Legendary Creature — Ogre", "types": ["Creature"], "text": "Reach\nTrample",
            "toughness": "*", "foreignData": [{"name": "Ogro", "type": "Criatura", "types": []}],
        }],
        full_name: [
            {"name": full_name, "faceName": "Polish", "side": "b", "layout": "adventure",
             "manaCost": "{W}", "type": "Instant — Adventure", "types": [], "text": "Scry 1."},
            {"name": full_name, "faceName": "Tin Knight", "side": "a", "layout": "adventure",
             "manaCost": "{1}{W}", "type": "Creature — Knight", "types": [], "power": "2",
             "toughness": "2"},
        ],
    }})
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn forge_card_set() -> Vec<u8> {
    let script = |text: &str| NamedText { name: String::new(), text: text.into() };
    let mut set = CardSet::default();
    set.cards = vec![script(OGRE_SCRIPT), script(KNIGHT_SCRIPT)];
    rkyv::to_bytes::<_, 256>(&set).unwrap().to_vec()
}

/// Writes a file, and imports the path that a user would name.
fn import(file: &str, bytes: &[u8], named: &str) -> anyhow::Result<Collection> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
    read_path(&folder.path().join(named), &ProgressBar::hidden())
}

fn example() -> Collection {
    import("cards.json", json!(scryfall_cards()).to_string().as_bytes(), "cards.json").unwrap()
}

/// Each is a file's name, its bytes and the path to name.
fn sources() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let array = json!(scryfall_cards()).to_string();
    let lines: String = scryfall_cards().iter().map(|card| format!("{card}\r\n")).collect();
    let utf16 = format!("\u{feff}{array}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scripts = [("l/ogre.txt", OGRE_SCRIPT), ("t/knight.txt", KNIGHT_SCRIPT)];
    vec![
        ("a.json", format!("\u{feff}{array}").into(), "a.json"),
        ("utf16.json", utf16, "utf16.json"),
        ("a.jsonl.gz", gzipped(lines.as_bytes()), "a.jsonl.gz"),
        ("Atomic.json", mtgjson().to_string().into(), "Atomic.json"),
        ("Atomic.json.zip", zipped(&[("Atomic.json", &mtgjson().to_string())]), "Atomic.json.zip"),
        ("forge/res/cardsfolder/cardsfolder.zip", zipped(&scripts), "forge"),
        ("npm/node_modules/@manabrew/forge-wasm/cardset.rkyv", forge_card_set(), "npm"),
    ]
}

#[test]
fn every_format_gives_the_same_cards() {
    let expected = example();
    assert_eq!(expected.len(), 2);
    assert_eq!(expected.find("Tin Knight").unwrap().faces[1].oracle_text, "Scry 1.");
    for (file, bytes, named) in sources() {
        let mut cards = import(file, &bytes, named).unwrap();
        // Only some formats have them.
        cards.translations = Default::default();
        assert_eq!(cards, expected, "{file}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_whatever_its_format() {
    for (file, bytes, named) in sources() {
        for length in [bytes.len() / 4 * 2, bytes.len() - 4] {
            let error = format!("{:#}", import(file, &bytes[..length], named).unwrap_err());
            assert!(error.contains("cut short"), "{file} at {length}: {error}");
        }
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    for (text, cause) in [("", "empty"), ("4 Island", "not JSON"), ("{\"a\": [1]}", "no cards")] {
        let error = format!("{:#}", import("x.json", text.as_bytes(), "x.json").unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
    assert!(import("x/y.json", b"[]", "x").unwrap_err().to_string().contains("neither"));
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn a_coworld_corpus_gives_its_cards_as_printed() {
    let shared = std::env::var_os("DECKPILOT_SHARED").unwrap();
    let corpus = Path::new(&shared).join("coworld/corpus-madness");
    let cards = read_path(&corpus, &ProgressBar::hidden()).unwrap();
    let snipe = &cards.find("guttersnipe").unwrap().faces[0];
    assert_eq!(snipe.mana_cost, "{2}{R}");
    assert_eq!(snipe.type_line, "Creature — Goblin Shaman");
    assert_eq!(snipe.power.as_deref(), Some("2"));
}

#[test]
fn a_card_is_found_however_its_name_is_typed() {
    let cards = example();
    assert_eq!(cards.find("  LUMEN  ogre").unwrap().name(), "Lúmen Ogre");
    for name in ["polish", "Tin Knight // Polish"] {
        assert_eq!(cards.find(name).unwrap().name(), "Tin Knight");
    }
    assert!(cards.find("A Part").is_none());
}

#[test]
fn the_first_version_of_the_store_opens_and_an_import_keeps_its_other_cards() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store { path: folder.path().join("cards.json") };
    let saved = r#"{"version":1,"scryfall_date":null,"cards":[
        {"layout":"normal","faces":[{"name":"Old Bog","type_line":"Land"}]},
        {"layout":"normal","faces":[{"name":"Lumen Ogre","type_line":"Creature"}]}]}"#;
    std::fs::write(&store.path, saved).unwrap();
    let added = store.add(example(), None).unwrap();
    assert_eq!([added.imported, added.new, added.total], [2, 1, 3]);
    let cards = store.read().unwrap().cards;
    assert_eq!(cards.find("old bog").unwrap().faces[0].type_line, "Land");
    assert_eq!(cards.find("lumen ogre"), example().find("lumen ogre"));
}

#[test]
fn a_newer_store_is_left_alone_and_a_damaged_one_is_kept_aside() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store { path: folder.path().join("cards.json") };
    std::fs::write(&store.path, r#"{"version": 99}"#).unwrap();
    assert!(store.add(example(), None).err().unwrap().to_string().contains("newer deckpilot"));
    assert_eq!(std::fs::read(&store.path).unwrap(), br#"{"version": 99}"#);

    std::fs::write(&store.path, "{\"vers").unwrap();
    assert!(store.read().err().unwrap().to_string().contains("damaged"));
    assert_eq!(store.add(example(), None).unwrap().total, 2);
    assert_eq!(std::fs::read(folder.path().join("cards.damaged")).unwrap(), b"{\"vers");
}

#[test]
fn the_simulator_loads_every_definition_and_says_what_it_cannot() {
    for card in definitions() {
        assert_eq!(faults_in_simulator(&card), [""; 0], "{card}");
    }
    let loose = r#"("Pit Oracle" abilities=spell(draw(you count(choose(land)))))"#;
    assert_eq!(faults_in_simulator(&loose.parse().unwrap()).len(), 1);
}

fn forges_cards() -> &'static Collection {
    static CARDS: LazyLock<Collection> = LazyLock::new(|| {
        let forge = std::env::var_os("DECKPILOT_FORGE").unwrap();
        read_path(Path::new(&forge), &ProgressBar::hidden()).unwrap()
    });
    &CARDS
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn a_definition_is_what_its_text_compiles_to_wherever_that_is_exact() {
    let cards = forges_cards();
    let (mut compared, mut different) = (0, String::new());
    for defined in definitions() {
        let name = defined.name();
        let text = cards.find(&name).unwrap_or_else(|| panic!("Forge has no {name}"));
        let compiled = compile(text);
        compared += usize::from(compiled.is_exact());
        if compiled.is_exact() && compiled != *defined {
            different += &format!("{compiled:#}\n");
        }
    }
    assert!(different.is_empty(), "these compile to other than their definitions:\n{different}");
    assert!(compared > 0);
}

/// In a built-in game with no store, the plain words are all the text that `rules` gets.
#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn the_rules_pilot_reads_most_plain_words_as_it_reads_the_text() {
    let cards = forges_cards();
    let read = |type_line: &str, text: &str| {
        let card = Card::named("New").with_type_line(Some(type_line.to_owned().into()));
        let reading = Reading::of(&card.with_oracle_text(Some(text.to_owned().into())));
        (reading.all_effects().collect::<Vec<_>>(), reading.keywords, reading.makes_mana)
    };
    let is_alike = |card: &Arc<deckpilot_cards::Card>| {
        let text = &cards.find(&card.name()).unwrap().faces[0];
        let words = card.faces[0].in_words().join("\n");
        read(&text.type_line, &words) == read(&text.type_line, &text.oracle_text)
    };
    let (alike, all) = (definitions().filter(is_alike).count(), definitions().len());
    assert!(alike * 100 >= all * 80, "{alike} of {all}");
}
