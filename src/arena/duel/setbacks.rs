//! Names the games that the first pilot lost or that did not finish, so that they can be looked at.

use std::fmt;

use serde::Serialize;

use super::schedule::{GameResult, ScheduledGame};
use crate::daemon::Tally;

/// Of each kind, in the text report.
pub const MOST_LISTED: usize = 20;

#[derive(Serialize)]
pub struct Setbacks {
    pub unfinished_games: Vec<NamedGame>,
    pub lost_games: Vec<NamedGame>,
}

#[derive(Serialize)]
pub struct NamedGame {
    pub game: u64,
    pub seed: u64,
    /// The first pilot's.
    pub deck: String,
    pub log: Option<String>,
}

impl Setbacks {
    pub fn among(games: &[GameResult], first_seed: u64, decks: &[String; 2]) -> Self {
        let name = |result: &GameResult| {
            let ScheduledGame { seed, rotation, .. } =
                ScheduledGame::new(first_seed, result.number);
            let deck = decks[rotation.deck_of_a()].clone();
            NamedGame { game: result.number, seed, deck, log: result.log.clone() }
        };
        let named = |is_wanted: fn(&Tally) -> bool| {
            games.iter().filter(|game| is_wanted(&game.tallies[0])).map(name).collect()
        };
        Self {
            unfinished_games: named(|tally| tally.result().is_none()),
            lost_games: named(|tally| tally.losses > 0),
        }
    }
}

/// Each line begins with its line end, so that nothing is printed when there is no game.
impl fmt::Display for Setbacks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (label, games) in [("Unfinished", &self.unfinished_games), ("Lost", &self.lost_games)] {
            for NamedGame { game, seed, deck, log } in games.iter().take(MOST_LISTED) {
                write!(out, "\n{label}: game {game}, seed {seed}, with {deck}")?;
                log.iter().try_for_each(|log| write!(out, ", in {log}"))?;
            }
            if games.len() > MOST_LISTED {
                write!(out, "\n{label}: {} more, which --json names", games.len() - MOST_LISTED)?;
            }
        }
        Ok(())
    }
}
