//! `deckpilot verify`

use anyhow::{Result, bail};
use clap::{Args, value_parser};

use super::engine_paths::EnginePaths;
use super::shared::Shared;
use crate::arena::conformance::duel::{Decks, RandomDecks, Trial};
use crate::arena::conformance::verify;
use crate::arena::known_cards::KnownCards;
use crate::arena::shim::Engine;
use crate::deck::Deck;
use crate::goldfish::{Setup, released};
use crate::protocol::Objective;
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
    /// Against a goldfish: be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    /// The engine to compare with
    #[arg(long, value_enum, default_value_t = Engine::Phase)]
    engine: Engine,
    #[command(flatten)]
    duels: DuelArguments,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "With --objective duel")]
struct DuelArguments {
    /// The deck that meets --deck [default: the same one]
    #[arg(long, value_name = "NAME|FILE")]
    opponent_deck: Option<String>,
    /// Draw each game's decks from the exact cards of the store
    #[arg(long, conflicts_with = "opponent_deck")]
    random_decks: bool,
    /// Exit with 1 if anything differs
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        in_duels(arguments, shared)
    } else if arguments.duels != DuelArguments::default() {
        Err(usage("--opponent-deck, --random-decks and --strict need --objective duel"))
    } else {
        against_a_goldfish(arguments, shared)
    }
}

fn in_duels(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let Arguments { engine, duels, .. } = arguments;
    if arguments.draw {
        return Err(usage("--draw: in a duel, the seed decides who plays first"));
    } else if duels.random_decks && *engine == Engine::Argentum {
        return Err(usage("--random-decks is for Phase and Forge"));
    } else if duels.random_decks && shared.deck != "madness" {
        return Err(usage("--random-decks draws both decks, so --deck has no place"));
    }
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let named = shared.decks(duels.opponent_deck.as_deref())?;
    let pilots = shared.measured_pilots()?;
    let known = KnownCards::read(None)?;
    let launcher = arguments.paths.launcher(*engine, &named.each_ref())?;
    let decks = if duels.random_decks {
        Decks::Random(RandomDecks::new(known.texts.cards(), &known.catalog))
    } else {
        Decks::Named(named)
    };
    let report = Trial { launcher: &launcher, known: &known, decks }.run(&pilots, batch)?;
    shared.report(&report)?;
    if report.decisions() == 0 {
        bail!("no decision was compared");
    } else if duels.strict && report.differences() > 0 {
        bail!("--strict allows no difference, and the count is {}", report.differences());
    }
    Ok(())
}

fn against_a_goldfish(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let deck = shared.deck()?;
    let batch = shared.batch(arguments.seed, arguments.games)?;
    if !released::covers(&deck) {
        return Err(usage(
            "against a goldfish, only the cards of Madness and green Tron are compared: verify \
             this list with --objective duel",
        ));
    }
    let setup = Setup::new(&deck, !arguments.draw)?;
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
