//! Plays an engine's server from a script, as `recorder/hosts.py` did for the release.

use std::net::TcpListener;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use tokio_tungstenite::tungstenite;

use crate::release::paths_in;
use crate::support::{PATIENCE, Peer, accept_tcp};

#[derive(Clone, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Step {
    Accept,
    Send { frame: Value },
    Receive,
    HangUp,
    WaitFor { text: String },
}

/// Gives the last connection, which must stay open until the player has read all of it.
pub fn play(script: &[Step], listener: &TcpListener, logs: &Path) -> Option<Peer> {
    let mut player = None;
    for step in script {
        match step {
            Step::Accept => player = Some(accept(listener)),
            Step::Send { frame } => player.as_mut().unwrap().send(frame),
            Step::Receive => drop(player.as_mut().unwrap().receive()),
            Step::HangUp => player = None,
            Step::WaitFor { text } => wait_until(&format!("{text} is logged"), || {
                let read = |log: &Path| std::fs::read_to_string(log).unwrap_or_default();
                paths_in(logs).iter().any(|log| read(log).contains(text))
            }),
        }
    }
    player
}

/// `match` first makes a bare connection, to see whether its host is up.
fn accept(listener: &TcpListener) -> Peer {
    loop {
        if let Ok(socket) = tungstenite::accept(accept_tcp(listener)) {
            return Peer(socket);
        }
    }
}

pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
