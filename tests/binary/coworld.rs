//! `play coworld` against a scripted host: this tests the connection, and says nothing about the
//! real engine.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::*;

pub const TOKEN: &str = "s3cret-t0ken";

pub fn seat(flags: &[&str]) -> (Running, TcpListener) {
    let (listener, port) = bind();
    let mut command = deckpilot(&["play", "coworld", "--json"]);
    command.args(flags).env("RUST_LOG", "trace");
    command
        .env("COWORLD_PLAYER_WS_URL", format!("ws://127.0.0.1:{port}/player?slot=1&token={TOKEN}"));
    (Running::start(&mut command), listener)
}

fn optional(accept: bool) -> Value {
    json!({"type": "DecideOptionalEffect", "data": {"accept": accept}})
}

/// Greets the player and puts a question to it.
pub fn ask(listener: &TcpListener, cap_ms: u64) -> Peer {
    let mut host = Peer::accept(listener);
    host.send(&json!({
        "type": "hello", "slot": 1, "seat": 0, "decklist": {"cards": [{"name": "Forest"}]},
    }));
    host.send(&json!({
        "type": "state", "game_number": 1, "clocks_ms": [1, 480_000], "decision_cap_ms": cap_ms,
        "state": {"turn": 1, "phase": "Upkeep",
                  "waiting_for": {"type": "OptionalEffectChoice", "data": {"player": 0}},
                  "legal_actions": [optional(true), optional(false)]},
    }));
    host
}

/// Like the real host, it hangs up without a Close frame.
pub fn end_match(mut host: Peer) {
    host.send(&json!({"type": "game_end", "outcome": {"winner_slot": 1}}));
    host.send(&json!({"type": "match_end", "scores": [0.0, 1.0]}));
}

#[test]
fn a_match_with_a_host_that_never_pongs_is_played_and_logged_without_the_token() {
    let logs = tempfile::tempdir().unwrap();
    let (player, listener) = seat(&["--pilot", "rules", "--log", logs.path().to_str().unwrap()]);
    let mut host = ask(&listener, 30_000);
    let first = host.receive();
    host.send(&json!({"type": "weather", "sky": "grey"}));
    host.send(
        &json!({"type": "reject", "cmd_id": first["cmd_id"], "error": {"kind": "illegal_action"}}),
    );
    assert_eq!([&first["action"], &host.receive()["action"]], [&optional(true), &optional(false)]);
    end_match(host);

    let finished = player.finish(b"");
    let report = finished.report();
    assert_eq!(
        (&report["wins"], &report["rejected"], &report["scores"]),
        (&json!(1), &json!(1), &json!([1.0, 0.0]))
    );
    let log = read_logs(logs.path());
    assert!(!format!("{log:?}{}{}", finished.stdout, finished.stderr).contains(TOKEN));
    let kinds: Vec<_> = log.iter().map(|line| line.get("event").unwrap_or(&line["type"])).collect();
    assert_eq!(kinds, ["start", "decision", "reject", "game_end", "match_end"]);
    assert_eq!((&log[1]["version"], &log[1]["clock_ms"]), (&json!(1), &json!(480_000)));
}

#[test]
fn a_stream_that_ends_in_mid_game_is_resumed() {
    let (player, listener) = seat(&["--pilot", "rules"]);
    ask(&listener, 30_000).receive();
    ask(&listener, 30_000).close(1000);
    let mut host = ask(&listener, 30_000);
    assert_eq!(host.receive()["action"], optional(true));
    end_match(host);
    assert_eq!(player.finish(b"").report()["wins"], 1);
}

#[test]
fn a_stream_that_cannot_be_resumed_is_a_failure() {
    let (player, listener) = seat(&["--connect-timeout", "0"]);
    ask(&listener, 30_000).receive();
    let finished = player.finish(b"");
    finished.assert_fails(1, "the match did not finish");
    assert!(finished.stdout.is_empty() && !finished.stderr.contains(TOKEN));
}

#[test]
fn a_signal_lets_the_match_finish_and_so_does_a_log_that_cannot_be_made() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let (mut player, listener) = seat(&["--log", not_a_folder.path().to_str().unwrap()]);
    ask(&listener, 30_000).receive();
    player.signal(Signal::TERM);
    player.logged("finishing the work in hand");
    let mut host = ask(&listener, 30_000);
    host.receive();
    end_match(host);
    assert_eq!(player.finish(b"").report()["wins"], 1);

    let (waiting, listener) = seat(&[]);
    let _host = Peer::accept(&listener);
    waiting.signal(Signal::TERM);
    waiting.finish(b"").assert_fails(1, "before the match began");
}

#[test]
fn a_dead_connection_is_replaced() {
    let (player, listener) = seat(&[]);
    let mut silent = ask(&listener, 4000);
    silent.receive();
    end_match(Peer::accept(&listener));
    assert!(player.finish(b"").stderr.contains("the host was silent"));
}

#[test]
fn a_pilot_that_hangs_still_gets_an_offered_action_out() {
    let (player, listener) = seat(&["--pilot", "exec:sh -c 'cat >/dev/null'"]);
    let mut host = ask(&listener, 4000);
    assert_eq!(host.receive()["action"], optional(true));
    end_match(host);
    assert_eq!(player.finish(b"").report()["fallbacks"], 1);
}

#[test]
fn a_refused_token_and_a_bad_url_are_named_without_the_token() {
    let (player, listener) = seat(&[]);
    Peer::accept(&listener).close(1008);
    player.finish(b"").assert_fails(1, "check the URL's slot and token");

    run(&mut deckpilot(&["play", "coworld"])).assert_fails(2, "COWORLD_PLAYER_WS_URL");
    for arguments in [&["play", "coworld"][..], &["play", "coworld", "--help"]] {
        let finished =
            run(deckpilot(arguments).env("COWORLD_PLAYER_WS_URL", format!("player?token={TOKEN}")));
        assert!(!format!("{}{}", finished.stdout, finished.stderr).contains(TOKEN));
    }
}
