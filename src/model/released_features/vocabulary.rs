//! The cards that a goldfish model knows, and the place of each among its inputs.

use crate::card_text::oracle::CardFacts;
use crate::card_text::printed::{self, FOREST};
use crate::card_text::tron;
use crate::protocol::Card;

pub struct Vocabulary {
    pub cards: Vec<Known>,
    /// Every name that it answers to: its cards', and those of the cards that they stand in for.
    names: Vec<(String, usize)>,
    /// The places of the Tron lands, if it knows them.
    pub tron: Vec<usize>,
    pub forest: Option<usize>,
}

pub struct Known {
    pub is_land: bool,
    pub is_creature: bool,
    /// A payoff or a blank.
    pub is_idle: bool,
    pub works_from_graveyard: bool,
}

impl Vocabulary {
    pub fn new(cards: &[String]) -> Self {
        let place = |name: &str| cards.iter().position(|known| known.eq_ignore_ascii_case(name));
        let stood_in_for = printed::all().filter(|card| place(card.name).is_none());
        let stood_in_for =
            stood_in_for.filter_map(|card| Some((card.name.to_owned(), place(card.stand_in())?)));
        let known = |name: &String| {
            let card = Card::named(name.clone());
            Known {
                is_land: card.is_land(),
                is_creature: card.is_creature(),
                is_idle: printed::find(name).is_some_and(printed::Printed::is_idle),
                works_from_graveyard: card.says("flashback") || card.says("from your graveyard"),
            }
        };
        Self {
            cards: cards.iter().map(known).collect(),
            names: cards.iter().cloned().zip(0..).chain(stood_in_for).collect(),
            tron: tron::LANDS.into_iter().filter_map(place).collect(),
            forest: place(FOREST.name),
        }
    }

    pub fn len(&self) -> usize {
        self.cards.len()
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        let name = name.strip_suffix(" Token").unwrap_or(name);
        // An exact comparison is quicker, and nearly every name is as printed.
        let exact = self.names.iter().find(|(known, _)| known == name);
        exact
            .or_else(|| self.names.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)))
            .map(|&(_, index)| index)
    }

    /// How many of each known card there are.
    pub fn counts<'a>(&self, cards: impl IntoIterator<Item = (&'a str, u32)>) -> Vec<u32> {
        let mut counts = vec![0_u32; self.len()];
        for (index, count) in
            cards.into_iter().filter_map(|(name, count)| Some((self.index(name)?, count)))
        {
            counts[index] = counts[index].saturating_add(count);
        }
        counts
    }

    pub fn lands(&self, counts: &[u32]) -> i64 {
        counts
            .iter()
            .zip(&self.cards)
            .filter(|(_, card)| card.is_land)
            .map(|(&count, _)| i64::from(count))
            .sum()
    }

    /// How many of the three Tron lands are in any of these zones.
    pub fn pieces(&self, zones: &[&[u32]]) -> i64 {
        self.tron.iter().filter(|&&land| zones.iter().any(|zone| zone[land] > 0)).count() as i64
    }
}
