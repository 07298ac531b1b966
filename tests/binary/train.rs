//! `deckpilot train`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

/// Less than one step takes.
const INSTANT: &str = "0.000001";

fn workplace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |file, text: &str| std::fs::write(folder.path().join(file), text).unwrap();
    std::fs::create_dir(folder.path().join("lists")).unwrap();
    write("lists/burn.txt", "16 Mountain\n12 Lightning Bolt\n12 Guttersnipe\n");
    write("field.json", &json!({"tables": [{"share": 1, "decks": ["lists"]}]}).to_string());
    folder
}

fn train(folder: &Path, minutes: &str) -> Command {
    let mut command = deckpilot(&["train", "--field", "field.json", "--out", "mine", "--json"]);
    command.args(["--minutes", minutes]).current_dir(folder);
    command.env("DECKPILOT_CARDS", folder.join("no-store.json"));
    command
}

fn policy_in(folder: &Path) -> Vec<u8> {
    std::fs::read(folder.join("policy.onnx")).unwrap()
}

#[test]
fn a_run_writes_a_model_that_plays_and_goes_on_from_it() {
    let folder = workplace();
    let (here, model) = (folder.path(), folder.path().join("mine"));
    let first = run(train(here, INSTANT).args(["--rate", "0.1"])).report();
    let trained = policy_in(&model);
    assert!(first["decisions"].as_u64() > Some(0), "{first}");
    assert!(trained != policy_in(&in_checkout("models/general")));

    let finished = run(&mut train(here, INSTANT)).report();
    assert!(finished["decisions"] == first["decisions"] && policy_in(&model) == trained);
    let longer = (first["seconds"].as_f64().unwrap() / 60.0 + 1e-6).to_string();
    let extended = run(&mut train(here, &longer)).report();
    assert!(extended["decisions"].as_u64() > first["decisions"].as_u64());

    let mut request = lethal_bolt(1);
    (request["objective"], request["deadline_ms"]) = ("duel".into(), 600_000.into());
    let flags = ["--model", model.to_str().unwrap(), "--think", "100"];
    let answer = serve(&flags, format!("{request}\n").as_bytes()).report();
    assert!(answer["model"] == "mine" && answer["choice"] == 1, "{answer}");
}

#[test]
fn a_signal_stops_a_run_with_its_work_saved() {
    let folder = workplace();
    let manifest = || {
        let text = std::fs::read(folder.path().join("mine/manifest.json")).ok()?;
        serde_json::from_slice::<Value>(&text).ok()
    };
    let running = Running::start(train(folder.path(), "1000").arg("--fresh"));
    eventually(manifest);
    running.signal(Signal::INT);
    let report = running.finish(b"").report();
    assert_eq!(manifest().unwrap()["training"]["decisions"], report["decisions"]);
}

#[test]
fn bad_input_is_refused_and_another_model_is_left_alone() {
    let folder = workplace();
    let (here, goldfish) = (folder.path(), in_checkout("models/madness"));
    run(&mut train(here, "0")).assert_fails(2, "expected a number above 0");
    run(train(here, "1").arg("--model").arg(&goldfish)).assert_fails(2, "cannot train on from");

    std::fs::create_dir(here.join("mine")).unwrap();
    for file in ["manifest.json", "policy.onnx"] {
        std::fs::copy(goldfish.join(file), here.join("mine").join(file)).unwrap();
    }
    run(&mut train(here, "1")).assert_fails(2, "cannot train on from mine");
    assert!(policy_in(&here.join("mine")) == policy_in(&goldfish));

    std::fs::write(here.join("field.json"), r#"{"tables": []}"#).unwrap();
    run(&mut train(here, "1")).assert_fails(2, "field.json: it needs 1 to 256 tables");
}

#[test]
fn a_model_for_one_list_is_measured_against_the_general_one() {
    for (objective, figures) in [("goldfish", "mean_turns"), ("duel", "win_rates")] {
        let folder = workplace();
        let sharpen = |deck| {
            let mut command = deckpilot(&["train", "--json", "--out", "mine", "--deck", deck]);
            command.args(["--objective", objective, "--minutes", INSTANT, "--games", "4"]);
            run(command.args(["--think", "0"]).current_dir(folder.path()))
        };
        let comparison = &sharpen("elves").report()["comparison"];
        assert_eq!(comparison["decks"], json!(["mine", "the general model"]));
        assert!(comparison["games"] == 4 && comparison[figures][0].is_f64(), "{comparison}");
        sharpen("bogles").assert_fails(2, "its model is for another deck");

        let model = folder.path().join("mine");
        let flags = ["--model", model.to_str().unwrap(), "--objective", objective];
        let model_for = |deck: &str| {
            let mut request = lethal_bolt(1);
            request["deck"] = deck.into();
            serve(&flags, format!("{request}\n").as_bytes()).report()["model"].clone()
        };
        assert!(model_for("elves") == "mine" && model_for("bogles") != "mine");
    }
}
