//! Turns the name of a pilot into as many of them as there are games or connections.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::engines::ENGINES_OWN_AI;
use super::{Shared, usage};
use crate::arena::recorded::RecordedPilot;
use crate::model::{GoldfishModel, ModelError, runtime};
use crate::pilot::Pilot;
use crate::pilot::advisor::{self, Advisor};
use crate::pilot::cogas::Cogas;
use crate::pilot::explorer::Explorer;
use crate::pilot::guard::Guarded;
use crate::pilot::policy::{LoadedModels, Policy};
use crate::pilot::random::Random;
use crate::pilot::rules::Rules;
use crate::transport::lanes::Lanes;
use crate::transport::metrics::METRICS;
use crate::transport::remote::{Endpoint, Remote};
use crate::transport::signals;
use crate::transport::websocket::Address;

/// Begins the name of a bot that takes its own seat at a Coworld host.
pub const OUTSIDE_BOT: &str = "bot:";

#[derive(Clone)]
enum Blueprint {
    /// With the folders of the models that are not shipped.
    Policy(Arc<LoadedModels>, Vec<PathBuf>),
    /// For training.
    Explorer {
        roster: Arc<LoadedModels>,
        side: u64,
    },
    Rules,
    Cogas,
    Random,
    Remote(Endpoint),
}

#[derive(Clone)]
pub struct Crew {
    blueprint: Blueprint,
    /// Safe to print: it holds no token.
    pub name: String,
    log_folder: Option<PathBuf>,
    logs_frames: bool,
}

impl Crew {
    /// For a measurement, which can be started again if its logs have nowhere to go.
    pub fn new(name: &str, shared: &Shared) -> Result<Self> {
        make_log_folder(shared)?;
        Self::named(name, shared)
    }

    /// For a seat or a server, which plays on without a log, finishes its work on a signal, and reloads on SIGHUP.
    pub fn on_duty(shared: &Shared) -> Result<Self> {
        let crew = Self::named(&shared.pilot, shared)?;
        if let Err(error) = make_log_folder(shared) {
            tracing::warn!("{error}");
        }
        let reloading = crew.clone();
        signals::listen(move || reloading.reload()).context("cannot listen for signals")?;
        Ok(crew)
    }

    fn reload(&self) {
        let Blueprint::Policy(roster, folders) = &self.blueprint else {
            return tracing::info!("this pilot has no models to load");
        };
        let loaded = load_models(folders).map(|models| roster.replace(models));
        METRICS.count_reload(loaded.is_ok());
        match loaded {
            Ok(()) => tracing::info!("the models are loaded again"),
            Err(error) => tracing::error!("the old models go on serving: {error:#}"),
        }
    }

    /// A pilot in another process uses no core of ours, and may be slow, so it does not wait for a turn.
    pub fn lanes(&self, shared: &Shared) -> Lanes {
        Lanes::new(if matches!(self.blueprint, Blueprint::Remote(_)) {
            usize::MAX
        } else {
            shared.threads()
        })
    }

    /// Everything that can be wrong with a model is found here, before a seat is taken.
    fn named(name: &str, shared: &Shared) -> Result<Self> {
        let blueprint = match name {
            "policy" => Blueprint::Policy(load_roster(&shared.model)?, shared.model.clone()),
            "rules" => Blueprint::Rules,
            "cogas" => Blueprint::Cogas,
            "random" => Blueprint::Random,
            ENGINES_OWN_AI => {
                return Err(usage(
                    "an engine's own AI plays only on Phase, Argentum and Forge: in goldfish, or as B in match",
                ));
            }
            _ if name.starts_with(OUTSIDE_BOT) => {
                return Err(usage("bot:COMMAND plays only in match, on the Coworld host"));
            }
            _ => match name.split_once(':') {
                Some(("model", folder)) => {
                    Blueprint::Policy(load_roster(&[folder.into()])?, vec![folder.into()])
                }
                Some(("explore", folder)) => {
                    Blueprint::Explorer { roster: load_roster(&[folder.into()])?, side: 0 }
                }
                _ => Blueprint::Remote(endpoint(name)?),
            },
        };
        let name = if let Blueprint::Remote(endpoint) = &blueprint {
            endpoint.to_string()
        } else {
            name.to_owned()
        };
        Ok(Self { blueprint, name, log_folder: shared.log.clone(), logs_frames: shared.log_frames })
    }

    pub fn without_logs(self) -> Self {
        Self { log_folder: None, ..self }
    }

    /// The same pilot, to play against this one.
    pub fn twin(&self) -> Self {
        let mut twin = self.clone();
        if let Blueprint::Explorer { side, .. } = &mut twin.blueprint {
            *side += 1;
        }
        twin
    }

    /// `None` for a pilot that has no models.
    pub fn roster(&self) -> Option<&LoadedModels> {
        if let Blueprint::Policy(roster, _) = &self.blueprint { Some(roster) } else { None }
    }

    pub fn hire(&self) -> Result<RecordedPilot> {
        let pilot: Box<dyn Pilot> = match &self.blueprint {
            Blueprint::Policy(roster, _) => Box::new(Guarded::new(Policy::new(roster.clone()))),
            Blueprint::Explorer { roster, side } => {
                Box::new(Guarded::new(Explorer::new(Policy::new(roster.clone()), *side)))
            }
            Blueprint::Rules => Box::new(Guarded::new(Rules)),
            Blueprint::Cogas => Box::new(Cogas),
            Blueprint::Random => Box::new(Random::new(0)),
            Blueprint::Remote(endpoint) => {
                Box::new(Remote::connect(endpoint.clone()).context("the pilot cannot be reached")?)
            }
        };
        let mut recorded = RecordedPilot::new(pilot, self.name.clone(), self.log_folder.clone());
        recorded.logs_frames = self.logs_frames;
        Ok(recorded)
    }
}

fn make_log_folder(shared: &Shared) -> Result<()> {
    let Some(folder) = &shared.log else { return Ok(()) };
    std::fs::create_dir_all(folder).map_err(|error| {
        usage(format!("--log {}: cannot make this folder: {error}", folder.display()))
    })
}

pub fn is_remote(name: &str) -> bool {
    endpoint(name).is_ok()
}

fn endpoint(name: &str) -> Result<Endpoint> {
    if let Some(command) = name.strip_prefix("exec:") {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        return words
            .map(Endpoint::Command)
            .ok_or_else(|| usage("exec: needs a command, with its quotes closed"));
    }
    if name.contains("://") {
        return Address::parse(name)
            .map(Endpoint::Socket)
            .map_err(|error| usage(format!("the pilot's URL: {error}")));
    }
    // What follows may be the rest of a URL, with a token.
    let name = name.split(['/', '?']).next().unwrap_or_default();
    Err(usage(format!(
        "there is no pilot `{name}`: use policy, rules, cogas, random, model:DIR, ws://… or exec:COMMAND"
    )))
}

fn load_roster(folders: &[PathBuf]) -> Result<Arc<LoadedModels>> {
    Ok(Arc::new(LoadedModels::new(load_models(folders)?)))
}

fn load_models(folders: &[PathBuf]) -> Result<Vec<Arc<dyn Advisor>>> {
    runtime::start()?;
    let mut models: Vec<Arc<dyn Advisor>> = Vec::new();
    for folder in folders {
        models.push(advisor::open(folder).map_err(|error| bad_model(folder, &error))?);
    }
    for shipped in [GoldfishModel::madness, GoldfishModel::tron] {
        models.push(Arc::new(shipped().context("a shipped model")?));
    }
    Ok(models)
}

pub fn bad_model(folder: &Path, error: &ModelError) -> anyhow::Error {
    usage(format!("--model {}: {error}", folder.display()))
}
