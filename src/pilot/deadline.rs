//! Shares a request's time between a pilot and its fallback, and stops work that runs over.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use crate::protocol::Request;

/// A deadline beyond a day is as good as none, and adding it to an instant could overflow.
const LONGEST: Duration = Duration::from_secs(24 * 3600);
const MOST_KEPT_FOR_THE_RULES: Duration = Duration::from_secs(1);
const MOST_KEPT_FOR_SENDING: Duration = Duration::from_millis(100);
/// Enough for an ordinary position, so that the rules answer even at a deadline of zero.
const LEAST_FOR_THE_RULES: Duration = Duration::from_millis(10);

/// When a request's answer is due.
#[derive(Clone, Copy)]
pub struct Deadline {
    due: Instant,
    time: Duration,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        let time = time.min(LONGEST);
        Self { due: Instant::now() + time, time }
    }

    /// Counted from now. `None` if the request has no deadline.
    pub fn of(request: &Request) -> Option<Self> {
        request.deadline_ms.map(Duration::from_millis).map(Self::after)
    }

    /// When a model or a bot is given up, so that the rules can still answer for it.
    pub fn for_the_pilot(self) -> Instant {
        self.due - (self.time / 5).min(MOST_KEPT_FOR_THE_RULES)
    }

    /// When the rules are given up, if they begin now.
    pub fn for_the_rules(self) -> Instant {
        let limit = self.due - (self.time / 10).min(MOST_KEPT_FOR_SENDING);
        limit.max(Instant::now() + LEAST_FOR_THE_RULES)
    }

    pub fn left_ms(self) -> u64 {
        self.due.saturating_duration_since(Instant::now()).as_millis() as u64
    }
}

thread_local! {
    /// The limit of the [`run_until`] that this thread is in.
    static LIMIT: Cell<Option<Instant>> = const { Cell::new(None) };
}

struct OutOfTime;

/// `None` if the work reaches a [`checkpoint`] after the limit.
///
/// It stops by unwinding, so the frozen rules need no error paths, and no value that is half
/// worked out can become an answer.
pub fn run_until<T>(limit: Option<Instant>, work: impl FnOnce() -> T) -> Option<T> {
    let outer = LIMIT.replace(limit);
    let result = catch_unwind(AssertUnwindSafe(work));
    LIMIT.set(outer);
    match result {
        Ok(value) => Some(value),
        Err(cause) if cause.is::<OutOfTime>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

/// Call it in every loop whose length or cost a request decides.
pub fn checkpoint() {
    if LIMIT.get().is_some_and(|limit| Instant::now() >= limit) {
        resume_unwind(Box::new(OutOfTime));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_work_is_stopped_and_the_limit_ends_with_it() {
        let endless = || loop {
            checkpoint();
        };
        assert_eq!(run_until::<()>(Some(Instant::now()), endless), None);
        checkpoint();
        assert_eq!(run_until(None, checkpoint), Some(()));
    }

    #[test]
    fn a_panic_is_not_taken_for_lateness() {
        assert!(catch_unwind(|| run_until(Some(Instant::now()), || panic!("a fault"))).is_err());
    }

    #[test]
    fn the_pilot_and_then_the_rules_are_given_up_before_the_answer_is_due() {
        let deadline = Deadline::after(Duration::MAX);
        assert!(deadline.for_the_pilot() < deadline.for_the_rules());
        assert!(deadline.for_the_rules() < deadline.due);
    }
}
