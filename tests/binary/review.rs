//! `deckpilot review`

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::*;
use crate::table::{Page, advised, new_duel};

fn review(log: &Path, flags: &[&str]) -> Finished {
    run(deckpilot(&["review"]).arg(log).args(flags))
}

fn lines(entries: &[Value]) -> String {
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

fn reviewed(entries: &[Value], flags: &[&str]) -> Finished {
    let log = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&log, lines(entries)).unwrap();
    review(log.path(), flags)
}

fn entry(kind: &str, mut fields: Value) -> Value {
    (fields["version"], fields["type"]) = (json!(1), json!(kind));
    fields
}

fn ending(winner: usize) -> Value {
    let detail = json!({"slot": 0, "outcome": {"winner_slot": winner}});
    entry("event", json!({"event": "game_end", "detail": detail}))
}

/// Both players are at 3 life. Option 1 wins now, and option 0 passes to a lethal attack.
fn last_chance(choice: usize) -> Value {
    let mut request = lethal_bolt(1);
    request["objective"] = json!("duel");
    let state = &mut request["state"];
    (state["life"], state["phase"], state["land_played"]) = (json!(3), json!("main2"), json!(true));
    state["hand"] = json!(["Chain Lightning"]);
    state["opponent"]["battlefield"] = json!(["Tolarian Terror", "Gurmag Angler"]);
    request["options"][1]["card"] = json!("Chain Lightning");
    entry("decision", json!({"request": request, "choice": choice}))
}

#[test]
fn a_blunder_planted_in_a_well_played_game_is_its_costliest_decision() {
    let mut page = Page::open(&[]);
    let mut call = new_duel(["red-madness", "red-rally"], 10_000);
    let (mut decisions, mut planted) = (0, None);
    page.duel(&mut call, |view| {
        let question = &view["question"];
        let Some(places) = question["places"].as_array() else { return Value::Null };
        decisions += usize::from(places.len() > 1);
        let is_burn = ["Lightning Bolt", "Fiery Temper", "Fireblast"]
            .iter()
            .any(|name| view["state"]["source"]["name"] == *name);
        match places.iter().position(|place| place["side"] == "self") {
            Some(own) if planted.is_none() && is_burn && question["kind"] == "target" => {
                planted = Some(decisions);
                json!(own)
            }
            _ => advised(view),
        }
    });
    let planted = planted.expect("no burn spell could be aimed at an own creature");
    call["log"] = json!(true);
    let report = reviewed(page.ask(&call)["log"].as_array().unwrap(), &["--json"]).report();

    let all = report["decisions"].as_array().unwrap();
    assert_eq!(all.len(), decisions);
    let (blunder, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| it["number"] == planted);
    assert!(blunder[0]["loss"].as_f64() > Some(0.1), "{}", blunder[0]);
    assert!(blunder[0]["played"]["text"].as_str().unwrap().starts_with("target your "));
    assert!(!blunder[0]["better"]["line"].as_array().unwrap().is_empty());
    assert!(others.iter().all(|it| it["grade"].is_null()), "{others:?}");
    let points = report["turning_points"].as_array().unwrap();
    let faults = points.iter().filter(|it| it["cause"] == "play");
    assert_eq!(Vec::from_iter(faults.map(|it| &it["decision"])), [planted]);
}

#[test]
fn one_loss_is_put_down_to_play_or_to_luck_by_the_choice_and_not_by_the_result() {
    let thrown = [last_chance(0), ending(1)];
    let report = reviewed(&thrown, &["--json"]).report();
    let decision = &report["decisions"][0];
    assert!(
        decision["win_chance"].as_f64() > Some(0.8) && decision["grade"] == "blunder",
        "{report}"
    );
    assert_eq!(decision["better"]["text"], "cast Chain Lightning");
    let text = reviewed(&thrown, &[]).stdout;
    assert!(text.contains("Lost, more by play than by luck") && text.contains("100% │"), "{text}");

    let report = reviewed(&[last_chance(1), ending(1)], &["--json"]).report();
    assert_eq!(report["decisions"][0]["loss"], 0.0);
    assert_eq!(report["turning_points"][0]["cause"], "luck");
    assert!(report["games"][0]["verdict"].as_str().unwrap().starts_with("Lost to the cards"));
}

#[test]
fn a_duel_of_each_engine_is_judged() {
    for name in ["coworld-duel", "argentum-duel-4295000102", "duel-on-forge", "duel-on-phase"] {
        let log = in_checkout(&format!("tests/recordings/{name}.jsonl.gz"));
        let report = review(&log, &["--json", "--think", "300"]).report();
        let decisions = report["decisions"].as_array().unwrap();
        let judged = decisions.iter().filter(|it| it["judged"] == true).count();
        assert!(judged > 10 && 10 * judged >= 8 * decisions.len(), "{name}: {judged}");
        for decision in decisions {
            let [chance, loss] = ["win_chance", "loss"].map(|it| decision[it].as_f64().unwrap());
            assert!(0.0 <= loss && loss <= chance && chance <= 1.0, "{name}: {decision}");
        }
        assert!(report["games"][0]["result"].is_string(), "{name}");
    }
}

#[test]
fn a_log_tells_how_the_game_ended_after_the_last_decision() {
    let logs = tempfile::tempdir().unwrap();
    let flags = ["match", "rules", "rules", "--engine", "builtin", "--games", "1", "--log"];
    assert_eq!(run(deckpilot(&flags).arg(logs.path())).status, Some(0));
    let ends = read_logs(logs.path()).into_iter().filter(|entry| entry["event"] == "game_end");
    let is_a_wound = |it: &Value| it["event"] == "life" && it["amount"].as_i64() < Some(0);
    let tells_it = |end: Value| end["detail"]["events"].as_array().unwrap().iter().any(is_a_wound);
    assert_eq!(Vec::from_iter(ends.map(tells_it)), [true, true]);
}

#[test]
fn a_log_that_is_cut_short_is_reviewed_up_to_the_cut() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    packer.write_all(lines(&[last_chance(1), last_chance(1)]).as_bytes()).unwrap();
    let (packed, log) = (packer.finish().unwrap(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&log, &packed[..packed.len() - 100]).unwrap();
    let report = review(log.path(), &["--json"]).report();
    assert_eq!(report["decisions"].as_array().unwrap().len(), 1);
    assert_eq!(report["cut_off"], true);
}

#[test]
fn a_log_that_cannot_be_reviewed_is_refused_with_its_cause() {
    let goldfish = in_checkout("tests/recordings/phase-goldfish-10000.jsonl.gz");
    review(&goldfish, &[]).assert_fails(2, "it has no duel");
    review(&in_checkout("Cargo.toml"), &[]).assert_fails(2, "line 1 is not JSON");
    review(Path::new("no-such-log"), &[]).assert_fails(2, "no-such-log");
    reviewed(&[], &[]).assert_fails(2, "it has no decision");
    reviewed(&[last_chance(7)], &[]).assert_fails(2, "line 1: its choice is not among");
    reviewed(&vec![last_chance(1); 5001], &[]).assert_fails(2, "up to 5000 decisions");
}

#[test]
fn a_name_in_a_log_cannot_steer_the_terminal() {
    let start = entry("start", json!({"pilot": "\u{1b}[2Jbot", "engine": "mine"}));
    let text = reviewed(&[start, last_chance(1)], &[]).stdout;
    assert!(text.contains("bot on mine") && !text.contains('\u{1b}'), "{text:?}");
}
