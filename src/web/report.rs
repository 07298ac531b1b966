//! A batch of a deck report's games. The page asks for one batch after another, so that it can
//! show progress and stop.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::lists::{self, Blanks};
use crate::arena::goldfish::play_in_simulator;
use crate::daemon::PilotFactory;
use crate::daemon::RecordedPilot;
use crate::goldfish::Setup;

pub const MOST_GAMES: u64 = 100;
pub const FALLBACK_NOTE: &str =
    "The pilot failed or ran late, and a fallback decided for it. The figures are not its own.";

#[derive(Deserialize)]
pub struct Call {
    lists: Vec<String>,
    blanks: bool,
    draw: bool,
    seed: u64,
    games: u64,
}

pub fn play(call: &Call, pilot: &mut RecordedPilot, pilots: &PilotFactory) -> Result<Value> {
    ensure!(
        call.games <= MOST_GAMES && call.seed.checked_add(call.games).is_some(),
        "ask for up to {MOST_GAMES} games at once"
    );
    let blanks = if call.blanks { Blanks::Unknown } else { Blanks::None };
    let open = |list| lists::open(list, blanks, pilots);
    let mut notes = Vec::new();
    let setups = match &call.lists[..] {
        [only] => {
            let only = open(only)?;
            notes.push(only.notes);
            vec![Setup::new(&only.deck, !call.draw)?]
        }
        [first, second] => {
            let first = open(first).context("the first list")?;
            let second = open(second).context("the second list")?;
            notes.extend([first.notes, second.notes]);
            let set_up = |deck| Setup::new(deck, !call.draw);
            Setup::paired([set_up(&first.deck)?, set_up(&second.deck)?])?.into()
        }
        _ => bail!("give one list or two"),
    };
    let mut results = Vec::new();
    for (setup, mut notes) in setups.iter().zip(notes) {
        let seeds = call.seed..call.seed + call.games;
        let outcomes: Vec<_> = seeds.map(|seed| play_in_simulator(setup, pilot, seed)).collect();
        let turns: Vec<u8> = outcomes.iter().map(|outcome| outcome.turn).collect();
        let payoffs: Vec<bool> = outcomes.iter().map(|outcome| outcome.payoff).collect();
        if outcomes.iter().any(|outcome| outcome.fallbacks > 0) {
            notes.insert(0, FALLBACK_NOTE.into());
        }
        results.push(json!({"turns": turns, "payoffs": payoffs, "notes": notes}));
    }
    Ok(json!({"goal": setups[0].goal, "lists": results}))
}
