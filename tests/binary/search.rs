//! The `search` pilot, its budget and its reasons.

use serde_json::{Value, json};

use crate::support::*;

fn duel() -> Value {
    let mut request = lethal_bolt(1);
    request["objective"] = "duel".into();
    request["explain"] = true.into();
    request["deadline_ms"] = 600_000.into();
    request
}

fn answer(flags: &[&str], request: &Value) -> Value {
    serve(flags, format!("{request}\n").as_bytes()).lines().remove(0)
}

#[test]
fn it_gives_its_reasons_only_when_asked() {
    let explained = answer(&["--pilot", "search", "--think", "200"], &duel());
    assert!(explained["choice"] == 1 && explained["by"] == "policy", "{explained}");
    assert!(explained["win_chance"] == 1.0 && explained["values"][1] == 1.0, "{explained}");
    assert_eq!(explained["line"][0]["option"], json!({"action": "target", "player": "opponent"}));
    assert_eq!(answer(&["--pilot", "search:200", "--think", "0"], &duel()), explained);

    let mut request = duel();
    request["explain"] = false.into();
    let plain = answer(&["--pilot", "search:200"], &request);
    assert!(["scores", "win_chance", "values", "line"].iter().all(|it| plain.get(it).is_none()));
}

#[test]
fn a_duel_has_the_default_deck_only_if_it_is_named() {
    let logged_deck = |flags: &[&str]| {
        let logs = tempfile::tempdir().unwrap();
        answer(&[flags, &["--log", logs.path().to_str().unwrap()]].concat(), &duel());
        read_logs(logs.path()).iter().any(|line| line["request"]["deck"].is_object())
    };
    assert!(!logged_deck(&["--pilot", "search:0"]));
    assert!(logged_deck(&["--pilot", "search:0", "--deck", "madness"]));
    assert!(logged_deck(&["--pilot", "rules"]));
}

#[test]
fn against_a_goldfish_it_is_the_policy() {
    let mut request = lethal_bolt(1);
    request["explain"] = true.into();
    assert_eq!(answer(&["--pilot", "search"], &request), answer(&[], &request));
}

#[test]
fn it_plays_whole_games_with_no_fallback() {
    let words =
        ["match", "search", "random", "--think", "30", "--games", "2", "--json", "--strict"];
    let report = run(&mut deckpilot(&[&words[..], &["--engine", "builtin"]].concat())).report();
    assert_clean(&report, &["unfinished", "fallbacks"]);
}

#[test]
fn a_budget_or_a_model_that_does_not_fit_is_refused() {
    for flags in [["--think", "lots"], ["--think", "10000001"], ["--pilot", "search:-1"]] {
        serve(&flags, b"").assert_fails(2, "expected a number of nodes from 0 to 10000000");
    }
    let folder = tempfile::tempdir().unwrap();
    let shipped = |file| in_checkout("models/general").join(file);
    let manifest: Value =
        serde_json::from_slice(&std::fs::read(shipped("manifest.json")).unwrap()).unwrap();
    for file in ["cards.onnx", "policy.onnx"] {
        std::fs::copy(shipped(file), folder.path().join(file)).unwrap();
    }
    let serve_with = |field: &str, value: Value| {
        let mut manifest = manifest.clone();
        manifest[field] = value;
        std::fs::write(folder.path().join("manifest.json"), manifest.to_string()).unwrap();
        serve(&["--model", folder.path().to_str().unwrap()], format!("{}\n", duel()).as_bytes())
    };
    assert_eq!(serve_with("name", "mine".into()).lines()[0]["model"], "mine");
    serve_with("feature_version", 2.into()).assert_fails(2, "feature_version: expected");
    serve_with("policy", manifest["embedder"].clone()).assert_fails(2, "the inputs of cards.onnx");
}

#[test]
#[cfg_attr(not(has_onnxruntime), ignore = "needs DECKPILOT_HAS_ONNXRUNTIME")]
fn both_runtimes_give_the_same_values() {
    let mut request = duel();
    request["state"]["opponent"]["life"] = 12.into();
    let [real, built_in] = ["onnxruntime", "tract"].map(|runtime| {
        let mut command = deckpilot(&["serve", "--pilot", "search:100"]);
        let serving = Running::start(command.env("DECKPILOT_RUNTIME", runtime));
        let answer = serving.finish(format!("{request}\n").as_bytes()).lines().remove(0);
        [0, 1].map(|option| answer["values"][option].as_f64().unwrap())
    });
    assert!(real.iter().zip(built_in).all(|(one, other)| (one - other).abs() < 1e-4));
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn it_gets_nineteen_plain_positions_in_twenty_right() {
    let positions = json_lines(&std::fs::read_to_string(in_shared("positions.jsonl")).unwrap());
    let numbered = |(game, position): (usize, &Value)| {
        let mut request = position["request"].clone();
        request["game"] = game.to_string().into();
        format!("{request}\n")
    };
    let requests: String = positions.iter().enumerate().map(numbered).collect();
    let answers = serve(&["--deadline-ms", "600000"], requests.as_bytes()).lines();
    assert_eq!(answers.len(), positions.len());
    let is_wrong = |(position, answer): &(&Value, &Value)| {
        !position["right"].as_array().unwrap().contains(&answer["choice"])
    };
    let wrong = positions.iter().zip(&answers).filter(is_wrong);
    let wrong: Vec<&Value> = wrong.map(|(position, _)| &position["what"]).collect();
    assert!(20 * wrong.len() <= positions.len(), "{wrong:#?}");
}
