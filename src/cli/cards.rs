//! `deckpilot cards`

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::shared::Shared;
use crate::card_store::{self, Collection, SCRYFALL_API, Scryfall, Store, StoredCard};
use crate::card_text::printed;
use crate::deck::list::normalize_name;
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
    /// Print a card's text
    Show {
        /// In any letter case, with or without accents
        #[arg(required = true)]
        name: Vec<String>,
    },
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

#[derive(Serialize)]
struct Shown {
    name: String,
    #[serde(flatten)]
    card: StoredCard,
}

impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let faces = self.card.faces.iter().map(|face| {
            let size = face.power.as_ref().zip(face.toughness.as_ref());
            let mut lines = vec![
                format!("{} {}", face.name, face.mana_cost).trim_end().to_owned(),
                face.type_line.clone(),
            ];
            lines.extend(face.oracle_text.lines().map(str::to_owned));
            lines.extend(size.map(|(power, toughness)| format!("{power}/{toughness}")));
            lines.extend(face.loyalty.iter().map(|loyalty| format!("Loyalty {loyalty}")));
            lines.extend(face.defense.iter().map(|defense| format!("Defense {defense}")));
            lines.join("\n")
        });
        write!(out, "{}", faces.collect::<Vec<_>>().join("\n\n"))
    }
}

pub fn run(job: &Job, shared: &Shared) -> Result<()> {
    let store = Store::of_user()?;
    match job {
        Job::Import { path } => shared.report(&import(path, &store)?),
        Job::Update { url, force } => shared.report(&update(url, *force, &store)?),
        Job::Show { name } => shared.report(&show(&name.join(" "), &store)?),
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

fn show(typed: &str, store: &Store) -> Result<Shown> {
    let name = normalize_name(typed).unwrap_or_else(|| typed.to_owned());
    let stored = store.read()?.cards.find(&name).cloned();
    let card = stored.or_else(|| printed::find(&name).map(StoredCard::from)).ok_or_else(|| {
        usage(format!("there is no card named {name:?} in the store: {}", card_store::HOW_TO_FILL))
    })?;
    Ok(Shown { name: card.name(), card })
}
