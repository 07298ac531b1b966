//! The command line: arguments in, report out.

mod audit;
mod compare;
mod crew;
mod deck;
mod doctor;
mod duel;
mod engines;
mod environment;
mod goldfish;
mod lab;
mod listening;
mod lists;
mod mulligan;
mod play;
mod serve;
mod table;
mod verify;

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use serde::Serialize;
use tracing_subscriber::EnvFilter;

use crate::deck::{Deck, DeckError};
use crate::engines::Unseated;
use crate::goldfish_sim::SimDeckError;
use crate::protocol::Objective;

#[derive(Parser)]
#[command(name = "deckpilot", version, about)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Shared options")]
    shared: Shared,
}

#[derive(Subcommand)]
enum Command {
    /// Answer bridge requests over stdio, a child process or a WebSocket
    Serve(serve::Arguments),
    /// Take a seat in an engine's own protocol
    #[command(subcommand)]
    Play(play::Engine),
    /// Play with the pilot's advice, and watch its games, in a browser
    Table(table::Arguments),
    /// Measure how fast a deck wins against an opponent who does nothing
    Goldfish(goldfish::Arguments),
    /// Say whether to keep an opening hand, and what to put on the bottom
    Mulligan(mulligan::Arguments),
    /// Read a deck list in any common format, and print it
    Deck(deck::Arguments),
    /// Say which of two lists wins faster, on paired shuffles
    Compare(compare::Arguments),
    /// Play two pilots against each other, with seats and decks rotated
    Match(duel::Arguments),
    /// Count what went wrong in game logs, and compare them with the host's result
    Audit(audit::Arguments),
    /// Compare the built-in table's games with an engine's, and report every difference
    Verify(verify::Arguments),
    /// Say which engines and which ONNX runtime are found, and how to get the rest
    Doctor(doctor::Arguments),
    /// Games, features and labels for scripts/train
    #[command(hide = true)]
    Lab(lab::Arguments),
}

#[derive(Args)]
struct Shared {
    /// A shipped deck, a deck list in any common format, or `-` for standard input
    #[arg(long, global = true, default_value = "madness", value_name = "madness|tron|FILE")]
    deck: String,
    /// What to play for [default: duel for `play` and `match`, otherwise goldfish]
    #[arg(long, global = true)]
    objective: Option<Objective>,
    /// policy, rules, cogas, random, model:DIR, engine (the engine's own AI), or a bot of your own: ws://…, wss://… or exec:COMMAND
    #[arg(long, global = true, default_value = "policy")]
    pilot: String,
    /// A model folder for `policy`, preferred to the shipped model; may be repeated
    #[arg(long, global = true, value_name = "DIR")]
    model: Vec<PathBuf>,
    /// Write every decision to a JSON Lines file in this folder
    #[arg(long, global = true, value_name = "DIR")]
    log: Option<PathBuf>,
    /// With --log: also write the engine's own frames, hidden information included
    #[arg(long, global = true, requires = "log")]
    log_frames: bool,
    /// How many games or decisions to work on at once [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the report as JSON
    #[arg(long, global = true)]
    json: bool,
    /// How to write the messages on stderr
    #[arg(long, global = true, value_enum, default_value_t = LogFormat::Text)]
    log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LogFormat {
    Text,
    /// An object per line, with `timestamp`, `level` and `message`
    Json,
}

impl Shared {
    fn deck(&self) -> Result<Deck> {
        Ok(Deck::open(&self.deck)?)
    }

    fn threads(&self) -> usize {
        self.threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
    }

    /// A reader who closes the pipe has read enough.
    fn report(&self, report: &(impl Serialize + Display)) -> Result<()> {
        let text = if self.json { serde_json::to_string(report)? } else { report.to_string() };
        match writeln!(std::io::stdout(), "{text}") {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a number of seconds".into())
}

/// Bad usage or input: exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn usage(message: impl Into<String>) -> anyhow::Error {
    Usage(message.into()).into()
}

/// Game i uses seed S + i.
fn seeds(first: u64, games: u64) -> Result<std::ops::Range<u64>> {
    Ok(first
        ..first
            .checked_add(games)
            .ok_or_else(|| usage("--seed plus --games is beyond the last 64-bit seed"))?)
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let words: Vec<String> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let matches = environment::with_variables(CommandLine::command(), &words).get_matches();
    let CommandLine { command, shared } =
        CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    start_logging(shared.log_format);
    let outcome = match command {
        Command::Goldfish(arguments) => goldfish::run(&arguments, &shared),
        Command::Mulligan(arguments) => mulligan::run(&arguments, &shared),
        Command::Deck(arguments) => deck::run(&arguments, &shared),
        Command::Compare(arguments) => compare::run(&arguments, &shared),
        Command::Serve(arguments) => serve::run(&arguments, &shared),
        Command::Play(engine) => play::run(&engine, &shared),
        Command::Table(arguments) => table::run(&arguments, &shared),
        Command::Match(arguments) => duel::run(&arguments, &shared),
        Command::Audit(arguments) => audit::run(&arguments, &shared),
        Command::Verify(arguments) => verify::run(&arguments, &shared),
        Command::Doctor(arguments) => doctor::run(&arguments, &shared),
        Command::Lab(arguments) => lab::run(&arguments, &shared),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    match shared.log_format {
        LogFormat::Text => drop(writeln!(std::io::stderr(), "error: {error:#}")),
        LogFormat::Json => tracing::error!("{error:#}"),
    }
    let bad_input = error.is::<Usage>()
        || error.is::<DeckError>()
        || error.is::<SimDeckError>()
        || matches!(error.downcast_ref(), Some(Unseated::BadInput(_)));
    ExitCode::from(if bad_input { 2 } else { 1 })
}

fn start_logging(format: LogFormat) {
    let filter =
        EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("deckpilot=info"));
    let subscriber = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_ansi(std::io::stderr().is_terminal())
        .with_writer(std::io::stderr)
        .log_internal_errors(false);
    // Records of the `log` crate are not bridged: the WebSocket library traces whole URLs there, tokens included.
    let _ = match format {
        LogFormat::Text => tracing::subscriber::set_global_default(subscriber.finish()),
        LogFormat::Json => {
            tracing::subscriber::set_global_default(subscriber.json().flatten_event(true).finish())
        }
    };
}
