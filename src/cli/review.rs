//! `deckpilot review`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::shared::Shared;
use crate::arena::review::judge::Judge;
use crate::arena::review::log::Log;
use crate::arena::review::report::Review;
use crate::daemon::{PilotFactory, PilotOptions};
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// A duel's log, plain or gzipped, that --log or the table wrote
    #[arg(value_name = "LOG")]
    file: PathBuf,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if shared.think == 0 {
        return Err(usage("a review looks ahead, so --think must be above 0"));
    }
    let path = &arguments.file;
    let log = Log::open(path).map_err(|error| usage(format!("{}: {error:#}", path.display())))?;
    let options = PilotOptions { log: None, ..shared.pilot_options() };
    let pilots = PilotFactory::for_measurement("search", &options)?;
    let decisions = Vec::from_iter(log.decisions());
    let judgements = Judge::new(&pilots).judge_all(&decisions, shared.threads())?;
    shared.report(&Review::of(&log, &judgements)?)
}
