//! Turns the name of a pilot into as many of them as there are games or connections.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::engines::ENGINES_OWN_AI;
use super::{Shared, usage};
use crate::arena::recorded::Recorded;
use crate::pilot::Pilot;
use crate::pilot::cogas::Cogas;
use crate::pilot::guard::Guarded;
use crate::pilot::model::{Advisor, Model, runtime};
use crate::pilot::policy::{Policy, Roster};
use crate::pilot::random::Random;
use crate::pilot::rules::Rules;
use crate::transport::remote::{Endpoint, Remote};
use crate::transport::websocket::Address;

#[derive(Clone)]
enum Blueprint {
    Policy(Arc<Roster>),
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
            "policy" => Blueprint::Policy(Arc::new(load_roster(shared)?)),
            "rules" => Blueprint::Rules,
            "cogas" => Blueprint::Cogas,
            "random" => Blueprint::Random,
            ENGINES_OWN_AI => {
                return Err(usage(
                    "an engine's own AI plays only on Phase, Argentum and Forge: in goldfish, or as B in match",
                ));
            }
            _ => Blueprint::Remote(endpoint(name)?),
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
    Err(usage(format!("there is no pilot `{name}`: use policy, rules, cogas, random, ws://… or exec:COMMAND")))
}

fn load_roster(shared: &Shared) -> Result<Roster> {
    runtime::start()?;
    let mut models: Vec<Arc<dyn Advisor>> = Vec::new();
    for folder in &shared.model {
        models.push(Arc::new(open_model(folder)?));
    }
    models.push(Arc::new(Model::shipped().context("the shipped model")?));
    Ok(Roster::new(models, shared.threads())?)
}

pub fn open_model(folder: &std::path::Path) -> Result<Model> {
    Model::open(folder).map_err(|error| usage(format!("--model {}: {error}", folder.display())))
}
