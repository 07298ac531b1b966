//! Spreads numbered games over threads, each of which keeps its own pilots and engine.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::ScopedJoinHandle;

use anyhow::{Context, Result, bail};

use super::progress::{Pace, Progress};

const MOST_SKIPS_IN_A_ROW: u32 = 100;

/// How many games to play, from which seed, on how many threads.
#[derive(Clone, Copy)]
pub struct Batch {
    pub first_seed: u64,
    pub games: u64,
    pub threads: usize,
}

pub struct PlayedSeeds<Outcome> {
    /// In the order of their seeds.
    pub outcomes: Vec<Outcome>,
    pub skipped: u64,
}

impl Batch {
    /// `play` gets each game's number, from 0. The results are in that order, whichever thread
    /// played each. The first error stops the run.
    pub fn play_games<Worker, Outcome: Send>(
        self,
        start_worker: impl Fn() -> Result<Worker> + Sync,
        play: impl Fn(&mut Worker, u64) -> Result<Outcome> + Sync,
    ) -> Result<Vec<Outcome>> {
        self.play_at(Pace::Quiet, start_worker, play)
    }

    /// As [`Self::play_games`]. If the time runs out, the results are those of the first games.
    pub fn play_at<Worker, Outcome: Send>(
        self,
        pace: Pace,
        start_worker: impl Fn() -> Result<Worker> + Sync,
        play: impl Fn(&mut Worker, u64) -> Result<Outcome> + Sync,
    ) -> Result<Vec<Outcome>> {
        let Self { games, threads, .. } = self;
        let (progress, next_game) = (Progress::new(games, pace)?, AtomicU64::new(0));
        let work = || -> Result<Vec<(u64, Outcome)>> {
            let mut worker = start_worker()?;
            let next = || progress.goes_on().then(|| next_game.fetch_add(1, Ordering::Relaxed));
            std::iter::from_fn(next)
                .take_while(|&game| game < games)
                .map(|game| Ok((game, play(&mut worker, game).inspect(|_| progress.count())?)))
                .collect()
        };
        let work_or_stop_all = || work().inspect_err(|_| next_game.store(games, Ordering::Relaxed));
        let shares: Result<Vec<_>> = std::thread::scope(|scope| {
            let workers: Vec<_> =
                (0..games.min(threads as u64)).map(|_| scope.spawn(work_or_stop_all)).collect();
            workers.into_iter().map(join).collect()
        });
        progress.finish();
        Ok(in_order(shares?.into_iter().flatten().collect()))
    }

    /// `play` gets a seed, and gives `None` to skip it. The same seeds are played at any thread
    /// count, because a seed is taken only while a game is missing.
    pub fn play_seeds<Worker, Outcome: Send>(
        self,
        start_worker: impl Fn() -> Result<Worker> + Sync,
        play: impl Fn(&mut Worker, u64) -> Result<Option<Outcome>> + Sync,
    ) -> Result<PlayedSeeds<Outcome>> {
        let taken = AtomicU64::new(0);
        let by_seed = self.play_games(start_worker, |worker, _| {
            for _ in 0..MOST_SKIPS_IN_A_ROW {
                let offset = taken.fetch_add(1, Ordering::Relaxed);
                let seed = self.first_seed.checked_add(offset).context("the seeds have run out")?;
                if let Some(outcome) = play(worker, seed)? {
                    return Ok((seed, outcome));
                }
            }
            bail!("the engine skipped {MOST_SKIPS_IN_A_ROW} seeds in a row")
        })?;
        Ok(PlayedSeeds { outcomes: in_order(by_seed), skipped: taken.into_inner() - self.games })
    }
}

/// A thread's panic goes on in the caller.
pub fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn in_order<T>(mut numbered: Vec<(u64, T)>) -> Vec<T> {
    numbered.sort_by_key(|&(number, _)| number);
    numbered.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_seeds_are_played_and_skipped_at_any_thread_count() {
        for threads in [1, 2, 7] {
            let batch = Batch { first_seed: 10, games: 4, threads };
            let every_third = |_: &mut (), seed: u64| Ok(seed.is_multiple_of(3).then_some(seed));
            let played = batch.play_seeds(|| Ok(()), every_third).unwrap();
            assert_eq!(played.outcomes, [12, 15, 18, 21]);
            assert_eq!(played.skipped, 8);
        }
    }
}
