//! From Oracle text to the algebra.

mod header;

use crate::{Card, PrintedCard};

/// What is not understood is listed in [`Card::missing`], and the rest of the card is kept.
pub fn compile(printed: &PrintedCard) -> Card {
    let mut missing = Vec::new();
    let layout = header::layout(printed, &mut missing);
    let mut faces = Vec::new();
    for face in printed.faces.iter().take(2) {
        faces.push(header::face(face, &mut missing));
        missing.extend(face.oracle_text.lines().map(String::from));
    }
    if faces.is_empty() {
        faces.push(Default::default());
    }
    Card { layout, faces, missing }
}
