//! Where a match in the simulator was not played wholly by the rules.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use deckpilot_cards::{Catalog, Fidelity};
use deckpilot_sim::limits::Overflow;
use serde::Serialize;

use super::schedule::{GameResult, ScheduledGame};
use super::setbacks::MOST_LISTED;
use crate::card_store::HOW_TO_FILL;
use crate::deck::Deck;
use crate::usage::usage;

#[derive(Serialize)]
pub struct Caveats {
    pub inexact_cards: Vec<InexactCard>,
    pub limited_games: Vec<LimitedGame>,
}

#[derive(Serialize)]
pub struct InexactCard {
    name: String,
    /// The parts of it that were not played.
    missing: Vec<String>,
}

#[derive(Serialize)]
pub struct LimitedGame {
    game: u64,
    seed: u64,
    limits: Vec<String>,
    log: Option<String>,
}

/// A card of which nothing is known is an error: a match of blanks would measure nothing.
pub fn inexact_cards(decks: &[Deck; 2], catalog: &Catalog) -> Result<Vec<InexactCard>> {
    let names: BTreeSet<&str> = decks.iter().flat_map(Deck::entries).map(|it| it.0).collect();
    let (mut inexact, mut unknown) = (Vec::new(), Vec::new());
    for name in names {
        let described = catalog.describe(name, None);
        let missing = described.card.missing.clone();
        match described.fidelity() {
            Fidelity::Exact => {}
            Fidelity::Partial => inexact.push(InexactCard { name: name.into(), missing }),
            Fidelity::Unknown => unknown.push(name),
        }
    }
    if !unknown.is_empty() {
        let names = unknown.join("; ");
        return Err(usage(format!("the simulator has no text for {names}. {HOW_TO_FILL}")));
    }
    Ok(inexact)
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
        Self { inexact_cards: Vec::new(), limited_games: games.map(limited).collect() }
    }
}

/// Each line has its line end, so that nothing is printed when there is no caveat.
impl fmt::Display for Caveats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for InexactCard { name, missing } in &self.inexact_cards {
            writeln!(out, "Not exact: {name} is played without")?;
            missing.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
        }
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
