//! `deckpilot doctor`

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Serialize;

use super::engine_paths::EnginePaths;
use super::shared::Shared;
use crate::arena::shim::{Engine, NotStarted, Shim};
use crate::model::{GoldfishModel, runtime};

#[derive(Args)]
pub struct Arguments {
    /// The Coworld host's program
    #[arg(long, env = "DECKPILOT_COWORLD_HOST", value_name = "PROGRAM")]
    host: Option<PathBuf>,
    #[command(flatten)]
    paths: EnginePaths,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    ok: bool,
    /// What was found, or what went wrong.
    detail: String,
    advice: Option<String>,
}

#[derive(Serialize)]
struct Report {
    runtime: Finding,
    engines: Vec<Finding>,
}

impl Finding {
    fn of(name: &'static str, found: Result<String>, advice: &str) -> Self {
        match found {
            Ok(detail) => Self { name, ok: true, detail, advice: None },
            Err(error) => Self {
                name,
                ok: false,
                detail: format!("{error:#}"),
                advice: Some(advice.to_owned()),
            },
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let status = if self.ok { "ok" } else { "missing" };
        write!(out, "{:<10}{status:<9}{}", self.name, self.detail)?;
        self.advice.iter().try_for_each(|advice| write!(out, "\n{:19}→ {advice}", ""))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.runtime)?;
        self.engines.iter().try_for_each(|engine| write!(out, "\n{engine}"))
    }
}

/// A missing engine is no failure, because nobody needs them all.
pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let host = arguments.host.as_deref().context("no program is named").and_then(find_program);
    let mut engines = vec![
        Finding::of("builtin", Ok("the simulator".into()), ""),
        Finding::of(
            "coworld",
            host,
            "only `match` needs the host: name it with --host or DECKPILOT_COWORLD_HOST",
        ),
    ];
    for engine in [Engine::Phase, Engine::Argentum, Engine::Forge] {
        let started =
            arguments.paths.launcher(engine, &[]).and_then(|launcher| Shim::start(&launcher));
        let cause = |error: anyhow::Error| {
            error.downcast::<NotStarted>().map_or_else(|other| other, |failure| failure.cause)
        };
        engines.push(Finding::of(
            engine.key(),
            started.map(|shim| shim.version).map_err(cause),
            &engine.how_to_install(),
        ));
    }
    let report = Report { runtime: check_runtime(), engines };
    shared.report(&report)?;
    if !report.runtime.ok {
        bail!("no model can run");
    }
    Ok(())
}

fn check_runtime() -> Finding {
    let library = runtime::start()
        .and_then(|runtime| GoldfishModel::madness().map(|_| runtime.library.as_deref()));
    let on_tract = matches!(library, Ok(None));
    let detail = library.map(|library| match library {
        Some(path) => format!("ONNX Runtime, from {}", path.display()),
        None => "tract, which is built in".into(),
    });
    let finding = Finding::of(
        "runtime",
        detail.map_err(Into::into),
        "correct or unset ORT_DYLIB_PATH and DECKPILOT_RUNTIME",
    );
    let faster = "ONNX Runtime is faster: run `pip install onnxruntime`, or set ORT_DYLIB_PATH";
    Finding { advice: finding.advice.clone().or(on_tract.then(|| faster.into())), ..finding }
}

fn find_program(program: &Path) -> Result<String> {
    let folders =
        std::env::var_os("PATH").filter(|_| program.components().count() == 1).unwrap_or_default();
    let mut places = std::env::split_paths(&folders).map(|folder| folder.join(program));
    let found = places
        .find(|path| path.is_file())
        .with_context(|| format!("there is no {}", program.display()))?;
    Ok(found.display().to_string())
}
