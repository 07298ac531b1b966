//! The decks of a plan, loaded and ready to be dealt.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use deckpilot_cards::Catalog;
use deckpilot_sim::features::{self, CARD};
use deckpilot_sim::{FaceId, Id, Position, Settings, limits};
use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::dealt::Dealt;
use super::plan::{Plan, RANDOM, Table};
use super::stock::Stock;
use crate::card_text::printed;
use crate::deck::{Deck, Goal};
use crate::goldfish::{goal_of, tron_pieces};
use crate::lab::training_rng;
use crate::protocol::Objective;
use crate::usage::usage;

/// Of the decks, so that a network can play a list that it was not told.
const WITHOUT_DECK_ROW: f64 = 0.2;
/// Of the games against a goldfish, as most figures are on the play.
const ON_THE_PLAY: f64 = 0.6;
/// Of those games. A learner that cannot yet deal 20 damage learns from the short ones.
const WITH_OTHER_LIFE: f64 = 0.2;

struct List {
    cards: Vec<FaceId>,
    row: u32,
}

pub struct Field {
    pub objective: Objective,
    /// What ends a game against a goldfish, besides a win.
    assembly: Option<[FaceId; 3]>,
    islands: [FaceId; 60],
    stock: Stock,
    tables: Vec<Table>,
    shares: WeightedIndex<f64>,
    lists: BTreeMap<String, Vec<List>>,
    /// Of the pool's faces and abilities, and then of the lists.
    pub rows: Vec<[u8; CARD]>,
}

impl Field {
    /// In a folder, a list with a card that is not exact is left out.
    pub fn load(plan: &Plan, catalog: &Catalog, names: Vec<String>, seed: u64) -> Result<Self> {
        let mut random = training_rng(seed);
        let mut stock = Stock::default();
        let mut decks = BTreeMap::new();
        for (source, deck) in &plan.lists {
            check_size(deck, "a list")?;
            let cards = deck.names().into_iter().map(|name| stock.take_as_it_is(name, catalog));
            decks.insert(source.clone(), vec![cards.collect()]);
        }
        let islands = [stock.take_as_it_is(printed::ISLAND.name, catalog); 60];
        let is_goldfish = plan.objective == Objective::Goldfish;
        let goal = plan.deck.as_ref().filter(|_| is_goldfish).map_or(Goal::Kill, goal_of);
        let assembly = tron_pieces(goal, |name| stock.take(name, catalog));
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
        let (objective, tables) = (plan.objective, plan.tables.clone());
        Ok(Self { objective, assembly, islands, stock, tables, shares, lists, rows })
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
        let against = if table.against.is_empty() { &table.decks } else { &table.against };
        let [first, second] = [&table.decks, against].map(|sources| {
            let source = sources.choose(&mut random).expect("a table has decks");
            let list = self.lists[source].choose(&mut random).expect("a source has lists");
            let mut cards = list.cards.clone();
            if random.random_bool(table.varied) {
                self.stock.vary(&mut cards, &mut random);
            }
            List { cards, row: if random.random_bool(WITHOUT_DECK_ROW) { 0 } else { list.row } }
        });
        let goldfish = self.objective == Objective::Goldfish;
        let settings = Settings {
            host_limits: goldfish || random.random_bool(table.host_limits),
            asks_each_turn: true,
            goldfish,
            assembly: self.assembly,
            ..Settings::default()
        };
        let decks = [&first.cards[..], if goldfish { &self.islands } else { &second.cards }];
        let is_on_the_draw = !random.random_bool(if goldfish { ON_THE_PLAY } else { 0.5 });
        let starter = Id::PLAYERS[usize::from(is_on_the_draw)];
        let position = Position::deal_with(&self.stock.pool, decks, seed, settings, starter, None);
        let mut position = position.expect("no list is too long");
        if goldfish && random.random_bool(WITH_OTHER_LIFE) {
            position.set_life(Id::GOLDFISH, random.random_range(1..=30));
        }
        Dealt { position, deck_rows: [first.row, second.row], is_goldfish: goldfish }
    }
}

fn check_size(deck: &Deck, name: &str) -> Result<()> {
    if deck.size() as usize > limits::DECK {
        return Err(usage(format!("{name} has more than {} cards", limits::DECK)));
    }
    Ok(())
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
        check_size(&deck, &path)?;
        let copies = |(name, count)| Some(vec![stock.take(name, catalog)?; count as usize]);
        lists.extend(deck.entries().map(copies).collect::<Option<Vec<_>>>().map(|it| it.concat()));
    }
    if lists.is_empty() {
        return Err(usage(format!("{folder} has no list (*.txt) whose cards are all exact")));
    }
    Ok(lists)
}
