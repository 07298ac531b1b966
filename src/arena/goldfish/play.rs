//! One goldfish game, in the simulator or on an engine.

use anyhow::Result;
use serde_json::json;

use crate::arena::shim::{Deal, Ending, Played, Shim};
use crate::card_text::tron;
use crate::daemon::RecordedPilot;
use crate::daemon::Tally;
use crate::deck::Goal;
use crate::goldfish::{Game, NO_RESULT, Setup};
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
        payoff |= setup.goal == Goal::Tron
            && tron::assembles(&request.state, &request.options[choice]) == Some(true);
        choice
    });
    pilot.note("game_end", &json!({"turn": turn}));
    Outcome { turn, payoff, fallbacks: pilot.fallbacks, ..Outcome::default() }
}

/// Without a pilot, the deal must seat the engine's own AI. `None` if the seed is skipped.
pub fn play_on_engine(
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
            let won_on = match deal.goal {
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
