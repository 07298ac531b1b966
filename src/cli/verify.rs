//! `deckpilot verify`

use std::fmt;

use anyhow::{Result, bail};
use clap::Args;
use serde::Serialize;

use super::crew::Crew;
use super::{PhasePython, Shared, seeds};
use crate::arena::conformance::{Replay, replay_on_phase};
use crate::arena::parallel::play_games;
use crate::arena::phase::PhaseEngine;
use crate::table::{Setup, TableDeck};

#[derive(Args)]
pub struct Arguments {
    /// How many games to replay
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    #[command(flatten)]
    phase: PhasePython,
}

#[derive(Default, Serialize)]
struct Report {
    games: u64,
    agreed: usize,
    /// Those compared in the games that agreed.
    decisions: usize,
    /// Games that agreed until Phase broke the printed rules in a known way.
    phase_faults: usize,
    differences: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
        let Self { games, agreed, decisions, phase_faults, .. } = self;
        write!(out, "{agreed} of {games} games went the same way on Phase, over {decisions} decisions")?;
        if *phase_faults > 0 {
            write!(out, "\n{phase_faults} more did until Phase got Sneaky Snacker's trigger wrong")?;
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let (deck, first_seed) = (shared.deck()?, seeds(arguments.seed, arguments.games)?.start);
    let setup = Setup::new(TableDeck::new(&deck)?, !arguments.draw);
    let crew = Crew::new(&shared.pilot, shared)?;
    let start = || Ok((crew.hire()?, PhaseEngine::start(&arguments.phase.python, None)?));
    let replays = play_games(arguments.games, shared.threads(), start, |(pilot, engine), game| {
        let seed = first_seed + game;
        pilot.begin(&format!("verify-{seed}"), "builtin", Some(seed));
        Ok(replay_on_phase(engine, &deck, &setup, pilot, seed).map_err(|error| format!("seed {seed}: {error:#}")))
    })?;
    let mut report = Report { games: arguments.games, ..Report::default() };
    for replay in replays {
        match replay {
            Ok(Replay::Same(decisions)) => {
                (report.agreed, report.decisions) = (report.agreed + 1, report.decisions + decisions)
            }
            Ok(Replay::PhaseFault) => report.phase_faults += 1,
            Err(difference) => report.differences.push(difference),
        }
    }
    shared.report(&report)?;
    if !report.differences.is_empty() {
        bail!("the built-in table and Phase differ");
    }
    Ok(())
}
