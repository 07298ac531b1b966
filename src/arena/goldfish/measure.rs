//! Plays a batch of goldfish games with one list.

use anyhow::Result;

use super::play::{play_in_simulator, play_on_engine};
use super::report::Report;
use crate::arena::inexact::InexactCards;
use crate::arena::parallel::{Batch, PlayedSeeds};
use crate::arena::progress::Pace;
use crate::arena::shim::{Controller, Deal, Launcher, Shim};
use crate::card_store::at_hand;
use crate::daemon::{PilotFactory, RecordedPilot};
use crate::deck::{Deck, Goal};
use crate::goldfish::{Setup, released};

/// Green Tron has a few, but they are its payoffs, which a game ends before it casts.
pub fn inexact_cards<'a>(decks: impl IntoIterator<Item = &'a Deck>) -> InexactCards {
    let mut decks = decks.into_iter().filter(|deck| !released::covers(deck)).peekable();
    // The store is not read for nothing.
    match decks.peek() {
        Some(_) => InexactCards::of(decks, at_hand::catalog()),
        None => InexactCards::default(),
    }
}

pub fn measure_in_simulator(
    setup: &Setup,
    pilots: &PilotFactory,
    batch: Batch,
    pace: Pace,
) -> Result<Report> {
    let play = |pilot: &mut _, game| Ok(play_in_simulator(setup, pilot, batch.first_seed + game));
    let outcomes = batch.play_at(pace, || pilots.make(), play)?;
    let report =
        Report::new("builtin", setup.goal, batch.first_seed, setup.on_the_play, &outcomes, 0);
    Ok(Report { inexact_cards: inexact_cards([&setup.deck]), ..report })
}

/// Without `pilots`, the engine's own AI plays.
pub fn measure_on_engine(
    launcher: &Launcher,
    deck: &Deck,
    goal: Goal,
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
            let deal = Deal { players, goal, ..Deal::goldfish(deck, on_the_play, seed) };
            play_on_engine(shim, &deal, pilot.as_mut())
        })?;
    let engine = launcher.engine.key();
    Ok(Report::new(engine, goal, batch.first_seed, on_the_play, &outcomes, skipped))
}
