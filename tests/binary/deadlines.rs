//! Requests that are costly to think about. The limits are generous: they tell a second from a
//! minute, also on a busy machine.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

/// How long the answer takes once the daemon is up.
fn timed_answer(daemon: &mut Running, request: &Value) -> (Value, Duration) {
    daemon.send(&lethal_bolt(0));
    daemon.receive();
    let started = Instant::now();
    daemon.send(request);
    (daemon.receive(), started.elapsed())
}

#[test]
fn every_pilot_and_its_fallback_answer_a_costly_position_in_time() {
    let duel_model = format!("model:{}", in_checkout("models/duel").display());
    let answers_once = r#"exec:sh -c 'read -r line; echo {\"choice\":0}; cat >/dev/null'"#;
    for pilot in ["policy", "rules", "cogas", "random", &duel_model, answers_once] {
        for name in ["blaze", "modal", "tournament"] {
            let path = in_checkout(&format!("tests/binary/inputs/deadline-{name}.jsonl"));
            let request = json_lines(&std::fs::read_to_string(path).unwrap()).remove(0);
            let flags = ["serve", "--objective", "duel", "--pilot", pilot];
            let (answer, time) =
                timed_answer(&mut Running::start(&mut deckpilot(&flags)), &request);
            assert!(answer["choice"].is_u64(), "{pilot}, {name}: {answer}");
            assert!(time < Duration::from_secs(3), "{pilot}, {name}: {time:?}");
        }
    }
}

#[test]
fn rules_that_run_out_of_time_say_so_and_answer_the_next_request_as_usual() {
    let costly = std::fs::read_to_string(in_checkout("tests/binary/inputs/deadline-modal.jsonl"));
    let input = format!("{}\n{}", costly.unwrap(), lethal_bolt(2));
    let finished = serve(&["--pilot", "rules"], input.as_bytes());
    let answers = finished.lines();
    assert_eq!([&answers[0]["by"], &answers[1]["by"]], ["fallback", "rules"]);
    assert!(finished.stderr.contains("ran out of time"), "{}", finished.stderr);
}

#[test]
fn thousands_of_targets_among_very_many_permanents_are_guarded_quickly() {
    let bear = |id: u32| json!({"name": "Bear", "id": id});
    let targets = (131_000..140_000).map(|id| json!({"action": "target", "card": bear(id)}));
    let opponent = json!({"action": "target", "player": "opponent"});
    for side in ["/state/battlefield", "/state/opponent/battlefield"] {
        let mut request = json!({
            "kind": "target", "deadline_ms": 100,
            "options": targets.clone().chain([opponent.clone()]).collect::<Value>(),
            "state": {"source": "Shock", "battlefield": [], "opponent": {"battlefield": []}},
        });
        *request.pointer_mut(side).unwrap() = (0..140_000).map(bear).collect();
        let (answer, time) =
            timed_answer(&mut Running::start(&mut deckpilot(&["serve"])), &request);
        assert_eq!(answer["option"], opponent, "{side}");
        assert!(time < Duration::from_secs(30), "{side}: {time:?}");
    }
}
