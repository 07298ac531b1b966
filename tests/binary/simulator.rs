//! `match` in the built-in simulator, and `verify` of its duels.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// In a folder of its own, which holds the store, and with no host or corpus named.
fn within(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = deckpilot(arguments);
    command.current_dir(folder).env("DECKPILOT_CARDS", folder.join("cards.json"));
    command.env_remove("DECKPILOT_COWORLD_HOST").env_remove("COGAME_CORPUS_DIR");
    command
}

fn creature(name: &str, cost: &str, text: &str) -> Value {
    let face = json!({
        "name": name, "mana_cost": cost, "type_line": "Creature — Bear", "oracle_text": text,
        "power": "2", "toughness": "2",
    });
    json!({"layout": "normal", "faces": [face]})
}

fn folder_with(cards: &[Value], list: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let store = json!({"version": 1, "cards": cards});
    std::fs::write(folder.path().join("cards.json"), store.to_string()).unwrap();
    std::fs::write(folder.path().join("deck.txt"), list).unwrap();
    folder
}

fn bears(text: &str) -> tempfile::TempDir {
    folder_with(&[creature("Pit Bear", "{G}", text)], "40 Pit Bear\n20 Forest")
}

fn requests(logs: &Path) -> Vec<Value> {
    read_logs(logs).into_iter().filter_map(|line| line.get("request").cloned()).collect()
}

#[test]
fn a_match_needs_no_engine_and_is_the_same_at_any_thread_count() {
    let folder = folder_with(&[], "");
    let [one, two] = ["1", "2"].map(|threads| {
        let words = ["match", "rules", "random", "--json", "--games", "8", "--threads", threads];
        run(&mut within(folder.path(), &words)).report()
    });
    assert!(one == two && one["engine"] == "builtin", "{one} {two}");
    assert_clean(&one, &["unfinished", "fallbacks", "draws"]);
    assert!(one["wins"].as_u64().unwrap() >= 6, "{one}");
    assert_eq!([&one["inexact_cards"], &one["limited_games"]], [&json!([]); 2]);
}

#[test]
fn a_bot_gets_the_games_of_the_pilot_behind_it_and_the_logs_can_be_audited() {
    let folder = folder_with(&[], "");
    let bot = format!("exec:'{BINARY}' serve --think 0");
    let [own, served] = [("search:0", "own"), (&bot, "served")].map(|(pilot, logs)| {
        let words = ["match", pilot, "cogas", "--strict", "--json", "--games", "2", "--log", logs];
        run(&mut within(folder.path(), &words)).report();
        requests(&folder.path().join(logs))
    });
    assert!(own.len() > 50 && own == served);
    assert!(own.iter().all(|request| request["state"]["opponent"]["hand"].is_null()));

    let words = ["audit", "--json", "own/match-10000-a.jsonl", "own/match-10001-a.jsonl"];
    let audit = run(&mut within(folder.path(), &words)).report();
    for game in audit["matches"].as_array().unwrap() {
        assert!(game["engine"] == "builtin" && game["results"][0].is_string(), "{game}");
    }
}

#[test]
fn a_pilot_splits_every_pair_with_itself_and_a_journal_goes_on() {
    let folder = bears("");
    let play = |more: &[&str]| {
        let words = ["match", "random", "random", "--json", "--deck", "deck.txt"];
        run(within(folder.path(), &words).args(more))
    };
    let whole = play(&["--games", "6"]).report();
    assert!(whole["pairs"]["split"] == 3 && whole["wins"] == 3, "{whole}");
    play(&["--games", "3", "--resume", "journal"]).report();
    assert_eq!(play(&["--games", "6", "--resume", "journal"]).report(), whole);
    play(&["--resume", "journal", "--host-limits"]).assert_fails(2, "other host_limits");
    play(&["--games", "1", "--resume", "held", "--host-limits"]).report();
    play(&["--resume", "held"]).assert_fails(2, "other host_limits");
}

#[test]
fn the_hosts_limits_allow_one_blocker_at_most() {
    let folder = bears("");
    let most_blocks = |logs: &str, more: &[&str]| {
        let words = ["match", "random", "random", "--json", "--games", "2", "--deck", "deck.txt"];
        run(within(folder.path(), &words).args(["--log", logs]).args(more)).report();
        let requests = requests(&folder.path().join(logs));
        let options = requests.iter().flat_map(|request| request["options"].as_array().unwrap());
        options.filter_map(|option| option["blocks"].as_array().map(Vec::len)).max()
    };
    assert!(most_blocks("free", &[]) > Some(1));
    assert_eq!(most_blocks("held", &["--host-limits"]), Some(1));
}

#[test]
fn a_partial_card_is_named_with_what_is_ignored_and_an_unknown_one_is_refused() {
    let folder = bears("Reach\nIt hums a tune.");
    let play = |more: &[&str]| {
        let words = ["match", "random", "random", "--games", "1", "--deck", "deck.txt"];
        run(within(folder.path(), &words).args(more))
    };
    let inexact = json!([{"name": "Pit Bear", "fidelity": "partial", "line": 1, "missing": ["It hums a tune."]}]);
    assert_eq!(play(&["--json"]).report()["inexact_cards"], inexact);
    let told = "Not exact: Pit Bear is played without\n    It hums a tune.\n";
    assert!(play(&[]).stdout.starts_with(told));

    std::fs::write(folder.path().join("deck.txt"), "4 Pit Moose\n56 Forest").unwrap();
    play(&[]).assert_fails(2, "line 1: Pit Moose");
    std::fs::write(folder.path().join("deck.txt"), "500 Forest").unwrap();
    play(&[]).assert_fails(2, "deck.txt has 500 cards");
}

#[test]
fn a_game_that_meets_a_limit_is_reported() {
    let folder = bears("When this creature enters, create 300 0/1 green Plant creature tokens.");
    let words = ["match", "cogas", "cogas", "--json", "--games", "1", "--deck", "deck.txt"];
    let report = run(within(folder.path(), &words).arg("--host-limits")).report();
    let limited = &report["limited_games"][0];
    assert_eq!(limited["seed"], 10_000, "{report}");
    assert!(limited["limits"].as_array().unwrap().contains(&json!("objects")), "{report}");
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn a_corpus_gives_the_simulator_its_decks_and_their_text() {
    let folder = folder_with(&[], "");
    let words = ["match", "rules", "cogas", "--json", "--games", "2", "--engine", "builtin"];
    let mut command = within(folder.path(), &words);
    let report = run(command.arg("--corpus").arg(in_shared("coworld/corpus-sos"))).report();
    assert_eq!(report["by_deck"][0]["deck"], "lorehold_excavation");
    assert_clean(&report, &["unfinished", "fallbacks"]);
}

#[test]
fn flags_that_have_no_place_are_refused() {
    let folder = folder_with(&[], "");
    for (words, cause) in [
        ("match rules engine", "no AI of its own"),
        ("match rules rules --level hard", "no AI of its own"),
        ("match rules rules --engine coworld", "name a corpus"),
        ("match rules rules --engine forge --host-limits", "for the simulator and Phase"),
        ("verify --random-decks", "need --objective duel"),
        ("verify --objective duel --draw", "who plays first"),
        ("verify --objective duel --random-decks --deck tron", "--deck has no place"),
        ("verify --objective duel --random-decks --engine argentum", "for Phase and Forge"),
    ] {
        let words: Vec<&str> = words.split(' ').collect();
        run(&mut within(folder.path(), &words)).assert_fails(2, cause);
    }
}

fn verify(folder: &Path, more: &[&str]) -> Finished {
    let words = ["verify", "--objective", "duel", "--json", "--games", "1", "--log", "logs"];
    run(within(folder, &words).args(more))
}

fn count(report: &Value, field: &str) -> u64 {
    report[field].as_u64().unwrap()
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn a_duel_on_phase_is_rebuilt_and_predicted() {
    let folder = folder_with(&[], "");
    let report = verify(folder.path(), &["--pilot", "rules"]).report();
    let [decisions, same_options, predicted, same_outcome] =
        ["decisions", "same_options", "predicted", "same_outcome"].map(|it| count(&report, it));
    assert!(decisions > 50 && 10 * same_options >= 9 * decisions, "{report}");
    assert!(2 * predicted >= decisions && 10 * same_outcome >= 9 * predicted, "{report}");
    let listed: u64 =
        report["by_card"].as_array().unwrap().iter().map(|it| count(it, "count")).sum();
    assert_eq!(listed, decisions - same_options + predicted - same_outcome);

    let requests = requests(&folder.path().join("logs"));
    for field in ["/in_progress/play/stage", "/this_turn/spells", "/stack/0/play/targets/0"] {
        assert!(requests.iter().any(|it| it["state"].pointer(field).is_some()), "{field}");
    }
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn a_card_that_the_engine_plays_otherwise_is_blamed() {
    // Phase is always given the shipped text of this card, and the simulator takes the store's.
    let face = json!({
        "name": "Lightning Bolt", "mana_cost": "{R}", "type_line": "Instant",
        "oracle_text": "Lightning Bolt deals 1 damage to any target.",
    });
    let card = json!({"layout": "normal", "faces": [face]});
    let folder = folder_with(&[card], "40 Lightning Bolt\n20 Mountain");
    let failed = verify(folder.path(), &["--pilot", "rules", "--deck", "deck.txt", "--strict"]);
    failed.assert_fails(1, "--strict allows no difference");
    let blamed = &json_lines(&failed.stdout)[0]["by_card"][0];
    assert!(blamed["card"] == "Lightning Bolt" && blamed["seed"] == 10_000, "{blamed}");
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn on_phase_only_its_controller_knows_a_face_down_card_and_waiting_triggers_are_shown() {
    let toll = "When this creature enters, target player loses 2 life.";
    let cards =
        [creature("Mask", "{9}", "Morph {9}"), creature("Toll", "{0}", &[toll; 2].join("\n"))];
    let folder = folder_with(&cards, "24 Mask\n6 Toll\n30 Island");
    verify(folder.path(), &["--pilot", "random", "--deck", "deck.txt"]).report();
    let requests = requests(&folder.path().join("logs"));
    let names_face_down = |zone: &str| -> BTreeSet<&str> {
        let cards = requests.iter().filter_map(|it| it["state"].pointer(zone)?.as_array());
        let face_down = cards.flatten().filter(|card| card["status"]["marks"][0] == "face_down");
        face_down.filter_map(|card| card["name"].as_str()).collect()
    };
    assert_eq!(names_face_down("/battlefield"), BTreeSet::from(["Mask"]));
    assert_eq!(names_face_down("/opponent/battlefield"), BTreeSet::from(["Hidden card"]));
    assert!(requests.iter().any(|it| it["state"]["waiting"][0]["play"]["triggered"] == true));
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn random_decks_are_of_exact_cards() {
    let mut cards = Vec::new();
    for (size, cost) in ["{1}", "{2}", "{3}", "{4}", "{5}"].into_iter().enumerate() {
        for (kind, text) in ["", "Flying", "Trample", "Haste", "It hums."].into_iter().enumerate() {
            let name = if text == "It hums." { "Hummer" } else { "Golem" };
            cards.push(creature(&format!("{name} {size}{kind}"), cost, text));
        }
    }
    let folder = folder_with(&cards, "");
    let report = verify(folder.path(), &["--pilot", "rules", "--random-decks"]).report();
    assert!(count(&report, "same_outcome") > 10, "{report}");
    let deck = requests(&folder.path().join("logs"))[0]["deck"].to_string();
    assert!(deck.contains("Golem") && !deck.contains("Hummer"), "{deck}");

    let empty = folder_with(&[], "");
    verify(empty.path(), &["--random-decks"]).assert_fails(2, "too few exact cards");
}
