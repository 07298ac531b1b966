//! The cards that the simulator can be dealt: the written definitions, and every text at hand.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use deckpilot_cards::{Catalog, PrintedCard, PrintedFace};
use indicatif::ProgressBar;

use crate::card_store::{Collection, catalog_of, read_path, stored_cards};
use crate::card_text::printed;

pub const BASIC_LANDS: [(char, &str); 5] =
    [('W', "Plains"), ('U', "Island"), ('B', "Swamp"), ('R', "Mountain"), ('G', "Forest")];

pub struct KnownCards {
    pub texts: Arc<Collection>,
    pub catalog: Catalog,
}

impl KnownCards {
    /// A corpus's text comes before the store's, and that before the text of the shipped decks.
    pub fn read(corpus_card_data: Option<&Path>) -> Result<Self> {
        let mut texts = stored_cards()?;
        if let Some(path) = corpus_card_data {
            texts.extend(read_path(path, &ProgressBar::hidden())?.into_cards());
        }
        printed::of_decks().for_each(|card| texts.insert_if_new(card.into()));
        BASIC_LANDS.into_iter().for_each(|land| texts.insert_if_new(basic_land(land)));
        let texts = Arc::new(texts);
        Ok(Self { catalog: catalog_of(Arc::clone(&texts)), texts })
    }
}

fn basic_land((color, name): (char, &str)) -> PrintedCard {
    PrintedCard::with_one_face(PrintedFace {
        name: name.into(),
        type_line: format!("Basic Land — {name}"),
        oracle_text: format!("({{T}}: Add {{{color}}}.)"),
        ..PrintedFace::default()
    })
}
