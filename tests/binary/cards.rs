//! The card store: importing, downloading from a local Scryfall, and playing its cards on Phase.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Command;
use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::support::*;

pub fn with_store(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = deckpilot(arguments);
    command.current_dir(folder).env("DECKPILOT_CARDS", "cards.json").env("NO_PROXY", "127.0.0.1");
    command
}

fn card(name: &str, cost: &str, type_line: &str, text: &str) -> Value {
    json!({"name": name, "mana_cost": cost, "type_line": type_line, "oracle_text": text})
}

pub fn creature(name: &str, text: &str) -> Value {
    let mut creature = card(name, "{R}", "Creature — Goblin", text);
    creature["power"] = json!("5");
    creature["toughness"] = json!("2");
    creature
}

fn response(status: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// Gives these responses in turn, with `LISTING` for the description of a file that it serves.
/// The thread ends with the heads of the requests.
fn scryfall(responses: &[String]) -> (String, JoinHandle<Vec<String>>) {
    let (listener, port) = bind();
    let url = format!("http://127.0.0.1:{port}");
    let listing = json!({"updated_at": "2026-05-01", "jsonl_download_uri": format!("{url}/file")});
    let responses = responses.to_vec();
    let answer = move |planned: String| {
        let mut stream = accept_tcp(&listener);
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let is_listing = planned == "LISTING";
        let text = if is_listing { response("200 OK", &listing.to_string()) } else { planned };
        stream.write_all(text.as_bytes()).unwrap();
        head.to_lowercase()
    };
    (url, std::thread::spawn(move || responses.into_iter().map(answer).collect()))
}

#[test]
fn an_update_follows_scryfalls_rules_and_downloads_a_file_only_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = response("200 OK", &format!("{}\n", creature("Pit Runner", "Haste")));
    let (url, server) = scryfall(&["LISTING".into(), file, "LISTING".into()]);
    let update =
        || run(&mut with_store(folder.path(), &["cards", "update", "--json", "--url", &url]));
    let first = update();
    assert_eq!(first.report()["imported"], 1);
    assert!(first.stderr.contains("downloading"), "{}", first.stderr);
    assert_eq!(update().report()["imported"], 0);

    let requests = server.join().unwrap();
    assert!(requests[0].starts_with("get /bulk-data/oracle_cards "), "{requests:?}");
    assert!(requests[1].starts_with("get /file "), "{requests:?}");
    for request in requests {
        assert!(request.contains("user-agent: deckpilot/") && request.contains("\naccept: "));
    }
    let shown = run(&mut with_store(folder.path(), &["cards", "show", "pit", "runner"])).stdout;
    assert!(shown.starts_with("Pit Runner {R}\nCreature — Goblin\nHaste\n5/2\n\n"), "{shown}");
}

#[test]
fn a_failed_update_or_import_leaves_the_store_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let cards = json!([creature("Pit Runner", "Haste")]).to_string();
    std::fs::write(folder.path().join("whole.json"), &cards).unwrap();
    std::fs::write(folder.path().join("cut.json"), &cards[..cards.len() - 1]).unwrap();
    run(&mut with_store(folder.path(), &["cards", "import", "--json", "whole.json"])).report();
    let store = || std::fs::read(folder.path().join("cards.json")).unwrap();
    let before = store();

    run(&mut with_store(folder.path(), &["cards", "import", "cut.json"]))
        .assert_fails(2, "cut short");
    // The connection ends after a whole line, so only the length shows that more was due.
    let lines = format!("{}\n", creature("Other", "")).repeat(2);
    let mut cut = response("200 OK", &lines);
    cut.truncate(cut.len() - lines.len() / 2);
    for (responses, cause) in [
        (vec![response("429 Too Many Requests", "")], "too many requests"),
        (vec![response("200 OK", "<html>")], "not a description"),
        (vec!["LISTING".into(), response("404 Not Found", "")], "404"),
        (vec!["LISTING".into(), cut], "cut short"),
    ] {
        let (url, server) = scryfall(&responses);
        run(&mut with_store(folder.path(), &["cards", "update", "--url", &url]))
            .assert_fails(1, cause);
        server.join().unwrap();
    }
    assert_eq!(store(), before);
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn two_lists_of_imported_cards_meet_on_phase_with_any_attack_and_block() {
    let folder = tempfile::tempdir().unwrap();
    let cards = json!([
        creature("Pit Runner", "Haste"),
        creature("Pit Guard", "When this creature enters, scry 2."),
        card(
            "Pit Knife",
            "{1}",
            "Artifact — Equipment",
            "Equipped creature gets +2/+0.\nEquip {1}"
        ),
    ]);
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("new.json", &cards.to_string());
    write("runners.txt", "20 Mountain\n28 Pit Runner\n12 Pit Knife");
    write("guards.txt", "20 Mountain\n40 Pit Guard");
    let decks = ["--deck", "runners.txt", "--opponent-deck", "guards.txt", "--json"];
    let on_phase = |arguments: &[&str]| run(with_store(folder.path(), arguments).args(decks));

    on_phase(&["play", "phase"]).assert_fails(2, "cards import");
    run(&mut with_store(folder.path(), &["cards", "import", "--json", "new.json"])).report();
    on_phase(&["play", "phase", "--level", "genius"]).assert_fails(2, "VeryEasy, Easy");
    let played = on_phase(&["play", "phase", "--level", "very-easy", "--seed", "1"]).report();
    assert_clean(&played, &["rejected", "unknown_prompts"]);

    let games = ["match", "random", "random", "--engine", "phase", "--games", "2", "--log", "logs"];
    assert_eq!(on_phase(&games).report()["unfinished"], 0);
    let lines = read_logs(&folder.path().join("logs"));
    assert!(lines.iter().all(|line| line["event"] != "reject"));
    let options = lines.iter().flat_map(|line| line["request"]["options"].as_array()).flatten();
    let most_blocks = options.filter_map(|option| option["blocks"].as_array()).map(Vec::len).max();
    assert!(most_blocks > Some(1), "nobody could block with two");
    let states = json!(lines.iter().map(|line| &line["request"]["state"]).collect::<Vec<_>>());
    let states = states.to_string();
    for field in ["attached_to", "keywords", "step", "library_size", "events"] {
        assert!(states.contains(&format!("\"{field}\":")), "no state has {field}");
    }
    assert!(!states.contains("block_limit"));
}
