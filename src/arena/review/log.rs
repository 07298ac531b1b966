//! The decisions and results of a game log, split into its games.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::daemon::log::LOG_VERSION;
use crate::protocol::{Choice, Kind, Objective, Request};

const MOST_BYTES: u64 = 400_000_000;
pub const MOST_DECISIONS: usize = 5000;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Default)]
pub struct Log {
    pub pilot: String,
    pub engine: String,
    pub games: Vec<Game>,
    /// The file ends in the middle of a line, or of its compressed data.
    pub is_cut_off: bool,
    /// Those of goldfish games too, which are not kept.
    decisions_read: usize,
}

#[derive(Default)]
pub struct Game {
    /// Each with its number among all of the log's decisions, from 1. Never empty.
    pub decisions: Vec<(usize, MadeChoice)>,
    pub result: Option<GameResult>,
}

#[derive(Deserialize)]
pub struct MadeChoice {
    pub request: Request,
    pub choice: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GameResult {
    Won,
    Lost,
    Drawn,
}

impl MadeChoice {
    pub fn check(&self) -> Result<()> {
        ensure!(self.choice < self.request.options.len(), "its choice is not among its options");
        Ok(())
    }

    pub fn chosen(&self) -> &Choice {
        &self.request.options[self.choice]
    }

    /// Whether it is about the opening hand.
    pub fn is_opening(&self) -> bool {
        let Request { kind, state, .. } = &self.request;
        *kind == Kind::Mulligan
            || (*kind == Kind::Bottom && state.source.is_none() && state.battlefield.is_empty())
    }
}

impl Log {
    /// Plain or gzipped.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= MOST_BYTES, too_large());
        let mut file = BufReader::new(file);
        let source: Box<dyn Read> = match file.fill_buf()?.starts_with(&GZIP_MAGIC) {
            true => Box::new(MultiGzDecoder::new(file)),
            false => Box::new(file),
        };
        let (mut log, mut bytes) = (Self::default(), Vec::new());
        match source.take(MOST_BYTES + 1).read_to_end(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => log.is_cut_off = true,
            read => ensure!(read? as u64 <= MOST_BYTES, too_large()),
        }
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let mut lines = (1..).zip(text.split(|byte| *byte == b'\n')).peekable();
        while let Some((number, line)) = lines.next() {
            match serde_json::from_slice(line) {
                Ok(entry) => log.add(&entry).with_context(|| format!("line {number}"))?,
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(_) if lines.peek().is_none() && number > 1 => log.is_cut_off = true,
                Err(error) => bail!("line {number} is not JSON: {error}"),
            }
        }
        log.with_a_duel()
    }

    /// Each entry is a line of a log.
    pub fn of_entries(entries: &[Value]) -> Result<Self> {
        let mut log = Self::default();
        entries.iter().try_for_each(|entry| log.add(entry))?;
        log.with_a_duel()
    }

    pub fn decisions(&self) -> impl Iterator<Item = &MadeChoice> {
        self.games.iter().flat_map(|game| &game.decisions).map(|(_, made)| made)
    }

    fn with_a_duel(self) -> Result<Self> {
        ensure!(self.decisions_read > 0, "it has no decision");
        ensure!(
            !self.games.is_empty(),
            "it has no duel: a goldfish game has no chance of winning to judge by"
        );
        Ok(self)
    }

    fn add(&mut self, entry: &Value) -> Result<()> {
        ensure!(
            entry["version"] == LOG_VERSION && entry["type"].is_string(),
            "it is not of a game log of version {LOG_VERSION}"
        );
        let word = |field: &str| entry[field].as_str().unwrap_or_default();
        match (word("type"), word("event")) {
            ("start", _) => {
                (self.pilot, self.engine) = (word("pilot").into(), word("engine").into())
            }
            ("decision", _) => self.add_decision(MadeChoice::deserialize(entry)?)?,
            (_, "game_end") => self.add_result(&entry["detail"]),
            _ => {}
        }
        Ok(())
    }

    fn add_decision(&mut self, made: MadeChoice) -> Result<()> {
        made.check()?;
        self.decisions_read += 1;
        ensure!(
            self.decisions_read <= MOST_DECISIONS,
            "a review takes up to {MOST_DECISIONS} decisions"
        );
        if made.request.objective == Some(Objective::Goldfish) {
            return Ok(());
        }
        // The log of a bridge does not say when a game ends.
        let goes_on = |game: &Game| {
            game.result.is_none()
                && game.decisions.last().is_some_and(|(_, last)| {
                    last.request.game == made.request.game
                        && (made.request.kind != Kind::Mulligan || last.is_opening())
                })
        };
        let numbered = |made| (self.decisions_read, made);
        match self.games.last_mut() {
            Some(game) if goes_on(game) => game.decisions.push(numbered(made)),
            _ => self.games.push(Game { decisions: vec![numbered(made)], result: None }),
        }
        Ok(())
    }

    fn add_result(&mut self, detail: &Value) {
        let Some(winner) = detail["outcome"].get("winner_slot") else { return };
        let result = match winner {
            Value::Null => GameResult::Drawn,
            _ if *winner == detail["slot"] => GameResult::Won,
            _ => GameResult::Lost,
        };
        if let Some(game) = self.games.last_mut() {
            game.result.get_or_insert(result);
        }
    }
}

fn too_large() -> String {
    format!("it is over the limit of {} MB", MOST_BYTES / 1_000_000)
}
