//! Where the engines are found.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::arena::shim::{Engine, Launcher};
use crate::deck::Deck;

#[derive(Args)]
#[command(next_help_heading = "Engines")]
pub struct EnginePaths {
    #[command(flatten)]
    pub phase: PhasePath,
    /// The folder of Argentum's jars
    #[arg(long, env = "DECKPILOT_ARGENTUM", value_name = "DIR")]
    argentum: Option<PathBuf>,
    #[command(flatten)]
    forge: ForgePath,
}

#[derive(Args)]
pub struct PhasePath {
    /// A Python that has phase-python installed
    #[arg(long, env = "DECKPILOT_PHASE", default_value = "python3", value_name = "PYTHON")]
    phase: PathBuf,
}

#[derive(Args)]
pub struct ForgePath {
    /// The folder in which npm installed Forge [default: ~/.deckpilot/forge]
    #[arg(long, env = "DECKPILOT_FORGE", value_name = "DIR")]
    forge: Option<PathBuf>,
}

impl EnginePaths {
    /// For games with these decks.
    pub fn launcher(&self, engine: Engine, decks: &[&Deck]) -> Result<Launcher> {
        match engine {
            Engine::Phase => self.phase.launcher(None, decks),
            Engine::Argentum => Launcher::argentum(self.argentum.as_deref()),
            Engine::Forge => self.forge.launcher(),
        }
    }
}

impl PhasePath {
    pub fn launcher(&self, card_data: Option<PathBuf>, decks: &[&Deck]) -> Result<Launcher> {
        Launcher::phase(&self.phase, card_data, decks)
    }
}

impl ForgePath {
    pub fn launcher(&self) -> Result<Launcher> {
        Launcher::forge(self.forge.as_deref())
    }
}
