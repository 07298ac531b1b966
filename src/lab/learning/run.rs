//! A run: steps of practice until its minutes are used, with the model folder as its checkpoint.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::learner::Learner;
use super::practice::Tally;
use super::training::Training;
use super::weights::Weights;
use crate::lab::self_play::{Field, Plan};
use crate::lab::{FIRST_TRAINING_SEED, training_rng};
use crate::model::general::files::GeneralFiles;
use crate::model::general::pace;
use crate::model::general::stored_weights::StoredWeights;
use crate::protocol::Objective;
use crate::transport::signals;
use crate::usage::usage;

const BETWEEN_SAVES: Duration = Duration::from_secs(15);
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
    weights: Weights,
    progress: Progress,
}

impl<'a> Run<'a> {
    /// Goes on from what `out` holds, or else begins with the weights of `start`.
    pub fn open(settings: Settings<'a>, plan: &Plan, start: Option<&Path>) -> Result<Self> {
        let unfit = |folder: &Path, cause: &dyn fmt::Display| {
            usage(format!("cannot train on from {}: {cause}", folder.display()))
        };
        let open = |folder| {
            GeneralFiles::open(folder).and_then(StoredWeights::new).map_err(|it| unfit(folder, &it))
        };
        let (out, is_resumed) = (settings.out, settings.out.join("manifest.json").exists());
        let mut files = match start {
            _ if is_resumed => open(out)?,
            Some(folder) => open(folder)?,
            None => StoredWeights::new(GeneralFiles::shipped(plan.objective)?)?,
        };
        let deck = plan.deck.as_ref().map(|deck| &**deck.counts());
        let purpose = [("objective", json!(plan.objective)), ("deck", json!(deck))];
        for (field, wanted) in purpose {
            if is_resumed && files.manifest[field] != wanted {
                return Err(unfit(out, &format!("its model is for another {field}")));
            }
            files.manifest[field] = wanted;
        }
        files.manifest.as_object_mut().into_iter().for_each(|it| it.retain(|_, it| !it.is_null()));
        let mut weights = Weights::new(files.tensors());
        let mut progress = Progress::default();
        if is_resumed {
            progress = Progress::deserialize(&files.manifest["training"])
                .map_err(|_| unfit(out, &"it holds a model that `train` did not write"))?;
        } else if settings.is_fresh {
            weights.randomize(&mut training_rng(settings.seed.into()));
        }
        Ok(Self { settings, files, weights, progress })
    }

    /// No other start of any run has the seeds from this one up.
    pub fn first_seed(&self) -> u64 {
        let start = u64::from(self.settings.seed) * STARTS_PER_RUN + self.progress.starts;
        FIRST_TRAINING_SEED + start * SEEDS_PER_START
    }

    /// A signal to stop ends it early, with its work saved.
    pub fn train(mut self, field: &Field) -> Result<Progress> {
        let learner = Learner::new(self.weights.clone())?;
        let threads = rayon::current_num_threads();
        let mut training = Training::new(learner, field, self.first_seed(), threads);
        self.progress.starts += 1;
        self.save()?;
        while self.goes_on() {
            let (began, earlier, mut tally) = (Instant::now(), self.progress, Tally::default());
            training.add_rival()?;
            while self.goes_on() && began.elapsed() < BETWEEN_SAVES {
                tally += training.step(self.settings.rate, self.share_done());
                self.progress.seconds = earlier.seconds + began.elapsed().as_secs_f64();
            }
            self.progress.games += tally.games;
            self.progress.decisions += tally.decisions;
            self.weights.clone_from(&training.learner.weights);
            self.save()?;
            self.report(&tally, field.objective);
        }
        Ok(self.progress)
    }

    fn share_done(&self) -> f32 {
        (self.progress.seconds / (60.0 * self.settings.minutes)) as f32
    }

    fn goes_on(&self) -> bool {
        self.share_done() < 1.0 && !signals::is_stopping()
    }

    fn save(&mut self) -> Result<()> {
        let (weights, out) = (&self.weights, self.settings.out);
        let mut values = weights.matrices.iter().flat_map(|matrix| &matrix.values);
        ensure!(values.all(|it| it.is_finite()), "the weights are no longer numbers: lower --rate");
        self.files.set(|name| weights.get(name).map(|matrix| &matrix.values[..]));
        self.files.manifest["training"] = serde_json::to_value(self.progress)?;
        self.files.save(out).with_context(|| format!("cannot write {}", out.display()))
    }

    fn report(&self, tally: &Tally, objective: Objective) {
        let mean = |sum: f64| sum / tally.decisions.max(1) as f64;
        let (done, progress) = (100.0 * self.share_done().min(1.0), self.progress);
        let (doubt, error) = (mean(tally.doubt), mean(tally.error));
        let figures = match objective {
            Objective::Duel => {
                format!(
                    "value error {error:.3}, lead {:.4}",
                    tally.gain / tally.forks.max(1) as f64
                )
            }
            Objective::Goldfish => format!(
                "value error {:.2} turns, mean turn in practice {:.2}",
                error / f64::from(pace::PER_TURN),
                tally.turns as f64 / tally.games.max(1) as f64
            ),
        };
        tracing::info!("{done:.0}%, {progress}: doubt {doubt:.3}, {figures}");
        if tally.failed > 0 {
            tracing::warn!("the simulator failed in {} games, which teach nothing", tally.failed);
        }
    }
}
