//! `deckpilot match`

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::crew::{Crew, OUTSIDE_BOT};
use super::engines::{ENGINES_OWN_AI, EnginePaths};
use super::{Shared, seeds, usage};
use crate::arena::corpus::{Corpus, DECK_IDS};
use crate::arena::duel::{Entrant, Fixture, Game, Journal, Report, clear_after};
use crate::arena::host::Host;
use crate::arena::parallel::play_games;
use crate::arena::recorded::RecordedPilot;
use crate::arena::seated::Tally;
use crate::arena::shim::{self, Launcher, Shim};
use crate::deck::Deck;
use crate::lab::duels::Lessons;
use crate::protocol::Objective;

#[derive(Args)]
pub struct Arguments {
    /// The pilot that the report is about, named as for --pilot; on the Coworld host, bot:COMMAND starts an outside bot
    a: String,
    /// Its opponent, named likewise; `engine` is the engine's own AI
    b: String,
    /// How many games to play; every four give each pilot each deck in each seat
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Game i uses seed S + i if i is even, and the next game has the same deal with the pilots swapped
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
    seeds(arguments.seed, arguments.games)?;
    let report = match arguments.engine {
        Engine::Coworld => on_hosts(arguments, shared)?,
        Engine::Phase => {
            let corpus = corpus(arguments)?;
            let launcher = || Ok(Launcher::phase(&arguments.paths.phase, Some(corpus.card_data())));
            on_shims(&Match::with_corpus("phase", &corpus, arguments, shared), launcher)?
        }
        Engine::Argentum if arguments.b != ENGINES_OWN_AI => {
            return Err(usage(
                "on Argentum, B must be `engine`: two pilots meet on its server, through `play argentum`",
            ));
        }
        Engine::Argentum | Engine::Forge => {
            let engine = if arguments.engine == Engine::Forge {
                shim::Engine::Forge
            } else {
                shim::Engine::Argentum
            };
            let deck_names = [
                shared.deck.clone(),
                arguments.opponent_deck.clone().unwrap_or(shared.deck.clone()),
            ];
            let deck = shared.deck()?;
            let decks =
                [deck.clone(), arguments.opponent_deck.as_deref().map_or(Ok(deck), Deck::open)?];
            on_shims(&Match { engine: engine.key(), decks, deck_names, arguments, shared }, || {
                arguments.paths.launcher(engine)
            })?
        }
    };
    shared.report(&report)?;
    if report.a.unfinished == report.a.games {
        bail!("no game finished");
    }
    Ok(())
}

fn corpus(arguments: &Arguments) -> Result<Corpus> {
    if arguments.opponent_deck.is_some() {
        return Err(usage(
            "on Coworld and Phase the decks are the corpus's, so --opponent-deck has no place",
        ));
    }
    let folder = arguments.corpus.as_deref();
    let folder =
        folder.ok_or_else(|| usage("name a corpus folder with --corpus or COGAME_CORPUS_DIR"))?;
    Corpus::open(folder).map_err(|error| usage(format!("--corpus: {error:#}")))
}

enum Side {
    Pilot(Crew),
    Bot(Vec<String>),
}

fn on_hosts(arguments: &Arguments, shared: &Shared) -> Result<Report> {
    let side = |name: &str| match name.strip_prefix(OUTSIDE_BOT) {
        Some(command) => shlex::split(command)
            .filter(|words| !words.is_empty())
            .map(Side::Bot)
            .ok_or_else(|| usage("bot: needs a command, with its quotes closed")),
        None => Crew::new(name, shared).map(Side::Pilot),
    };
    let sides = [side(&arguments.a)?, side(&arguments.b)?];
    let (corpus, program) = (corpus(arguments)?, arguments.host.as_deref());
    let program = program
        .ok_or_else(|| usage("name the host's program with --host or DECKPILOT_COWORLD_HOST"))?;
    let enter = |side: usize| match &sides[side] {
        Side::Pilot(crew) => crew.hire().map(Box::new).map(Entrant::Pilot),
        Side::Bot(command) => Ok(Entrant::Bot(command.clone())),
    };
    let names = sides.each_ref().map(|side| match side {
        Side::Pilot(crew) => crew.name.clone(),
        Side::Bot(words) => format!("{OUTSIDE_BOT}{}", words.join(" ")),
    });
    Match::with_corpus("coworld", &corpus, arguments, shared).play(
        names,
        || Ok([enter(0)?, enter(1)?]),
        |entrants, fixture, _| {
            Ok(fixture.play_on_host(
                Host::start(program, &corpus, fixture.rotation.decks, fixture.seed)?,
                entrants,
            ))
        },
    )
}

fn on_shims(contest: &Match, launcher: impl Fn() -> Result<Launcher>) -> Result<Report> {
    let (Arguments { a, b, lessons: lessons_file, .. }, shared) =
        (contest.arguments, contest.shared);
    let mut crews = vec![Crew::new(a, shared)?];
    if b != ENGINES_OWN_AI {
        crews.push(if a == b { crews[0].twin() } else { Crew::new(b, shared)? });
    }
    let (launcher, lessons) = (launcher()?, Lessons::default());
    let learners = if lessons_file.is_none() { 0 } else { 1 + usize::from(a == b) };
    let names =
        [0, 1].map(|side| crews.get(side).map_or(ENGINES_OWN_AI, |crew| &crew.name).to_owned());
    let start = || {
        Ok((
            crews.iter().map(Crew::hire).collect::<Result<Vec<RecordedPilot>>>()?,
            Shim::start(&launcher)?,
        ))
    };
    let report = contest.play(names, start, |(pilots, shim), fixture, game| {
        pilots.iter_mut().take(learners).for_each(|pilot| pilot.decisions = Some(Vec::new()));
        let tallies = fixture.play_on_shim(shim, pilots, &contest.decks)?;
        for (side, (pilot, tally)) in pilots.iter_mut().zip(tallies).enumerate().take(learners) {
            lessons.add((game, side), &pilot.decisions.take().unwrap_or_default(), tally.result());
        }
        Ok(tallies)
    })?;
    lessons_file.iter().try_for_each(|path| lessons.save(path))?;
    Ok(report)
}

struct Match<'a> {
    engine: &'static str,
    decks: [Deck; 2],
    deck_names: [String; 2],
    arguments: &'a Arguments,
    shared: &'a Shared,
}

impl<'a> Match<'a> {
    fn with_corpus(
        engine: &'static str,
        corpus: &Corpus,
        arguments: &'a Arguments,
        shared: &'a Shared,
    ) -> Self {
        Self {
            engine,
            decks: corpus.decks.clone(),
            deck_names: DECK_IDS.map(String::from),
            arguments,
            shared,
        }
    }

    fn play<Worker>(
        &self,
        pilots: [String; 2],
        start: impl Fn() -> Result<Worker> + Sync,
        play: impl Fn(&mut Worker, &Fixture, u64) -> Result<[Tally; 2]> + Sync,
    ) -> Result<Report> {
        let Arguments { games, seed, until_clear, .. } = *self.arguments;
        let objective = self.shared.objective.unwrap_or(Objective::Duel);
        let settings = json!({
            "engine": self.engine, "pilots": pilots, "seed": seed, "objective": objective,
            "decks": self.decks.each_ref().map(Deck::choice), "models": self.shared.model,
        });
        let opened = self.arguments.resume.as_ref().map(|path| {
            Journal::open(path, &settings)
                .map_err(|error| usage(format!("--resume {}: {error:#}", path.display())))
        });
        let journal = Mutex::new(opened.transpose()?.unwrap_or_default());
        let journal = || journal.lock().unwrap_or_else(PoisonError::into_inner);
        let enough = || until_clear.then(|| clear_after(&journal().first_games(games))).flatten();
        let is_clear = AtomicBool::new(enough().is_some());
        play_games(games, self.shared.threads(), start, |worker, number| {
            if !is_clear.load(Ordering::Relaxed) && !journal().has(number) {
                let tallies = play(worker, &Fixture::new(seed, number, objective), number)?;
                journal().add(Game { number, tallies });
                is_clear.fetch_or(enough().is_some(), Ordering::Relaxed);
            }
            Ok(())
        })?;
        // Games that other threads finished after the verdict are left out, so that it is the same at any count.
        let counted = enough().map_or(games, |games| games as u64);
        Ok(Report::new(
            self.engine,
            pilots,
            self.deck_names.clone(),
            seed,
            &journal().first_games(counted),
        ))
    }
}
