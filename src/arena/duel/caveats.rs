//! Where a match in the simulator was not played wholly by the rules.

use std::fmt;

use deckpilot_sim::limits::Overflow;
use serde::Serialize;

use super::schedule::{GameResult, ScheduledGame};
use super::setbacks::MOST_LISTED;
use crate::arena::inexact::InexactCards;

#[derive(Serialize)]
pub struct Caveats {
    pub inexact_cards: InexactCards,
    pub limited_games: Vec<LimitedGame>,
}

#[derive(Serialize)]
pub struct LimitedGame {
    game: u64,
    seed: u64,
    limits: Vec<String>,
    log: Option<String>,
}

pub fn limits_met(overflow: Overflow) -> Vec<String> {
    overflow.iter_names().map(|(name, _)| name.to_lowercase()).collect()
}

impl Caveats {
    pub fn among(games: &[GameResult], first_seed: u64) -> Self {
        let limited = |result: &GameResult| LimitedGame {
            game: result.number,
            seed: ScheduledGame::new(first_seed, result.number).seed,
            limits: result.limits.clone(),
            log: result.log.clone(),
        };
        let games = games.iter().filter(|game| !game.limits.is_empty());
        Self { inexact_cards: InexactCards::default(), limited_games: games.map(limited).collect() }
    }
}

/// Each line has its line end, so that nothing is printed when there is no caveat.
impl fmt::Display for Caveats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.inexact_cards)?;
        for LimitedGame { game, seed, limits, log } in self.limited_games.iter().take(MOST_LISTED) {
            write!(out, "At a limit of the simulator ({}): ", limits.join(", "))?;
            write!(out, "game {game}, seed {seed}")?;
            log.iter().try_for_each(|log| write!(out, ", in {log}"))?;
            writeln!(out)?;
        }
        match self.limited_games.len().saturating_sub(MOST_LISTED) {
            0 => Ok(()),
            more => writeln!(out, "At a limit of the simulator: {more} more, which --json names"),
        }
    }
}
