//! The pilot in the other seat.

use anyhow::Result;

use super::game::Step;
use crate::daemon::RecordedPilot;
use crate::web::strengths::{Strength, Strengths};

/// One connection's opponent. It lasts from call to call only so that its guard can see a loop.
pub struct Opponent {
    pub pilot: RecordedPilot,
    strength: Strength,
    seed: u64,
    /// The game as it last left it.
    pub steps: Vec<Step>,
}

impl Opponent {
    /// The `last` one goes on if the game does, and not after an undo.
    pub fn seat(
        last: Option<Self>,
        strengths: &Strengths,
        strength: Strength,
        seed: u64,
        steps: &[Step],
    ) -> Result<Self> {
        let mut pilot = match last.filter(|last| last.strength == strength) {
            Some(last) if last.seed == seed && steps.starts_with(&last.steps) => return Ok(last),
            Some(last) => last.pilot,
            None => strengths.pilots(strength)?.make()?,
        };
        pilot.begin("table", "builtin", Some(seed));
        Ok(Self { pilot, strength, seed, steps: Vec::new() })
    }
}
