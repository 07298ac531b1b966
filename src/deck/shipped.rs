//! The lists that the binary holds, by name.

use std::sync::LazyLock;

use super::counts::Deck;
use super::list::List;

/// How many lists the headings of `pauper.txt` are counted from.
const LISTS_SURVEYED: f64 = 2081.0;

pub struct Shipped {
    pub name: &'static str,
    pub deck: Deck,
    /// Of all Pauper players. The two lists that are not of the field have 0.
    pub share: f64,
}

static PAUPER: LazyLock<Vec<Shipped>> = LazyLock::new(|| {
    let sections = include_str!("pauper.txt").split("\n[").skip(1);
    sections.map(|section| parse(section).expect("the shipped lists are valid")).collect()
});

static WITH_MODELS: LazyLock<[Shipped; 2]> = LazyLock::new(|| {
    let lists = [
        ("madness", include_str!("../../models/madness/deck.txt")),
        ("tron", include_str!("../../models/tron/deck.txt")),
    ];
    lists.map(|(name, text)| {
        let list = List::read(text.as_bytes()).expect("the shipped lists are valid");
        Shipped { name, deck: list.into(), share: 0.0 }
    })
});

/// The commonest first.
pub fn pauper() -> &'static [Shipped] {
    &PAUPER
}

pub fn all() -> impl Iterator<Item = &'static Shipped> {
    WITH_MODELS.iter().chain(pauper())
}

impl Deck {
    pub fn madness() -> Self {
        WITH_MODELS[0].deck.clone()
    }

    pub fn shipped(name: &str) -> Option<Self> {
        all().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.deck.clone())
    }
}

fn parse(section: &'static str) -> Option<Shipped> {
    let mut lines = section.lines();
    let (name, like_it) = lines.next()?.split_once("] ")?;
    let entry = |line: &'static str| {
        let (count, name) = line.split_once(' ')?;
        Some((name, count.parse().ok()?))
    };
    let deck = Deck::from_counts(lines.map(entry).collect::<Option<Vec<_>>>()?);
    Some(Shipped { name, deck, share: like_it.parse::<f64>().ok()? / LISTS_SURVEYED })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::card_text::printed;
    use crate::deck::Goal;

    #[test]
    fn the_field_is_of_whole_defined_decks_and_leaves_a_share_for_others() {
        assert_eq!(pauper().len(), 24);
        for Shipped { name, deck, .. } in pauper() {
            assert!((60..=62).contains(&deck.size()), "{name}");
            assert!(deck.entries().all(|it| deckpilot_cards::definition(it.0).is_some()), "{name}");
        }
        assert!((0.9..0.95).contains(&pauper().iter().map(|list| list.share).sum::<f64>()));
    }

    #[test]
    fn the_decks_with_models_have_sixty_printed_cards() {
        for (name, goal) in [("madness", Goal::Kill), ("Tron", Goal::Tron)] {
            let deck = Deck::shipped(name).unwrap();
            assert_eq!((deck.size(), deck.goal()), (60, goal));
            assert!(deck.entries().all(|(name, _)| printed::find(name).is_some()));
        }
    }
}
