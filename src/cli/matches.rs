//! `deckpilot match`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};

use super::engine_paths::EnginePaths;
use super::shared::Shared;
use super::strict::Strict;
use crate::arena::corpus::Corpus;
use crate::arena::duel::{self, Entrant, Match, MatchOptions, Report, ShimPilots, SideOfGame};
use crate::arena::shim::{self, Launcher};
use crate::daemon::pilot_name::ENGINES_OWN_AI;
use crate::deck::Deck;
use crate::lab::duels::DuelRecorder;
use crate::protocol::Objective;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// The pilot that the report is about, named as for --pilot; on the Coworld host, bot:COMMAND
    /// starts an outside bot
    a: String,
    /// Its opponent, named likewise; `engine` is the engine's own AI
    b: String,
    /// How many games to play; every four give each pilot each deck in each seat
    #[arg(long, default_value_t = 20, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Game i uses seed S + i if i is even, and the next game has the same deal with the pilots
    /// swapped
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Stop before --games once a sequential test says which pilot is stronger
    #[arg(long)]
    until_clear: bool,
    /// Keep each finished game in this file, and go on from those that it already has
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Where to play
    #[arg(long, value_enum, default_value_t = Engine::Coworld)]
    engine: Engine,
    /// The Coworld host's program
    #[arg(long, env = "DECKPILOT_COWORLD_HOST", value_name = "PROGRAM")]
    host: Option<PathBuf>,
    /// A Coworld corpus: the folder with the card data and the two decks
    #[arg(long, env = "COGAME_CORPUS_DIR", value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// On Argentum and Forge: the deck that is rotated with --deck [default: the same one]
    #[arg(long, value_name = "madness|tron|FILE")]
    opponent_deck: Option<String>,
    /// For scripts/train: write A's decisions as tensors, and B's if it has the same name
    #[arg(long, hide = true, conflicts_with = "resume")]
    lessons: Option<PathBuf>,
    #[command(flatten)]
    strict: Strict,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Engine {
    /// The real host, started anew for each game
    Coworld,
    /// Phase without the host, which is much faster
    Phase,
    /// Argentum's rules engine; B must be `engine`
    Argentum,
    /// Forge's WebAssembly build
    Forge,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let options = MatchOptions {
        batch: shared.batch(arguments.seed, arguments.games)?,
        objective: shared.objective.unwrap_or(Objective::Duel),
        until_clear: arguments.until_clear,
        journal: arguments.resume.clone(),
        model_folders: shared.model.clone(),
    };
    let report = match arguments.engine {
        Engine::Coworld => on_hosts(options, arguments, shared)?,
        Engine::Phase => {
            let corpus = corpus(arguments)?;
            let launcher = || Ok(Launcher::phase(&arguments.paths.phase, Some(corpus.card_data())));
            on_shims(&Match::with_corpus("phase", &corpus, options), launcher, arguments, shared)?
        }
        Engine::Argentum if arguments.b != ENGINES_OWN_AI => {
            return Err(usage(
                "on Argentum, B must be `engine`: two pilots meet on its server, through \
                 `play argentum`",
            ));
        }
        Engine::Argentum => with_own_decks(shim::Engine::Argentum, options, arguments, shared)?,
        Engine::Forge => with_own_decks(shim::Engine::Forge, options, arguments, shared)?,
    };
    shared.report(&report)?;
    if report.a.unfinished == report.a.games {
        bail!("no game finished");
    }
    arguments.strict.check(report.fallbacks())
}

fn corpus(arguments: &Arguments) -> Result<Corpus> {
    if arguments.opponent_deck.is_some() {
        return Err(usage(
            "on Coworld and Phase the decks are the corpus's, so --opponent-deck has no place",
        ));
    }
    let Some(folder) = &arguments.corpus else {
        return Err(usage("name a corpus folder with --corpus or COGAME_CORPUS_DIR"));
    };
    Corpus::open(folder).map_err(|error| usage(format!("--corpus: {error:#}")))
}

fn on_hosts(options: MatchOptions, arguments: &Arguments, shared: &Shared) -> Result<Report> {
    let entrant = |name| Entrant::named(name, &shared.pilot_options());
    let entrants = [entrant(&arguments.a)?, entrant(&arguments.b)?];
    let corpus = corpus(arguments)?;
    let Some(program) = &arguments.host else {
        return Err(usage("name the host's program with --host or DECKPILOT_COWORLD_HOST"));
    };
    let contest = Match::with_corpus("coworld", &corpus, options);
    duel::play_on_hosts(&contest, program, &corpus, &entrants)
}

fn with_own_decks(
    engine: shim::Engine,
    options: MatchOptions,
    arguments: &Arguments,
    shared: &Shared,
) -> Result<Report> {
    // Standard input can be read only once, so the same list is not opened twice.
    let deck = shared.deck()?;
    let opponent_deck = arguments.opponent_deck.as_deref().map_or(Ok(deck.clone()), Deck::open)?;
    let opponent_deck_name = arguments.opponent_deck.as_ref().unwrap_or(&shared.deck);
    let contest = Match {
        engine: engine.key(),
        decks: [deck, opponent_deck],
        deck_names: [shared.deck.clone(), opponent_deck_name.clone()],
        options,
    };
    on_shims(&contest, || arguments.paths.launcher(engine), arguments, shared)
}

/// The pilots are loaded first, so that a wrong name is reported before a shim is compiled.
fn on_shims(
    contest: &Match,
    launcher: impl FnOnce() -> Result<Launcher>,
    arguments: &Arguments,
    shared: &Shared,
) -> Result<Report> {
    let Arguments { a, b, lessons: lessons_file, .. } = arguments;
    let pilots = ShimPilots::named(a, b, &shared.pilot_options())?;
    let learning_sides = if lessons_file.is_some() { 1 + usize::from(a == b) } else { 0 };
    let lessons = DuelRecorder::default();
    let learn = |SideOfGame { game, side, decisions, tally }| {
        lessons.add(game, side, &decisions, tally.result());
    };
    let report = duel::play_on_shims(contest, &launcher()?, &pilots, learning_sides, learn)?;
    lessons_file.iter().try_for_each(|path| lessons.save(path))?;
    Ok(report)
}
