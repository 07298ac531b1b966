//! A run: steps of practice until its minutes are used, with the model folder as its checkpoint.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::learner::Learner;
use super::matrix::add;
use super::optimizer::Optimizer;
use super::practice::{GAMES, Practice, Tally};
use super::weights::{Gradient, Weights};
use crate::lab::self_play::Field;
use crate::lab::{FIRST_TRAINING_SEED, training_rng};
use crate::model::general::stored_weights::StoredWeights;
use crate::transport::signals;
use crate::usage::usage;

/// A step's games are at least this many [`Practice`]s, and one for each thread.
const LEAST_PRACTICES: usize = 4;
/// The rate rises over this many steps after each start, while the optimizer's memory fills.
const WARM_UP_STEPS: f32 = 100.0;
/// In chances of winning, at a run's start and at its end.
const ENTROPY_BONUS: [f32; 2] = [0.003, 0.0005];
const BETWEEN_SAVES: Duration = Duration::from_secs(30);
const SEEDS_PER_START: u64 = 1 << 32;
const STARTS_PER_RUN: u64 = 1 << 10;

pub struct Settings<'a> {
    pub out: &'a Path,
    /// Of the whole run, with its earlier starts.
    pub minutes: f64,
    /// At the start of the run. It falls to nothing.
    pub rate: f32,
    pub seed: u32,
    /// Whether a new run begins with random weights.
    pub is_fresh: bool,
}

/// It is kept in the manifest, as `training`.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Progress {
    starts: u64,
    seconds: f64,
    games: u64,
    decisions: u64,
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { seconds, games, decisions, .. } = self;
        write!(out, "{games} games, with {decisions} decisions, in {:.1} minutes", seconds / 60.0)
    }
}

pub struct Run<'a> {
    settings: Settings<'a>,
    files: StoredWeights,
    learner: Learner,
    progress: Progress,
}

impl<'a> Run<'a> {
    /// Goes on from what `out` holds, or else begins with the weights of `start`.
    pub fn open(settings: Settings<'a>, start: Option<&Path>) -> Result<Self> {
        let unfit = |folder: &Path, cause: &dyn fmt::Display| {
            usage(format!("cannot train on from {}: {cause}", folder.display()))
        };
        let open = |folder| StoredWeights::open(folder).map_err(|error| unfit(folder, &error));
        let (out, is_resumed) = (settings.out, settings.out.join("manifest.json").exists());
        let files = match start {
            _ if is_resumed => open(out)?,
            Some(folder) => open(folder)?,
            None => StoredWeights::shipped()?,
        };
        let mut weights = Weights::new(files.tensors());
        let mut progress = Progress::default();
        if is_resumed {
            progress = Progress::deserialize(&files.manifest["training"])
                .map_err(|_| unfit(out, &"it holds a model that `train` did not write"))?;
        } else if settings.is_fresh {
            weights.randomize(&mut training_rng(settings.seed.into()));
        }
        Ok(Self { settings, files, learner: Learner::new(weights)?, progress })
    }

    /// No other start of any run has the seeds from this one up.
    pub fn first_seed(&self) -> u64 {
        let start = u64::from(self.settings.seed) * STARTS_PER_RUN + self.progress.starts;
        FIRST_TRAINING_SEED + start * SEEDS_PER_START
    }

    /// A signal to stop ends it early, with its work saved.
    pub fn train(mut self, field: &Field) -> Result<Progress> {
        let count = rayon::current_num_threads().max(LEAST_PRACTICES) as u64;
        let seeds = (0..count).map(|index| self.first_seed() + index * GAMES as u64);
        let mut practices: Vec<_> =
            seeds.map(|seed| Practice::new(field, seed, count * GAMES as u64)).collect();
        let mut optimizer = Optimizer::new(&self.learner.weights);
        self.progress.starts += 1;
        self.save()?;
        let mut steps = 0.0;
        while self.goes_on() {
            let (began, earlier, mut tally) = (Instant::now(), self.progress, Tally::default());
            while self.goes_on() && began.elapsed() < BETWEEN_SAVES {
                steps += 1.0;
                tally += self.step(&mut practices, &mut optimizer, steps / WARM_UP_STEPS);
                self.progress.seconds = earlier.seconds + began.elapsed().as_secs_f64();
            }
            self.progress.games += tally.games;
            self.progress.decisions += tally.decisions;
            self.save()?;
            report(&self.progress, &tally);
        }
        Ok(self.progress)
    }

    fn share_done(&self) -> f32 {
        (self.progress.seconds / (60.0 * self.settings.minutes)) as f32
    }

    fn goes_on(&self) -> bool {
        self.share_done() < 1.0 && !signals::is_stopping()
    }

    fn step(
        &mut self,
        practices: &mut [Practice],
        optimizer: &mut Optimizer,
        warmth: f32,
    ) -> Tally {
        let (done, [first, last]) = (self.share_done(), ENTROPY_BONUS);
        let bonus = first * (last / first).powf(done);
        let join = |(mut sum, mut tally): (Gradient, Tally),
                    (gradient, more): (Gradient, Tally)| {
            sum.0.iter_mut().zip(gradient.0).for_each(|(sum, it)| add(&mut sum.values, &it.values));
            tally += more;
            (sum, tally)
        };
        let (gradient, tally) = (practices.par_iter_mut().with_max_len(1))
            .map(|practice| practice.gradient(&self.learner, bonus))
            .reduce_with(join)
            .expect("there are practices");
        let rate = self.settings.rate * warmth.min(1.0) * (1.0 - done);
        optimizer.step(&mut self.learner.weights, gradient, rate);
        tally
    }

    fn save(&mut self) -> Result<()> {
        let (weights, out) = (&self.learner.weights, self.settings.out);
        let mut values = weights.matrices.iter().flat_map(|matrix| &matrix.values);
        ensure!(values.all(|it| it.is_finite()), "the weights are no longer numbers: lower --rate");
        self.files.set(|name| weights.get(name).map(|matrix| &matrix.values[..]));
        self.files.manifest["training"] = serde_json::to_value(self.progress)?;
        self.files.save(out).with_context(|| format!("cannot write {}", out.display()))
    }
}

fn report(progress: &Progress, tally: &Tally) {
    let mean = |sum: f64| sum / tally.decisions.max(1) as f64;
    let (doubt, error) = (mean(tally.doubt), mean(tally.error));
    let gain = tally.gain / tally.forks.max(1) as f64;
    tracing::info!("{progress}: doubt {doubt:.3}, value error {error:.3}, lead {gain:.4}");
    if tally.failed > 0 {
        tracing::warn!("the simulator failed in {} games, which teach nothing", tally.failed);
    }
}
