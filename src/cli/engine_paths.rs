//! Where the engines are found.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::arena::shim::{Engine, Launcher};

#[derive(Args)]
#[command(next_help_heading = "Engines")]
pub struct EnginePaths {
    /// A Python that has phase-python installed
    #[arg(long, env = "DECKPILOT_PHASE", default_value = "python3", value_name = "PYTHON")]
    pub phase: PathBuf,
    /// The folder of Argentum's jars
    #[arg(long, env = "DECKPILOT_ARGENTUM", value_name = "DIR")]
    argentum: Option<PathBuf>,
    #[command(flatten)]
    forge: ForgePath,
}

#[derive(Args)]
pub struct ForgePath {
    /// The folder in which npm installed Forge [default: ~/.deckpilot/forge]
    #[arg(long, env = "DECKPILOT_FORGE", value_name = "DIR")]
    forge: Option<PathBuf>,
}

impl EnginePaths {
    pub fn launcher(&self, engine: Engine) -> Result<Launcher> {
        match engine {
            Engine::Phase => Ok(Launcher::phase(&self.phase, None)),
            Engine::Argentum => Launcher::argentum(self.argentum.as_deref()),
            Engine::Forge => self.forge.launcher(),
        }
    }
}

impl ForgePath {
    pub fn launcher(&self) -> Result<Launcher> {
        Launcher::forge(self.forge.as_deref())
    }
}
