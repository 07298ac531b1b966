//! `deckpilot cards check`

use std::fmt;

use anyhow::Result;
use deckpilot_cards::Fidelity;
use serde::Serialize;

use crate::card_store::{HOW_TO_FILL, user_catalog};
use crate::deck::Deck;

/// The counts are of copies in the main deck.
#[derive(Serialize)]
pub struct Checked {
    exact: u32,
    partial: u32,
    unknown: u32,
    total: u32,
    not_exact: Vec<Inexact>,
}

#[derive(Serialize)]
struct Inexact {
    name: String,
    copies: u32,
    fidelity: Fidelity,
    missing: Vec<String>,
}

pub fn check(file: &str) -> Result<Checked> {
    let deck = Deck::open(file)?;
    let catalog = user_catalog()?;
    let judged = deck.entries().map(|(name, copies)| {
        let described = catalog.describe(name, None);
        let (fidelity, missing) = (described.fidelity(), described.card.missing.clone());
        Inexact { name: name.into(), copies, fidelity, missing }
    });
    let not_exact: Vec<_> = judged.filter(|card| card.fidelity != Fidelity::Exact).collect();
    let copies = |fidelity| {
        not_exact.iter().filter(|card| card.fidelity == fidelity).map(|card| card.copies).sum()
    };
    let (partial, unknown, total) =
        (copies(Fidelity::Partial), copies(Fidelity::Unknown), deck.size());
    Ok(Checked { exact: total - partial - unknown, partial, unknown, total, not_exact })
}

impl fmt::Display for Checked {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Exact cards in the main deck: {} of {}.", self.exact, self.total)?;
        for Inexact { name, copies, fidelity, missing } in &self.not_exact {
            if *fidelity == Fidelity::Unknown {
                write!(out, "\n{copies} {name}: unknown, as there is no text for it")?;
            } else {
                write!(out, "\n{copies} {name}: partial, played without")?;
                missing.iter().try_for_each(|line| write!(out, "\n    {line}"))?;
            }
        }
        if self.unknown > 0 {
            write!(out, "\n{HOW_TO_FILL}.")?;
        }
        Ok(())
    }
}
