//! The goldfish measure: the turn on which a deck reaches its goal against an opponent who does nothing.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::recorded::RecordedPilot;
use super::seated::Tally;
use super::shim::{Deal, Ending, Played, Shim};
use super::statistics::mean_and_margin;
use crate::card_text::tron;
use crate::deck::Goal;
use crate::goldfish_sim::{Game, LAST_TURN, NO_RESULT, Setup};
use crate::pilot::Pilot;
use crate::protocol::Objective;

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub turn: u8,
    /// A payoff could be cast when Tron was assembled.
    pub payoff: bool,
    pub rejected: u64,
    pub fallbacks: u64,
    /// The engine failed or left no way to go on. Such a game has no result.
    pub stuck: bool,
    /// On an engine: the life totals at the end.
    pub lives: Option<[i32; 2]>,
}

pub fn play_in_simulator(setup: &Setup, pilot: &mut RecordedPilot, seed: u64) -> Outcome {
    pilot.begin(&format!("goldfish-{seed}"), "builtin", Some(seed));
    let mut payoff = false;
    let turn = Game::new(setup, seed).play(|request| {
        let choice = pilot.choose(request).choice;
        payoff |= setup.deck.goal == Goal::Tron
            && tron::assembles(&request.state, &request.options[choice]) == Some(true);
        choice
    });
    pilot.note("game_end", &json!({"turn": turn}));
    Outcome { turn, payoff, fallbacks: pilot.fallbacks, ..Outcome::default() }
}

/// Without a pilot, the deal must seat the engine's own AI. `None` if the seed is skipped.
pub fn play_deal(
    shim: &mut Shim,
    deal: &Deal,
    mut pilot: Option<&mut RecordedPilot>,
) -> Result<Option<Outcome>> {
    if let Some(pilot) = &mut pilot {
        pilot.begin(&format!("goldfish-{}", deal.seed), shim.engine().key(), Some(deal.seed));
    }
    let Played { ending, tallies } =
        shim.play(deal, Objective::Goldfish, pilot.into_iter().collect())?;
    let Tally { rejected, fallbacks, .. } = tallies.first().copied().unwrap_or_default();
    let no_result = Outcome { turn: NO_RESULT, rejected, fallbacks, ..Outcome::default() };
    Ok(match ending {
        Ending::Skipped => None,
        Ending::Stuck(cause) => {
            tracing::warn!(
                "the game with seed {} is stuck, and counts as turn {NO_RESULT}: {cause:#}",
                deal.seed
            );
            Some(Outcome { stuck: true, ..no_result })
        }
        Ending::Finished(account) => {
            // Engines count both players' turns.
            let won_on = match deal.decks[0].goal() {
                Goal::Kill => account["turns"]
                    .as_u64()
                    .filter(|_| account["winner_slot"] == 0)
                    .map(|turns| turns.div_ceil(2)),
                Goal::Tron => account["tron_turn"].as_u64(),
            };
            let lives = serde_json::from_value(account["final_life"].clone()).ok();
            Some(Outcome {
                turn: won_on.map_or(NO_RESULT, |turn| turn as u8),
                payoff: account["payoff"] == true,
                lives,
                ..no_result
            })
        }
    })
}

#[derive(Serialize)]
pub struct Report {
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
    /// For Tron: the share of all games in which a payoff could be cast at once, and half its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoff_share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoff_ci95: Option<f64>,
    pub rejected: u64,
    pub fallbacks: u64,
    pub stuck: usize,
    /// Seeds that put the player on the other side.
    pub skipped: u64,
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
        let turns: Vec<f64> = outcomes.iter().map(|outcome| outcome.turn.into()).collect();
        let (mean_turn, ci95) = mean_and_margin(&turns);
        let games_where = |wanted: &dyn Fn(&Outcome) -> bool| {
            outcomes.iter().filter(|outcome| wanted(outcome)).count()
        };
        let share_by =
            |turn| games_where(&|outcome| outcome.turn <= turn) as f64 / outcomes.len() as f64;
        let payoffs: Vec<f64> =
            outcomes.iter().map(|outcome| u8::from(outcome.payoff).into()).collect();
        let payoff = (goal == Goal::Tron).then(|| mean_and_margin(&payoffs));
        Self {
            engine,
            goal,
            payoff_share: payoff.map(|(share, _)| share),
            payoff_ci95: payoff.and_then(|(_, margin)| margin),
            seed,
            on_the_play,
            games: outcomes.len(),
            mean_turn,
            ci95,
            by_turn: (1..=NO_RESULT).map(|turn| (turn, share_by(turn))).collect(),
            histogram: (1..=NO_RESULT)
                .map(|turn| (turn, games_where(&|outcome| outcome.turn == turn)))
                .collect(),
            rejected: outcomes.iter().map(|outcome| outcome.rejected).sum(),
            fallbacks: outcomes.iter().map(|outcome| outcome.fallbacks).sum(),
            stuck: games_where(&|outcome| outcome.stuck),
            skipped,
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
        writeln!(out, "Games: {games} from seed {seed}, on the {side}. Engine: {engine}.\n")?;
        writeln!(out, "turn   games  by then")?;
        let ended =
            || self.histogram.iter().filter(|(_, count)| **count > 0).map(|(&turn, _)| turn);
        let most = self.histogram.values().copied().max().unwrap_or(1);
        for (&turn, count) in
            self.histogram.range(ended().min().unwrap_or(1)..=ended().max().unwrap_or(1))
        {
            let label = if turn == NO_RESULT { format!(">{LAST_TURN}") } else { turn.to_string() };
            let bar = "█".repeat((BAR * count).div_ceil(most));
            writeln!(
                out,
                "{}",
                format!("{label:>4} {count:>7} {:>7.1}%  {bar}", 100.0 * self.by_turn[&turn])
                    .trim_end()
            )?;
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
