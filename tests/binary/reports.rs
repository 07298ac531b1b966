//! What a measurement says of the games that went wrong. The host is scripted.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::coworld::{self, TOKEN};
use crate::support::*;

fn bot_with_a_key() -> String {
    format!("bot:true --key {TOKEN}")
}

/// A match of one game, with a journal and logs in this folder.
fn one_game(pilot: &str, folder: &Path) -> Command {
    let mut command =
        deckpilot(&["match", pilot, &bot_with_a_key(), "--games", "1", "--seed", "70"]);
    command.args(["--host", "./engine", "--log", "logs", "--resume", "journal.jsonl", "--corpus"]);
    command.arg(in_checkout("tests/release/9266891/inputs/corpus")).current_dir(folder);
    command
}

/// Starts that match. The host's process only tells its port, on which the test listens.
fn start(pilot: &str, folder: &Path) -> (Running, TcpListener) {
    let results = json!({"scores": [0.0, 1.0], "games": [{"winner_slot": 1}]});
    let body = format!(
        r#"echo $COGAME_PORT >port
        until [ -e over ]; do sleep 0.05; done; echo '{results}' >"$COGAME_RESULTS_URI""#
    );
    script(folder, &body);
    let contest = Running::start(&mut one_game(pilot, folder));
    let listener = TcpListener::bind(format!("127.0.0.1:{}", number_in(&folder.join("port"))));
    let listener = listener.unwrap();
    // `match` first makes a bare connection, to see whether its host is up.
    drop(accept_tcp(&listener));
    (contest, listener)
}

#[test]
fn a_match_names_a_crashed_bot_first_and_then_the_game_that_it_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (contest, listener) = start("exec:false", folder.path());
    let mut host = coworld::ask(&listener, 30_000);
    host.receive();
    // The scripted seat is slot 1.
    for _repeated in 0..2 {
        host.send(&json!({"type": "game_end", "outcome": {"winner_slot": 0}}));
    }
    host.send(&json!({"type": "match_end", "scores": [1.0, 0.0]}));
    std::fs::write(folder.path().join("over"), "").unwrap();
    let text = contest.finish(b"").stdout;
    assert!(text.starts_with("Warning: exec:false failed"), "{text}");
    let lost = "Lost: game 0, seed 70, with lorehold_excavation, in logs/match-70-a.jsonl\n";
    assert!(text.ends_with(lost), "{text}");

    let journal = folder.path().join("journal.jsonl");
    let kept = std::fs::read_to_string(&journal).unwrap();
    let edited = kept.replacen(r#""unknown_prompts":0"#, r#""unknown_prompts":3"#, 1);
    std::fs::write(&journal, edited).unwrap();
    let resumed = |flags: &[&str]| run(one_game("exec:false", folder.path()).args(flags));
    assert!(resumed(&[]).stdout.contains("1 fallbacks, 3 unknown prompts"));
    let strict = resumed(&["--json", "--strict"]);
    strict.assert_fails(1, "--strict");
    let report: Value = serde_json::from_str(&strict.stdout).unwrap();
    assert_eq!([&report["losses"], &report["unknown_prompts"]], [1, 3]);
    assert_eq!(report["lost_games"][0]["log"], "logs/match-70-a.jsonl");
}

#[test]
fn a_match_names_the_game_that_it_abandoned() {
    let folder = tempfile::tempdir().unwrap();
    let (contest, listener) = start("rules", folder.path());
    Peer::accept(&listener).close(1008);
    let finished = contest.finish(b"");
    finished.assert_fails(1, "no game finished");
    let named = "Unfinished: game 0, seed 70, with lorehold_excavation, in logs/match-70-a.jsonl\n";
    assert!(finished.stdout.ends_with(named), "{}", finished.stdout);
}

#[test]
fn an_outside_bots_key_is_in_no_report_or_journal_and_a_journal_that_has_it_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let (contest, listener) = start("rules", folder.path());
    coworld::end_match(Peer::accept(&listener));
    std::fs::write(folder.path().join("over"), "").unwrap();
    let report = contest.finish(b"").stdout;
    let journal = folder.path().join("journal.jsonl");
    let kept = std::fs::read_to_string(&journal).unwrap();
    assert!(
        report.contains("bot:true #") && !format!("{report}{kept}").contains(TOKEN),
        "{report}"
    );

    let mut as_released = json_lines(&kept);
    as_released[0]["match"]["pilots"][1] = bot_with_a_key().into();
    std::fs::write(&journal, format!("{}\n{}\n", as_released[0], as_released[1])).unwrap();
    assert_eq!(run(&mut one_game("rules", folder.path())).stdout, report);
}

#[test]
fn a_measurement_is_refused_if_its_log_folder_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = in_checkout("tests/release/9266891/inputs/corpus");
    let on_a_host = ["match", "rules", "rules", "--host", "true", "--corpus"];
    for arguments in [
        vec!["goldfish"],
        vec!["compare", "madness", "madness"],
        [&on_a_host[..], &[corpus.to_str().unwrap()]].concat(),
    ] {
        // Permissions would not stop root.
        let mut without_room = Command::new("sh");
        without_room.args(["-c", r#"ulimit -f 0; exec "$@""#, "sh", BINARY]).args(arguments);
        let finished = run(without_room.arg("--log").arg(folder.path()));
        finished.assert_fails(2, "cannot write in this folder");
        assert!(finished.stdout.is_empty());
    }
}
