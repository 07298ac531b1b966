use std::process::Stdio;

use deckpilot::protocol::MAX_MESSAGE_BYTES;
use serde_json::{Value, json};

use crate::support::*;

/// Scores are the model's, so an example shows only roughly what they look like.
fn without_figures(mut answer: Value) -> Value {
    for field in ["scores", "expected_turn"] {
        if let Some(figure) = answer.get_mut(field) {
            *figure = json!(figure.as_array().map(Vec::len));
        }
    }
    answer
}

#[test]
fn the_published_examples_are_what_the_daemon_does() {
    let paths: Vec<_> = std::fs::read_dir(in_checkout("protocol/examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(paths.len() >= 3);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines =
            |mark: &'static str| text.lines().filter_map(move |line| line.strip_prefix(mark));
        let flags: Vec<&str> = lines("$ deckpilot serve").flat_map(str::split_whitespace).collect();
        let answers = serve(&flags, lines("> ").collect::<Vec<_>>().join("\n").as_bytes()).lines();
        let expected = lines("< ").map(|line| without_figures(serde_json::from_str(line).unwrap()));
        assert_eq!(
            answers.into_iter().map(without_figures).collect::<Vec<_>>(),
            expected.collect::<Vec<_>>(),
            "{path:?}"
        );
    }
}

#[test]
fn each_bad_line_gets_an_error_and_the_next_line_is_served() {
    let bad_lines: [(Vec<u8>, &str, &str); 6] = [
        (b"not json".into(), "invalid_json", "not JSON"),
        (b"{\"kind\": \"\xff\"}".into(), "invalid_utf8", "UTF-8"),
        (b"[1]".into(), "invalid_request", "object"),
        (br#"{"kind":"main","state":{}}"#.into(), "invalid_request", "options"),
        (vec![b'x'; 3 * MAX_MESSAGE_BYTES], "too_large", "16 MiB"),
        (format!("{}{}", "[".repeat(129), "]".repeat(129)).into(), "too_deep", "128"),
    ];
    let input: Vec<u8> = (bad_lines.iter().enumerate())
        .flat_map(|(id, (line, ..))| {
            [line.clone(), format!("\n{}\n", lethal_bolt(id)).into()].concat()
        })
        .collect();
    let replies = serve(&["--pilot", "rules"], &input).lines();
    assert_eq!(replies.len(), 2 * bad_lines.len());
    for (id, (pair, (_, code, cause))) in replies.chunks(2).zip(bad_lines).enumerate() {
        assert_eq!((&pair[0]["error"]["code"], &pair[1]["id"]), (&json!(code), &json!(id)));
        assert!(pair[0]["error"]["message"].as_str().unwrap().contains(cause), "{}", pair[0]);
    }
}

#[test]
fn the_size_limit_is_exact() {
    let line = lethal_bolt(1).to_string();
    let padded = |size: usize, ending| format!("{line}{}{ending}", " ".repeat(size - line.len()));
    let input = [
        padded(MAX_MESSAGE_BYTES, "\r\n"),
        padded(MAX_MESSAGE_BYTES + 1, "\n"),
        padded(MAX_MESSAGE_BYTES + 2, ""),
    ];
    let replies = serve(&["--pilot", "rules"], input.concat().as_bytes()).lines();
    let codes: Vec<_> = replies.iter().map(|reply| reply["error"]["code"].as_str()).collect();
    assert_eq!(codes, [None, Some("too_large"), Some("too_large")]);
}

#[test]
fn a_bom_blank_lines_crlf_and_a_last_line_without_an_ending_are_fine() {
    let replies =
        serve(&[], format!("\u{feff}{}\r\n\r\n \t\n{}", lethal_bolt(1), lethal_bolt(2)).as_bytes())
            .lines();
    assert_eq!(
        replies
            .iter()
            .map(|reply| (reply["id"].clone(), reply["choice"].clone()))
            .collect::<Vec<_>>(),
        [(json!(1), json!(1)), (json!(2), json!(1))]
    );
}

#[test]
fn a_wait_for_an_ack_ends_at_the_timeout_or_at_the_end_of_input() {
    let mut daemon = Running::start(&mut deckpilot(&["serve", "--acks", "--ack-timeout", "0.05"]));
    [1, 2].iter().for_each(|&id| daemon.send(&lethal_bolt(id)));
    assert_eq!([daemon.receive()["id"].clone(), daemon.receive()["id"].clone()], [1, 2]);

    let input: String = (1..=3).map(|id| format!("{}\n", lethal_bolt(id))).collect();
    let replies = serve(&["--acks", "--ack-timeout", "1000"], input.as_bytes()).lines();
    assert_eq!(replies.iter().map(|reply| &reply["id"]).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn a_deck_with_no_model_of_its_own_gets_the_general_one() {
    let mut request = lethal_bolt(1);
    request["deck"] = json!({"Mountain": 20, "Lightning Bolt": 20, "Shock": 20});
    let answer = serve(&[], format!("{request}\n").as_bytes()).report();
    assert!(answer["model"] == "general-goldfish" && answer["choice"] == 1, "{answer}");
}

#[test]
fn a_missed_deadline_is_a_fallback() {
    let answer = serve(&["--deadline-ms", "0"], lethal_bolt(1).to_string().as_bytes()).report();
    assert_eq!((&answer["choice"], &answer["by"]), (&json!(1), &json!("fallback")));
}

#[test]
fn a_child_process_is_served_and_its_failure_is_ours() {
    let engine = |ending| {
        let script = format!(r#"echo "$0"; read -r answer; echo "$answer" >&2; exit {ending}"#);
        run(&mut deckpilot(&["serve", "--", "sh", "-c", &script, &lethal_bolt(5).to_string()]))
    };
    let finished = engine(0);
    assert_eq!((finished.status, &json_lines(&finished.stderr)[0]["choice"]), (Some(0), &json!(1)));
    engine(3).assert_fails(1, "exit status: 3");
    run(&mut deckpilot(&["serve", "--", "./no-such-engine"]))
        .assert_fails(2, "cannot start ./no-such-engine");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in [&["serve"][..], &["goldfish", "--games", "5"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = deckpilot(arguments)
            .stdin(Stdio::piped())
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = std::io::Write::write_all(
            &mut child.stdin.take().unwrap(),
            lethal_bolt(1).to_string().as_bytes(),
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
            (Some(0), "")
        );
    }
}

#[test]
fn a_burn_spell_with_no_other_target_is_cancelled_and_not_aimed_at_ourselves() {
    for objective in ["goldfish", "duel"] {
        let request = json!({
            "kind": "target", "objective": objective, "state": {"source": "Lightning Bolt"},
            "options": [{"action": "target", "player": "self"}, {"action": "cancel"}],
        });
        let served = Running::start(&mut deckpilot(&["serve"]));
        assert_eq!(served.finish(request.to_string().as_bytes()).report()["choice"], 1);
    }
}
