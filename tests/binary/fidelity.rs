//! `cards show`, `cards check` and `cards stats`: which cards play exactly.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cards::{creature, with_store};
use crate::support::*;

const NONSENSE: &str = "Whistle twice.";

fn cards(folder: &Path, arguments: &[&str]) -> Finished {
    run(with_store(folder, &["cards"]).args(arguments))
}

fn report(folder: &Path, arguments: &[&str]) -> Value {
    cards(folder, &[arguments, &["--json"]].concat()).report()
}

/// An exact card, a partial one, and one whose partial text gives way to a definition.
fn small_store() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let new = json!([
        creature("Pit Runner", ""),
        creature("Pit Whistler", NONSENSE),
        creature("Llanowar Elves", NONSENSE),
    ]);
    std::fs::write(folder.path().join("new.json"), new.to_string()).unwrap();
    report(folder.path(), &["import", "new.json"]);
    folder
}

#[test]
fn a_defined_card_is_shown_with_no_store() {
    let folder = tempfile::tempdir().unwrap();
    let shown = cards(folder.path(), &["show", "lorien", "REVEALED"]).stdout;
    let meant = "Lórien Revealed {3}{U}{U}\nSorcery\n\n\
        In the simulator: exact, from a written definition.\n";
    assert!(shown.starts_with(meant) && shown.contains("\n  Draw 3 cards.\n"), "{shown}");
    let shown = report(folder.path(), &["show", "insectile aberration"]);
    assert_eq!(shown["name"], "Delver of Secrets");
    assert_eq!(shown["layout"], "transform");
    assert_eq!(shown["faces"][1]["type_line"], "Creature — Human Insect");
    assert_eq!(shown["abilities"][1], json!(["Flying"]));
    cards(folder.path(), &["show", "Pit Runner"]).assert_fails(2, "cards import");
}

#[test]
fn a_stored_card_is_shown_with_its_fidelity_and_origin() {
    let folder = small_store();
    for (name, meant) in [
        ("Pit Runner", json!(["exact", "store", []])),
        ("Pit Whistler", json!(["partial", "store", [NONSENSE]])),
        ("Llanowar Elves", json!(["exact", "definition", []])),
    ] {
        let shown = report(folder.path(), &["show", name]);
        assert_eq!(json!([shown["fidelity"], shown["origin"], shown["missing"]]), meant);
    }
    let shown = cards(folder.path(), &["show", "Pit Whistler"]).stdout;
    assert!(shown.ends_with("Not played:\n  Whistle twice.\n"), "{shown}");
}

#[test]
fn a_check_counts_the_copies_of_a_main_deck_and_says_what_is_missing() {
    let folder = small_store();
    let list = "50 Forest\n4 Pit Runner\n3 Pit Whistler\n3 Pit Ghost\nSideboard\n2 Pit Spook";
    std::fs::write(folder.path().join("list.txt"), list).unwrap();
    let checked = report(folder.path(), &["check", "list.txt"]);
    let counts = ["exact", "partial", "unknown", "total"].map(|field| &checked[field]);
    assert_eq!(counts, [54, 3, 3, 60]);
    let whistler =
        json!({"name": "Pit Whistler", "copies": 3, "fidelity": "partial", "missing": [NONSENSE]});
    assert_eq!(checked["not_exact"][1], whistler);
    assert_eq!(report(folder.path(), &["check", "--deck", "list.txt"]), checked);
    let said = cards(folder.path(), &["check", "list.txt"]).stdout;
    for words in ["54 of 60", "3 Pit Ghost: unknown", NONSENSE, "cards import"] {
        assert!(said.contains(words), "{said}");
    }
    cards(folder.path(), &["check", "nowhere.txt"]).assert_fails(2, "nowhere.txt");
}

#[test]
fn stats_count_each_card_once() {
    let empty = report(tempfile::tempdir().unwrap().path(), &["stats"]);
    let defined = empty["defined"].as_u64().unwrap();
    assert_eq!(["exact", "partial", "total"].map(|field| &empty[field]), [defined, 0, defined]);
    let filled = report(small_store().path(), &["stats"]);
    let counts = ["exact", "partial", "total", "stored"].map(|field| &filled[field]);
    assert_eq!(counts, [defined + 1, 1, defined + 2, 3]);
}

#[test]
fn a_damaged_store_is_not_taken_for_an_empty_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cards.json"), "{").unwrap();
    for arguments in [&["stats"][..], &["check"], &["show", "Forest"]] {
        cards(folder.path(), arguments).assert_fails(1, "damaged");
    }
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn the_commonest_pauper_lists_are_exact_from_the_binary_alone() {
    let folder = tempfile::tempdir().unwrap();
    let files = std::fs::read_dir(in_shared("pauper")).unwrap().map(|file| file.unwrap().path());
    let lists: Vec<_> = files.filter(|path| path.extension() == Some("txt".as_ref())).collect();
    assert_eq!(lists.len(), 24);
    for list in lists {
        let checked = report(folder.path(), &["check", list.to_str().unwrap()]);
        assert_eq!(checked["exact"], checked["total"], "{checked}");
    }
}
