//! Plays `deckpilot play coworld` against `cogas` on the real host, through a loopback proxy that
//! delays frames, puts acks before their states, and cuts the connection. The proxy counts stale
//! actions by the host's own frames.
//!
//! `cargo bench --bench unreliable_link -- FLAGS` passes its flags to `deckpilot match`. Without
//! any, it does nothing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use rand::RngExt;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio_tungstenite::tungstenite::Message;

/// `match` starts this program again with this flag, as the bot in the first seat.
const SEAT: &str = "--seat";
const CUT_ONE_IN: u32 = 200;
const DELAY_ONE_IN: u32 = 10;
const LONGEST_DELAY_MS: u64 = 60;
/// How long a state is held back for the ack that is to overtake it.
const LONGEST_HOLD: Duration = Duration::from_millis(500);

fn binary() -> String {
    std::env::var("DECKPILOT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_deckpilot").into())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let flags: Vec<String> = std::env::args().skip(1).filter(|flag| flag != "--bench").collect();
    match &flags[..] {
        [] => Ok(()),
        [flag, folder] if flag == SEAT => take_a_seat(folder.into()).await,
        _ => play_the_match(&flags).await,
    }
}

async fn play_the_match(flags: &[String]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let this_program = std::env::current_exe()?;
    let seat = shlex::try_join([
        &*this_program.to_string_lossy(),
        SEAT,
        &folder.path().to_string_lossy(),
    ])?;
    let opponents_logs = folder.path().join("opponent");
    let played = Command::new(binary())
        .args(["match", &format!("bot:{seat}"), "cogas", "--log"])
        .arg(&opponents_logs)
        .args(flags)
        .status()
        .await?;

    let mut totals = BTreeMap::<String, u64>::new();
    let mut count = |what: &str| *totals.entry(what.into()).or_default() += 1;
    std::fs::read_to_string(folder.path().join("counts"))?.lines().for_each(&mut count);
    for log in std::fs::read_dir(opponents_logs)? {
        count(&format!("ended by {}", ending(&log?.path())?));
    }
    let audit = audit(&folder.path().join("logs")).await?;
    let matches = audit["matches"].as_array().into_iter().flatten();
    let thinking = matches.filter_map(|log| log["thinking_ms"].as_f64());
    let report = json!({
        "proxy": totals,
        "faulty_logs": audit["faulty"],
        "most_thinking_ms": thinking.fold(0.0, f64::max),
    });
    println!("{report}");
    let has_fault = totals.keys().any(|what| is_fault(what));
    ensure!(played.success() && audit["faulty"] == 0 && !has_fault, "a game had a fault");
    Ok(())
}

async fn audit(logs: &Path) -> Result<Value> {
    let audit = Command::new(binary()).args(["audit", "--json"]).arg(logs).output().await?;
    Ok(serde_json::from_slice(&audit.stdout)?)
}

fn is_fault(counted: &str) -> bool {
    let ended_early =
        counted.strip_prefix("ended by ").is_some_and(|reason| reason != "phase_game_over");
    ended_early || counted == "stale actions"
}

/// Why a game ended, from the opponent's log: the proxy may be killed before the last frames.
fn ending(log: &Path) -> Result<String> {
    let log = std::fs::read_to_string(log)?;
    let mut entries = log.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let result = entries.find(|entry| entry["event"] == "host_result").unwrap_or_default();
    Ok(result["detail"]["games"][0]["reason"].as_str().unwrap_or("no result").into())
}

async fn take_a_seat(folder: PathBuf) -> Result<()> {
    let host = std::env::var("COWORLD_PLAYER_WS_URL")? + "&client=phase";
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("ws://{}/player", listener.local_addr()?);
    let mut player = Command::new(binary())
        .args(["play", "coworld", "--url", &url, "--log"])
        .arg(folder.join("logs"))
        .spawn()?;
    let counts = folder.join("counts");
    loop {
        tokio::select! {
            status = player.wait() => {
                ensure!(status?.success(), "the player failed");
                return Ok(());
            }
            accepted = listener.accept() => {
                let (stream, _) = accepted?;
                // However a connection ends, the player should make another.
                let _ = relay(stream, &host, &counts).await;
            }
        }
    }
}

/// What the host asks of the player in this state.
fn prompt(state: &Value) -> Value {
    let fields: &[&str] = match state["waiting_for"]["type"].as_str() {
        // Both players mulligan at once, and the other's choices change nothing.
        Some("MulliganDecision") => &["legal_actions"],
        _ => &["legal_actions", "waiting_for", "turn", "phase", "stack"],
    };
    fields.iter().map(|field| state[field].clone()).collect()
}

/// Follows the host's frames, to tell whether an action answers the host's present prompt.
#[derive(Default)]
struct Referee {
    newest_prompt: Value,
    /// The newest prompt that the player has been sent.
    delivered_prompt: Value,
    is_answered: bool,
    awaits_ack: bool,
}

impl Referee {
    fn note_host_frame(&mut self, frame: &Value) {
        match frame["type"].as_str() {
            Some("state") => {
                self.newest_prompt = prompt(&frame["state"]);
                self.is_answered = false;
            }
            Some("ack") => self.awaits_ack = false,
            Some("reject") => {
                self.awaits_ack = false;
                self.is_answered = false;
            }
            _ => {}
        }
    }

    fn note_action(&mut self) {
        self.is_answered = true;
        self.awaits_ack = true;
    }

    fn is_stale(&self, action: &Value) -> bool {
        let legal_actions = self.newest_prompt[0].as_array();
        let is_legal = legal_actions.is_some_and(|actions| actions.contains(action));
        self.is_answered
            || self.awaits_ack
            || self.delivered_prompt != self.newest_prompt
            || !is_legal
    }
}

enum Incoming {
    FromHost(Message),
    FromPlayer(Message),
}

/// Carries one connection's frames, and writes a line to `counts` for each thing worth counting.
async fn relay(player: TcpStream, host: &str, counts: &Path) -> Result<()> {
    let mut counts = File::options().create(true).append(true).open(counts)?;
    let mut count = |what: &str| counts.write_all(format!("{what}\n").as_bytes());
    player.set_nodelay(true)?;
    let mut player = tokio_tungstenite::accept_async(player).await?;
    let (mut host, _) = tokio_tungstenite::connect_async_with_config(host, None, true).await?;
    let mut referee = Referee::default();
    let mut held_state: Option<Message> = None;
    let mut is_over = false;
    loop {
        let incoming = tokio::select! {
            biased;
            message = host.next() => Incoming::FromHost(message.context("the host has left")??),
            message = player.next() => {
                Incoming::FromPlayer(message.context("the player has left")??)
            }
            () = tokio::time::sleep(LONGEST_HOLD), if held_state.is_some() => {
                Incoming::FromHost(held_state.take().context("nothing is held")?)
            }
        };
        let is_from_host = matches!(incoming, Incoming::FromHost(_));
        let (Incoming::FromHost(message) | Incoming::FromPlayer(message)) = incoming;
        let Ok(frame) = serde_json::from_slice::<Value>(&message.clone().into_data()) else {
            continue;
        };
        let kind = frame["type"].as_str().unwrap_or_default();

        // The host exits at the end of the match, so after that there is nothing to connect to.
        is_over |= kind == "game_end" || frame["state"]["waiting_for"]["type"] == "GameOver";
        let is_state_or_action = kind == "state" || !is_from_host;
        if !is_over && is_state_or_action && rand::rng().random_ratio(1, CUT_ONE_IN) {
            return Ok(count("cuts")?);
        }
        if rand::rng().random_ratio(1, DELAY_ONE_IN) {
            count("delays")?;
            let delay = rand::random_range(1..=LONGEST_DELAY_MS);
            tokio::time::sleep(Duration::from_millis(delay)).await;
        }

        if !is_from_host {
            count("actions")?;
            if referee.is_stale(&frame["action"]) {
                count("stale actions")?;
            }
            referee.note_action();
            host.send(message).await?;
            continue;
        }
        referee.note_host_frame(&frame);
        if kind == "reject" {
            count("rejects")?;
        }
        let to_deliver = match held_state.take() {
            Some(state) if kind == "ack" => {
                count("acks put first")?;
                vec![message, state]
            }
            Some(state) => vec![state, message],
            None if kind == "state" && referee.awaits_ack && rand::random() => {
                held_state = Some(message);
                continue;
            }
            None => vec![message],
        };
        for message in to_deliver {
            player.send(message).await?;
        }
        referee.delivered_prompt = referee.newest_prompt.clone();
    }
}
