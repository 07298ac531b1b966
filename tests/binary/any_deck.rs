//! The speed, the keeps and the matchups of lists that no model was made for.

use std::path::Path;

use serde_json::{Value, json};

use crate::cards::with_store;
use crate::support::*;

const BURN: &str = "18 Mountain\n30 Lightning Bolt\n12 Goblin Tomb Raider\n";
const LANDS: &str = "56 Mountain\n4 Goblin Tomb Raider\n";

/// In a folder with two lists, and no card store.
fn among_lists(prepare: impl FnOnce(&Path), command: &str) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("burn.txt"), BURN).unwrap();
    std::fs::write(folder.path().join("lands.txt"), LANDS).unwrap();
    prepare(folder.path());
    run(with_store(folder.path(), &["--json"]).args(command.split(' ')))
}

fn report(command: &str) -> Value {
    among_lists(|_| {}, command).report()
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn every_shipped_list_goldfishes_exactly_with_no_store_and_no_fallback() {
    let names = report("deck --shipped")["decks"].as_array().unwrap().clone();
    assert_eq!(names.len(), 26);
    for name in names.iter().filter_map(Value::as_str) {
        let played = report(&format!("goldfish --strict --games 2 --think 300 --deck {name}"));
        assert_clean(&played, &["fallbacks", "stuck"]);
        assert_eq!(played["inexact_cards"], json!([]), "{name}");
    }
}

#[test]
fn the_general_model_is_faster_than_the_rules() {
    for deck in ["elves", "bogles"] {
        let [general, rules] = ["policy --think 0", "rules"]
            .map(|pilot| report(&format!("goldfish --games 150 --deck {deck} --pilot {pilot}")));
        let margin = figure(&general["ci95"]).hypot(figure(&rules["ci95"]));
        let gain = figure(&rules["mean_turn"]) - figure(&general["mean_turn"]);
        assert!(gain > margin, "{general} {rules}");
    }
}

#[test]
fn a_searched_game_is_the_same_at_any_thread_count() {
    let [one, three] = [1, 3].map(|threads| {
        report(&format!("goldfish --games 6 --think 600 --deck elves --threads {threads}"))
    });
    assert_eq!(one, three);
}

#[test]
fn any_hand_gets_advice_by_its_speed_or_by_its_chance_of_winning() {
    for (flags, keep, mull, sign) in [
        ("", "keep_turn", "mull_turn", -1.0),
        (" --objective duel --opponent-deck elves", "keep_win", "mull_win", 1.0),
        (" --objective duel --draw", "keep_win", "mull_win", 1.0),
    ] {
        for (hand, is_good) in [("m m m g g l l", true), ("m m m m m m m", false)] {
            let advice = report(&format!("mulligan --deck burn.txt{flags} {hand}"));
            let gain = sign * (figure(&advice[keep]) - figure(&advice[mull]));
            assert!(advice["keep"] == is_good && (gain > 0.0) == is_good, "{flags}: {advice}");
        }
    }
    let flooded = report("mulligan --deck burn.txt --objective duel --mulligans 1 m m m m m g l");
    assert_eq!(flooded["bottom"], json!(["Mountain"]));
}

#[test]
fn compare_tells_the_better_list_and_finds_nothing_in_the_same_one() {
    assert_eq!(report("compare --games 20 --think 0 burn.txt lands.txt")["faster"], "first");
    let in_duels = "compare --objective duel --games 60 --against elves";
    assert_eq!(report(&format!("{in_duels} lands.txt red-madness"))["better"], "second");
    let same = report(&format!("{in_duels} burn.txt burn.txt"));
    assert!(same["difference"] == 0.0 && same["better"].is_null(), "{same}");
}

#[test]
fn a_gauntlet_meets_every_list_of_the_field() {
    let gauntlet = report("gauntlet --strict --deck red-madness --games 96");
    let matchups = gauntlet["matchups"].as_array().unwrap();
    assert_eq!(matchups.len(), 24);
    let weighted = matchups.iter().map(|it| figure(&it["share"]) * figure(&it["win_rate"]));
    assert!((weighted.sum::<f64>() - figure(&gauntlet["win_rate"])).abs() < 1e-9);
    assert!(figure(&gauntlet["win_rate"]) > 0.3 && figure(&gauntlet["ci95"]) > 0.05, "{gauntlet}");
}

#[test]
fn a_gauntlet_of_no_given_length_goes_on_until_it_has_three_points() {
    let open = report("gauntlet --deck burn.txt --against burn.txt --pilot rules");
    assert!(figure(&open["games"]) > 400.0, "{open}");
    assert!((0.028..=0.03).contains(&figure(&open["ci95"])), "{open}");
}

#[test]
fn a_folder_is_a_field_with_its_shares() {
    let gauntlet = |shares: &str| {
        let write = |folder: &Path| std::fs::write(folder.join("shares.tsv"), shares).unwrap();
        among_lists(write, "gauntlet --deck burn.txt --against . --games 80")
    };
    let played = gauntlet("\u{feff}file\tshare\r\nburn.txt\t25%\r\nlands.txt\t75%\r\n").report();
    let [mirror, lands] = [0, 1].map(|index| &played["matchups"][index]);
    assert_eq!([&mirror["games"], &lands["games"]], [20, 60]);
    assert!(figure(&lands["win_rate"]) > 0.85 && figure(&mirror["win_rate"]) < 0.85, "{played}");
    gauntlet("burn.txt\t1\n").assert_fails(2, "lacks lands.txt");
    gauntlet("burn.txt\t1\nlands.txt\tmany\n").assert_fails(2, "line 2 of the shares");
}

#[test]
fn flags_that_cannot_go_together_are_refused() {
    for (command, cause) in [
        ("gauntlet --objective goldfish", "a gauntlet is of duels"),
        ("gauntlet --against nowhere", "nowhere"),
        ("compare elves bogles --against elves", "needs --objective duel"),
        ("compare elves bogles --objective duel --draw", "half of the duels"),
    ] {
        among_lists(|_| {}, command).assert_fails(2, cause);
    }
}
