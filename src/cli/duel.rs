//! `deckpilot match`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::crew::Crew;
use super::{PhasePython, Shared, seeds, usage};
use crate::arena::corpus::Corpus;
use crate::arena::duel::{self, Report, Rotation};
use crate::arena::host::Host;
use crate::arena::parallel::play_games;
use crate::arena::phase::{Deal, PhaseEngine};
use crate::protocol::Objective;

#[derive(Args)]
pub struct Arguments {
    /// The pilot that the report is about, named as for --pilot
    a: String,
    /// Its opponent
    b: String,
    /// How many games to play; every four give each pilot each deck in each seat
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Where to play
    #[arg(long, value_enum, default_value_t = Engine::Coworld)]
    engine: Engine,
    /// The Coworld host's program
    #[arg(long, env = "DECKPILOT_COWORLD_HOST", value_name = "PROGRAM")]
    host: Option<PathBuf>,
    /// A Coworld corpus: the folder with the card data and the two decks
    #[arg(long, env = "COGAME_CORPUS_DIR", value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    phase: PhasePython,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// The real host, started anew for each game
    Coworld,
    /// Phase without the host, which is much faster
    Phase,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let first_seed = seeds(arguments.seed, arguments.games)?.start;
    let folder =
        arguments.corpus.as_deref().ok_or_else(|| usage("name a corpus folder with --corpus or COGAME_CORPUS_DIR"))?;
    let corpus = Corpus::open(folder).map_err(|error| usage(format!("--corpus: {error:#}")))?;
    let objective = shared.objective.unwrap_or(Objective::Duel);
    let a = Crew::new(&arguments.a, shared)?;
    let b = if arguments.b == arguments.a { a.clone() } else { Crew::new(&arguments.b, shared)? };
    let hire = || Ok([a.hire()?, b.hire()?]);

    let (engine, tallies) = match arguments.engine {
        Engine::Coworld => {
            let program = arguments.host.as_deref();
            let program =
                program.ok_or_else(|| usage("name the host's program with --host or DECKPILOT_COWORLD_HOST"))?;
            let play = |pilots: &mut _, game| {
                let (seed, rotation) = (first_seed + game, Rotation::of_game(game));
                let host = Host::start(program, &corpus, rotation.decks, seed)?;
                Ok(duel::play_game(pilots, ("coworld", objective), (seed, &rotation), |seats| host.play(seats)))
            };
            ("coworld", play_games(arguments.games, shared.threads(), hire, play)?)
        }
        Engine::Phase => {
            let start = || Ok((hire()?, PhaseEngine::start(&arguments.phase.python, Some(corpus.card_data()))?));
            let play = |(pilots, engine): &mut (_, PhaseEngine), game| {
                let (seed, rotation) = (first_seed + game, Rotation::of_game(game));
                let decks = rotation.decks.map(|index| corpus.decks[index].names());
                let deal = Deal { decks, seed, first_player: None, goldfish_turns: None, libraries: Vec::new() };
                Ok(duel::play_game(pilots, ("phase", objective), (seed, &rotation), |seats| engine.play(&deal, seats)))
            };
            ("phase", play_games(arguments.games, shared.threads(), start, play)?)
        }
    };
    let report = Report::new(engine, [a.name, b.name], first_seed, &tallies);
    shared.report(&report)?;
    if report.unfinished == report.games {
        bail!("no game finished");
    }
    Ok(())
}
