//! The flags that every command takes.

use std::fmt::Display;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::arena::{Batch, Pace};
use crate::daemon::log::LogOptions;
use crate::daemon::{PilotFactory, PilotOptions, pilot_name};
use crate::deck::Deck;
use crate::output::{safe_json, safe_text, stderr};
use crate::pilot::search::knobs::USUAL_NODES;
use crate::protocol::Objective;
use crate::transport::signals;
use crate::usage::usage;

/// Docker kills a container ten seconds after its SIGTERM.
const SERVERS_TIME_TO_STOP: Duration = Duration::from_secs(8);
/// Without `--games`, a figure that needs a search comes within a minute.
const TIME_FOR_A_FIGURE: Duration = Duration::from_secs(45);
/// A schedule of opponents is kept whole.
pub const MOST_SCHEDULED_GAMES: u64 = 1_000_000;

#[derive(Args)]
pub struct Shared {
    /// A shipped deck, a deck list in any common format, or `-` for standard input
    #[arg(long, global = true, default_value = "madness", value_name = "NAME|FILE")]
    pub deck: String,
    /// Whether `--deck` was given.
    #[arg(skip)]
    pub is_deck_named: bool,
    #[arg(skip)]
    pub is_think_named: bool,
    /// Whether the command was given `--games`.
    #[arg(skip)]
    pub are_games_named: bool,
    /// What to play for [default: duel for `play`, `match` and `gauntlet`, otherwise goldfish]
    #[arg(long, global = true)]
    pub objective: Option<Objective>,
    /// policy, search, search:NODES, general, rules, cogas, random, model:DIR, engine (the engine's own AI),
    /// or a bot of your own: ws://…, wss://… or exec:COMMAND
    #[arg(long, global = true, default_value = "policy")]
    pub pilot: String,
    /// A model folder for `policy`, preferred to the shipped model; may be repeated
    #[arg(long, global = true, value_name = "DIR")]
    pub model: Vec<PathBuf>,
    /// How many positions a search may look at for one decision; 0 is its network alone
    #[arg(long, global = true, default_value_t = USUAL_NODES, value_name = "NODES")]
    #[arg(value_parser = pilot_name::nodes)]
    pub think: u32,
    /// Write every decision to a JSON Lines file in this folder
    #[arg(long, global = true, value_name = "DIR")]
    pub log: Option<PathBuf>,
    /// With --log: also write the engine's own frames, hidden information included
    #[arg(long, global = true, requires = "log")]
    log_frames: bool,
    /// How many games or decisions to work on at once [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// After SIGTERM or Ctrl-C, leave within this time [default: 8 for `serve` and `table`; `play`
    /// finishes its match]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    stop_timeout: Option<Duration>,
    /// Print the report as JSON
    #[arg(long, global = true)]
    json: bool,
    /// How to write the messages on stderr
    #[arg(long, global = true, value_enum, default_value_t = LogFormat::Text)]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LogFormat {
    Text,
    /// An object per line, with `timestamp`, `level` and `message`
    Json,
}

impl Shared {
    pub fn deck(&self) -> Result<Deck> {
        Ok(Deck::open(&self.deck)?)
    }

    /// `--deck` and the opponent's, which is the same unless it is named.
    pub fn decks(&self, opponents: Option<&str>) -> Result<[Deck; 2]> {
        // Standard input can be read only once, so the same list is not opened twice.
        let deck = self.deck()?;
        Ok([deck.clone(), opponents.map_or(Ok(deck), Deck::open)?])
    }

    pub fn threads(&self) -> usize {
        self.threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
    }

    pub fn pilot_options(&self) -> PilotOptions {
        let log =
            self.log.clone().map(|folder| LogOptions { folder, with_frames: self.log_frames });
        PilotOptions { model_folders: self.model.clone(), think: self.think, log }
    }

    /// The pilots of `--pilot`, for a measurement.
    pub fn measured_pilots(&self) -> Result<PilotFactory> {
        PilotFactory::for_measurement(&self.pilot, &self.pilot_options())
    }

    /// For duels by the thousand, in which the networks play alone unless `--think` is given.
    pub fn quick_pilots(&self, name: &str) -> Result<PilotFactory> {
        let think = if self.is_think_named { self.think } else { 0 };
        PilotFactory::for_measurement(name, &PilotOptions { think, ..self.pilot_options() })
    }

    pub fn pilots_of_the_field(&self) -> Result<PilotFactory> {
        self.quick_pilots("general").map(PilotFactory::without_logs)
    }

    /// Slow games are played for a time, unless their number was given.
    pub fn pace(&self, are_games_slow: bool) -> Pace {
        match (are_games_slow, self.are_games_named) {
            (false, _) => Pace::Quiet,
            (true, true) => Pace::Told,
            (true, false) => Pace::Within(TIME_FOR_A_FIGURE),
        }
    }

    /// The pilots of `--pilot`, for a seat. A match that `--stop-timeout` cuts short has failed.
    pub fn serving_pilots(&self) -> Result<PilotFactory> {
        self.pilots_until_stopped(self.stop_timeout, 1)
    }

    /// The pilots of `--pilot`, for a server.
    pub fn server_pilots(&self) -> Result<PilotFactory> {
        self.pilots_until_stopped(self.stop_timeout.or(Some(SERVERS_TIME_TO_STOP)), 0)
    }

    fn pilots_until_stopped(&self, limit: Option<Duration>, status: i32) -> Result<PilotFactory> {
        signals::listen_for_stop().context("cannot listen for signals")?;
        if let Some(limit) = limit {
            signals::limit_stop(limit, status);
        }
        PilotFactory::for_service(&self.pilot, &self.pilot_options())
    }

    /// Game i uses seed S + i.
    pub fn batch(&self, first_seed: u64, games: u64) -> Result<Batch> {
        if first_seed.checked_add(games).is_none() {
            return Err(usage("--seed plus --games is beyond the last 64-bit seed"));
        }
        Ok(Batch { first_seed, games, threads: self.threads() })
    }

    /// Prints a report. A reader who closes the pipe early, as `head` does, causes no error.
    pub fn report(&self, report: &(impl Serialize + Display)) -> Result<()> {
        let text = if self.json {
            safe_json(serde_json::to_string(report)?)
        } else {
            safe_text(&report.to_string())
        };
        // On a terminal, the warnings belong above the report.
        stderr::flush();
        signals::limit_stop(signals::TIME_TO_READ, 1);
        match writeln!(std::io::stdout(), "{text}") {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a number of seconds".into())
}
