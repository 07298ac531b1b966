//! Compares a batch of goldfish games between the simulator and an engine.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::agreement::Agreement;
use super::follow::play_and_follow;
use super::replay::replay_on_phase;
use crate::arena::parallel::Batch;
use crate::arena::shim::{Deal, Engine, Launcher, Shim};
use crate::daemon::{PilotFactory, RecordedPilot};
use crate::deck::Deck;
use crate::goldfish::Setup;

#[derive(Default, Serialize)]
pub struct Report {
    engine: &'static str,
    games: u64,
    agreed: usize,
    /// Those compared in the games that agreed.
    decisions: usize,
    /// Games that agreed until the engine broke the printed rules in a known way.
    engine_faults: usize,
    pub differences: Vec<String>,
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

struct Worker {
    pilot: RecordedPilot,
    shim: Shim,
}

pub fn verify(
    launcher: &Launcher,
    deck: &Deck,
    setup: &Setup,
    pilots: &PilotFactory,
    batch: Batch,
) -> Result<Report> {
    let start = || Ok(Worker { pilot: pilots.make()?, shim: Shim::start(launcher)? });
    let played = batch.play_seeds(start, |Worker { pilot, shim }, seed| {
        // Only Phase can be told a library's order. The others play first, and are followed.
        let agreement = if launcher.engine == Engine::Phase {
            pilot.begin(&format!("verify-{seed}"), "builtin", Some(seed));
            Some(replay_on_phase(shim, deck, setup, pilot, seed))
        } else {
            play_and_follow(shim, &Deal::goldfish(deck, setup.on_the_play, seed), setup, pilot)?
        };
        Ok(agreement.map(|result| result.map_err(|error| format!("seed {seed}: {error:#}"))))
    })?;
    let mut report =
        Report { engine: launcher.engine.key(), games: batch.games, ..Report::default() };
    for outcome in played.outcomes {
        match outcome {
            Ok(Agreement::Same(decisions)) => {
                report.agreed += 1;
                report.decisions += decisions;
            }
            Ok(Agreement::EngineFault) => report.engine_faults += 1,
            Err(difference) => report.differences.push(difference),
        }
    }
    Ok(report)
}
