//! The goldfish measure: the turn on which a deck kills an opponent who does nothing.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use super::phase::{Deal, PhaseEngine};
use super::recorded::Recorded;
use super::seated::Seated;
use super::statistics::mean_and_margin;
use crate::deck::{Deck, printed};
use crate::pilot::Pilot;
use crate::protocol::Objective;
use crate::table::{Game, LAST_TURN, NO_RESULT, Setup};

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub turn: u8,
    pub rejected: u64,
    pub fallbacks: u64,
    /// The engine failed or left no way to go on. Such a game has no result.
    pub stuck: bool,
}

pub fn play_on_table(setup: &Setup, pilot: &mut Recorded, seed: u64) -> Outcome {
    pilot.begin(&format!("goldfish-{seed}"), "builtin", Some(seed));
    let turn = Game::new(setup, seed).play(|request| pilot.choose(request).choice);
    pilot.note("game_end", &json!({"turn": turn}));
    Outcome { turn, fallbacks: pilot.fallbacks, ..Outcome::default() }
}

pub fn phase_deal(deck: &Deck, on_the_play: bool, seed: u64) -> Deal<'_> {
    let decks = [deck.names(), vec![printed::ISLAND.name; 60]];
    Deal {
        decks,
        seed,
        first_player: Some(u8::from(!on_the_play)),
        goldfish_turns: Some(LAST_TURN),
        libraries: Vec::new(),
    }
}

/// Plays a deal on Phase. The value is the engine's own account of how it ended.
pub fn play_deal(engine: &mut PhaseEngine, deal: &Deal, pilot: &mut Recorded) -> (Outcome, Value) {
    pilot.begin(&format!("goldfish-{}", deal.seed), "phase", Some(deal.seed));
    let mut seats = [Seated::new(pilot, Objective::Goldfish)];
    let played = engine.play(deal, &mut seats);
    if let Err(error) = &played {
        tracing::warn!("the game with seed {} is stuck, and counts as turn {NO_RESULT}: {error:#}", deal.seed);
    }
    let (tally, account) = (seats[0].tally(), seats[0].outcome.take().unwrap_or_default());
    // Phase counts both players' turns.
    let won_on = account["turns"].as_u64().filter(|_| tally.wins > 0).map(|turns| turns.div_ceil(2) as u8);
    let outcome = Outcome {
        turn: won_on.unwrap_or(NO_RESULT),
        rejected: tally.rejected,
        fallbacks: tally.fallbacks,
        stuck: played.is_err(),
    };
    (outcome, account)
}

#[derive(Serialize)]
pub struct Report {
    pub engine: &'static str,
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
    pub rejected: u64,
    pub fallbacks: u64,
    pub stuck: usize,
}

impl Report {
    pub fn new(engine: &'static str, seed: u64, on_the_play: bool, outcomes: &[Outcome]) -> Self {
        let turns: Vec<f64> = outcomes.iter().map(|outcome| outcome.turn.into()).collect();
        let (mean_turn, ci95) = mean_and_margin(&turns);
        let games_where = |wanted: &dyn Fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| wanted(outcome)).count();
        let share_by = |turn| games_where(&|outcome| outcome.turn <= turn) as f64 / outcomes.len() as f64;
        Self {
            engine,
            seed,
            on_the_play,
            games: outcomes.len(),
            mean_turn,
            ci95,
            by_turn: (1..=NO_RESULT).map(|turn| (turn, share_by(turn))).collect(),
            histogram: (1..=NO_RESULT).map(|turn| (turn, games_where(&|outcome| outcome.turn == turn))).collect(),
            rejected: outcomes.iter().map(|outcome| outcome.rejected).sum(),
            fallbacks: outcomes.iter().map(|outcome| outcome.fallbacks).sum(),
            stuck: games_where(&|outcome| outcome.stuck),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const BAR: usize = 40;
        let Self { games, engine, seed, rejected, fallbacks, stuck, .. } = self;
        let side = if self.on_the_play { "play" } else { "draw" };
        let interval = self.ci95.map_or(String::new(), |margin| format!(" ± {margin:.3} (95% interval)"));
        writeln!(out, "Mean winning turn: {:.3}{interval}", self.mean_turn)?;
        writeln!(out, "Games: {games} from seed {seed}, on the {side}. Engine: {engine}.\n")?;
        writeln!(out, "turn   games  by then")?;
        let ended = || self.histogram.iter().filter(|(_, count)| **count > 0).map(|(&turn, _)| turn);
        let most = self.histogram.values().copied().max().unwrap_or(1);
        for (&turn, count) in self.histogram.range(ended().min().unwrap_or(1)..=ended().max().unwrap_or(1)) {
            let label = if turn == NO_RESULT { format!(">{LAST_TURN}") } else { turn.to_string() };
            let bar = "█".repeat((BAR * count).div_ceil(most));
            writeln!(
                out,
                "{}",
                format!("{label:>4} {count:>7} {:>7.1}%  {bar}", 100.0 * self.by_turn[&turn]).trim_end()
            )?;
        }
        write!(out, "\nRejected actions: {rejected}. Fallbacks: {fallbacks}. Stuck games: {stuck}.")
    }
}
