//! A batch of a gauntlet's games. They are those that `deckpilot gauntlet` plays.

use std::collections::btree_map::{BTreeMap, Entry};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::lists::{self, OpenedList};
use super::report::{FALLBACK_NOTE, MOST_GAMES};
use super::strengths::{Strength, Strengths};
use crate::arena::field::Field;
use crate::arena::gauntlet::Matchup;

const LONGEST_GAUNTLET: u64 = 100_000;

#[derive(Deserialize)]
pub struct Call {
    list: String,
    #[serde(default)]
    blanks: bool,
    /// Of both sides.
    strength: Strength,
    /// Of the gauntlet's first game.
    seed: u64,
    /// How many games earlier batches have played.
    done: u64,
    games: u64,
}

pub fn play(call: &Call, strengths: &Strengths) -> Result<Value> {
    let end = call.done.saturating_add(call.games);
    ensure!(call.games <= MOST_GAMES, "ask for up to {MOST_GAMES} games at once");
    ensure!(end <= LONGEST_GAUNTLET, "a gauntlet has at most {LONGEST_GAUNTLET} games");
    ensure!(call.seed.checked_add(end).is_some(), "the seed is too large");
    let OpenedList { deck, mut notes } = lists::for_duels(&call.list, call.blanks)?;
    let (field, factory) = (Field::pauper(), strengths.pilots(call.strength)?);
    let mut pilots = [factory.make()?, factory.make()?];
    let (mut matchups, mut games, mut fallbacks) = (BTreeMap::new(), Vec::new(), 0);
    for (game, index) in (0..).zip(field.schedule(end)).skip(call.done as usize) {
        let opponent = &field.opponents[index];
        let matchup = match matchups.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Matchup::new(&deck.names(), &opponent.deck)?),
        };
        let played = matchup.play(pilots.each_mut(), call.seed + game)?;
        fallbacks += played.fallbacks;
        games.push(json!({"opponent": opponent.name, "is_won": played.is_won}));
    }
    notes.extend((fallbacks > 0).then(|| FALLBACK_NOTE.into()));
    Ok(json!({"games": games, "notes": notes}))
}
