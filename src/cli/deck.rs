//! `deckpilot deck`

use std::fmt;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::blanks;
use super::shared::Shared;
use crate::deck::list::List;
use crate::deck::{Deck, shipped};
use crate::goldfish::blanks::as_released;

#[derive(Args)]
pub struct Arguments {
    /// A deck list in any common format, `-` for standard input, or a shipped deck's name
    #[arg(default_value = "-")]
    file: String,
    /// Name the shipped decks, in place of reading one
    #[arg(long, conflicts_with = "file")]
    shipped: bool,
    /// Write `Blank` for each card that is not of Madness or green Tron, as scripts/train needs
    #[arg(long)]
    blanks: bool,
}

#[derive(Serialize)]
#[serde(transparent)]
struct Report(List);

/// A list that reads back the same.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let List { main, sideboard, other, title, .. } = &self.0;
        let mut lines: Vec<String> = title.iter().map(|title| format!("# {title}")).collect();
        for (heading, cards) in
            [("Deck", main), ("\nSideboard", sideboard), ("\nMaybeboard", other)]
        {
            lines.extend(
                (!cards.is_empty()).then(|| format!("{heading} ({})", cards.values().sum::<u32>())),
            );
            lines.extend(cards.iter().map(|(name, count)| format!("{count} {name}")));
        }
        write!(out, "{}", lines.join("\n"))
    }
}

#[derive(Serialize)]
struct ShippedDecks {
    decks: Vec<&'static str>,
}

impl fmt::Display for ShippedDecks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.decks.join("\n"))
    }
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    if arguments.shipped {
        return shared.report(&ShippedDecks { decks: shipped::all().map(|it| it.name).collect() });
    }
    let mut list = match Deck::shipped_unless_a_file(&arguments.file) {
        Some(deck) => List { main: (**deck.counts()).clone(), ..List::default() },
        None => List::open(&arguments.file)?,
    };
    if arguments.blanks {
        let deck = Deck::from(std::sync::Arc::new(list.main));
        list.main = (**blanks::told(as_released(&deck)).counts()).clone();
    }
    shared.report(&Report(list))
}
