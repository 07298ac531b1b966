//! A Coworld corpus: a folder with card data and the two decks.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::deck::Deck;

/// The only decks that the host knows, whatever lists are filed under them.
pub const DECK_IDS: [&str; 2] = ["lorehold_excavation", "fractal_convergence"];

pub struct Corpus {
    pub folder: PathBuf,
    pub decks: [Deck; 2],
}

impl Corpus {
    pub fn open(folder: &Path) -> Result<Self> {
        let [first, second] = DECK_IDS.map(|id| {
            let path = folder.join(format!("decks/{id}.json"));
            read_deck(&path).with_context(|| format!("cannot read {}", path.display()))
        });
        Ok(Self { decks: [first?, second?], folder: folder.canonicalize()? })
    }

    pub fn card_data(&self) -> PathBuf {
        self.folder.join("phase-card-data.json")
    }
}

fn read_deck(path: &Path) -> Result<Deck> {
    #[derive(Deserialize)]
    struct File {
        cards: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        count: u32,
        spec: Spec,
    }
    #[derive(Deserialize)]
    struct Spec {
        name: String,
    }

    let file: File = serde_json::from_slice(&std::fs::read(path)?)?;
    Ok(Deck::from_counts(file.cards.iter().map(|entry| (entry.spec.name.as_str(), entry.count))))
}
