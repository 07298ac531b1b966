//! `deckpilot compare`

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::against::Against;
use super::blanks::Blanks;
use super::shared::{MOST_SCHEDULED_GAMES, Shared};
use super::strict::Strict;
use crate::arena::compare::{Contender, in_duels, in_speed};
use crate::daemon::{PilotFactory, model_fit};
use crate::deck::Deck;
use crate::protocol::Objective;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// A shipped deck, or a deck list
    first: String,
    /// The one to compare it with
    second: String,
    /// How many games to play with each list. Duels and searches play only 45 seconds of the default
    #[arg(long, default_value_t = 2000, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(2..))]
    games: u64,
    /// Game i uses seed S + i
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    /// Against a goldfish: be on the draw, not on the play
    #[arg(long)]
    draw: bool,
    #[command(flatten)]
    against: Against,
    #[command(flatten)]
    blanks: Blanks,
    #[command(flatten)]
    strict: Strict,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let fallbacks = match shared.objective {
        Some(Objective::Duel) => in_duels(arguments, shared)?,
        _ => against_a_goldfish(arguments, shared)?,
    };
    arguments.strict.check(fallbacks)
}

/// Gives the number of fallbacks, as does the next.
fn against_a_goldfish(arguments: &Arguments, shared: &Shared) -> Result<u64> {
    arguments.against.check_absent()?;
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let pilots = shared.measured_pilots()?;
    let decks = arguments.decks(Blanks::apply)?;
    let sides = arguments.sides(&decks, &pilots);
    sides.iter().for_each(|side| model_fit::warn_if_poor(&pilots, side.deck, side.name));
    // A model for one list would flatter that list beside one that it does not play.
    let searched = decks.each_ref().map(|deck| pilots.searches(Objective::Goldfish, deck));
    let general = (searched[0] != searched[1] && shared.model.is_empty())
        .then(|| PilotFactory::for_measurement("general", &shared.pilot_options()))
        .transpose()?;
    let sides = general.as_ref().map_or(sides, |general| arguments.sides(&decks, general));
    let pace = shared.pace(searched.contains(&true));
    let comparison = in_speed::compare(sides, !arguments.draw, batch, pace)?;
    shared.report(&comparison).map(|()| comparison.fallbacks)
}

fn in_duels(arguments: &Arguments, shared: &Shared) -> Result<u64> {
    if arguments.draw {
        return Err(usage("--draw: half of the duels are on the play, and half on the draw"));
    } else if arguments.games > MOST_SCHEDULED_GAMES {
        return Err(usage(format!("--games: up to {MOST_SCHEDULED_GAMES} duels")));
    }
    let batch = shared.batch(arguments.seed, arguments.games)?;
    let (decks, field) = (arguments.decks(Blanks::apply_in_duels)?, arguments.against.field()?);
    let (pilots, opponents) = (shared.quick_pilots(&shared.pilot)?, shared.pilots_of_the_field()?);
    let sides = arguments.sides(&decks, &pilots);
    let comparison = in_duels::compare(sides, &field, &opponents, batch, shared.pace(true))?;
    shared.report(&comparison).map(|()| comparison.fallbacks)
}

impl Arguments {
    fn decks(&self, apply: fn(Blanks, Deck) -> Result<Deck>) -> Result<[Deck; 2]> {
        let open = |list: &str| apply(self.blanks, Deck::open(list)?);
        let named = |list: &String| open(list).with_context(|| list.clone());
        Ok([named(&self.first)?, named(&self.second)?])
    }

    fn sides<'a>(&'a self, decks: &'a [Deck; 2], pilots: &'a PilotFactory) -> [Contender<'a>; 2] {
        let names = [&self.first, &self.second];
        [0, 1].map(|side| Contender { name: names[side], deck: &decks[side], pilots })
    }
}
