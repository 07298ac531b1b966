//! Game logs: JSON Lines, a file per game or connection. `docs/matches.md` has the format.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::UNIX_EPOCH;

use serde::Serialize;
use serde_json::Value;

use crate::output::safe_json;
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
    /// It tries a file too, because permissions do not tell of a full or read-only disk.
    pub fn make_folder(&self) -> anyhow::Result<()> {
        let fault =
            |what, error| usage(format!("--log {}: {what}: {error}", self.folder.display()));
        std::fs::create_dir_all(&self.folder)
            .map_err(|error| fault("cannot make this folder", error))?;
        tempfile::tempfile_in(&self.folder)
            .and_then(|mut file| file.write_all(b"\n"))
            .map_err(|error| fault("cannot write in this folder", error))
    }
}

/// A log that cannot be written never costs a game: it warns once and is dropped.
pub struct Log {
    file: Option<File>,
    /// `None` if it could not be made.
    pub path: Option<PathBuf>,
}

impl Log {
    /// Never overwrites: a name that is taken gets a number.
    pub fn create(options: &LogOptions, name: &str) -> Self {
        let mut path = options.folder.join(format!("{name}.jsonl"));
        let mut copy = 1_u64;
        loop {
            match File::create_new(&path) {
                Ok(file) => return Self { file: Some(file), path: Some(path) },
                Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
                Err(error) => {
                    warn_once(&error);
                    return Self { file: None, path: None };
                }
            }
            path.set_file_name(format!("{name}.{copy}.jsonl"));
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

        let Some(file) = &mut self.file else { return };
        let line = to_line(&Line { version: LOG_VERSION, time_ms: unix_ms(), entry });
        if file.write_all((safe_json(line) + "\n").as_bytes()).inspect_err(warn_once).is_err() {
            self.file = None;
        }
    }
}

pub fn unix_ms() -> u128 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}

pub(super) fn warn_once(error: &impl std::fmt::Display) {
    static WARNED: AtomicBool = AtomicBool::new(false);
    if !WARNED.swap(true, Ordering::Relaxed) {
        tracing::warn!("play goes on without a game log, which cannot be written: {error}");
    }
}
