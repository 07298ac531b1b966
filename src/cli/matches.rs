//! `deckpilot match`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ValueEnum, value_parser};

use super::engine_paths::EnginePaths;
use super::shared::Shared;
use super::strict::Strict;
use crate::arena::corpus::Corpus;
use crate::arena::duel::{self, Entrant, Match, MatchOptions, MatchPilots, Report, SideOfGame};
use crate::arena::known_cards::KnownCards;
use crate::arena::shim;
use crate::daemon::pilot_name::ENGINES_OWN_AI;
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
    /// Where to play. With neither --host nor --corpus, builtin takes the default's place
    #[arg(long, value_enum, default_value_t = Engine::Coworld)]
    engine: Engine,
    /// The Coworld host's program
    #[arg(long, env = "DECKPILOT_COWORLD_HOST", value_name = "PROGRAM")]
    host: Option<PathBuf>,
    /// A Coworld corpus: the folder with the card data and the two decks; in the simulator and on
    /// Phase, --deck and --opponent-deck replace its decks
    #[arg(long, env = "COGAME_CORPUS_DIR", value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// The deck that is rotated with --deck, except on the Coworld host [default: the same one]
    #[arg(long, value_name = "NAME|FILE")]
    opponent_deck: Option<String>,
    /// How well the engine's own AI plays, such as Hard on Phase
    #[arg(long)]
    level: Option<String>,
    /// In the simulator and on Phase: attack with none, one or all, and block with one at most, as
    /// on the Coworld host [default: only with a corpus's decks]
    #[arg(long)]
    host_limits: bool,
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
    /// The built-in simulator, which is by far the fastest
    Builtin,
    /// The real host, started anew for each game
    Coworld,
    /// Phase without the host, which is much faster
    Phase,
    /// Argentum's rules engine; B must be `engine`
    Argentum,
    /// Forge's WebAssembly build
    Forge,
}

impl Arguments {
    /// The derived parser does not say whether `--engine` was given, or is at its default.
    pub fn settle_engine(&mut self, matches: &ArgMatches) {
        let is_named = matches.value_source("engine") != Some(ValueSource::DefaultValue);
        if !is_named && self.host.is_none() && self.corpus.is_none() {
            self.engine = Engine::Builtin;
        }
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let options = MatchOptions {
        batch: shared.batch(arguments.seed, arguments.games)?,
        objective: shared.objective.unwrap_or(Objective::Duel),
        until_clear: arguments.until_clear,
        journal: arguments.resume.clone(),
        model_folders: shared.model.clone(),
        think: shared.think,
        level: level(arguments)?,
        host_limits: arguments.host_limits,
    };
    let report = match arguments.engine {
        Engine::Builtin => in_simulator(options, arguments, shared)?,
        Engine::Argentum | Engine::Forge if arguments.host_limits => {
            return Err(usage("--host-limits is for the simulator and Phase"));
        }
        Engine::Coworld => on_hosts(options, arguments, shared)?,
        Engine::Phase => on_phase(options, arguments, shared)?,
        Engine::Argentum if arguments.b != ENGINES_OWN_AI => {
            return Err(usage(
                "on Argentum, B must be `engine`: two pilots meet on its server, through \
                 `play argentum`",
            ));
        }
        Engine::Argentum => on_other(shim::Engine::Argentum, options, arguments, shared)?,
        Engine::Forge => on_other(shim::Engine::Forge, options, arguments, shared)?,
    };
    shared.report(&report)?;
    if report.a.unfinished == report.a.games {
        bail!("no game finished");
    }
    arguments.strict.check(report.fallbacks())
}

fn level(arguments: &Arguments) -> Result<Option<&'static str>> {
    let Some(typed) = &arguments.level else { return Ok(None) };
    let engine = match arguments.engine {
        Engine::Coworld => return Err(usage("--level: the Coworld host has no AI of its own")),
        Engine::Builtin => return Err(usage("--level: the simulator has no AI of its own")),
        _ if arguments.b != ENGINES_OWN_AI => {
            return Err(usage("--level is for the engine's own AI, so B must be `engine`"));
        }
        Engine::Phase => shim::Engine::Phase,
        Engine::Argentum => shim::Engine::Argentum,
        Engine::Forge => shim::Engine::Forge,
    };
    engine.level(typed).map(Some)
}

fn names_decks(arguments: &Arguments, shared: &Shared) -> bool {
    arguments.opponent_deck.is_some() || shared.deck != "madness"
}

fn corpus(arguments: &Arguments) -> Result<Corpus> {
    let Some(folder) = &arguments.corpus else {
        return Err(usage("name a corpus folder with --corpus or COGAME_CORPUS_DIR"));
    };
    Corpus::open(folder).map_err(|error| usage(format!("--corpus: {error:#}")))
}

fn on_hosts(options: MatchOptions, arguments: &Arguments, shared: &Shared) -> Result<Report> {
    if arguments.opponent_deck.is_some() {
        return Err(usage(
            "on the Coworld host the decks are the corpus's, so --opponent-deck has no place: \
             --engine phase plays any two lists",
        ));
    }
    if names_decks(arguments, shared) {
        tracing::warn!("the Coworld host plays its corpus's decks, so --deck is not used");
    }
    let entrant = |name| Entrant::named(name, &shared.pilot_options());
    let entrants = [entrant(&arguments.a)?, entrant(&arguments.b)?];
    let corpus = corpus(arguments)?;
    let Some(program) = &arguments.host else {
        return Err(usage("name the host's program with --host or DECKPILOT_COWORLD_HOST"));
    };
    let contest = Match::with_corpus("coworld", &corpus, options);
    duel::play_on_hosts(&contest, program, &corpus, &entrants)
}

fn in_simulator(options: MatchOptions, arguments: &Arguments, shared: &Shared) -> Result<Report> {
    if [&arguments.a, &arguments.b].iter().any(|name| *name == ENGINES_OWN_AI) {
        return Err(usage("the simulator has no AI of its own: name a pilot, or an --engine"));
    }
    let corpus = arguments.corpus.is_some().then(|| corpus(arguments)).transpose()?;
    let contest = with_any_decks("builtin", corpus.as_ref(), options, arguments, shared)?;
    with_pilots(arguments, shared, |pilots| {
        let known = KnownCards::read(corpus.as_ref().map(Corpus::card_data).as_deref())?;
        duel::play_in_simulator(&contest, &known, pilots)
    })
}

fn on_phase(options: MatchOptions, arguments: &Arguments, shared: &Shared) -> Result<Report> {
    let corpus = arguments.corpus.is_some().then(|| corpus(arguments)).transpose()?;
    let contest = with_any_decks("phase", corpus.as_ref(), options, arguments, shared)?;
    // A corpus has every card of its own decks.
    let decks = if contest.is_of_corpus { &[][..] } else { &contest.decks.each_ref() };
    let launcher = || arguments.paths.phase.launcher(corpus.as_ref().map(Corpus::card_data), decks);
    with_pilots(arguments, shared, |pilots| duel::play_on_shims(&contest, &launcher()?, pilots))
}

fn on_other(
    engine: shim::Engine,
    options: MatchOptions,
    arguments: &Arguments,
    shared: &Shared,
) -> Result<Report> {
    let contest = with_any_decks(engine.key(), None, options, arguments, shared)?;
    let launcher = || arguments.paths.launcher(engine, &contest.decks.each_ref());
    with_pilots(arguments, shared, |pilots| duel::play_on_shims(&contest, &launcher()?, pilots))
}

/// Those of the corpus, unless others are named.
fn with_any_decks(
    engine: &'static str,
    corpus: Option<&Corpus>,
    options: MatchOptions,
    arguments: &Arguments,
    shared: &Shared,
) -> Result<Match> {
    if let Some(corpus) = corpus.filter(|_| !names_decks(arguments, shared)) {
        return Ok(Match::with_corpus(engine, corpus, options));
    }
    let opponent_deck_name = arguments.opponent_deck.as_ref().unwrap_or(&shared.deck);
    Ok(Match {
        engine,
        decks: shared.decks(arguments.opponent_deck.as_deref())?,
        deck_names: [shared.deck.clone(), opponent_deck_name.clone()],
        is_of_corpus: false,
        options,
    })
}

/// The pilots are loaded first, so that a wrong name is reported before a shim is compiled.
fn with_pilots(
    arguments: &Arguments,
    shared: &Shared,
    play: impl FnOnce(&MatchPilots) -> Result<Report>,
) -> Result<Report> {
    let Arguments { a, b, lessons: lessons_file, .. } = arguments;
    let pilots = MatchPilots::named(a, b, &shared.pilot_options())?;
    let learning_sides = if lessons_file.is_some() { 1 + usize::from(a == b) } else { 0 };
    let lessons = DuelRecorder::default();
    let learn = |SideOfGame { game, side, decisions, tally }| {
        lessons.add(game, side, &decisions, tally.result());
    };
    let report = play(&pilots.observed(learning_sides, &learn))?;
    lessons_file.iter().try_for_each(|path| lessons.save(path))?;
    Ok(report)
}
