//! No secret and no escape code reaches stdout, stderr or a log.

use serde_json::json;

use crate::coworld::{self, TOKEN};
use crate::support::*;

/// It would set the terminal's title, and clear the screen.
const ESCAPES: &str = "\u{1b}]0;title\u{7}\u{9b}2J";

#[track_caller]
fn assert_harmless(text: &str) {
    let is_harmful = |letter: char| letter.is_control() && letter != '\n';
    assert!(!text.contains(TOKEN) && !text.contains(is_harmful), "{text:?}");
}

fn printed(finished: Finished) -> String {
    finished.stdout + &finished.stderr
}

#[test]
fn a_secret_in_the_wrong_place_on_the_command_line_is_not_repeated() {
    let url = format!("ws://127.0.0.1:1/player?slot=0&token={TOKEN}");
    let with_password = format!("wss://me:{TOKEN}@127.0.0.1:1");
    for arguments in [
        &["play", "coworld", &url][..],
        &["play", "argentum", &with_password],
        &["play", &url],
        &["play", "coworld", &format!("--ulr={url}")],
        &["serve", TOKEN],
        &["serve", "--threads", &url],
        &["deck", &url],
        &["goldfish", "--pilot", &format!("exec:./no-such-bot --key {TOKEN}")],
        &["goldfish", "--pilot", &format!("exec:KEY={TOKEN} ./bot")],
        &["goldfish", "--pilot", &format!("exec:'./bot --key {TOKEN}'")],
        &["goldfish", "--pilot", &format!("exce:./bot --key {TOKEN}")],
    ] {
        let finished = run(&mut deckpilot(arguments));
        assert!(finished.status != Some(0) && finished.stderr.contains("error"), "{arguments:?}");
        assert_harmless(&printed(finished));
    }
}

#[test]
fn a_bot_cannot_print_its_key_or_an_escape_code() {
    let folder = tempfile::tempdir().unwrap();
    let body = format!(
        r#"echo "stderr: $* {ESCAPES}" >&2; echo "banner: $* {ESCAPES}"
        while read -r line; do echo "{{\"choice\": 0, \"model\": \"model: $*\"}}"; done"#
    );
    let pilot = format!("exec:{} --key {TOKEN}", script(folder.path(), &body).display());
    for format in ["text", "json"] {
        let logs = folder.path().join(format);
        let flags = ["goldfish", "--games", "1", "--log-format", format, "--pilot", &pilot];
        let finished = run(deckpilot(&flags).arg("--log").arg(&logs));
        let all = printed(finished) + &json!(read_logs(&logs)).to_string();
        assert_harmless(&all);
        for source in ["stderr", "banner", "model"] {
            assert!(all.contains(&format!("{source}: --key withheld")), "{all:.2000}");
        }
    }
}

#[test]
fn a_host_cannot_make_a_seat_print_a_token_or_an_escape_code() {
    const ISSUED: &str = "issued-by-the-host";
    let logs = tempfile::tempdir().unwrap();
    let (player, listener) =
        coworld::seat(&["--log-frames", "--log", logs.path().to_str().unwrap()]);
    let echo = format!("echo {TOKEN} {ISSUED} {ESCAPES}");
    let mut host = coworld::ask(&listener, 30_000);
    let command = host.receive();
    host.send(&json!({"type": "connected", "token": ISSUED}));
    host.send(&json!({"type": "reject", "cmd_id": command["cmd_id"], "error": {"detail": echo}}));
    host.receive();
    host.send(&json!({"type": "match_end", "scores": echo}));
    drop(host);
    coworld::end_match(coworld::ask(&listener, 30_000));

    let finished = player.finish(b"");
    let log = std::fs::read_dir(logs.path()).unwrap().next().unwrap().unwrap().path();
    for text in [printed(finished), std::fs::read_to_string(log).unwrap()] {
        assert_harmless(&text);
        assert!(text.contains("echo withheld withheld") && !text.contains(ISSUED), "{text}");
    }
}

#[test]
fn escape_codes_in_a_file_a_card_or_an_engines_output_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("list.txt");
    std::fs::write(&list, format!("20 Mountain\n40 Bolt{ESCAPES}\n")).unwrap();
    let list = list.to_str().unwrap();
    let engine = script(folder.path(), &format!("echo '{ESCAPES}' >&2; exit 1"));
    let engine = engine.to_str().unwrap();
    let missing = format!("missing{ESCAPES}");
    let mut request = lethal_bolt(1);
    request["deck"] = missing.clone().into();
    for arguments in [
        &["deck", list][..],
        &["deck", "--json", list],
        &["goldfish", "--deck", list],
        &["goldfish", "--games", "1", "--blanks", "--deck", list],
        &["audit", &missing],
        &["goldfish", "--games", "1", "--engine", "phase", "--phase", engine],
        &["serve", "--", engine],
        &["serve"],
    ] {
        let daemon = Running::start(&mut deckpilot(arguments));
        let text = printed(daemon.finish(request.to_string().as_bytes()));
        assert!(text.contains("]0;title"), "{arguments:?}: {text}");
        assert_harmless(&text);
    }
}
