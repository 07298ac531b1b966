//! Plays `deckpilot play coworld` against `cogas` on the real host, through a loopback proxy that delays frames, puts
//! acks before their states, and cuts the connection. The proxy counts stale actions by the host's own frames.
//!
//! `cargo bench --bench unreliable_link -- FLAGS` passes its flags to `deckpilot match`. Without any, it does nothing.

use std::collections::BTreeMap;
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
    let (folder, this) = (tempfile::tempdir()?, std::env::current_exe()?);
    let seat = shlex::try_join([&*this.to_string_lossy(), SEAT, &folder.path().to_string_lossy()])?;
    let (mut command, opponents_logs) = (Command::new(binary()), folder.path().join("opponent"));
    command
        .args(["match", &format!("bot:{seat}"), "cogas", "--log"])
        .arg(&opponents_logs)
        .args(flags);
    let played = command.status().await?;
    let mut totals = BTreeMap::<String, u64>::new();
    let mut count = |what: &str| *totals.entry(what.into()).or_default() += 1;
    std::fs::read_to_string(folder.path().join("counts"))?.lines().for_each(&mut count);
    for log in std::fs::read_dir(opponents_logs)? {
        count(&format!("ended by {}", ending(&log?.path())?));
    }
    let audit = Command::new(binary())
        .args(["audit", "--json"])
        .arg(folder.path().join("logs"))
        .output()
        .await?;
    let audit: Value = serde_json::from_slice(&audit.stdout)?;
    let thinking = audit["matches"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|log| log["thinking_ms"].as_f64());
    println!(
        "{}",
        json!({"proxy": totals, "faulty_logs": audit["faulty"], "most_thinking_ms": thinking.fold(0.0, f64::max)})
    );
    let is_a_fault = |what: &String| {
        what == "stale actions"
            || what.starts_with("ended by") && what != "ended by phase_game_over"
    };
    ensure!(
        played.success() && audit["faulty"] == 0 && !totals.keys().any(is_a_fault),
        "a game had a fault"
    );
    Ok(())
}

/// The reason in the host's result. The proxy may be ended before it sees the last frames.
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
    loop {
        tokio::select! {
            status = player.wait() => break status?.success().then_some(()).context("the player failed"),
            // However a connection ends, the player's answer is to make another.
            accepted = listener.accept() => drop(relay(accepted?.0, &host, &folder.join("counts")).await),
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

async fn relay(player: TcpStream, host: &str, counts: &Path) -> Result<()> {
    let mut counts = std::fs::File::options().create(true).append(true).open(counts)?;
    let mut count = |what: &str| counts.write_all(format!("{what}\n").as_bytes());
    player.set_nodelay(true)?;
    let mut player = tokio_tungstenite::accept_async(player).await?;
    let (mut host, _) = tokio_tungstenite::connect_async_with_config(host, None, true).await?;
    // The host's newest prompt, the newest that the player has been sent, and a state that is held back.
    let (mut newest, mut sent, mut held) = (Value::Null, Value::Null, None::<Message>);
    let (mut is_answered, mut owes_an_ack, mut is_over) = (false, false, false);
    loop {
        let (message, is_from_host) = tokio::select! {
            biased;
            message = host.next() => (message.context("the host has left")??, true),
            message = player.next() => (message.context("the player has left")??, false),
            () = tokio::time::sleep(LONGEST_HOLD), if held.is_some() => (held.take().context("nothing is held")?, true),
        };
        let Ok(frame) = serde_json::from_slice::<Value>(&message.clone().into_data()) else {
            continue;
        };
        let kind = frame["type"].as_str().unwrap_or_default();
        // The host exits at the end of the match, so after that there is nothing to connect to.
        is_over |= kind == "game_end" || frame["state"]["waiting_for"]["type"] == "GameOver";
        if !is_over
            && kind != "ack"
            && is_from_host == (kind == "state")
            && rand::rng().random_ratio(1, CUT_ONE_IN)
        {
            return Ok(count("cuts")?);
        }
        if rand::rng().random_ratio(1, DELAY_ONE_IN) {
            count("delays")?;
            tokio::time::sleep(Duration::from_millis(rand::random_range(1..=LONGEST_DELAY_MS)))
                .await;
        }
        if !is_from_host {
            count("actions")?;
            let is_legal =
                newest[0].as_array().is_some_and(|actions| actions.contains(&frame["action"]));
            if is_answered || owes_an_ack || sent != newest || !is_legal {
                count("stale actions")?;
            }
            (is_answered, owes_an_ack) = (true, true);
            host.send(message).await?;
            continue;
        }
        let earlier = held.take();
        match kind {
            "state" => (newest, is_answered) = (prompt(&frame["state"]), false),
            "ack" => owes_an_ack = false,
            "reject" => (owes_an_ack, is_answered) = count("rejects").map(|()| (false, false))?,
            _ => {}
        }
        let in_order = match earlier {
            Some(state) if kind == "ack" => {
                count("acks put first").map(|()| vec![message, state])?
            }
            None if kind == "state" && owes_an_ack && rand::random() => {
                held = Some(message);
                continue;
            }
            earlier => earlier.into_iter().chain([message]).collect(),
        };
        for message in in_order {
            player.send(message).await?;
        }
        sent = newest.clone();
    }
}
