//! `deckpilot verify`

use anyhow::{Result, bail};
use clap::{Args, value_parser};

use super::engine_paths::EnginePaths;
use super::shared::Shared;
use crate::arena::conformance::verify;
use crate::arena::shim::Engine;
use crate::deck::Deck;
use crate::goldfish_sim::{Setup, SimDeck};
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// How many games to compare
    #[arg(long, default_value_t = 20, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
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

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let deck = shared.deck()?;
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let setup = Setup::new(SimDeck::new(&deck)?, !arguments.draw);
    let is_of_madness = |name| Deck::madness().entries().any(|(known, _)| known == name);
    if arguments.engine == Engine::Phase && !deck.entries().all(|(name, _)| is_of_madness(name)) {
        return Err(usage(
            "Phase replays only the cards of the shipped Madness list: verify this one with \
             --engine forge",
        ));
    }
    let pilots = shared.measured_pilots()?;
    let launcher = arguments.paths.launcher(arguments.engine, &[&deck])?;
    let report = verify(&launcher, &deck, &setup, &pilots, batch)?;
    shared.report(&report)?;
    if !report.differences.is_empty() {
        bail!("the built-in simulator and {} differ", arguments.engine.name());
    }
    Ok(())
}
