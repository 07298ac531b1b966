//! The command line: arguments in, report out.

mod against;
mod audit;
mod blanks;
mod cards;
mod compare;
mod deck;
mod doctor;
mod engine_paths;
mod environment;
mod gauntlet;
mod given_secrets;
mod goldfish;
mod health;
mod lab;
mod listening;
mod matches;
mod messages;
mod mulligan;
mod play;
mod review;
mod serve;
mod shared;
mod strict;
mod table;
mod train;
mod verify;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::shared::Shared;
use crate::deck::DeckError;
use crate::engines::Unseated;
use crate::goldfish::SetupError;
use crate::output::{safe_text, stderr};
use crate::transport::signals;
use crate::usage::UsageError;

const BAD_INPUT: u8 = 2;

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
    /// Duel the pilot, goldfish with its advice, and review games, in a browser
    Table(table::Arguments),
    /// Measure how fast a deck wins against an opponent who does nothing
    Goldfish(goldfish::Arguments),
    /// Say whether to keep an opening hand, and what to put on the bottom
    Mulligan(mulligan::Arguments),
    /// Read a deck list in any common format, and print it
    Deck(deck::Arguments),
    /// Fill the store of card text, look a card up, or check which cards play exactly
    #[command(subcommand)]
    Cards(cards::Job),
    /// Play a list against a field, and give each matchup
    Gauntlet(gauntlet::Arguments),
    /// Say which of two lists wins faster, or more often, on paired games
    Compare(compare::Arguments),
    /// Play two pilots against each other, with seats and decks rotated
    Match(matches::Arguments),
    /// Count what went wrong in game logs, and compare them with the host's result
    Audit(audit::Arguments),
    /// Say where a duel was won and lost, and what each decision cost
    Review(review::Arguments),
    /// Compare the built-in simulator's games with an engine's, and report every difference
    Verify(verify::Arguments),
    /// Sharpen a model for one list, in the built-in simulator
    Train(train::Arguments),
    /// Say which engines and which ONNX runtime are found, and how to get the rest
    Doctor(doctor::Arguments),
    /// Ask a running server whether it answers, as a container's health check does
    Health(health::Arguments),
    /// Games, features and labels for scripts/train
    #[command(hide = true)]
    Lab(lab::Arguments),
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let words: Vec<String> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    given_secrets::keep(&words);
    let status = match parse(&words) {
        Ok(CommandLine { command, shared }) => {
            messages::start(shared.log_format);
            let outcome = run_command(command, &shared);
            outcome.map_or_else(|error| fail(&error, &shared), |()| ExitCode::SUCCESS)
        }
        Err(error) if error.use_stderr() => {
            given_secrets::keep_every_suspect(&words);
            stderr::write_line(&safe_text(error.to_string().trim_end()));
            ExitCode::from(BAD_INPUT)
        }
        Err(help) => help.exit(),
    };
    stderr::flush();
    status
}

fn parse(words: &[String]) -> Result<CommandLine, clap::Error> {
    let matches = environment::with_variables(CommandLine::command(), words).try_get_matches()?;
    let mut line = CommandLine::from_arg_matches(&matches)?;
    let is_named = |matches: &ArgMatches, flag| {
        matches.ids().any(|id| id == flag)
            && matches.value_source(flag) != Some(ValueSource::DefaultValue)
    };
    line.shared.is_deck_named = is_named(&matches, "deck");
    line.shared.is_think_named = is_named(&matches, "think");
    line.shared.are_games_named = matches.subcommand().is_some_and(|it| is_named(it.1, "games"));
    if let (Command::Match(arguments), Some((_, given))) = (&mut line.command, matches.subcommand())
    {
        arguments.settle_engine(given);
    }
    Ok(line)
}

fn run_command(command: Command, shared: &Shared) -> Result<()> {
    signals::obey_as_first_process().context("cannot listen for signals")?;
    if matches!(command, Command::Serve(_) | Command::Play(_) | Command::Table(_)) {
        signals::hold_hang_ups().context("cannot listen for signals")?;
    }
    match command {
        Command::Goldfish(arguments) => goldfish::run(&arguments, shared),
        Command::Mulligan(arguments) => mulligan::run(&arguments, shared),
        Command::Deck(arguments) => deck::run(&arguments, shared),
        Command::Cards(job) => cards::run(&job, shared),
        Command::Compare(arguments) => compare::run(&arguments, shared),
        Command::Gauntlet(arguments) => gauntlet::run(&arguments, shared),
        Command::Serve(arguments) => serve::run(&arguments, shared),
        Command::Play(engine) => play::run(&engine, shared),
        Command::Table(arguments) => table::run(&arguments, shared),
        Command::Match(arguments) => matches::run(&arguments, shared),
        Command::Audit(arguments) => audit::run(&arguments, shared),
        Command::Review(arguments) => review::run(&arguments, shared),
        Command::Verify(arguments) => verify::run(&arguments, shared),
        Command::Train(arguments) => train::run(&arguments, shared),
        Command::Doctor(arguments) => doctor::run(&arguments, shared),
        Command::Health(arguments) => health::run(&arguments, shared),
        Command::Lab(arguments) => lab::run(&arguments, shared),
    }
}

fn fail(error: &anyhow::Error, shared: &Shared) -> ExitCode {
    messages::error(shared.log_format, &format!("{error:#}"));
    let bad_input = error.is::<UsageError>()
        || error.is::<DeckError>()
        || error.is::<SetupError>()
        || matches!(error.downcast_ref(), Some(Unseated::BadInput(_)));
    if bad_input { ExitCode::from(BAD_INPUT) } else { ExitCode::FAILURE }
}
