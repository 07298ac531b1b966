//! `deckpilot cards stats`

use std::fmt;

use anyhow::Result;
use deckpilot_cards::{Fidelity, definitions};
use rayon::prelude::*;
use serde::Serialize;

use crate::card_store::{HOW_TO_FILL, catalog_of, stored_cards};

/// A card that is both defined and stored counts once in the `total`.
#[derive(Serialize)]
pub struct Stats {
    exact: usize,
    partial: usize,
    total: usize,
    defined: usize,
    stored: usize,
}

pub fn stats(threads: usize) -> Result<Stats> {
    let cards = stored_cards()?;
    let (stored, defined) = (cards.len(), definitions().len());
    let defined_names = definitions().map(|card| card.name());
    let only_defined = defined_names.filter(|name| cards.find(name).is_none());
    let names: Vec<_> = cards.names().chain(only_defined).collect();
    let catalog = catalog_of(cards);
    let is_exact = |name: &&String| catalog.describe(name, None).fidelity() == Fidelity::Exact;
    let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let exact = workers.install(|| names.par_iter().filter(is_exact).count());
    Ok(Stats { exact, partial: names.len() - exact, total: names.len(), defined, stored })
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { exact, partial, total, defined, stored } = self;
        writeln!(out, "Known cards: {total}, of which {exact} are exact and {partial} partial.")?;
        write!(out, "Written definitions: {defined}. Cards in the store: {stored}.")?;
        if *stored == 0 {
            write!(out, "\n{HOW_TO_FILL}.")?;
        }
        Ok(())
    }
}
