//! A deck builder's commands.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

fn total(zone: &Value) -> String {
    zone.as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum::<u64>().to_string()
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn real_lists_give_their_counts_and_print_as_lists_that_read_the_same() {
    let folder = in_shared("decks");
    let expected = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    for row in expected.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let list = run(deckpilot(&["deck", "--json"]).arg(folder.join(row[0]))).report();
        let distinct = list["main"].as_object().unwrap().len().to_string();
        assert_eq!(
            [total(&list["main"]), total(&list["sideboard"]), distinct],
            row[2..5],
            "{}",
            row[0]
        );
        let printed = run(deckpilot(&["deck"]).arg(folder.join(row[0]))).stdout;
        assert_eq!(
            Running::start(&mut deckpilot(&["deck", "--json"])).finish(printed.as_bytes()).report(),
            list,
            "{}",
            row[0]
        );
    }
}

fn mulligan(arguments: &str) -> Finished {
    run(deckpilot(&["mulligan", "--json"]).args(arguments.split(' ')))
}

#[test]
fn mulligan_advises_on_a_hand_given_by_prefixes() {
    let good = mulligan("mou MOU mountain kessig bolt grab fireb").report();
    assert!(
        good["keep"] == true && good["keep_turn"].as_f64() < good["mull_turn"].as_f64(),
        "{good}"
    );
    assert_eq!(mulligan("m m m m m m m --draw").report()["keep"], false);
    let flooded = mulligan("m m m m m kessig bolt --mulligans 2").report();
    assert_eq!(flooded["bottom"], serde_json::json!(["Mountain", "Mountain"]));
    let four = mulligan("m m m m m m m --mulligans 3").report();
    assert!(four["keep"] == true && four["mull_turn"].is_null());
}

#[test]
fn a_hand_that_the_deck_cannot_hold_is_an_error() {
    mulligan("m m m m m m fi").assert_fails(2, "`fi` could be Fiery Temper or Fireblast");
    mulligan("m m m gut gut gut gut").assert_fails(2, "4 Guttersnipe, and the deck only 3");
    mulligan("m m m m m m Montain").assert_fails(2, "the nearest is Mountain");
    mulligan("m m m").assert_fails(2, "not 3");
}

fn changed_madness(folder: &tempfile::TempDir, from: &str, to: &str) -> PathBuf {
    let (list, path) = (
        std::fs::read_to_string(in_checkout("models/madness/deck.txt")).unwrap(),
        folder.path().join("list.txt"),
    );
    assert!(list.contains(from));
    std::fs::write(&path, list.replace(from, to)).unwrap();
    path
}

#[test]
fn compare_finds_nothing_in_the_same_list_and_pairing_narrows_a_small_change() {
    let folder = tempfile::tempdir().unwrap();
    let against = |from, to| {
        run(deckpilot(&["compare", "--json", "--pilot", "rules", "--games", "600", "madness"])
            .arg(changed_madness(&folder, from, to)))
        .report()
    };
    let same = against("18 Mountain", "9 mountain\n9x Mountain");
    assert!(same["difference"] == 0.0 && same["ci95"] == 0.0 && same["faster"].is_null(), "{same}");
    let near = against("18 Mountain", "17 Mountain\n1 Faithless Looting");
    assert!(
        near["ci95"].as_f64().unwrap() * 1.5 < near["unpaired_ci95"].as_f64().unwrap()
            && near["ci95"] != 0.0,
        "{near}"
    );
    assert_eq!(against("18 Mountain", "45 Mountain")["faster"], "first");
}

#[test]
fn a_list_far_from_the_models_gets_the_command_that_trains_one() {
    let folder = tempfile::tempdir().unwrap();
    let warning = |lands| {
        run(deckpilot(&["goldfish", "--games", "1", "--deck"]).arg(changed_madness(
            &folder,
            "18 Mountain",
            lands,
        )))
        .stderr
    };
    assert!(
        warning("30 Mountain").contains("12 cards away")
            && warning("30 Mountain").contains("deckpilot train --deck")
    );
    assert!(!warning("19 Mountain").contains("cards away"));
}
