//! Spreads numbered games over threads, each of which keeps its own pilots and engine.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};

const MOST_SKIPS_IN_A_ROW: u32 = 100;

/// Gives the results in the order of the games, whichever thread played each. The first error stops the run.
pub fn play_games<Worker, Outcome: Send>(
    games: u64,
    threads: usize,
    start_worker: impl Fn() -> Result<Worker> + Sync,
    play: impl Fn(&mut Worker, u64) -> Result<Outcome> + Sync,
) -> Result<Vec<Outcome>> {
    let progress = ProgressBar::new(games);
    progress.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} games, {eta} left")?);
    let next_game = AtomicU64::new(0);
    let work = || -> Result<Vec<(u64, Outcome)>> {
        let mut worker = start_worker()?;
        std::iter::repeat_with(|| next_game.fetch_add(1, Ordering::Relaxed))
            .take_while(|&game| game < games)
            .map(|game| Ok((game, play(&mut worker, game).inspect(|_| progress.inc(1))?)))
            .collect()
    };
    let work = || work().inspect_err(|_| next_game.store(games, Ordering::Relaxed));
    let shares: Result<Vec<_>> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..games.min(threads as u64)).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    progress.finish_and_clear();
    let mut outcomes: Vec<_> = shares?.into_iter().flatten().collect();
    outcomes.sort_by_key(|&(game, _)| game);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}

/// Plays the first `games` seeds from `first` on that `play` does not skip by giving `None`. They are the same ones
/// at any thread count, because a seed is taken only while a game is missing. Also gives the number skipped.
pub fn play_seeds<Worker, Outcome: Send>(
    (first, games): (u64, u64),
    threads: usize,
    start_worker: impl Fn() -> Result<Worker> + Sync,
    play: impl Fn(&mut Worker, u64) -> Result<Option<Outcome>> + Sync,
) -> Result<(Vec<Outcome>, u64)> {
    let taken = AtomicU64::new(0);
    let mut outcomes = play_games(games, threads, start_worker, |worker, _| {
        for _ in 0..MOST_SKIPS_IN_A_ROW {
            let seed = first
                .checked_add(taken.fetch_add(1, Ordering::Relaxed))
                .context("the seeds have run out")?;
            if let Some(outcome) = play(worker, seed)? {
                return Ok((seed, outcome));
            }
        }
        bail!("the engine skipped {MOST_SKIPS_IN_A_ROW} seeds in a row")
    })?;
    outcomes.sort_by_key(|&(seed, _)| seed);
    Ok((outcomes.into_iter().map(|(_, outcome)| outcome).collect(), taken.into_inner() - games))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_seeds_are_played_and_skipped_at_any_thread_count() {
        for threads in [1, 2, 7] {
            let played = play_seeds(
                (10, 4),
                threads,
                || Ok(()),
                |(), seed| Ok((seed % 3 == 0).then_some(seed)),
            );
            assert_eq!(played.unwrap(), (vec![12, 15, 18, 21], 8));
        }
    }
}
