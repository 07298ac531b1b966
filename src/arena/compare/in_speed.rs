//! Which goldfishes faster, on paired shuffles.

use std::fmt;

use anyhow::{Context, Result};
use serde::Serialize;

use super::contender::Contender;
use crate::arena::fallbacks;
use crate::arena::goldfish::{inexact_cards, play_in_simulator};
use crate::arena::inexact::InexactCards;
use crate::arena::parallel::Batch;
use crate::arena::progress::Pace;
use crate::arena::statistics::Mean;
use crate::goldfish::Setup;

#[derive(Serialize)]
pub struct Comparison {
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    decks: [String; 2],
    games: usize,
    seed: u64,
    mean_turns: [f64; 2],
    /// The first's mean turn minus the second's.
    difference: f64,
    /// Half the width of its 95% interval.
    ci95: f64,
    /// What that would be with unrelated shuffles.
    unpaired_ci95: f64,
    /// `first` or `second`, if the interval leaves out 0.
    faster: Option<&'static str>,
    /// With both lists.
    pub fallbacks: u64,
    inexact_cards: InexactCards,
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { decks, games, seed, mean_turns, difference, ci95, .. } = self;
        self.warning.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
        match self.faster {
            Some(_) => writeln!(
                out,
                "{} is faster, by {:.3} ± {ci95:.3} turns (95% interval)",
                decks[usize::from(*difference > 0.0)],
                difference.abs()
            )?,
            None if *ci95 == 0.0 => {
                writeln!(out, "No difference: every game ended on the same turn with both")?
            }
            None => writeln!(
                out,
                "Cannot tell yet: the difference is {difference:.3} ± {ci95:.3} turns \
                 (95% interval). Four times the --games halves the interval"
            )?,
        }
        let mut means = decks.iter().zip(mean_turns);
        means.try_for_each(|(deck, mean)| writeln!(out, "  {mean:.3}  {deck}"))?;
        write!(out, "{}", self.inexact_cards)?;
        write!(out, "Games: {games} each, on paired shuffles from seed {seed}. Engine: builtin.")
    }
}

pub fn compare(
    sides: [Contender; 2],
    on_the_play: bool,
    batch: Batch,
    pace: Pace,
) -> Result<Comparison> {
    let set_up = |side: Contender| Setup::new(side.deck, on_the_play).context(side.name.to_owned());
    let setups = Setup::paired([set_up(sides[0])?, set_up(sides[1])?])?;
    // One pilot plays both lists, as a bot of the user's is a process or a connection.
    let is_shared = std::ptr::eq(sides[0].pilots, sides[1].pilots);
    let start = || sides[..2 - usize::from(is_shared)].iter().map(|it| it.pilots.make()).collect();
    let outcomes = batch.play_at(pace, start, |pilots: &mut Vec<_>, game| {
        let (seed, last) = (batch.first_seed + game, pilots.len() - 1);
        Ok([0, 1].map(|side| play_in_simulator(&setups[side], &mut pilots[side.min(last)], seed)))
    })?;
    let fallbacks = outcomes.iter().flatten().map(|outcome| outcome.fallbacks).sum();
    let turns: Vec<_> = outcomes.iter().map(|pair| pair.map(|game| f64::from(game.turn))).collect();
    let [first, second] = [0, 1].map(|list| Mean::of(turns.iter().map(|pair| pair[list])));
    let difference = Mean::of(turns.iter().map(|[first, second]| first - second));
    let margin = |mean: Mean| mean.margin.unwrap_or_default();
    let faster = if difference.value < 0.0 { "first" } else { "second" };
    Ok(Comparison {
        warning: fallbacks::warning("the pilot", fallbacks),
        fallbacks,
        decks: sides.map(|side| side.name.into()),
        games: outcomes.len(),
        seed: batch.first_seed,
        mean_turns: [first.value, second.value],
        difference: difference.value,
        ci95: margin(difference),
        unpaired_ci95: margin(first).hypot(margin(second)),
        faster: difference.is_clear_of_zero().then_some(faster),
        inexact_cards: inexact_cards(sides.map(|side| side.deck)),
    })
}
