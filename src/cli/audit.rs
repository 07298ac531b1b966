//! `deckpilot audit`

use std::fmt;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde::Serialize;
use serde_json::Value;

use super::shared::Shared;
use crate::arena::audit::Audit;
use crate::usage::usage;

#[derive(Args)]
pub struct Arguments {
    /// Files that --log wrote, or folders of them
    #[arg(required = true)]
    logs: Vec<PathBuf>,
    /// The Coworld host's results.json, to compare one log with
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    matches: Vec<Audit>,
    /// Those with a timeout, a fallback, a dead end, an unknown prompt, self-aimed damage or
    /// another result than the host's.
    faulty: usize,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.matches.iter().try_for_each(|audit| writeln!(out, "{audit}"))?;
        write!(out, "Logs: {}. With a fault: {}.", self.matches.len(), self.faulty)
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let mut files = Vec::new();
    for path in &arguments.logs {
        files.extend(about(path, logs_in(path))?);
    }
    let read =
        |path: &Path| -> Result<Value> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    let host_result =
        arguments.results.as_deref().map(|path| about(path, read(path))).transpose()?;
    if host_result.is_some() && files.len() > 1 {
        return Err(usage("--results is of one match, so give one log with it"));
    }
    let audit = |path: &Path| {
        Audit::of(
            path.display().to_string(),
            BufReader::new(std::fs::File::open(path)?),
            host_result.as_ref(),
        )
    };
    let matches: Vec<Audit> =
        files.iter().map(|path| about(path, audit(path))).collect::<Result<_>>()?;
    let faulty = matches.iter().filter(|audit| !audit.is_sound()).count();
    shared.report(&Report { matches, faulty })?;
    if faulty > 0 {
        bail!("{faulty} of {} logs show a fault", files.len());
    }
    Ok(())
}

fn about<T>(path: &Path, result: Result<T>) -> Result<T> {
    result.map_err(|error| usage(format!("{}: {error:#}", path.display())))
}

fn logs_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files: Vec<PathBuf> =
        std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    if files.is_empty() {
        bail!("it holds no .jsonl file");
    }
    Ok(files)
}
