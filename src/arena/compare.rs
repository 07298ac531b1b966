//! Which of two lists goldfishes faster, on paired shuffles.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::fallbacks;
use super::goldfish::play_in_simulator;
use super::parallel::Batch;
use super::statistics::Mean;
use crate::daemon::PilotFactory;
use crate::goldfish_sim::Setup;

#[derive(Serialize)]
pub struct Comparison {
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    decks: [String; 2],
    games: u64,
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
                writeln!(out, "No difference: every game ended on the same turn with both lists")?
            }
            None => writeln!(
                out,
                "Cannot tell yet: the difference is {difference:.3} ± {ci95:.3} turns \
                 (95% interval). Four times the --games halves the interval"
            )?,
        }
        decks
            .iter()
            .zip(mean_turns)
            .try_for_each(|(deck, mean)| writeln!(out, "  {mean:.3}  {deck}"))?;
        write!(
            out,
            "Games: {games} with each list, on paired shuffles from seed {seed}. Engine: builtin."
        )
    }
}

/// `setups` come from [`Setup::paired`], so that a seed deals both lists nearly the same cards.
pub fn compare(
    decks: [String; 2],
    setups: &[Setup; 2],
    pilots: &PilotFactory,
    batch: Batch,
) -> Result<Comparison> {
    let play_both = |pilot: &mut _, game| {
        let seed = batch.first_seed + game;
        Ok(setups.each_ref().map(|setup| play_in_simulator(setup, pilot, seed)))
    };
    let outcomes = batch.play_games(|| pilots.make(), play_both)?;
    let fallbacks = outcomes.iter().flatten().map(|outcome| outcome.fallbacks).sum();
    let turns: Vec<_> = outcomes.iter().map(|pair| pair.map(|game| f64::from(game.turn))).collect();
    let [first, second] = [0, 1].map(|list| Mean::of(turns.iter().map(|pair| pair[list])));
    let difference = Mean::of(turns.iter().map(|[first, second]| first - second));
    let margin = |mean: Mean| mean.margin.unwrap_or_default();
    let is_clear = difference.value.abs() > margin(difference);
    Ok(Comparison {
        warning: fallbacks::warning("the pilot", fallbacks),
        fallbacks,
        decks,
        games: batch.games,
        seed: batch.first_seed,
        mean_turns: [first.value, second.value],
        difference: difference.value,
        ci95: margin(difference),
        unpaired_ci95: margin(first).hypot(margin(second)),
        faster: is_clear.then_some(if difference.value < 0.0 { "first" } else { "second" }),
    })
}
