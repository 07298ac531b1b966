//! Which decks meet, and how often.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use deckpilot_cards::Catalog;
use deckpilot_sim::features::{self, CARD};
use deckpilot_sim::{FaceId, Position, Settings, limits};
use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Deserialize;

use super::dealt::Dealt;
use super::stock::Stock;
use crate::deck::Deck;
use crate::lab::training_rng;
use crate::usage::usage;

/// The source that stands for random decks.
const RANDOM: &str = "random";
/// Of the decks, so that a network can play a list that it was not told.
const WITHOUT_DECK_ROW: f64 = 0.2;
const MOST_TABLES: usize = 256;
const MOST_RANDOM_DECKS: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    tables: Vec<Table>,
    /// How many to draw, if a table asks for them.
    #[serde(default = "usual_random_decks")]
    random_decks: usize,
}

fn usual_random_decks() -> usize {
    20_000
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// Of all games, against the other tables' shares.
    share: f64,
    /// Folders of lists, or `random`. Each player takes one of them, and then one of its decks.
    decks: Vec<String>,
    /// The chance that a game has the Coworld host's limits.
    #[serde(default)]
    host_limits: f64,
    /// The chance that a few cards of a deck give way to others of the same cost.
    #[serde(default)]
    varied: f64,
}

impl Plan {
    /// Folders are named from the file's own.
    pub fn open(path: &Path) -> Result<Self> {
        let bad = |cause: &dyn std::fmt::Display| usage(format!("{}: {cause}", path.display()));
        let text = std::fs::read(path).map_err(|error| bad(&error))?;
        let mut plan: Self = serde_json::from_slice(&text).map_err(|error| bad(&error))?;
        let is_sound = |table: &Table| {
            let shares = [table.share, table.host_limits, table.varied];
            table.share > 0.0
                && !table.decks.is_empty()
                && shares.iter().all(|share| (0.0..=1.0).contains(share))
        };
        if !(1..=MOST_TABLES).contains(&plan.tables.len()) || !plan.tables.iter().all(is_sound) {
            return Err(bad(&format!(
                "it needs 1 to {MOST_TABLES} tables, each with decks, a share above 0, and no \
                 share or chance outside 0 to 1"
            )));
        } else if !(1..=MOST_RANDOM_DECKS).contains(&plan.random_decks) {
            return Err(bad(&format!("random_decks must be from 1 to {MOST_RANDOM_DECKS}")));
        }
        let sources = plan.tables.iter_mut().flat_map(|table| &mut table.decks);
        for source in sources.filter(|source| *source != RANDOM) {
            *source = path.parent().unwrap_or(path).join(&source).display().to_string();
        }
        Ok(plan)
    }
}

struct List {
    cards: Vec<FaceId>,
    row: u32,
}

pub struct Field {
    stock: Stock,
    tables: Vec<Table>,
    shares: WeightedIndex<f64>,
    lists: BTreeMap<String, Vec<List>>,
    /// Of the pool's faces and abilities, and then of the lists.
    pub rows: Vec<[u8; CARD]>,
}

impl Field {
    /// A list with a card that is not exact is left out.
    pub fn load(plan: &Plan, catalog: &Catalog, names: Vec<String>, seed: u64) -> Result<Self> {
        let mut random = training_rng(seed);
        let mut stock = Stock::default();
        let mut decks = BTreeMap::new();
        let sources = || plan.tables.iter().flat_map(|table| &table.decks);
        for folder in sources().filter(|source| *source != RANDOM) {
            if !decks.contains_key(folder) {
                decks.insert(folder.clone(), exact_lists(folder, catalog, &mut stock)?);
            }
        }
        let has_random = sources().any(|source| source == RANDOM);
        if has_random || plan.tables.iter().any(|table| table.varied > 0.0) {
            stock.fill(names, catalog, &mut random);
        }
        if has_random {
            let drawn = (0..plan.random_decks).map(|_| stock.random_deck(&mut random));
            let drawn = drawn.collect::<Option<_>>();
            let too_few = || usage("the card store has too few exact cards for random decks");
            decks.insert(RANDOM.into(), drawn.ok_or_else(too_few)?);
        }
        let mut rows = features::card_rows(&stock.pool);
        let mut lists = BTreeMap::new();
        for (source, decks) in decks {
            let first = rows.len() as u32;
            let means: Vec<_> = decks.par_iter().map(|it| features::deck_row(&rows, it)).collect();
            rows.extend(means);
            let numbered = decks.into_iter().zip(first..).map(|(cards, row)| List { cards, row });
            lists.insert(source, numbered.collect());
        }
        let shares = WeightedIndex::new(plan.tables.iter().map(|table| table.share))?;
        Ok(Self { stock, tables: plan.tables.clone(), shares, lists, rows })
    }

    pub fn cards(&self) -> usize {
        self.stock.cards()
    }

    pub fn list_counts(&self) -> BTreeMap<&str, usize> {
        self.lists.iter().map(|(source, lists)| (source.as_str(), lists.len())).collect()
    }

    pub fn deal(&self, seed: u64) -> Dealt<'_> {
        let mut random = training_rng(seed);
        let table = &self.tables[self.shares.sample(&mut random)];
        let [first, second] = [(); 2].map(|()| {
            let source = table.decks.choose(&mut random).expect("a table has decks");
            let list = self.lists[source].choose(&mut random).expect("a source has lists");
            let mut cards = list.cards.clone();
            if random.random_bool(table.varied) {
                self.stock.vary(&mut cards, &mut random);
            }
            List { cards, row: if random.random_bool(WITHOUT_DECK_ROW) { 0 } else { list.row } }
        });
        let host_limits = random.random_bool(table.host_limits);
        let settings = Settings { host_limits, asks_each_turn: true, ..Settings::default() };
        let position =
            Position::deal(&self.stock.pool, [&first.cards, &second.cards], seed, settings)
                .expect("no list is too long");
        Dealt { position, deck_rows: [first.row, second.row] }
    }
}

fn exact_lists(folder: &str, catalog: &Catalog, stock: &mut Stock) -> Result<Vec<Vec<FaceId>>> {
    let entries = std::fs::read_dir(folder).map_err(|error| usage(format!("{folder}: {error}")))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    let mut lists = Vec::new();
    for path in paths {
        let path = path.to_string_lossy();
        let deck = Deck::open(&path).with_context(|| path.to_string())?;
        if deck.size() as usize > limits::DECK {
            return Err(usage(format!("{path} has more than {} cards", limits::DECK)));
        }
        let copies = |(name, count)| Some(vec![stock.take(name, catalog)?; count as usize]);
        lists.extend(deck.entries().map(copies).collect::<Option<Vec<_>>>().map(|it| it.concat()));
    }
    if lists.is_empty() {
        return Err(usage(format!("{folder} has no list (*.txt) whose cards are all exact")));
    }
    Ok(lists)
}
