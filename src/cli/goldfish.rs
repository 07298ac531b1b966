//! `deckpilot goldfish`

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::crew::Crew;
use super::engines::{ENGINES_OWN_AI, EnginePaths};
use super::lists::{Blanks, warn_if_far};
use super::{Shared, seeds, usage};
use crate::arena::goldfish::{self, Report};
use crate::arena::parallel::{play_games, play_seeds};
use crate::arena::recorded::RecordedPilot;
use crate::arena::shim::{self, Controller, Deal, Shim};
use crate::card_text::printed;
use crate::deck::{Deck, Goal};
use crate::goldfish_sim::{Setup, SimDeck};
use crate::protocol::Objective;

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
    blanks: Blanks,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// The built-in table
    Builtin,
    /// The Phase engine, through phase-python
    Phase,
    /// Argentum's rules engine, from its jars
    Argentum,
    /// Forge's WebAssembly build; seeds on the wrong side are skipped
    Forge,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        return Err(usage(
            "goldfish has no opponent, so it cannot take --objective duel: use match",
        ));
    }
    seeds(arguments.seed, arguments.games)?;
    if arguments.blanks.blanks && !matches!(arguments.engine, Engine::Builtin) {
        return Err(usage("--blanks is for the built-in table: an engine plays the real cards"));
    }
    let deck = arguments.blanks.apply(&shared.deck()?);
    let report = match arguments.engine {
        Engine::Builtin => in_the_simulator(arguments, &deck, shared)?,
        Engine::Phase => on_an_engine(shim::Engine::Phase, arguments, &deck, shared)?,
        Engine::Argentum => on_an_engine(shim::Engine::Argentum, arguments, &deck, shared)?,
        Engine::Forge => on_an_engine(shim::Engine::Forge, arguments, &deck, shared)?,
    };
    shared.report(&report)?;
    if report.stuck == report.games {
        bail!("no game finished");
    }
    Ok(())
}

fn in_the_simulator(
    &Arguments { games, seed, draw, .. }: &Arguments,
    deck: &Deck,
    shared: &Shared,
) -> Result<Report> {
    let (counts, crew) = (SimDeck::new(deck)?.counts, Crew::new(&shared.pilot, shared)?);
    warn_if_far(&crew, deck, &shared.deck);
    // A list for each thread: every request counts a reference to it, and threads would contend for one count.
    let start = || Ok((Setup::new(SimDeck::from_counts(counts), !draw), crew.hire()?));
    let play = |(setup, pilot): &mut (Setup, RecordedPilot), game| {
        Ok(goldfish::play_in_simulator(setup, pilot, seed + game))
    };
    Ok(Report::new(
        "builtin",
        deck.goal(),
        seed,
        !draw,
        &play_games(games, shared.threads(), start, play)?,
        0,
    ))
}

fn on_an_engine(
    engine: shim::Engine,
    arguments: &Arguments,
    deck: &Deck,
    shared: &Shared,
) -> Result<Report> {
    let on_the_play = !arguments.draw;
    let unprinted = deck.entries().find(|(name, _)| printed::find(name).is_none());
    if let Some((name, _)) = unprinted.filter(|_| engine == shim::Engine::Phase) {
        return Err(usage(format!(
            "--engine phase plays the cards of the shipped decks, and {name} is not one"
        )));
    }
    if deck.goal() == Goal::Tron
        && (engine != shim::Engine::Forge || shared.pilot == ENGINES_OWN_AI)
    {
        return Err(usage(
            "Tron is measured on the built-in table and on Forge, and not with an engine's own AI",
        ));
    }
    let crew =
        (shared.pilot != ENGINES_OWN_AI).then(|| Crew::new(&shared.pilot, shared)).transpose()?;
    crew.iter().for_each(|crew| warn_if_far(crew, deck, &shared.deck));
    let players =
        [if crew.is_some() { Controller::Pilot } else { Controller::Engine }, Controller::Goldfish];
    let launcher = arguments.paths.launcher(engine)?;
    let start = || Ok((crew.as_ref().map(Crew::hire).transpose()?, Shim::start(&launcher)?));
    let play = |(pilot, shim): &mut (Option<RecordedPilot>, Shim), seed| {
        goldfish::play_deal(
            shim,
            &Deal { players, ..Deal::goldfish(deck, on_the_play, seed) },
            pilot.as_mut(),
        )
    };
    let (outcomes, skipped) =
        play_seeds((arguments.seed, arguments.games), shared.threads(), start, play)?;
    Ok(Report::new(engine.key(), deck.goal(), arguments.seed, on_the_play, &outcomes, skipped))
}
