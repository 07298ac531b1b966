//! The command line: arguments in, report out.

mod audit;
mod blanks;
mod compare;
mod deck;
mod doctor;
mod engine_paths;
mod environment;
mod goldfish;
mod lab;
mod listening;
mod matches;
mod mulligan;
mod play;
mod serve;
mod shared;
mod table;
mod verify;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use self::shared::{LogFormat, Shared};
use crate::deck::DeckError;
use crate::engines::Unseated;
use crate::goldfish_sim::SimDeckError;
use crate::usage::UsageError;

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
    Match(matches::Arguments),
    /// Count what went wrong in game logs, and compare them with the host's result
    Audit(audit::Arguments),
    /// Compare the built-in simulator's games with an engine's, and report every difference
    Verify(verify::Arguments),
    /// Say which engines and which ONNX runtime are found, and how to get the rest
    Doctor(doctor::Arguments),
    /// Games, features and labels for scripts/train
    #[command(hide = true)]
    Lab(lab::Arguments),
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
        Command::Match(arguments) => matches::run(&arguments, &shared),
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
    let bad_input = error.is::<UsageError>()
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
    // `init` would also forward the `log` crate, where tungstenite traces URLs with their tokens.
    let _ = match format {
        LogFormat::Text => tracing::subscriber::set_global_default(subscriber.finish()),
        LogFormat::Json => {
            tracing::subscriber::set_global_default(subscriber.json().flatten_event(true).finish())
        }
    };
}
