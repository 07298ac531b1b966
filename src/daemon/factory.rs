//! Loads what a named pilot needs once, and makes a pilot for each game or connection.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::deadline::WithinDeadline;
use super::log::{self, LogOptions};
use super::metrics::METRICS;
use super::pilot_name::{Endpoint, PilotName};
use super::recorded::RecordedPilot;
use super::remote::RemotePilot;
use super::work_queue::WorkQueue;
use crate::deck::Deck;
use crate::model::{GeneralModel, GoldfishModel, ModelError, runtime};
use crate::pilot::Pilot;
use crate::pilot::advisor::{self, Advisor};
use crate::pilot::cogas::Cogas;
use crate::pilot::explorer::Explorer;
use crate::pilot::guard::Guarded;
use crate::pilot::loaded_models::LoadedModels;
use crate::pilot::policy::Policy;
use crate::pilot::random::Random;
use crate::pilot::rules::Rules;
use crate::protocol::Objective;
use crate::transport::signals;
use crate::usage::usage;

#[derive(Clone)]
pub struct PilotOptions {
    /// For `policy`, which prefers them to the shipped models.
    pub model_folders: Vec<PathBuf>,
    /// A search's budget, in nodes.
    pub think: u32,
    pub log: Option<LogOptions>,
}

/// Which models a pilot seats.
#[derive(Clone)]
struct ModelSources {
    folders: Vec<PathBuf>,
    /// Those for Madness and Tron.
    has_list_models: bool,
    think: u32,
}

#[derive(Clone)]
enum PilotKind {
    Policy { models: Arc<LoadedModels>, sources: ModelSources },
    Explorer { models: Arc<LoadedModels>, random_stream: u64 },
    Rules,
    Cogas,
    Random,
    Remote(Endpoint),
}

#[derive(Clone)]
pub struct PilotFactory {
    kind: PilotKind,
    /// Safe to print: it holds no token.
    pub name: String,
    log: Option<LogOptions>,
}

impl PilotFactory {
    /// A log folder that cannot be written is an error, since a measurement can be started again.
    pub fn for_measurement(name: &str, options: &PilotOptions) -> Result<Self> {
        options.log.iter().try_for_each(LogOptions::make_folder)?;
        Self::load(name, options)
    }

    /// For a seat or a server. It plays on without a log, and loads its models again on SIGHUP.
    pub fn for_service(name: &str, options: &PilotOptions) -> Result<Self> {
        let factory = Self::load(name, options)?;
        if let Err(error) = options.log.iter().try_for_each(LogOptions::make_folder) {
            log::warn_once(&error);
        }
        let reloading = factory.clone();
        signals::on_hang_up(move || reloading.reload()).context("cannot listen for signals")?;
        Ok(factory)
    }

    /// Everything that can be wrong with a model is found here, before a seat is taken.
    fn load(name: &str, options: &PilotOptions) -> Result<Self> {
        let from = |folders| ModelSources { folders, has_list_models: true, think: options.think };
        let shared = |sources: &ModelSources| sources.load().map(LoadedModels::new).map(Arc::new);
        let policy = |sources| shared(&sources).map(|models| PilotKind::Policy { models, sources });
        let kind = match PilotName::parse(name)? {
            PilotName::Policy => policy(from(options.model_folders.clone()))?,
            PilotName::Search(think) => policy(ModelSources {
                think: think.unwrap_or(options.think),
                ..from(options.model_folders.clone())
            })?,
            PilotName::General => {
                policy(ModelSources { has_list_models: false, ..from(Vec::new()) })?
            }
            PilotName::Model(folder) => policy(from(vec![folder]))?,
            PilotName::Explore(folder) => {
                PilotKind::Explorer { models: shared(&from(vec![folder]))?, random_stream: 0 }
            }
            PilotName::Rules => PilotKind::Rules,
            PilotName::Cogas => PilotKind::Cogas,
            PilotName::Random => PilotKind::Random,
            PilotName::Remote(endpoint) => PilotKind::Remote(endpoint),
        };
        let name = match &kind {
            PilotKind::Remote(endpoint) => endpoint.to_string(),
            _ => name.to_owned(),
        };
        Ok(Self { kind, name, log: options.log.clone() })
    }

    pub fn make(&self) -> Result<RecordedPilot> {
        let policy = |models: &Arc<_>| Policy::new(Arc::clone(models), WithinDeadline::default());
        let pilot: Box<dyn Pilot> = match &self.kind {
            PilotKind::Policy { models, .. } => Box::new(Guarded::new(policy(models))),
            PilotKind::Explorer { models, random_stream } => {
                Box::new(Guarded::new(Explorer::new(policy(models), *random_stream)))
            }
            PilotKind::Rules => Box::new(Guarded::new(Rules)),
            PilotKind::Cogas => Box::new(Cogas),
            PilotKind::Random => Box::new(Random::new(0)),
            PilotKind::Remote(endpoint) => Box::new(
                RemotePilot::connect(endpoint.clone()).context("the pilot cannot be reached")?,
            ),
        };
        Ok(RecordedPilot::new(pilot, self.name.clone(), self.log.clone()))
    }

    pub fn without_logs(self) -> Self {
        Self { log: None, ..self }
    }

    /// The other side of self-play: the same models, with a random stream of its own.
    pub fn for_other_side(&self) -> Self {
        let mut other = self.clone();
        if let PilotKind::Explorer { random_stream, .. } = &mut other.kind {
            *random_stream += 1;
        }
        other
    }

    /// Whether a duel's request is better left without a list than given a default one.
    pub fn guesses_lists(&self) -> bool {
        let model = self.models().and_then(|it| it.model_for(Objective::Duel, &Deck::madness()));
        model.is_some_and(|model| model.guesses_lists())
    }

    /// Whether a general model would play this list, which is far slower than any other pilot.
    pub fn searches(&self, objective: Objective, deck: &Deck) -> bool {
        let model = self.models().and_then(|it| it.model_for(objective, deck));
        model.is_some_and(|model| model.as_searcher().is_some())
    }

    /// `None` unless the pilot is `policy` or `search`.
    pub fn models(&self) -> Option<&LoadedModels> {
        if let PilotKind::Policy { models, .. } = &self.kind { Some(models) } else { None }
    }

    /// A pilot in another process may be slow, and uses no core of ours, so it need not queue.
    pub fn work_queue(&self, threads: usize) -> WorkQueue {
        WorkQueue::new(if matches!(self.kind, PilotKind::Remote(_)) { usize::MAX } else { threads })
    }

    fn reload(&self) {
        let PilotKind::Policy { models, sources } = &self.kind else {
            return tracing::info!("this pilot has no models to load");
        };
        let loaded = sources.load().map(|new| models.replace(new));
        METRICS.count_reload(loaded.is_ok());
        match loaded {
            Ok(()) => tracing::info!("the models are loaded again"),
            Err(error) => tracing::error!("the old models go on serving: {error:#}"),
        }
    }
}

impl ModelSources {
    fn load(&self) -> Result<Vec<Arc<dyn Advisor>>> {
        runtime::start()?;
        let mut models: Vec<Arc<dyn Advisor>> = Vec::new();
        for folder in &self.folders {
            let model = advisor::open(folder, self.think);
            models.push(model.map_err(|error| bad_model(folder, &error))?);
        }
        for shipped in [GoldfishModel::madness, GoldfishModel::tron] {
            if self.has_list_models {
                models.push(Arc::new(shipped().context("a shipped model")?));
            }
        }
        for objective in [Objective::Duel, Objective::Goldfish] {
            let general = GeneralModel::shipped(objective).context("a shipped model")?;
            models.push(Arc::new(advisor::searcher(general, self.think)));
        }
        Ok(models)
    }
}

pub fn bad_model(folder: &Path, error: &ModelError) -> anyhow::Error {
    usage(format!("--model {}: {error}", folder.display()))
}
