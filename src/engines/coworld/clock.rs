//! The host's time limits: a cap on each decision, and a clock for the whole game.

use std::time::Duration;

use super::frames::StateFrame;

/// The most time that is kept back for an answer's way to the host.
const MAX_MARGIN: Duration = Duration::from_secs(2);
/// No decision may take more than one part in this many of the game clock.
const CLOCK_SHARE: u32 = 10;

/// The limits on one prompt. The shim has none.
pub struct TimeLimits {
    pub decision_cap: Option<Duration>,
    game_clock: Option<Duration>,
}

impl TimeLimits {
    pub fn of(frame: &StateFrame, slot: usize) -> Self {
        Self {
            decision_cap: frame.decision_cap_ms.map(duration),
            game_clock: frame.clocks_ms.get(slot).copied().map(duration),
        }
    }

    /// Whether the host may act for the player before an answer reaches it.
    pub fn is_overdue(&self, elapsed: Duration) -> bool {
        self.limit().is_some_and(|limit| elapsed > limit - margin(limit) / 2)
    }

    /// How much longer the pilot may think.
    pub fn thinking_time(&self, elapsed: Duration) -> Option<Duration> {
        let limit = self.limit()?;
        let left = (limit - 2 * margin(limit)).saturating_sub(elapsed);
        Some(self.game_clock.map_or(left, |clock| left.min(clock / CLOCK_SHARE)))
    }

    /// How long the host waits.
    fn limit(&self) -> Option<Duration> {
        self.decision_cap.into_iter().chain(self.game_clock).min()
    }
}

fn margin(limit: Duration) -> Duration {
    (limit / 5).min(MAX_MARGIN)
}

/// Capped at a year, so that adding it to an instant cannot overflow.
fn duration(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds).min(Duration::from_secs(365 * 24 * 3600))
}
