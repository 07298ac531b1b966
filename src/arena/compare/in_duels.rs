//! Which wins more against a field, on paired games.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::contender::Contender;
use crate::arena::fallbacks;
use crate::arena::field::Field;
use crate::arena::gauntlet::{Matchup, Played};
use crate::arena::inexact::InexactCards;
use crate::arena::parallel::Batch;
use crate::arena::progress::Pace;
use crate::arena::statistics::Mean;
use crate::card_store::at_hand;
use crate::daemon::PilotFactory;
use crate::deck::Deck;

#[derive(Serialize)]
pub struct Comparison {
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    decks: [String; 2],
    games: usize,
    seed: u64,
    win_rates: [f64; 2],
    /// The first's minus the second's.
    difference: f64,
    /// Half the width of its 95% interval.
    ci95: f64,
    /// What that would be with unrelated games.
    unpaired_ci95: f64,
    /// `first` or `second`, if the interval leaves out 0.
    better: Option<&'static str>,
    pub fallbacks: u64,
    inexact_cards: InexactCards,
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { decks, games, seed, win_rates, .. } = self;
        let [points, margin] = [self.difference, self.ci95].map(|share| 100.0 * share);
        self.warning.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
        match self.better {
            Some(_) => writeln!(
                out,
                "{} wins more, by {:.1} ± {margin:.1} points (95% interval)",
                decks[usize::from(points < 0.0)],
                points.abs()
            )?,
            None if margin == 0.0 => {
                writeln!(out, "No difference: every game had the same winner with both")?
            }
            None => writeln!(
                out,
                "Cannot tell yet: the difference is {points:.1} ± {margin:.1} points \
                 (95% interval). Four times the --games halves the interval"
            )?,
        }
        let mut rates = decks.iter().zip(win_rates);
        rates.try_for_each(|(deck, rate)| writeln!(out, "  {:.1}%  {deck}", 100.0 * rate))?;
        write!(out, "{}", self.inexact_cards)?;
        write!(out, "Games: {games} each, on paired deals from seed {seed}. Engine: builtin.")
    }
}

/// On each seed both meet the same opponent, with the same shuffles.
pub fn compare(
    sides: [Contender; 2],
    field: &Field,
    opponents: &PilotFactory,
    batch: Batch,
    pace: Pace,
) -> Result<Comparison> {
    let [first, second] = Deck::aligned(sides.map(|side| side.deck), |_| 0);
    let matchups = [Matchup::against_each(&first, field)?, Matchup::against_each(&second, field)?];
    let schedule = field.schedule(batch.games);
    let start = || Ok(([sides[0].pilots.make()?, sides[1].pilots.make()?], opponents.make()?));
    let pairs = batch.play_at(pace, start, |(pilots, opponent), game| {
        let (met, seed) = (schedule[game as usize], batch.first_seed + game);
        let mut play = |side: usize| matchups[side][met].play([&mut pilots[side], opponent], seed);
        Ok([play(0)?, play(1)?])
    })?;
    let mean = |of: &dyn Fn(&[Played; 2]) -> f64| {
        field.mean(schedule.iter().copied().zip(pairs.iter().map(of)))
    };
    let rates = [0, 1].map(|side| mean(&|pair| pair[side].wins()));
    let difference = mean(&|[first, second]| first.wins() - second.wins());
    let margin = |mean: Mean| mean.margin.unwrap_or_default();
    let fallbacks = pairs.iter().flatten().map(|game| game.fallbacks).sum();
    let better = if difference.value > 0.0 { "first" } else { "second" };
    let decks = sides.iter().map(|it| it.deck).chain(field.opponents.iter().map(|it| &it.deck));
    Ok(Comparison {
        warning: fallbacks::warning("a pilot", fallbacks),
        decks: sides.map(|side| side.name.into()),
        games: pairs.len(),
        seed: batch.first_seed,
        win_rates: rates.map(|rate| rate.value),
        difference: difference.value,
        ci95: margin(difference),
        unpaired_ci95: margin(rates[0]).hypot(margin(rates[1])),
        better: difference.is_clear_of_zero().then_some(better),
        fallbacks,
        inexact_cards: InexactCards::of(decks, at_hand::catalog()),
    })
}
