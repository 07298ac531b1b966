use serde_json::{Value, json};

use crate::support::*;

fn goldfish(flags: &[&str]) -> Value {
    run(deckpilot(&["goldfish", "--json"]).args(flags)).report()
}

fn mean_turn(flags: &[&str]) -> f64 {
    goldfish(flags)["mean_turn"].as_f64().unwrap()
}

/// The requests and choices of a run's logs.
fn decisions(flags: &[&str]) -> Vec<(Value, Value)> {
    let logs = tempfile::tempdir().unwrap();
    goldfish(&[flags, &["--log", logs.path().to_str().unwrap()]].concat());
    let decisions = read_logs(logs.path()).into_iter().filter(|line| line["type"] == "decision");
    decisions.map(|line| (line["request"].clone(), line["choice"].clone())).collect()
}

#[test]
fn the_shipped_model_is_as_fast_as_the_docs_say() {
    let report = goldfish(&["--games", "2000", "--seed", "10000"]);
    let figure = |value: &Value| value.as_f64().unwrap();
    assert!((4.55..=4.75).contains(&figure(&report["mean_turn"])), "{report}");
    assert!(
        figure(&report["by_turn"]["4"]) >= 0.38 && figure(&report["by_turn"]["5"]) >= 0.87,
        "{report}"
    );
    assert!((0.02..0.05).contains(&figure(&report["ci95"])), "{report}");
    assert_eq!([&report["games"], &report["rejected"], &report["fallbacks"]], [2000, 0, 0]);
}

#[test]
fn the_baselines_rank_as_they_should() {
    let [rules, cogas, random] =
        ["rules", "cogas", "random"].map(|pilot| mean_turn(&["--games", "300", "--pilot", pilot]));
    assert!(rules < 5.3 && rules < cogas && cogas < random, "{rules} {cogas} {random}");
    assert!(mean_turn(&["--games", "300", "--pilot", "rules", "--draw"]) < rules);
}

#[test]
fn a_seed_gives_the_same_game_at_any_thread_count_in_a_run_of_any_length() {
    for pilot in ["policy", "random"] {
        let whole =
            decisions(&["--pilot", pilot, "--seed", "100", "--games", "12", "--threads", "1"]);
        let part = |seed, games| {
            decisions(&["--pilot", pilot, "--seed", seed, "--games", games, "--threads", "3"])
        };
        assert!(
            whole.len() > 100 && whole == [part("100", "5"), part("105", "7")].concat(),
            "{pilot}"
        );
    }
}

#[test]
fn a_separate_daemon_plays_the_same_games() {
    let (_server, url) = Running::listening(&[]);
    let in_process = decisions(&["--games", "10"]);
    for pilot in [url, format!("exec:'{BINARY}' serve")] {
        assert!(decisions(&["--games", "10", "--pilot", &pilot]) == in_process, "{pilot}");
    }
}

#[test]
fn a_rule_stands_in_for_a_pilot_that_answers_badly_or_dies() {
    let by_rules = mean_turn(&["--games", "3", "--pilot", "rules"]);
    for script in [
        r#"while read -r line; do echo {\"choice\":99}; done"#,
        "while read -r line; do echo nonsense; done",
        "exit 1",
    ] {
        let report = goldfish(&["--games", "3", "--pilot", &format!("exec:sh -c '{script}'")]);
        assert!(
            report["mean_turn"] == by_rules && report["fallbacks"].as_u64().unwrap() > 30,
            "{script}: {report}"
        );
    }
}

#[test]
fn logs_have_scores_and_latency_and_never_overwrite_each_other() {
    let logs = tempfile::tempdir().unwrap();
    (0..2).for_each(|_| drop(goldfish(&["--games", "1", "--log", logs.path().to_str().unwrap()])));
    let lines = read_logs(logs.path());
    assert_eq!(lines.iter().filter(|line| line["type"] == "start").count(), 2);
    assert!(lines.iter().all(|line| line["version"] == 1));
    assert_eq!(
        (&lines[1]["by"], lines[1]["scores"].as_array().unwrap().len()),
        (&json!("scorer"), 2)
    );
    assert!(
        lines[1]["latency_ms"].is_f64() && lines[1]["request"]["state"].get("library").is_none()
    );
}

#[test]
fn the_report_for_people_has_the_interval_and_a_histogram() {
    let text = run(&mut deckpilot(&["goldfish", "--games", "50", "--pilot", "rules"])).stdout;
    assert!(
        text.starts_with("Mean winning turn: ")
            && text.contains(" ± ")
            && text.contains("100.0%  █"),
        "{text}"
    );
}

#[test]
fn bad_input_is_named_with_status_two() {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, "20 Mountain\n40 Zzyzx Road\n").unwrap();
    for (flags, cause) in [
        (["--games", "0"], "--games"),
        (["--threads", "0"], "--threads"),
        (["--seed", "18446744073709551615"], "--seed"),
        (["--pilot", "wizard"], "no pilot `wizard`"),
        (["--deck", "no-such-deck"], "no-such-deck"),
        (["--deck", list.path().to_str().unwrap()], "line 2: Zzyzx Road"),
        (["--model", "no-such-model"], "manifest.json"),
        (["--log", list.path().to_str().unwrap()], "--log"),
    ] {
        run(deckpilot(&["goldfish"]).args(flags)).assert_fails(2, cause);
    }
}
