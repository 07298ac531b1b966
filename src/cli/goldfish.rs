//! `deckpilot goldfish`

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};

use super::blanks::Blanks;
use super::engine_paths::EnginePaths;
use super::shared::Shared;
use super::strict::Strict;
use crate::arena::goldfish::{measure_in_simulator, measure_on_engine};
use crate::arena::shim;
use crate::daemon::pilot_name::ENGINES_OWN_AI;
use crate::daemon::{PilotFactory, model_fit};
use crate::deck::{Deck, Goal};
use crate::goldfish::{Setup, goal_of};
use crate::protocol::Objective;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// How many games to play. In the simulator, a search plays only 45 seconds of the default
    #[arg(long, default_value_t = 1000, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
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
    strict: Strict,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// The built-in simulator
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
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let engine = match arguments.engine {
        Engine::Builtin => None,
        Engine::Phase => Some(shim::Engine::Phase),
        Engine::Argentum => Some(shim::Engine::Argentum),
        Engine::Forge => Some(shim::Engine::Forge),
    };
    if arguments.blanks.blanks && engine.is_some() {
        return Err(usage(
            "--blanks is for the built-in simulator: an engine plays the real cards",
        ));
    }
    let on_the_play = !arguments.draw;
    let report = match engine {
        None => {
            let setup = Setup::new(&arguments.blanks.apply(shared.deck()?)?, on_the_play)?;
            let pilots = pilots_for(&setup.deck, setup.goal, shared)?;
            let pace = shared.pace(pilots.searches(Objective::Goldfish, &setup.deck));
            measure_in_simulator(&setup, &pilots, batch, pace)?
        }
        Some(engine) => {
            let (deck, has_pilot) = (shared.deck()?, shared.pilot != ENGINES_OWN_AI);
            let goal = goal_on(engine, &deck, has_pilot)?;
            let pilots = has_pilot.then(|| pilots_for(&deck, goal, shared)).transpose()?;
            let launcher = arguments.paths.launcher(engine, &[&deck])?;
            measure_on_engine(&launcher, &deck, goal, on_the_play, pilots.as_ref(), batch)?
        }
    };
    shared.report(&report)?;
    if report.stuck == report.games {
        bail!("no game finished");
    }
    arguments.strict.check(report.fallbacks)
}

/// Forge plays any card, so there any list with the three lands is measured by its Tron turn.
fn goal_on(engine: shim::Engine, deck: &Deck, has_pilot: bool) -> Result<Goal> {
    if engine == shim::Engine::Forge && has_pilot {
        return Ok(deck.goal());
    } else if goal_of(deck) == Goal::Tron {
        return Err(usage(
            "Tron is measured in the built-in simulator and on Forge, and not with an engine's \
             own AI",
        ));
    }
    Ok(Goal::Kill)
}

fn pilots_for(deck: &Deck, goal: Goal, shared: &Shared) -> Result<PilotFactory> {
    let pilots = shared.measured_pilots()?;
    if goal != goal_of(deck) && pilots.searches(Objective::Goldfish, deck) {
        tracing::warn!("no model plays this list for its Tron turn, so `rules` does");
        return PilotFactory::for_measurement("rules", &shared.pilot_options());
    }
    model_fit::warn_if_poor(&pilots, deck, &shared.deck);
    Ok(pilots)
}
