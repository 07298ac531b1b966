//! The store's file. It is replaced in one step, so a reader finds the old store or the new one.

use std::env::var_os;
use std::fs::File;
use std::io::{BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use deckpilot_cards::PrintedCard;
use serde::{Deserialize, Serialize};

use super::collection::{Collection, Translations};

const VERSION: u32 = 1;
/// For messages about a card that the store lacks.
pub const HOW_TO_FILL: &str =
    "`deckpilot cards update` downloads every card, and `deckpilot cards import PATH` reads a file";

pub struct Store {
    pub path: PathBuf,
}

#[derive(Default)]
pub struct Contents {
    pub cards: Collection,
    /// The date of Scryfall's file, if that was the last thing to be added.
    pub scryfall_date: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    scryfall_date: Option<String>,
    cards: Vec<PrintedCard>,
}

#[derive(Serialize, Deserialize)]
struct SavedTranslations {
    version: u32,
    names: Translations,
}

#[derive(Deserialize)]
struct OnlyVersion {
    version: u32,
}

/// What [`Store::add`] did.
pub struct Added {
    /// The cards in the source.
    pub imported: usize,
    /// Those that the store lacked.
    pub new: usize,
    pub total: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("the card store {0} is damaged: `deckpilot cards import` or `update` makes a new one")]
struct Damaged(PathBuf);

impl Store {
    /// Where `DECKPILOT_CARDS` says, or else in the user's data folder.
    pub fn of_user() -> Result<Self> {
        if let Some(path) = var_os("DECKPILOT_CARDS").filter(|path| !path.is_empty()) {
            return Ok(Self { path: std::path::absolute(path)? });
        }
        let named = var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let data = named.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
        let data = data.context("the card store needs HOME, XDG_DATA_HOME or DECKPILOT_CARDS")?;
        Ok(Self { path: data.join("deckpilot/cards.json") })
    }

    /// A store that was never filled is empty.
    pub fn read(&self) -> Result<Contents> {
        let path = self.path.display();
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::default()),
            read => read.with_context(|| format!("cannot read the card store {path}"))?,
        };
        let saved = serde_json::from_slice::<Saved>(&bytes).ok().filter(|saved| {
            saved.version == VERSION && saved.cards.iter().all(|card| !card.faces.is_empty())
        });
        if let Some(Saved { cards, scryfall_date, .. }) = saved {
            return Ok(Contents { cards: cards.into_iter().collect(), scryfall_date });
        }
        if let Ok(OnlyVersion { version }) = serde_json::from_slice(&bytes) {
            ensure!(
                version <= VERSION,
                "the card store {path} has version {version}, which needs a newer deckpilot"
            );
        }
        bail!(Damaged(self.path.clone()))
    }

    fn translations_path(&self) -> PathBuf {
        self.path.with_extension("translations.json")
    }

    pub fn translations(&self) -> Result<Translations> {
        let path = self.translations_path();
        let read = || match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Translations::default()),
            bytes => {
                let SavedTranslations { version, names } = serde_json::from_slice(&bytes?)?;
                ensure!(version == VERSION, "its version is {version}");
                Ok(names)
            }
        };
        read().with_context(|| format!("cannot read the cards' other names in {}", path.display()))
    }

    /// The new cards replace those with their names, and all others stay.
    pub fn add(&self, mut cards: Collection, scryfall_date: Option<String>) -> Result<Added> {
        let cannot_write = || format!("cannot write the card store {}", self.path.display());
        let folder = self.path.parent().with_context(cannot_write)?;
        let _lock = lock(folder).with_context(cannot_write)?;
        let mut all = match self.read() {
            Err(error) if error.is::<Damaged>() => {
                let kept = self.path.with_extension("damaged");
                std::fs::copy(&self.path, &kept).with_context(cannot_write)?;
                tracing::warn!("the old card store is damaged, and is kept as {}", kept.display());
                Collection::default()
            }
            read => read?.cards,
        };
        if !cards.translations.is_empty() {
            let mut names = self.translations()?;
            names.append(std::mem::take(&mut cards.translations));
            let saved = SavedTranslations { version: VERSION, names };
            replace(&self.translations_path(), folder, &saved).with_context(cannot_write)?;
        }
        let (imported, before) = (cards.len(), all.len());
        all.extend(cards.into_cards());
        let added = Added { imported, new: all.len() - before, total: all.len() };
        let saved = Saved { version: VERSION, scryfall_date, cards: all.into_cards().collect() };
        replace(&self.path, folder, &saved).with_context(cannot_write)?;
        Ok(added)
    }
}

fn replace(path: &Path, folder: &Path, saved: &impl Serialize) -> Result<()> {
    let mut draft = BufWriter::new(tempfile::NamedTempFile::new_in(folder)?);
    serde_json::to_writer(&mut draft, saved)?;
    let draft = draft.into_inner().map_err(|error| error.into_error())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Without it, one of two imports at once would lose the other's cards.
fn lock(folder: &Path) -> std::io::Result<File> {
    std::fs::create_dir_all(folder)?;
    let folder = File::open(folder)?;
    folder.lock()?;
    Ok(folder)
}
