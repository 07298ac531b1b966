//! Game logs: JSON Lines, a file per game or connection. `docs/matches.md` has the format.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::UNIX_EPOCH;

use serde::Serialize;
use serde_json::Value;

use crate::protocol::wire::to_line;
use crate::protocol::{Choice, Decision, Request};
use crate::usage::usage;

pub const LOG_VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry<'a> {
    Start {
        deckpilot: &'static str,
        pilot: &'a str,
        engine: &'a str,
        seed: Option<u64>,
    },
    Decision {
        request: &'a Request,
        #[serde(flatten)]
        decision: &'a Decision,
        option: &'a Choice,
        latency_ms: f64,
        clock_ms: Option<u64>,
    },
    /// Something that the engine did.
    Event {
        event: &'a str,
        detail: &'a Value,
    },
    Frame {
        dir: Direction,
        frame: &'a Value,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    In,
    Out,
}

#[derive(Clone)]
pub struct LogOptions {
    pub folder: PathBuf,
    /// Whether the engine's own frames are written too.
    pub with_frames: bool,
}

impl LogOptions {
    pub fn make_folder(&self) -> anyhow::Result<()> {
        std::fs::create_dir_all(&self.folder).map_err(|error| {
            usage(format!("--log {}: cannot make this folder: {error}", self.folder.display()))
        })
    }
}

/// A log that cannot be written never costs a game: it warns once and is dropped.
pub struct Log(Option<File>);

impl Log {
    /// Never overwrites: a name that is taken gets a number.
    pub fn create(options: &LogOptions, name: &str) -> Self {
        let mut file_name = format!("{name}.jsonl");
        let mut copy = 1_u64;
        loop {
            match File::create_new(options.folder.join(&file_name)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
                created => return Self(created.inspect_err(warn_once).ok()),
            }
            file_name = format!("{name}.{copy}.jsonl");
        }
    }

    pub fn write(&mut self, entry: &Entry) {
        #[derive(Serialize)]
        struct Line<'a> {
            version: u32,
            time_ms: u128,
            #[serde(flatten)]
            entry: &'a Entry<'a>,
        }

        let Some(file) = &mut self.0 else { return };
        let line = to_line(&Line { version: LOG_VERSION, time_ms: unix_ms(), entry }) + "\n";
        if file.write_all(line.as_bytes()).inspect_err(warn_once).is_err() {
            self.0 = None;
        }
    }
}

pub fn unix_ms() -> u128 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}

fn warn_once(error: &std::io::Error) {
    static WARNED: AtomicBool = AtomicBool::new(false);
    if !WARNED.swap(true, Ordering::Relaxed) {
        tracing::warn!("play goes on without a game log, which cannot be written: {error}");
    }
}
