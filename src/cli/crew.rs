//! Turns the name of a pilot into as many of them as there are games or connections.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::engines::ENGINES_OWN_AI;
use super::{Shared, usage};
use crate::arena::recorded::Recorded;
use crate::lab::duels::Explorer;
use crate::pilot::Pilot;
use crate::pilot::cogas::Cogas;
use crate::pilot::guard::Guarded;
use crate::pilot::model::{self, Advisor, Model, ModelError, runtime};
use crate::pilot::policy::{Policy, Roster};
use crate::pilot::random::Random;
use crate::pilot::rules::Rules;
use crate::transport::remote::{Endpoint, Remote};
use crate::transport::websocket::Address;

/// Begins the name of a bot that takes its own seat at a Coworld host.
pub const OUTSIDE_BOT: &str = "bot:";

#[derive(Clone)]
enum Blueprint {
    Policy(Arc<Roster>),
    /// For training.
    Explorer(Arc<Roster>),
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
    /// Everything that can be wrong with a model is found here, before a seat is taken.
    pub fn new(name: &str, shared: &Shared) -> Result<Self> {
        let blueprint = match name {
            "policy" => Blueprint::Policy(load_roster(&shared.model, shared)?),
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
                Some(("model", folder)) => Blueprint::Policy(load_roster(&[folder.into()], shared)?),
                Some(("explore", folder)) => Blueprint::Explorer(load_roster(&[folder.into()], shared)?),
                _ => Blueprint::Remote(endpoint(name)?),
            },
        };
        if let Some(folder) = &shared.log {
            std::fs::create_dir_all(folder)
                .map_err(|error| usage(format!("--log {}: cannot make this folder: {error}", folder.display())))?;
        }
        let name = if let Blueprint::Remote(endpoint) = &blueprint { endpoint.to_string() } else { name.to_owned() };
        Ok(Self { blueprint, name, log_folder: shared.log.clone(), logs_frames: shared.log_frames })
    }

    pub fn hire(&self) -> Result<Recorded> {
        let pilot: Box<dyn Pilot> = match &self.blueprint {
            Blueprint::Policy(roster) => Box::new(Guarded::new(Policy(roster.clone()))),
            Blueprint::Explorer(roster) => Box::new(Guarded::new(Explorer::new(Policy(roster.clone())))),
            Blueprint::Rules => Box::new(Guarded::new(Rules)),
            Blueprint::Cogas => Box::new(Cogas),
            Blueprint::Random => Box::new(Random::new(0)),
            Blueprint::Remote(endpoint) => {
                Box::new(Remote::connect(endpoint.clone()).context("the pilot cannot be reached")?)
            }
        };
        let mut recorded = Recorded::new(pilot, self.name.clone(), self.log_folder.clone());
        recorded.logs_frames = self.logs_frames;
        Ok(recorded)
    }
}

fn endpoint(name: &str) -> Result<Endpoint> {
    if let Some(command) = name.strip_prefix("exec:") {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        return words.map(Endpoint::Command).ok_or_else(|| usage("exec: needs a command, with its quotes closed"));
    }
    if name.contains("://") {
        return Address::parse(name).map(Endpoint::Socket).map_err(|error| usage(format!("the pilot's URL: {error}")));
    }
    Err(usage(format!(
        "there is no pilot `{name}`: use policy, rules, cogas, random, model:DIR, ws://… or exec:COMMAND"
    )))
}

fn load_roster(folders: &[PathBuf], shared: &Shared) -> Result<Arc<Roster>> {
    runtime::start()?;
    let mut models: Vec<Arc<dyn Advisor>> = Vec::new();
    for folder in folders {
        models.push(model::open(folder).map_err(|error| bad_model(folder, &error))?);
    }
    models.push(Arc::new(Model::shipped().context("the shipped model")?));
    Ok(Arc::new(Roster::new(models, shared.threads())?))
}

pub fn bad_model(folder: &Path, error: &ModelError) -> anyhow::Error {
    usage(format!("--model {}: {error}", folder.display()))
}
