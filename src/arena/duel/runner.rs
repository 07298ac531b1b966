//! Plays a match's games in parallel, keeps its journal, and stops once the result is clear.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde_json::json;

use super::journal::Journal;
use super::report::{Report, clear_after};
use super::schedule::ScheduledGame;
use crate::arena::corpus::{Corpus, DECK_IDS};
use crate::arena::parallel::Batch;
use crate::daemon::Tally;
use crate::deck::Deck;
use crate::pilot::search::knobs::USUAL_NODES;
use crate::protocol::Objective;
use crate::usage::usage;

pub struct MatchOptions {
    pub batch: Batch,
    pub objective: Objective,
    /// Stop early once a sequential test says which pilot is stronger.
    pub until_clear: bool,
    pub journal: Option<PathBuf>,
    /// The journal records these, so that a match is not resumed with other models.
    pub model_folders: Vec<PathBuf>,
    /// Likewise a search's budget.
    pub think: u32,
    /// Of the engine's own AI. `None` is its usual one.
    pub level: Option<&'static str>,
    /// Attack and block only as the Coworld host allows, whatever the decks are.
    pub host_limits: bool,
}

pub struct Match {
    pub engine: &'static str,
    pub decks: [Deck; 2],
    pub deck_names: [String; 2],
    /// The tournament's decks are played within its host's limits on attacks and blocks.
    pub is_of_corpus: bool,
    pub options: MatchOptions,
}

impl Match {
    pub fn with_corpus(engine: &'static str, corpus: &Corpus, options: MatchOptions) -> Self {
        Self {
            engine,
            decks: corpus.decks.clone(),
            deck_names: DECK_IDS.map(String::from),
            is_of_corpus: true,
            options,
        }
    }

    pub fn has_host_limits(&self) -> bool {
        self.is_of_corpus || self.options.host_limits
    }

    /// `play` gives the tallies of A and B.
    pub(super) fn play<Worker>(
        &self,
        pilots: [String; 2],
        start_worker: impl Fn() -> Result<Worker> + Sync,
        play: impl Fn(&mut Worker, &ScheduledGame) -> Result<[Tally; 2]> + Sync,
    ) -> Result<Report> {
        let MatchOptions { batch, until_clear, .. } = self.options;
        let journal = Mutex::new(self.open_journal(&pilots)?);
        let journal = || journal.lock().unwrap_or_else(PoisonError::into_inner);
        let games_until_clear =
            || until_clear.then(|| clear_after(&journal().first_games(batch.games))).flatten();
        let is_clear = AtomicBool::new(games_until_clear().is_some());
        batch.play_games(start_worker, |worker, number| {
            if !is_clear.load(Ordering::Relaxed) && !journal().has(number) {
                let game = ScheduledGame::new(batch.first_seed, number);
                let tallies = play(worker, &game)?;
                journal().add(game.into_result(tallies));
                is_clear.fetch_or(games_until_clear().is_some(), Ordering::Relaxed);
            }
            Ok(())
        })?;
        // Games that ended after the verdict are left out, so that threads do not change a report.
        let counted = games_until_clear().map_or(batch.games, |games| games as u64);
        let games = journal().first_games(counted);
        Ok(Report::new(self.engine, pilots, self.deck_names.clone(), batch.first_seed, &games))
    }

    fn open_journal(&self, pilots: &[String; 2]) -> Result<Journal> {
        let Some(path) = &self.options.journal else { return Ok(Journal::default()) };
        let mut settings = json!({
            "engine": self.engine,
            "pilots": pilots,
            "seed": self.options.batch.first_seed,
            "objective": self.options.objective,
            "decks": self.decks.each_ref().map(Deck::choice),
            "models": self.options.model_folders,
        });
        if let Some(level) = self.options.level {
            settings["level"] = level.into();
        }
        if self.options.think != USUAL_NODES {
            settings["think"] = self.options.think.into();
        }
        if self.options.host_limits {
            settings["host_limits"] = true.into();
        }
        Journal::open(path, &settings)
            .map_err(|error| usage(format!("--resume {}: {error:#}", path.display())))
    }
}
