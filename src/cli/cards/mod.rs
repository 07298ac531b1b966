//! `deckpilot cards`

mod check;
mod show;
mod stats;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::shared::Shared;
use crate::card_store::{self, Collection, SCRYFALL_API, Scryfall, Store};
use crate::usage::usage;

#[derive(Subcommand)]
pub enum Job {
    /// Store the cards of a Scryfall or MTGJSON file, a Coworld corpus or a Forge install
    Import {
        /// The file or folder; JSON may be in a .gz or .zip file
        path: PathBuf,
    },
    /// Download every card from Scryfall into the store
    Update {
        /// Scryfall's API, or a mirror of it
        #[arg(long, env = "DECKPILOT_SCRYFALL", hide_env_values = true)]
        #[arg(default_value = SCRYFALL_API)]
        url: String,
        /// Download the file even if the store has that day's
        #[arg(long)]
        force: bool,
    },
    /// Print a card's text, and what it does in the built-in simulator
    Show {
        /// In any letter case, with or without accents
        #[arg(required = true)]
        name: Vec<String>,
    },
    /// Say which cards of a main deck the built-in simulator does not play exactly, and why
    Check {
        /// A deck list, a shipped deck, or `-` for standard input [default: --deck]
        file: Option<String>,
    },
    /// Count the known cards that the built-in simulator plays exactly
    Stats,
}

#[derive(Serialize)]
struct Filled {
    /// The cards in the source, or 0 if the store was up to date.
    imported: usize,
    new: usize,
    total: usize,
    store: String,
}

impl fmt::Display for Filled {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { imported, new, total, store } = self;
        if *imported == 0 {
            write!(out, "The store has Scryfall's newest cards already.")?;
        } else {
            write!(out, "Cards imported: {imported}, of which {new} are new.")?;
        }
        write!(out, " There are {total} in {store}.")
    }
}

pub fn run(job: &Job, shared: &Shared) -> Result<()> {
    match job {
        Job::Import { path } => shared.report(&import(path, &Store::of_user()?)?),
        Job::Update { url, force } => shared.report(&update(url, *force, &Store::of_user()?)?),
        Job::Show { name } => shared.report(&show::show(&name.join(" "))?),
        Job::Check { file } => shared.report(&check::check(file.as_ref().unwrap_or(&shared.deck))?),
        Job::Stats => shared.report(&stats::stats(shared.threads())?),
    }
}

fn import(path: &Path, store: &Store) -> Result<Filled> {
    tracing::info!("reading {}", path.display());
    let cards = with_progress(|progress| card_store::read_path(path, progress));
    fill(store, cards.map_err(|error| usage(format!("{error:#}")))?, None)
}

fn update(url: &str, force: bool, store: &Store) -> Result<Filled> {
    let failed = "cannot update from Scryfall, so the store stays as it was";
    let scryfall = Scryfall::at(url);
    let file = scryfall.newest_file().context(failed)?;
    let is_wanted = force || file.updated_at.is_none();
    if let Some(old) = store.read().ok().filter(|old| old.scryfall_date == file.updated_at)
        && !is_wanted
    {
        let store = store.path.display().to_string();
        return Ok(Filled { imported: 0, new: 0, total: old.cards.len(), store });
    }
    tracing::info!("downloading Scryfall's cards");
    let cards = with_progress(|progress| scryfall.download(&file, progress)).context(failed)?;
    fill(store, cards, file.updated_at)
}

fn fill(store: &Store, cards: Collection, scryfall_date: Option<String>) -> Result<Filled> {
    tracing::info!("saving {} cards", cards.len());
    let added = store.add(cards, scryfall_date)?;
    let store = store.path.display().to_string();
    Ok(Filled { imported: added.imported, new: added.new, total: added.total, store })
}

/// The bar is drawn only on a terminal.
fn with_progress<T>(read: impl FnOnce(&ProgressBar) -> Result<T>) -> Result<T> {
    let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {eta} left")?;
    let progress = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(200));
    read(&progress)
}
