//! Cards that are written in the notation and built in, so that they need no text.
//!
//! In the files, a card begins at the start of a line, and its other lines are indented.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use crate::{Card, name_key};

const FILES: &[&str] = &[
    include_str!("artifacts.txt"),
    include_str!("basic_lands.txt"),
    include_str!("creatures.txt"),
    include_str!("enchantments.txt"),
    include_str!("instants.txt"),
    include_str!("lands.txt"),
    include_str!("sorceries.txt"),
];

/// It is parsed when it is first needed.
struct Definition {
    notation: &'static str,
    card: OnceLock<Arc<Card>>,
}

impl Definition {
    fn card(&self) -> &Arc<Card> {
        self.card.get_or_init(|| match self.notation.parse() {
            Ok(card) => Arc::new(card),
            Err(error) => panic!("an unsound definition: {error}\n{}", self.notation),
        })
    }

    /// The name of a card with one face is read without parsing the rest.
    fn names(&self) -> Vec<String> {
        let only_name = self.notation.strip_prefix("(\"").and_then(|rest| rest.split_once('"'));
        if let Some((name, _)) = only_name {
            return vec![name.into()];
        }
        let mut names: Vec<_> = self.card().faces.iter().map(|face| face.name.clone()).collect();
        names.push(names.join(" // "));
        names
    }
}

fn split_into_cards(file: &str) -> impl Iterator<Item = &str> {
    let line_starts = [0].into_iter().chain(file.match_indices('\n').map(|(at, _)| at + 1));
    let begins_card = |at: &usize| file[*at..].starts_with(|first| !" \n#".contains(first));
    let mut bounds: Vec<_> = line_starts.filter(begins_card).collect();
    bounds.push(file.len());
    (1..bounds.len()).map(move |next| &file[bounds[next - 1]..bounds[next]])
}

static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let notations = FILES.iter().copied().flat_map(split_into_cards);
    notations.map(|notation| Definition { notation, card: OnceLock::new() }).collect()
});

/// The names that some cards have in digital games, each with the printed name.
fn other_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("other_names.txt").lines().filter_map(|line| line.split_once(" = "))
}

/// A second face may have the name of another card, which then keeps it.
static BY_NAME: LazyLock<HashMap<String, &Definition>> = LazyLock::new(|| {
    let mut by_name = HashMap::new();
    for definition in ALL.iter() {
        let mut keys = definition.names().into_iter().map(|name| name_key(&name));
        by_name.extend(keys.next().map(|front| (front, definition)));
        for alias in keys {
            by_name.entry(alias).or_insert(definition);
        }
    }
    for (other, name) in other_names() {
        let definition = by_name[&name_key(name)];
        by_name.insert(name_key(other), definition);
    }
    by_name
});

/// By the card's name, that of either face, or both joined by ` // `, however it is typed.
///
/// ```
/// let forest = deckpilot_cards::definition("FOREST").unwrap();
/// assert_eq!(forest.to_string(), r#"("Forest" types=land|basic subtypes=Forest)"#);
/// ```
pub fn definition(name: &str) -> Option<Arc<Card>> {
    BY_NAME.get(&name_key(name)).map(|definition| definition.card().clone())
}

/// All of them, always in the same order.
pub fn definitions() -> impl ExactSizeIterator<Item = Arc<Card>> {
    ALL.iter().map(|definition| definition.card().clone())
}
