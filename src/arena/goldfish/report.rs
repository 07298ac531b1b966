//! What many goldfish games add up to.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::play::Outcome;
use crate::arena::fallbacks;
use crate::arena::inexact::InexactCards;
use crate::arena::statistics::Mean;
use crate::deck::Goal;
use crate::goldfish::{LAST_TURN, NO_RESULT};

#[derive(Serialize)]
pub struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    pub engine: &'static str,
    pub goal: Goal,
    pub seed: u64,
    pub on_the_play: bool,
    pub games: usize,
    pub mean_turn: f64,
    /// Half the width of the 95% interval.
    pub ci95: Option<f64>,
    /// Turn to the share of games won by then.
    pub by_turn: BTreeMap<u8, f64>,
    /// Turn to the number of games that ended on it.
    pub histogram: BTreeMap<u8, usize>,
    /// For Tron: the share of all games in which a payoff could be cast at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoff_share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoff_ci95: Option<f64>,
    pub rejected: u64,
    pub fallbacks: u64,
    pub stuck: usize,
    /// Seeds that put the player on the other side.
    pub skipped: u64,
    pub inexact_cards: InexactCards,
}

impl Report {
    pub fn new(
        engine: &'static str,
        goal: Goal,
        seed: u64,
        on_the_play: bool,
        outcomes: &[Outcome],
        skipped: u64,
    ) -> Self {
        let turns = Mean::of(outcomes.iter().map(|outcome| outcome.turn.into()));
        let games_where = |wanted: &dyn Fn(&Outcome) -> bool| {
            outcomes.iter().filter(|outcome| wanted(outcome)).count()
        };
        let share_by =
            |turn| games_where(&|outcome| outcome.turn <= turn) as f64 / outcomes.len() as f64;
        let payoff = (goal == Goal::Tron)
            .then(|| Mean::of(outcomes.iter().map(|outcome| outcome.payoff.into())));
        let fallbacks = outcomes.iter().map(|outcome| outcome.fallbacks).sum();
        Self {
            warning: fallbacks::warning("the pilot", fallbacks),
            engine,
            goal,
            payoff_share: payoff.map(|share| share.value),
            payoff_ci95: payoff.and_then(|share| share.margin),
            seed,
            on_the_play,
            games: outcomes.len(),
            mean_turn: turns.value,
            ci95: turns.margin,
            by_turn: (1..=NO_RESULT).map(|turn| (turn, share_by(turn))).collect(),
            histogram: (1..=NO_RESULT)
                .map(|turn| (turn, games_where(&|outcome| outcome.turn == turn)))
                .collect(),
            rejected: outcomes.iter().map(|outcome| outcome.rejected).sum(),
            fallbacks,
            stuck: games_where(&|outcome| outcome.stuck),
            skipped,
            inexact_cards: InexactCards::default(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const BAR: usize = 40;
        let Self { games, engine, seed, rejected, fallbacks, stuck, .. } = self;
        let side = if self.on_the_play { "play" } else { "draw" };
        let interval =
            self.ci95.map_or(String::new(), |margin| format!(" ± {margin:.3} (95% interval)"));
        self.warning.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
        writeln!(out, "Mean {}: {:.3}{interval}", self.goal.turn_name(), self.mean_turn)?;
        if let Some(share) = self.payoff_share {
            let interval = self
                .payoff_ci95
                .map_or(String::new(), |margin| format!(" ± {:.1}", 100.0 * margin));
            writeln!(
                out,
                "A payoff can be cast then in {:.1}%{interval} of the games.",
                100.0 * share
            )?;
        }
        writeln!(out, "Games: {games} from seed {seed}, on the {side}. Engine: {engine}.")?;
        writeln!(out, "{}", self.inexact_cards)?;
        writeln!(out, "turn   games  by then")?;
        let ended =
            || self.histogram.iter().filter(|(_, count)| **count > 0).map(|(&turn, _)| turn);
        let most = self.histogram.values().copied().max().unwrap_or(1);
        for (&turn, count) in
            self.histogram.range(ended().min().unwrap_or(1)..=ended().max().unwrap_or(1))
        {
            let label = if turn == NO_RESULT { format!(">{LAST_TURN}") } else { turn.to_string() };
            let bar = "█".repeat((BAR * count).div_ceil(most));
            let row = format!("{label:>4} {count:>7} {:>7.1}%  {bar}", 100.0 * self.by_turn[&turn]);
            writeln!(out, "{}", row.trim_end())?;
        }
        write!(
            out,
            "\nRejected actions: {rejected}. Fallbacks: {fallbacks}. Stuck games: {stuck}."
        )?;
        if self.skipped > 0 {
            write!(out, "\nSeeds skipped for not being on the {side}: {}.", self.skipped)?;
        }
        Ok(())
    }
}
