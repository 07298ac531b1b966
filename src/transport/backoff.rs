//! Waits between attempts to connect: doubling, with jitter, and not for ever.

use std::time::{Duration, Instant};

use rand::RngExt;

const FIRST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct Backoff {
    patience: Duration,
    wait: Duration,
    failing_since: Option<Instant>,
}

impl Backoff {
    pub fn new(patience: Duration) -> Self {
        Self { patience, wait: FIRST_WAIT, failing_since: None }
    }

    /// A connection was of some use, so the next failure starts afresh.
    pub fn reset(&mut self) {
        *self = Self::new(self.patience);
    }

    /// How long to wait after a failure, or `None` once patience has run out.
    pub fn after_failure(&mut self, now: Instant) -> Option<Duration> {
        let left = self
            .patience
            .checked_sub(now - *self.failing_since.get_or_insert(now))
            .filter(|left| !left.is_zero())?;
        let wait = self.wait.mul_f64(rand::rng().random_range(0.5..=1.0));
        self.wait = (2 * self.wait).min(LONGEST_WAIT);
        Some(wait.min(left))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_to_a_limit_and_end_with_patience() {
        let start = Instant::now();
        let mut backoff = Backoff::new(Duration::from_secs(60));
        let waits: Vec<Duration> = (0..12).filter_map(|_| backoff.after_failure(start)).collect();
        assert!(
            waits[0] <= FIRST_WAIT && waits[11] >= LONGEST_WAIT / 2 && waits[11] <= LONGEST_WAIT
        );
        assert_eq!(backoff.after_failure(start + Duration::from_secs(60)), None);
        backoff.reset();
        assert!(backoff.after_failure(start + Duration::from_secs(61)).is_some());
    }
}
