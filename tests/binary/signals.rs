//! Readers who stop reading, and signals at awkward moments.

use std::io::Write;
use std::process::Command;

use crate::coworld;
use crate::support::*;

/// More than a pipe holds.
const FLOOD_BYTES: usize = 1 << 20;

#[test]
fn it_plays_on_and_exits_while_nobody_reads_its_stderr() {
    let folder = tempfile::tempdir().unwrap();
    let body = format!(
        r#"while read -r line; do yes chatter | head -c {FLOOD_BYTES} >&2
        echo '{{"choice":0}}'; done"#
    );
    let pilot = format!("exec:{}", script(folder.path(), &body).display());
    let flags = ["serve", "--deadline-ms", "100000", "--pilot", &pilot];
    let mut daemon = Running::start(&mut deckpilot(&flags));
    for id in 0..6 {
        let mut request = lethal_bolt(id);
        if id > 0 {
            // Its own warning comes when the pipe is full.
            request["kind"] = "made_up".into();
        }
        daemon.send(&request);
        assert_eq!(daemon.receive()["by"], "policy");
    }
    daemon.signal(Signal::TERM);
    assert_eq!(daemon.exit_status(), Some(0));
}

#[test]
fn a_signal_ends_it_while_nobody_reads_its_stdout() {
    for flags in [&[][..], &["--acks"]] {
        // A limit that cannot be what ends it.
        let mut daemon = Running::start(deckpilot(&["serve", "--stop-timeout", "999"]).args(flags));
        let mut request = lethal_bolt("x".repeat(FLOOD_BYTES));
        request["kind"] = "made_up".into();
        daemon.send(&request);
        daemon.logged("made_up");
        daemon.signal(Signal::TERM);
        assert_eq!(daemon.exit_status(), Some(0), "{flags:?}");
    }
}

#[test]
fn a_hang_up_during_start_up_loads_the_models_again() {
    let folder = tempfile::tempdir().unwrap();
    let deck = folder.path().join("deck");
    assert!(Command::new("mkfifo").arg(&deck).status().unwrap().success());
    for arguments in [&["serve"][..], &["table", "--listen", "0"]] {
        let mut daemon = Running::start(deckpilot(arguments).arg("--deck").arg(&deck));
        // This waits until the daemon has begun to read its deck.
        let mut list = std::fs::File::options().write(true).open(&deck).unwrap();
        daemon.signal(Signal::HUP);
        list.write_all(b"60 Mountain\n").unwrap();
        drop(list);
        daemon.logged("loaded again");
        daemon.signal(Signal::TERM);
        assert_eq!(daemon.exit_status(), Some(0), "{arguments:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_bot_and_nothing_that_it_started_outlives_a_run() {
    for signal in [Signal::TERM, Signal::KILL] {
        for arguments in [&["goldfish", "--games", "1"][..], &["serve", "--stop-timeout", "0"]] {
            let folder = tempfile::tempdir().unwrap();
            let body =
                "trap '' TERM HUP; read -r line; sleep 300 & echo $! >child; echo $$ >bot; wait";
            let pilot = format!("exec:{}", script(folder.path(), body).display());
            let mut run = Running::start(deckpilot(arguments).args(["--pilot", &pilot]));
            run.send(&lethal_bolt(1));
            let pids = ["bot", "child"].map(|name| number_in(&folder.path().join(name)));
            assert!(pids.into_iter().all(is_alive));
            run.signal(signal);
            eventually(|| (!pids.into_iter().any(is_alive)).then_some(()));
        }
    }
}

#[test]
fn a_stop_timeout_cuts_a_match_short() {
    let (mut player, listener) = coworld::seat(&["--stop-timeout", "0.2"]);
    let mut host = coworld::ask(&listener, 30_000);
    host.receive();
    player.signal(Signal::TERM);
    player.logged("leaving with work in hand");
    assert_eq!(player.exit_status(), Some(1));
}
