//! `deckpilot match`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::crew::Crew;
use super::engines::{ENGINES_OWN_AI, EnginePaths};
use super::{Shared, seeds, usage};
use crate::arena::corpus::Corpus;
use crate::arena::duel::{self, Report, Rotation};
use crate::arena::host::Host;
use crate::arena::parallel::play_games;
use crate::arena::recorded::Recorded;
use crate::arena::seated::Tally;
use crate::arena::shim::{self, Launcher, Shim};
use crate::deck::Deck;
use crate::protocol::Objective;

#[derive(Args)]
pub struct Arguments {
    /// The pilot that the report is about, named as for --pilot
    a: String,
    /// Its opponent; `engine` is the engine's own AI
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
    /// On Argentum and Forge: the deck that is rotated with --deck [default: the same one]
    #[arg(long, value_name = "madness|FILE")]
    opponent_deck: Option<String>,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Clone, Copy, ValueEnum)]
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
    let against_ai = arguments.b == ENGINES_OWN_AI && !matches!(arguments.engine, Engine::Coworld);
    if matches!(arguments.engine, Engine::Argentum) && !against_ai {
        return Err(usage("on Argentum, B must be `engine`: two pilots meet on its server, through `play argentum`"));
    }
    let mut crews = vec![Crew::new(&arguments.a, shared)?];
    if !against_ai {
        crews.push(if arguments.b == arguments.a { crews[0].clone() } else { Crew::new(&arguments.b, shared)? });
    }
    let games = Games { arguments, shared, crews: &crews, objective: shared.objective.unwrap_or(Objective::Duel) };
    let (engine, tallies) = match arguments.engine {
        Engine::Coworld => ("coworld", games.on_hosts()?),
        Engine::Phase => {
            let corpus = games.corpus()?;
            (
                "phase",
                games.on_shims(&Launcher::phase(&arguments.paths.phase, Some(corpus.card_data())), &corpus.decks)?,
            )
        }
        Engine::Argentum => games.with_own_decks(shim::Engine::Argentum)?,
        Engine::Forge => games.with_own_decks(shim::Engine::Forge)?,
    };
    let names = [0, 1].map(|side| crews.get(side).map_or(ENGINES_OWN_AI, |crew| &crew.name).to_owned());
    let report = Report::new(engine, names, arguments.seed, &tallies);
    shared.report(&report)?;
    if report.unfinished == report.games {
        bail!("no game finished");
    }
    Ok(())
}

struct Games<'a> {
    arguments: &'a Arguments,
    shared: &'a Shared,
    /// A's, and B's unless the engine plays for itself.
    crews: &'a [Crew],
    objective: Objective,
}

impl Games<'_> {
    fn corpus(&self) -> Result<Corpus> {
        if self.arguments.opponent_deck.is_some() {
            return Err(usage("on Coworld and Phase the decks are the corpus's, so --opponent-deck has no place"));
        }
        let folder = self.arguments.corpus.as_deref();
        let folder = folder.ok_or_else(|| usage("name a corpus folder with --corpus or COGAME_CORPUS_DIR"))?;
        Corpus::open(folder).map_err(|error| usage(format!("--corpus: {error:#}")))
    }

    fn on_hosts(&self) -> Result<Vec<[Tally; 2]>> {
        let (corpus, program) = (self.corpus()?, self.arguments.host.as_deref());
        let program = program.ok_or_else(|| usage("name the host's program with --host or DECKPILOT_COWORLD_HOST"))?;
        let hire = || Ok([self.crews[0].hire()?, self.crews[1].hire()?]);
        play_games(self.arguments.games, self.shared.threads(), hire, |pilots, game| {
            let (seed, rotation) = (self.arguments.seed + game, Rotation::of_game(game));
            let host = Host::start(program, &corpus, rotation.decks, seed)?;
            Ok(duel::play_on_host(host, pilots, self.objective, seed, &rotation))
        })
    }

    fn with_own_decks(&self, engine: shim::Engine) -> Result<(&'static str, Vec<[Tally; 2]>)> {
        let decks =
            [self.shared.deck()?, Deck::open(self.arguments.opponent_deck.as_ref().unwrap_or(&self.shared.deck))?];
        Ok((engine.key(), self.on_shims(&self.arguments.paths.launcher(engine)?, &decks)?))
    }

    fn on_shims(&self, launcher: &Launcher, decks: &[Deck; 2]) -> Result<Vec<[Tally; 2]>> {
        let start =
            || Ok((self.crews.iter().map(Crew::hire).collect::<Result<Vec<Recorded>>>()?, Shim::start(launcher)?));
        play_games(self.arguments.games, self.shared.threads(), start, |(pilots, shim), game| {
            let seed = self.arguments.seed + game;
            duel::play_on_shim(shim, pilots, (decks, self.objective), seed, &Rotation::of_game(game))
        })
    }
}
