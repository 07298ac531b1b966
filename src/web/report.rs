//! A share of a deck report's games. The page asks for one after another, which shows progress and lets it stop.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Staff, lists};
use crate::arena::goldfish::play_in_simulator;
use crate::arena::recorded::RecordedPilot;
use crate::goldfish_sim::Setup;

const MOST_GAMES: u64 = 100;

#[derive(Deserialize)]
pub struct Call {
    lists: Vec<String>,
    blanks: bool,
    draw: bool,
    seed: u64,
    games: u64,
}

pub fn play(call: &Call, pilot: &mut RecordedPilot, staff: &impl Staff) -> Result<Value> {
    ensure!(
        call.games <= MOST_GAMES && call.seed.checked_add(call.games).is_some(),
        "ask for up to {MOST_GAMES} games at once"
    );
    let (setups, notes) = match &call.lists[..] {
        [only] => {
            let (deck, notes) = lists::open(only, call.blanks, staff)?;
            (vec![Setup::new(deck, !call.draw)], vec![notes])
        }
        [first, second] => {
            let open = |list, name| {
                lists::open(list, call.blanks, staff).map_err(|error| error.context(name))
            };
            let (first, second) =
                (open(first, "the first list")?, open(second, "the second list")?);
            (Setup::paired([first.0, second.0], !call.draw)?.into(), vec![first.1, second.1])
        }
        _ => bail!("give one list or two"),
    };
    let mut results = |(setup, notes): (&Setup, Vec<String>)| {
        let outcomes =
            (call.seed..call.seed + call.games).map(|seed| play_in_simulator(setup, pilot, seed));
        let (turns, payoffs): (Vec<u8>, Vec<bool>) =
            outcomes.map(|outcome| (outcome.turn, outcome.payoff)).unzip();
        json!({"turns": turns, "payoffs": payoffs, "notes": notes})
    };
    Ok(
        json!({"goal": setups[0].deck.goal, "lists": setups.iter().zip(notes).map(&mut results).collect::<Vec<_>>()}),
    )
}
