//! From Oracle text to the algebra.
//!
//! `text` cuts a face into words, the `grammar` reads each line to its last word, `link` resolves
//! what its words refer to, and `checks` holds the result to the algebra's limits.

mod build;
mod checks;
mod faces;
mod grammar;
mod header;
mod link;
mod mentions;
#[cfg(test)]
mod tests;
mod text;
mod words;

use crate::{Card, Layout, PrintedCard, Types};

/// A part of a card that is not understood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// A line of its text, or some other part of it in plain words.
    pub text: String,
    /// Empty where the text says it all.
    pub reason: String,
}

impl Gap {
    fn new(text: String) -> Self {
        Self { text, reason: String::new() }
    }

    /// Words that fit the grammar are listed with the reason why they still cannot be played.
    fn entry(&self) -> String {
        if words::is_vague(&self.reason) {
            return self.text.clone();
        }
        format!("{} ({})", self.text, self.reason)
    }
}

/// What is not understood is listed in [`Card::missing`], and the rest of the card is kept.
pub fn compile(printed: &PrintedCard) -> Card {
    compile_with_reasons(printed).0
}

/// As [`compile`], with the reason for each entry of [`Card::missing`].
pub fn compile_with_reasons(printed: &PrintedCard) -> (Card, Vec<Gap>) {
    let mut missing = Vec::new();
    let layout = header::layout(printed, &mut missing);
    let mut gaps = Vec::new();
    let mut faces = Vec::new();
    for printed in printed.faces.iter().take(2) {
        let mut face = header::face(printed, &mut missing);
        faces::read(printed, &mut face, &mut gaps);
        faces.push(face);
    }
    if layout == Layout::Split && faces.iter().any(|it| it.types.intersects(Types::PERMANENT)) {
        missing.push("the rules for a split permanent".into());
    }
    if faces.is_empty() {
        faces.push(Default::default());
    }
    gaps.splice(..0, missing.into_iter().map(Gap::new));
    let missing = gaps.iter().map(Gap::entry).collect();
    (Card { layout, faces, missing }, gaps)
}
