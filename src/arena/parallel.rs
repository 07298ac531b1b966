//! Spreads numbered games over threads, each of which keeps its own pilots and engine.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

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
