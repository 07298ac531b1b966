//! Everything on a card but its text.

use crate::{Amount, Colors, Face, Layout, ManaCost, PrintedCard, PrintedFace, Subtype, Types};

pub fn layout(printed: &PrintedCard, missing: &mut Vec<String>) -> Layout {
    match (printed.layout.as_str(), printed.faces.len()) {
        ("flip" | "meld", _) => {}
        (_, 1) => return Layout::Normal,
        ("split" | "aftermath", 2) => return Layout::Split,
        ("adventure" | "omen", 2) => return Layout::Adventure,
        ("modal_dfc", 2) => return Layout::Modal,
        ("transform", 2) => return Layout::Transform,
        ("prepare", 2) => return Layout::Prepare,
        _ => {}
    }
    missing.push(format!("the layout {} with {} faces", printed.layout, printed.faces.len()));
    Layout::Normal
}

/// A size that is no plain number is left out.
pub fn face(printed: &PrintedFace, missing: &mut Vec<String>) -> Face {
    let number = |text: &Option<String>| {
        text.as_ref()?.parse::<i16>().ok().map(|number| Amount::Number(number.into()))
    };
    let mut face = Face {
        name: printed.name.clone(),
        power: number(&printed.power),
        toughness: number(&printed.toughness),
        loyalty: number(&printed.loyalty),
        ..Face::default()
    };
    if !printed.mana_cost.is_empty() {
        face.cost = ManaCost::parse(&printed.mana_cost);
        if face.cost.is_none() {
            missing.push(format!("the cost {}", printed.mana_cost));
        }
    }
    let letters = printed.color_indicator.iter().flat_map(|letters| letters.matches(|_| true));
    face.colors = letters.filter_map(Colors::of_letter).collect::<Colors>() & Colors::FIVE;
    face.colors -= face.cost.as_ref().map(ManaCost::colors).unwrap_or_default();
    for word in printed.type_line.split_whitespace().filter(|word| !["—", "-"].contains(word)) {
        let word = word.replace('’', "'").replace("Tribal", "Kindred");
        if let Some(kind) = Types::from_name(&word.to_uppercase()) {
            face.types |= kind;
        } else if let Some(subtype) = Subtype::named(&word) {
            face.subtypes.push(subtype);
        } else {
            missing.push(format!("the type {word}"));
        }
    }
    if face.types.intersects(Types::BATTLE | Types::WORLD)
        || !face.types.intersects(Types::CARD_TYPES)
    {
        missing.push(format!("the rules for the type line \"{}\"", printed.type_line));
    }
    face
}
