use serde_json::{Value, json};

use crate::support::*;

fn event(name: &str, detail: Value) -> Value {
    json!({"version": 1, "type": "event", "event": name, "detail": detail})
}

fn bolt(player: &str, by: &str, latency_ms: f64, clock_ms: u64) -> Value {
    let option = json!({"action": "target", "player": player});
    let request =
        json!({"kind": "target", "options": [option], "state": {"source": "Lightning Bolt"}});
    json!({
        "version": 1, "type": "decision", "request": request, "option": option, "by": by,
        "latency_ms": latency_ms, "clock_ms": clock_ms,
    })
}

fn outcome(winner: u64) -> Value {
    json!({"winner_slot": winner, "turns": 9, "final_life": [0, 3]})
}

/// Audits a won match that has these lines too, and then this text.
fn audit(lines: &[Value], tail: &str) -> Finished {
    let start = json!({"version": 1, "type": "start", "pilot": "policy", "engine": "coworld"});
    let end = [
        event("game_end", json!({"slot": 1, "outcome": outcome(1)})),
        event("match_end", json!({"slot": 1, "scores": [0.0, 1.0]})),
    ];
    let text: String =
        [&[start], lines, &end].concat().iter().map(|line| format!("{line}\n")).collect();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.jsonl"), text + tail).unwrap();
    run(deckpilot(&["audit", "--json"]).arg(folder.path()))
}

#[test]
fn every_kind_of_trouble_is_counted() {
    let mut lines = vec![bolt("opponent", "policy", 2.0, 900), bolt("self", "fallback", 40.5, 700)];
    lines.extend(
        ["reject", "reject", "stale_answer", "late_answer", "timeout", "unknown_prompt"]
            .map(|name| event(name, Value::Null)),
    );
    let finished = audit(&lines, "");
    finished.assert_fails(1, "1 of 1 logs show a fault");
    let found = &json_lines(&finished.stdout)[0]["matches"][0];
    let expected = json!({
        "rejects": 2, "stale_states": 2, "timeouts": 1, "fallbacks": 1, "self_aimed_damage": 1,
        "unknown_prompts": 1, "slowest_ms": 40.5,
        "thinking_ms": 42.5, "clock_left_ms": 700, "results": ["won"], "agrees_with_host": true,
    });
    assert!(
        expected.as_object().unwrap().iter().all(|(field, value)| found[field] == *value),
        "{found}"
    );
}

#[test]
fn the_hosts_own_result_is_compared() {
    let host =
        |winner| [event("host_result", json!({"scores": [0.0, 1.0], "games": [outcome(winner)]}))];
    assert_eq!(audit(&host(1), "").report()["faulty"], 0);
    assert!(audit(&host(0), "").stdout.contains(r#""agrees_with_host":false"#));
}

#[test]
fn a_cut_off_log_opens_and_a_damaged_one_names_its_line() {
    assert_eq!(audit(&[], r#"{"version":1,"ty"#).report()["matches"][0]["cut_off"], true);
    audit(&[], "oops\n{}\n").assert_fails(2, "a.jsonl: line 4 is not JSON");
    audit(&[json!({"version": 2, "type": "start"})], "")
        .assert_fails(2, "line 2 is not of a game log of version 1");
    run(&mut deckpilot(&["audit", "nowhere"])).assert_fails(2, "nowhere");
}

#[test]
fn an_unknown_prompt_is_a_fault_and_a_result_that_was_logged_twice_counts_once() {
    audit(&[event("unknown_prompt", json!({"prompt": "Juggle"}))], "").assert_fails(1, "a fault");
    let repeated = event("game_end", json!({"slot": 1, "outcome": outcome(1)}));
    assert_eq!(audit(&[repeated], "").report()["matches"][0]["results"], json!(["won"]));
}
