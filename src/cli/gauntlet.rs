//! `deckpilot gauntlet`

use anyhow::Result;
use clap::{Args, value_parser};

use super::against::Against;
use super::blanks::Blanks;
use super::shared::{MOST_SCHEDULED_GAMES, Shared};
use super::strict::Strict;
use crate::arena::Batch;
use crate::arena::gauntlet::{self, Length};
use crate::protocol::Objective;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    against: Against,
    /// How many games to play in all; each opponent gets its share of them [default: as many as
    /// give the overall rate to ± 3 points]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(2..=MOST_SCHEDULED_GAMES))]
    games: Option<u64>,
    /// Game i uses seed S + i, and is on the play if that is even
    #[arg(long, default_value_t = 10_000, value_name = "S")]
    seed: u64,
    #[command(flatten)]
    blanks: Blanks,
    #[command(flatten)]
    strict: Strict,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.objective == Some(Objective::Goldfish) {
        return Err(usage("a gauntlet is of duels, so it cannot take --objective goldfish"));
    }
    let (batch, length) = match arguments.games {
        Some(games) => (shared.batch(arguments.seed, games)?, Length::Fixed),
        None => {
            let longest = shared.batch(arguments.seed, gauntlet::MOST_GAMES_FOR_PRECISION)?;
            (Batch { games: gauntlet::FIRST_ROUND, ..longest }, Length::UntilPrecise)
        }
    };
    let deck = arguments.blanks.apply_in_duels(shared.deck()?)?;
    let field = arguments.against.field()?;
    let (own, opponents) = (shared.quick_pilots(&shared.pilot)?, shared.pilots_of_the_field()?);
    let report = gauntlet::run(&shared.deck, &deck, &field, [&own, &opponents], batch, length)?;
    shared.report(&report)?;
    arguments.strict.check(report.fallbacks)
}
