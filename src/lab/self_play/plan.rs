//! Which decks meet, and how often.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::deck::Deck;
use crate::protocol::Objective;
use crate::usage::usage;

/// The source that stands for random decks.
pub const RANDOM: &str = "random";
const MOST_TABLES: usize = 256;
const MOST_RANDOM_DECKS: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub(super) tables: Vec<Table>,
    /// How many to draw, if a table asks for them.
    #[serde(default = "usual_random_decks")]
    pub(super) random_decks: usize,
    #[serde(skip, default = "usual_objective")]
    pub objective: Objective,
    /// The list that a model is sharpened for.
    #[serde(skip)]
    pub deck: Option<Deck>,
    /// Sources that are one list each, and no folder.
    #[serde(skip)]
    pub(super) lists: BTreeMap<String, Deck>,
}

fn usual_objective() -> Objective {
    Objective::Duel
}

fn usual_random_decks() -> usize {
    20_000
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    /// Of all games, against the other tables' shares.
    pub share: f64,
    /// Folders of lists, or `random`. Each player takes one of them, and then one of its decks.
    pub decks: Vec<String>,
    /// If there are any, one of the players takes one of these instead.
    #[serde(skip)]
    pub against: Vec<String>,
    /// The chance that a game has the Coworld host's limits.
    #[serde(default)]
    pub host_limits: f64,
    /// The chance that a few cards of a deck give way to others of the same cost.
    #[serde(default)]
    pub varied: f64,
}

impl Plan {
    /// One list against others, each with its share. With no other, it plays a goldfish.
    pub fn for_list<'a>(deck: &Deck, others: impl Iterator<Item = (&'a Deck, f64)>) -> Self {
        let own = || vec![String::new()];
        let (mut lists, mut tables) = (BTreeMap::from([(String::new(), deck.clone())]), Vec::new());
        for (number, (other, share)) in others.enumerate() {
            lists.insert(number.to_string(), other.clone());
            let against = vec![number.to_string()];
            tables.push(Table { share, decks: own(), against, ..Table::default() });
        }
        let objective = if tables.is_empty() { Objective::Goldfish } else { Objective::Duel };
        if tables.is_empty() {
            tables.push(Table { share: 1.0, decks: own(), ..Table::default() });
        }
        Self { tables, random_decks: 0, objective, deck: Some(deck.clone()), lists }
    }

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
