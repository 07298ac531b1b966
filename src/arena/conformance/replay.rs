//! Plays the simulator's games again on Phase, with the same library order.
//!
//! Phase must put the same questions, with the same options, life totals and zones, and end on the
//! same turn.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::agreement::{Agreement, loots_whole_hand};
use super::essentials::{differences, essentials, option_key, option_keys};
use crate::arena::goldfish;
use crate::arena::shim::{Deal, Shim};
use crate::daemon::RecordedPilot;
use crate::deck::Deck;
use crate::goldfish::{Game, Setup};
use crate::pilot::Pilot;
use crate::protocol::{Action, By, Choice, Decision, Kind, Request};

/// Whether this choice can make Phase get Sneaky Snacker's trigger wrong.
///
/// Phase loses the triggers of Highway Robbery's draws once it has asked which land is sacrificed.
/// And when Faithless Looting discards the whole hand without asking, a Snacker that was in the
/// hand at the third draw returns.
fn meets_phase_fault(request: &Request, chosen: &Choice) -> bool {
    let state = &request.state;
    // With an empty hand the sacrifice is the only mode, and nobody is asked.
    let only_mode =
        request.kind == Kind::Confirm && chosen.action == Action::Yes && state.hand.is_empty();
    let sacrifices = only_mode || chosen.text.as_deref() == Some("sacrifice a land");
    (sacrifices || loots_whole_hand(request, chosen)) && (1..=2).contains(&state.cards_drawn)
}

pub fn replay_on_phase(
    engine: &mut Shim,
    deck: &Deck,
    setup: &Setup,
    pilot: &mut impl Pilot,
    seed: u64,
) -> Result<Agreement> {
    let mut decisions = Vec::new();
    let mut game = Game::new(setup, seed);
    let turn = game.play(|request| {
        let choice = pilot.choose(request).choice;
        let chosen = option_key(&request.state, &request.options[choice]);
        decisions.push(ScriptedDecision { expected: essentials(request), chosen });
        choice
    });
    let count = decisions.len();
    let end = game.state();
    let deal = Deal {
        libraries: (0..=end.mulligans as u8).map(|taken| setup.shuffle(seed, taken)).collect(),
        ..Deal::goldfish(deck, setup.on_the_play, seed)
    };

    let script = Arc::new(Mutex::new(Script {
        decisions: decisions.into_iter(),
        difference: None,
        excused: false,
    }));
    let mut replayer =
        RecordedPilot::new(Box::new(Replayer(script.clone())), "replay".into(), None);
    let replayed = goldfish::play_on_engine(engine, &deal, Some(&mut replayer))?
        .context("Phase skipped the game")?;
    let mut script = script.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(difference) = script.difference.take() {
        return if script.excused { Ok(Agreement::EngineFault) } else { Err(anyhow!(difference)) };
    }
    if let Some(ScriptedDecision { expected: unasked, .. }) = script.decisions.next() {
        bail!("Phase ended before the simulator's {unasked}");
    }
    // The order of lethal triggers decides only how far below 0 a total ends.
    let at_least_0 = |lives: [i32; 2]| lives.map(|life| life.max(0));
    let lives = at_least_0([end.life, end.opponent.life]);
    if replayed.stuck
        || replayed.rejected > 0
        || replayed.turn != turn
        || replayed.lives.map(at_least_0) != Some(lives)
    {
        bail!("the simulator ended on turn {turn} at {lives:?}, and Phase gave {replayed:?}");
    }
    Ok(Agreement::Same(count))
}

#[derive(Default)]
struct ScriptedDecision {
    /// The essentials of the simulator's request.
    expected: Value,
    /// The key of the option that was taken.
    chosen: String,
}

struct Script {
    decisions: std::vec::IntoIter<ScriptedDecision>,
    difference: Option<String>,
    /// Whether the last decision met a known fault; after a difference, whether that fault explains
    /// it.
    excused: bool,
}

struct Replayer(Arc<Mutex<Script>>);

impl Pilot for Replayer {
    fn choose(&mut self, request: &Request) -> Decision {
        let mut script = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let ScriptedDecision { expected, chosen } = script.decisions.next().unwrap_or_default();
        let found = essentials(request);
        if found != expected && script.difference.is_none() {
            script.excused &= found["snackers in play"] != expected["snackers in play"];
            let differences = differences(&expected, &found, "Phase").join("; ");
            script.difference = Some(format!(
                "turn {}, {}: {differences}",
                request.state.turn,
                request.kind.as_str()
            ));
        }
        let same = option_keys(request).iter().position(|key| *key == chosen);
        let choice = same.or(request.options.iter().position(Choice::declines)).unwrap_or(0);
        if script.difference.is_none() {
            script.excused = meets_phase_fault(request, &request.options[choice]);
        }
        Decision::new(choice, By::Rules)
    }
}
