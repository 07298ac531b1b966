//! The cards that the simulator did not play wholly by the rules, as a report says them.

use std::collections::BTreeMap;
use std::fmt;

use deckpilot_cards::{Catalog, Fidelity};
use serde::Serialize;

use crate::card_store::HOW_TO_FILL;
use crate::card_text::printed::BLANK;
use crate::deck::Deck;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct InexactCards(Vec<InexactCard>);

#[derive(Serialize)]
struct InexactCard {
    name: String,
    /// `unknown` for a card with no text, which is dead.
    fidelity: Fidelity,
    /// In the first list that has it.
    line: Option<usize>,
    /// The parts of it that were not played.
    missing: Vec<String>,
}

impl InexactCards {
    pub fn of<'a>(decks: impl IntoIterator<Item = &'a Deck>, catalog: &Catalog) -> Self {
        let mut lines = BTreeMap::new();
        for deck in decks {
            for (name, _) in deck.entries().filter(|(name, _)| *name != BLANK.name) {
                lines.entry(name).or_insert(deck.line_of(name));
            }
        }
        let judge = |(name, line): (&str, _)| {
            let described = catalog.describe(name, None);
            let (fidelity, missing) = (described.fidelity(), described.card.missing.clone());
            InexactCard { name: name.into(), fidelity, line, missing }
        };
        Self(lines.into_iter().map(judge).filter(|it| it.fidelity != Fidelity::Exact).collect())
    }
}

/// Each line has its line end, so that nothing is printed when every card is exact.
impl fmt::Display for InexactCards {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for InexactCard { name, fidelity, line, missing } in &self.0 {
            if *fidelity == Fidelity::Unknown {
                let line = line.map_or(String::new(), |line| format!(" (line {line})"));
                writeln!(out, "Not exact: {name}{line} has no text, and is a dead card")?;
            } else {
                writeln!(out, "Not exact: {name} is played without")?;
                missing.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
            }
        }
        let has = |fidelity| self.0.iter().any(|card| card.fidelity == fidelity);
        if has(Fidelity::Unknown) {
            writeln!(out, "To give the dead cards their text: {HOW_TO_FILL}.")?;
        }
        if has(Fidelity::Partial) {
            writeln!(out, "No import mends a part that the simulator does not understand.")?;
        }
        Ok(())
    }
}
