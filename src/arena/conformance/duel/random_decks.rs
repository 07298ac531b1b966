//! Decks of two colours, drawn from every exact card of the store.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::Result;
use deckpilot_cards::{Catalog, Fidelity, PrintedCard, PrintedFace};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::arena::known_cards::BASIC_LANDS;
use crate::card_store::HOW_TO_FILL;
use crate::deck::Deck;
use crate::usage::usage;

/// Apart from the streams that pilots take with the same seed.
const STREAM: u64 = 1 << 33;
const DECK_SIZE: usize = 60;
const OTHER_LANDS: usize = 2;
/// Each card is there once, so that a game meets as many as it can.
const CURVE: [Slot; 6] = [
    Slot { mana_values: 0..=1, cards: 5 },
    Slot { mana_values: 2..=2, cards: 9 },
    Slot { mana_values: 3..=3, cards: 9 },
    Slot { mana_values: 4..=4, cards: 6 },
    Slot { mana_values: 5..=5, cards: 4 },
    Slot { mana_values: 6..=8, cards: 3 },
];

struct Slot {
    mana_values: RangeInclusive<u32>,
    cards: usize,
}

/// A card of the store, with what tells which decks it fits.
struct Candidate {
    name: String,
    /// `None` for a land.
    mana_value: Option<u32>,
    /// The letters of the colours that its cost and its text ask for or make.
    colors: BTreeSet<char>,
}

pub struct RandomDecks<'a> {
    catalog: &'a Catalog,
    candidates: Vec<Candidate>,
}

impl<'a> RandomDecks<'a> {
    pub fn new<'c>(cards: impl Iterator<Item = &'c PrintedCard>, catalog: &'a Catalog) -> Self {
        Self { catalog, candidates: cards.filter_map(Candidate::of).collect() }
    }

    /// The cards are tried in an order that the seed gives, so leaving one out only brings in the
    /// next.
    pub fn draw(&self, seed: u64, left_out: &BTreeSet<String>) -> Result<[Deck; 2]> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(STREAM);
        Ok([self.draw_one(&mut random, left_out)?, self.draw_one(&mut random, left_out)?])
    }

    fn draw_one(&self, random: &mut ChaCha8Rng, left_out: &BTreeSet<String>) -> Result<Deck> {
        let (colors, basics): (BTreeSet<char>, Vec<&str>) =
            BASIC_LANDS.sample(random, 2).copied().unzip();
        let mut fitting: Vec<&Candidate> =
            self.candidates.iter().filter(|card| card.colors.is_subset(&colors)).collect();
        fitting.shuffle(random);
        // Compiling is the slow part, so it comes last.
        let first_exact = |count: usize, is_wanted: &dyn Fn(Option<u32>) -> bool| {
            let wanted = fitting.iter().filter(|card| is_wanted(card.mana_value));
            let names = wanted.map(|card| card.name.as_str());
            let is_exact = |name| self.catalog.describe(name, None).fidelity() == Fidelity::Exact;
            let usable = names.filter(|&name| !left_out.contains(name) && is_exact(name));
            usable.take(count).collect::<Vec<_>>()
        };
        let mut names = Vec::new();
        for Slot { mana_values, cards } in &CURVE {
            names.extend(first_exact(*cards, &|it| it.is_some_and(|it| mana_values.contains(&it))));
        }
        let spells: usize = CURVE.iter().map(|slot| slot.cards).sum();
        if names.len() < spells / 2 {
            return Err(usage(format!(
                "--random-decks: the store has too few exact cards for a deck. {HOW_TO_FILL}"
            )));
        }
        // A small store fills the curve with second copies.
        names = names.iter().copied().cycle().take(spells).collect();
        names.extend(first_exact(OTHER_LANDS, &|mana_value| mana_value.is_none()));
        names.extend(basics.iter().cycle().take(DECK_SIZE - names.len()));
        Ok(Deck::from_counts(names.into_iter().map(|name| (name, 1))))
    }
}

impl Candidate {
    /// `None` for a basic land, and for a card that basic lands cannot cast.
    fn of(card: &PrintedCard) -> Option<Self> {
        let front = card.faces.first()?;
        let is = |kind: &str| front.type_line.split(' ').any(|word| word == kind);
        let is_castable = !front.mana_cost.is_empty()
            && !symbols(&front.mana_cost).any(|symbol| matches!(symbol, "C" | "S"));
        if is("Basic") || !(is("Land") || is_castable) {
            return None;
        }
        let of_face = |face: &PrintedFace| -> Vec<char> {
            let all = symbols(&face.mana_cost).chain(symbols(&face.oracle_text));
            all.flat_map(str::chars).collect()
        };
        let is_color = |letter: &char| BASIC_LANDS.iter().any(|(color, _)| color == letter);
        Some(Self {
            name: card.name(),
            mana_value: (!is("Land"))
                .then(|| symbols(&front.mana_cost).map(cost_of).fold(0, u32::saturating_add)),
            colors: card.faces.iter().flat_map(of_face).filter(is_color).collect(),
        })
    }
}

/// What is within each pair of braces.
fn symbols(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// An X counts as 1, like any other letter.
fn cost_of(symbol: &str) -> u32 {
    symbol.parse().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bear(color: char, generic: u32, text: &str) -> PrintedCard {
        PrintedCard::with_one_face(PrintedFace {
            name: format!("Bear {color} {generic} {}", text.len()),
            mana_cost: format!("{{{generic}}}{{{color}}}"),
            type_line: "Creature — Bear".into(),
            oracle_text: text.into(),
            power: Some("2".into()),
            toughness: Some("2".into()),
            ..PrintedFace::default()
        })
    }

    #[test]
    fn a_seed_gives_exact_cards_that_the_decks_lands_can_cast() {
        let texts = ["", "Flying", "Trample", "It hums a tune."];
        let of_color = |color| (0..8).flat_map(move |cost| texts.map(|it| bear(color, cost, it)));
        let cards: Vec<PrintedCard> = "WUBRGC".chars().flat_map(of_color).collect();
        let store = cards.clone();
        let catalog =
            Catalog::with_store(move |name| store.iter().find(|it| it.name() == name).cloned());
        let decks = RandomDecks::new(cards.iter(), &catalog);
        let none = BTreeSet::new();
        for seed in 0..20 {
            let [deck, other] = decks.draw(seed, &none).unwrap();
            assert!(deck.size() == 60 && deck != other);
            assert_eq!(decks.draw(seed, &none).unwrap()[0], deck);
            let holds = |wanted| deck.entries().any(|(name, _)| name == wanted);
            let held = cards.iter().filter(|card| deck.names().contains(&&*card.name()));
            for face in held.map(|card| &card.faces[0]) {
                let pays = |&(color, land)| face.mana_cost.contains(color) && holds(land);
                assert!(BASIC_LANDS.iter().any(pays) && !face.oracle_text.contains("hums"));
            }
            let first = deck.names()[0].to_owned();
            let [without, _] = decks.draw(seed, &BTreeSet::from([first.clone()])).unwrap();
            assert!(without.size() == 60 && !without.names().contains(&&*first));
        }
        let few = RandomDecks::new(cards[..3].iter(), &catalog).draw(0, &none);
        assert!(few.unwrap_err().to_string().contains("too few exact cards"));
    }
}
