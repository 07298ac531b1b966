//! A running `serve --listen` or `table`, and what it costs the machine.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use nix::time::ClockId;
use nix::unistd::Pid;

use crate::figures::rounded;

pub fn deckpilot(arguments: &[&str]) -> Command {
    let binary =
        std::env::var("DECKPILOT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_deckpilot").into());
    let mut command = Command::new(binary);
    command.args(arguments);
    command
}

pub struct Daemon {
    process: Child,
    pub address: String,
}

impl Daemon {
    pub fn start() -> Result<Self> {
        Self::with_pilot("policy")
    }

    pub fn with_pilot(pilot: &str) -> Result<Self> {
        Self::run(&["serve", "--listen", "0", "--pilot", pilot])
    }

    pub fn table() -> Result<Self> {
        Self::run(&["table", "--listen", "0"])
    }

    fn run(words: &[&str]) -> Result<Self> {
        let mut process = deckpilot(words).stderr(Stdio::piped()).spawn()?;
        let stderr = process.stderr.take().context("no stderr")?;
        let mut log = BufReader::new(stderr).lines().map_while(Result::ok);
        let first_line = log.next().unwrap_or_default();
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        let (_, address) = first_line.split_once("://").context(first_line.clone())?;
        Ok(Self { process, address: address.to_owned() })
    }

    pub fn megabytes(&self) -> Result<f64> {
        self.memory_status("VmRSS")
    }

    pub fn peak_megabytes(&self) -> Result<f64> {
        self.memory_status("VmHWM")
    }

    fn memory_status(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find(|line| line.starts_with(field)).context("no such field")?;
        let kibibytes: f64 = line.split_whitespace().nth(1).unwrap_or_default().parse()?;
        Ok(rounded(kibibytes * 1024.0 / 1e6, 1))
    }

    /// The CPU time of all its threads, including those that have ended.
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
