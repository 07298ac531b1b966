//! `deckpilot goldfish`

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::crew::Crew;
use super::{PhasePython, Shared, seeds, usage};
use crate::arena::goldfish::{self, Report};
use crate::arena::parallel::play_games;
use crate::arena::phase::PhaseEngine;
use crate::deck::printed;
use crate::protocol::Objective;
use crate::table::{Setup, TableDeck};

#[derive(Args)]
pub struct Arguments {
    /// How many games to play
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    /// Where to play
    #[arg(long, value_enum, default_value_t = Engine::Builtin)]
    engine: Engine,
    #[command(flatten)]
    phase: PhasePython,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// The built-in table
    Builtin,
    /// The Phase engine, through phase-python
    Phase,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        return Err(usage("goldfish has no opponent, so it cannot take --objective duel: use match"));
    }
    let (deck, first_seed) = (shared.deck()?, seeds(arguments.seed, arguments.games)?.start);
    let crew = Crew::new(&shared.pilot, shared)?;
    let (engine, outcomes) = match arguments.engine {
        Engine::Builtin => {
            let setup = Setup::new(TableDeck::new(&deck)?, !arguments.draw);
            let play = |pilot: &mut _, game| Ok(goldfish::play_on_table(&setup, pilot, first_seed + game));
            ("builtin", play_games(arguments.games, shared.threads(), || crew.hire(), play)?)
        }
        Engine::Phase => {
            if let Some((name, _)) = deck.entries().find(|(name, _)| printed::find(name).is_none()) {
                return Err(usage(format!(
                    "--engine phase plays the cards of the shipped decks, and {name} is not one"
                )));
            }
            let start = || Ok((crew.hire()?, PhaseEngine::start(&arguments.phase.python, None)?));
            let play = |(pilot, engine): &mut (_, _), game| {
                Ok(goldfish::play_deal(engine, &goldfish::phase_deal(&deck, !arguments.draw, first_seed + game), pilot)
                    .0)
            };
            ("phase", play_games(arguments.games, shared.threads(), start, play)?)
        }
    };
    let report = Report::new(engine, first_seed, !arguments.draw, &outcomes);
    shared.report(&report)?;
    if report.stuck == report.games {
        bail!("no game finished");
    }
    Ok(())
}
