//! `deckpilot compare`

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::blanks::Blanks;
use super::shared::Shared;
use super::strict::Strict;
use crate::arena::compare::compare;
use crate::daemon::model_fit;
use crate::deck::Deck;
use crate::goldfish_sim::{Setup, SimDeck};
use crate::protocol::Objective;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// A shipped deck, or a deck list
    first: String,
    /// The one to compare it with
    second: String,
    /// How many games to play with each list
    #[arg(long, default_value_t = 2000, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(2..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    #[command(flatten)]
    blanks: Blanks,
    #[command(flatten)]
    strict: Strict,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Duel) {
        return Err(usage(
            "compare goldfishes both lists, so it cannot take --objective duel: use match",
        ));
    }
    let Arguments { first, second, .. } = arguments;
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let pilots = shared.measured_pilots()?;
    let open = |list: &str| -> Result<SimDeck> {
        let deck = arguments.blanks.apply(&Deck::open(list)?);
        model_fit::warn_if_poor(&pilots, &deck, list);
        Ok(SimDeck::new(&deck)?)
    };
    let decks = [open(first).context(first.clone())?, open(second).context(second.clone())?];
    let setups = Setup::paired(decks, !arguments.draw)?;
    let comparison = compare([first.clone(), second.clone()], &setups, &pilots, batch)?;
    shared.report(&comparison)?;
    arguments.strict.check(comparison.fallbacks)
}
