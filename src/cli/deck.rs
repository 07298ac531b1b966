//! `deckpilot deck`

use std::fmt;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::blanks::Blanks;
use super::shared::Shared;
use crate::deck::Deck;
use crate::deck::list::List;

#[derive(Args)]
pub struct Arguments {
    /// A deck list in any common format, `-` for standard input, or a shipped deck's name
    #[arg(default_value = "-")]
    file: String,
    #[command(flatten)]
    blanks: Blanks,
}

#[derive(Serialize)]
#[serde(transparent)]
struct Report(List);

/// A list that reads back the same.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let List { main, sideboard, other, title } = &self.0;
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

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let counts =
        |deck: Deck| deck.entries().map(|(name, count)| (name.to_owned(), count)).collect();
    let shipped = Deck::shipped(&arguments.file).map(counts);
    let mut list = shipped
        .map_or_else(|| List::open(&arguments.file), |main| Ok(List { main, ..List::default() }))?;
    list.main =
        counts(arguments.blanks.apply(&Deck::from_counts(
            list.main.iter().map(|(name, &count)| (name.as_str(), count)),
        )));
    shared.report(&Report(list))
}
