//! A running `serve --listen`, and requests to send it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use nix::time::ClockId;
use nix::unistd::Pid;
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

pub fn deckpilot(arguments: &[&str]) -> Command {
    let mut command = Command::new(
        std::env::var("DECKPILOT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_deckpilot").into()),
    );
    command.args(arguments);
    command
}

pub struct Daemon {
    process: Child,
    pub address: String,
}

impl Daemon {
    pub fn start() -> Result<Self> {
        let mut process = deckpilot(&["serve", "--listen", "0"]).stderr(Stdio::piped()).spawn()?;
        let mut log = BufReader::new(process.stderr.take().context("no stderr")?)
            .lines()
            .map_while(Result::ok);
        let line = log.next().unwrap_or_default();
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        Ok(Self { process, address: line.split_once("ws://").context(line.clone())?.1.to_owned() })
    }

    /// `VmRSS` is the present size, and `VmHWM` the peak.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find(|line| line.starts_with(field)).context("no such field")?;
        Ok((line.split_whitespace().nth(1).unwrap_or_default().parse::<f64>()? * 1.024e-2).round()
            / 10.0)
    }

    /// Of all its threads, those that have ended too.
    pub fn cpu_seconds(&self) -> f64 {
        let clock = ClockId::pid_cpu_clock_id(Pid::from_raw(self.process.id() as i32));
        let time = clock.and_then(ClockId::now).expect("the daemon is running");
        std::time::Duration::from(time).as_secs_f64()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Peer(pub WebSocketStream<TcpStream>);

impl Peer {
    pub async fn connect(address: &str) -> Result<Self> {
        let (stream, config) =
            (TcpStream::connect(address).await?, WebSocketConfig::default().read_buffer_size(4096));
        stream.set_nodelay(true)?;
        Ok(Self(
            tokio_tungstenite::client_async_with_config(
                format!("ws://{address}"),
                stream,
                Some(config),
            )
            .await?
            .0,
        ))
    }

    pub async fn ask(&mut self, request: String) -> Result<Value> {
        self.0.send(Message::text(request)).await?;
        Ok(serde_json::from_slice(
            &self.0.next().await.context("the answer is lost")??.into_data(),
        )?)
    }
}

/// A request of a real game, with the choice that the model made there.
pub struct Recorded {
    request: String,
    choice: Value,
}

impl Recorded {
    pub fn of_games(games: u32) -> Result<Vec<Self>> {
        let folder = tempfile::tempdir()?;
        let played = deckpilot(&["goldfish", "--games", &games.to_string(), "--log"])
            .arg(folder.path())
            .output()?;
        ensure!(played.status.success(), "{}", String::from_utf8_lossy(&played.stderr));
        let mut all = Vec::new();
        for file in std::fs::read_dir(&folder)? {
            for line in std::fs::read_to_string(file?.path())?.lines() {
                let entry: Value = serde_json::from_str(line)?;
                all.extend((entry["by"] == "policy").then(|| Self {
                    request: entry["request"].to_string(),
                    choice: entry["choice"].clone(),
                }));
            }
        }
        Ok(all)
    }

    /// Each is a game of its own, so that the loop guard leaves it alone.
    pub fn numbered(&self, id: usize) -> String {
        format!(r#"{{"id":{id},"game":{id},{}"#, &self.request[1..])
    }

    pub fn is_answered_by(&self, answer: &Value, id: usize) -> bool {
        answer["id"] == id && answer["choice"] == self.choice && answer["by"] == "policy"
    }
}
