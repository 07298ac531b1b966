//! `deckpilot cards show`

use std::fmt;

use anyhow::Result;
use deckpilot_cards::{Amount, Card, Face, Fidelity, Layout, Origin, PrintedCard, PrintedFace};
use serde::Serialize;

use crate::card_store::{HOW_TO_FILL, catalog_of, stored_cards};
use crate::card_text::printed;
use crate::deck::list::normalize_name;
use crate::usage::usage;

#[derive(Serialize)]
pub struct Shown {
    name: String,
    #[serde(flatten)]
    card: PrintedCard,
    fidelity: Fidelity,
    origin: Option<Origin>,
    /// For each face, in plain words.
    abilities: Vec<Vec<String>>,
    missing: Vec<String>,
    notation: Option<String>,
}

pub fn show(typed: &str) -> Result<Shown> {
    let name = normalize_name(typed).unwrap_or_else(|| typed.to_owned());
    let stored = stored_cards()?;
    let text = stored.find(&name).cloned().or_else(|| printed::find(&name).map(PrintedCard::from));
    let described = catalog_of(stored).describe(&name, None);
    let known = described.origin.map(|_| &*described.card);
    let card = text.or_else(|| known.map(without_text)).ok_or_else(|| {
        usage(format!("there is no card named {name:?} in the store: {HOW_TO_FILL}"))
    })?;
    Ok(Shown {
        name: card.name(),
        card,
        fidelity: described.fidelity(),
        origin: described.origin,
        abilities: described.card.faces.iter().map(Face::in_words).collect(),
        missing: described.card.missing.clone(),
        notation: known.map(Card::to_string),
    })
}

/// All that a definition knows of the printed card.
fn without_text(card: &Card) -> PrintedCard {
    let number = |amount: &Amount| match amount {
        Amount::Number(number) => number.to_string(),
        _ => "*".into(),
    };
    let face = |face: &Face| PrintedFace {
        name: face.name.clone(),
        mana_cost: face.cost.as_ref().map(ToString::to_string).unwrap_or_default(),
        type_line: face.type_line(),
        power: face.power.as_ref().map(number),
        toughness: face.toughness.as_ref().map(number),
        loyalty: face.loyalty.as_ref().map(number),
        color_indicator: (!face.colors.is_empty()).then(|| face.colors.letters().collect()),
        ..PrintedFace::default()
    };
    let layout = match card.layout {
        Layout::Modal => "modal_dfc".into(),
        layout => layout.to_string(),
    };
    PrintedCard { layout, faces: card.faces.iter().map(face).collect() }
}

fn write_face(out: &mut fmt::Formatter, face: &PrintedFace) -> fmt::Result {
    writeln!(out, "{}", format!("{} {}", face.name, face.mana_cost).trim_end())?;
    let size = face.power.as_ref().zip(face.toughness.as_ref());
    let mut lines = vec![face.type_line.clone()];
    lines.extend(face.oracle_text.lines().map(str::to_owned));
    lines.extend(size.map(|(power, toughness)| format!("{power}/{toughness}")));
    lines.extend(face.loyalty.iter().map(|loyalty| format!("Loyalty {loyalty}")));
    lines.extend(face.defense.iter().map(|defense| format!("Defense {defense}")));
    writeln!(out, "{}\n", lines.join("\n"))
}

impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.card.faces.iter().try_for_each(|face| write_face(out, face))?;
        let verdict = match (self.fidelity, self.origin) {
            (Fidelity::Exact, Some(Origin::Definition)) => "exact, from a written definition.",
            (Fidelity::Exact, _) => "exact, from its text.",
            (Fidelity::Partial, _) => "partial, from its text.",
            (Fidelity::Unknown, _) => {
                return write!(out, "In the simulator: unknown. {HOW_TO_FILL}.");
            }
        };
        write!(out, "In the simulator: {verdict}")?;
        for (face, lines) in self.card.faces.iter().zip(&self.abilities) {
            if self.abilities.len() > 1 {
                write!(out, "\n{}:", face.name)?;
            }
            lines.iter().try_for_each(|line| write!(out, "\n  {line}"))?;
        }
        if !self.missing.is_empty() {
            write!(out, "\nNot played:")?;
        }
        self.missing.iter().try_for_each(|line| write!(out, "\n  {line}"))
    }
}
