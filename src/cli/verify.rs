//! `deckpilot verify`

use std::fmt;

use anyhow::{Result, bail};
use clap::Args;
use serde::Serialize;

use super::crew::Crew;
use super::engines::EnginePaths;
use super::{Shared, seeds, usage};
use crate::arena::conformance::{Agreement, play_and_follow, replay_on_phase};
use crate::arena::parallel::play_seeds;
use crate::arena::shim::{Deal, Engine, Shim};
use crate::deck::Deck;
use crate::goldfish_sim::{Setup, SimDeck};

#[derive(Args)]
pub struct Arguments {
    /// How many games to compare
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    /// The engine to compare with
    #[arg(long, value_enum, default_value_t = Engine::Phase)]
    engine: Engine,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Default, Serialize)]
struct Report {
    engine: &'static str,
    games: u64,
    agreed: usize,
    /// Those compared in the games that agreed.
    decisions: usize,
    /// Games that agreed until the engine broke the printed rules in a known way.
    engine_faults: usize,
    differences: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
        let Self { engine, games, agreed, decisions, engine_faults, .. } = self;
        write!(
            out,
            "{agreed} of {games} games went the same way on {engine}, over {decisions} decisions"
        )?;
        if *engine_faults > 0 {
            write!(out, "\n{engine_faults} more did until a known fault of the engine")?;
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let (deck, first_seed) = (shared.deck()?, seeds(arguments.seed, arguments.games)?.start);
    let setup = Setup::new(SimDeck::new(&deck)?, !arguments.draw);
    if arguments.engine == Engine::Phase
        && deck.entries().any(|(name, _)| Deck::madness().entries().all(|(known, _)| known != name))
    {
        return Err(usage(
            "Phase replays only the cards of the shipped Madness list: verify this one with --engine forge",
        ));
    }
    let crew = Crew::new(&shared.pilot, shared)?;
    let (engine, launcher) = (arguments.engine, arguments.paths.launcher(arguments.engine)?);
    let start = || Ok((crew.hire()?, Shim::start(&launcher)?));
    let (replays, _) = play_seeds(
        (first_seed, arguments.games),
        shared.threads(),
        start,
        |(pilot, shim), seed| {
            let agreement = if engine == Engine::Phase {
                pilot.begin(&format!("verify-{seed}"), "builtin", Some(seed));
                Some(replay_on_phase(shim, &deck, &setup, pilot, seed))
            } else {
                play_and_follow(
                    shim,
                    &Deal::goldfish(&deck, setup.on_the_play, seed),
                    &setup,
                    pilot,
                )?
            };
            Ok(agreement
                .map(|agreement| agreement.map_err(|error| format!("seed {seed}: {error:#}"))))
        },
    )?;
    let mut report = Report { engine: engine.key(), games: arguments.games, ..Report::default() };
    for replay in replays {
        match replay {
            Ok(Agreement::Same(decisions)) => {
                (report.agreed, report.decisions) =
                    (report.agreed + 1, report.decisions + decisions)
            }
            Ok(Agreement::EngineFault) => report.engine_faults += 1,
            Err(difference) => report.differences.push(difference),
        }
    }
    shared.report(&report)?;
    if !report.differences.is_empty() {
        bail!("the built-in table and {} differ", engine.name());
    }
    Ok(())
}
