//! Shows how far a run of games is, and says when its time is up.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::transport::signals;

const BETWEEN_REPORTS: Duration = Duration::from_secs(10);
/// However short the time is, an interval needs some games.
const LEAST_TIMED_GAMES: u64 = 20;

/// How a run keeps the user from waiting in the dark. A terminal always gets a bar.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Quiet,
    /// Where there is no terminal, a message now and then says how far it is.
    Told,
    /// Likewise, and no game is begun after this time.
    Within(Duration),
}

pub struct Progress {
    bar: ProgressBar,
    games: u64,
    pace: Pace,
    began: Instant,
    done: AtomicU64,
    reports: AtomicU64,
}

impl Progress {
    pub fn new(games: u64, pace: Pace) -> Result<Self> {
        let (length, template) = match pace {
            Pace::Within(time) => (time.as_secs(), "{bar:40} {msg} games, {eta} left"),
            _ => (games, "{bar:40} {pos}/{len} games, {eta} left"),
        };
        let bar = ProgressBar::new(length).with_style(ProgressStyle::with_template(template)?);
        let (done, reports) = Default::default();
        Ok(Self { bar, games, pace, began: Instant::now(), done, reports })
    }

    pub fn goes_on(&self) -> bool {
        let Pace::Within(time) = self.pace else { return true };
        let is_up = self.began.elapsed() >= time || signals::is_stopping();
        !is_up || self.done.load(Ordering::Relaxed) < LEAST_TIMED_GAMES
    }

    /// One more game is over.
    pub fn count(&self) {
        let (done, time) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.began.elapsed());
        if let Pace::Within(limit) = self.pace {
            self.bar.set_message(done.to_string());
            self.bar.set_position(time.as_secs().max(limit.as_secs() * done / self.games));
        } else {
            self.bar.inc(1);
        }
        let due = time.as_secs() / BETWEEN_REPORTS.as_secs();
        let is_told = self.pace != Pace::Quiet && self.bar.is_hidden();
        if is_told && self.reports.fetch_max(due, Ordering::Relaxed) < due {
            tracing::info!("{done} of {} games are played", self.games);
        }
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
        let (done, seconds) = (self.done.into_inner(), self.began.elapsed().as_secs());
        if matches!(self.pace, Pace::Within(_)) && done < self.games {
            tracing::info!("{done} games took {seconds} seconds. --games sets their number");
        }
    }
}
