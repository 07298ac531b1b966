//! Plays a batch of goldfish games with one list.

use anyhow::Result;

use super::play::{play_in_simulator, play_on_engine};
use super::report::Report;
use crate::arena::parallel::{Batch, PlayedSeeds};
use crate::arena::shim::{Controller, Deal, Launcher, Shim};
use crate::daemon::{PilotFactory, RecordedPilot};
use crate::deck::Deck;
use crate::goldfish_sim::{Setup, SimDeck};

pub fn measure_in_simulator(
    deck: &SimDeck,
    on_the_play: bool,
    pilots: &PilotFactory,
    batch: Batch,
) -> Result<Report> {
    struct Worker {
        setup: Setup,
        pilot: RecordedPilot,
    }

    // Every request clones an `Arc` of the list. Threads that shared one would contend for it.
    let own_setup = || Setup::new(SimDeck::from_counts(deck.counts), on_the_play);
    let outcomes = batch.play_games(
        || Ok(Worker { setup: own_setup(), pilot: pilots.make()? }),
        |Worker { setup, pilot }, game| {
            Ok(play_in_simulator(setup, pilot, batch.first_seed + game))
        },
    )?;
    Ok(Report::new("builtin", deck.goal, batch.first_seed, on_the_play, &outcomes, 0))
}

/// Without `pilots`, the engine's own AI plays.
pub fn measure_on_engine(
    launcher: &Launcher,
    deck: &Deck,
    on_the_play: bool,
    pilots: Option<&PilotFactory>,
    batch: Batch,
) -> Result<Report> {
    struct Worker {
        pilot: Option<RecordedPilot>,
        shim: Shim,
    }

    let player = if pilots.is_some() { Controller::Pilot } else { Controller::Engine };
    let players = [player, Controller::Goldfish];
    let start = || {
        let pilot = pilots.map(PilotFactory::make).transpose()?;
        Ok(Worker { pilot, shim: Shim::start(launcher)? })
    };
    let PlayedSeeds { outcomes, skipped } =
        batch.play_seeds(start, |Worker { pilot, shim }, seed| {
            let deal = Deal { players, ..Deal::goldfish(deck, on_the_play, seed) };
            play_on_engine(shim, &deal, pilot.as_mut())
        })?;
    let engine = launcher.engine.key();
    Ok(Report::new(engine, deck.goal(), batch.first_seed, on_the_play, &outcomes, skipped))
}
