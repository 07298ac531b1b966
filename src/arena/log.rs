//! Game logs: JSON Lines, a file per game or connection. `docs/logs.md` has the format.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::UNIX_EPOCH;

use serde::Serialize;
use serde_json::Value;

use crate::protocol::wire::to_line;
use crate::protocol::{Choice, Decision, Request};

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

/// A log that cannot be written never costs a game: it warns once and is dropped.
pub struct Log(Option<File>);

impl Log {
    /// Never overwrites: a name that is taken gets a number.
    pub fn create(folder: &Path, name: &str) -> Self {
        let names = std::iter::once(format!("{name}.jsonl"))
            .chain((2_u64..).map(|copy| format!("{name}.{copy}.jsonl")));
        let taken = |file: &std::io::Result<File>| {
            file.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
        };
        let created =
            names.map(|name| File::create_new(folder.join(name))).find(|file| !taken(file));
        Self(created.and_then(|file| file.inspect_err(warn_once).ok()))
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
