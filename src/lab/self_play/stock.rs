//! One pool of cards for every deck, and the decks that chance makes of them.

use std::collections::{BTreeMap, HashMap};

use deckpilot_cards::{Card, Catalog, Colors, Fidelity, Types};
use deckpilot_sim::{FaceId, Pool};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use rayon::prelude::*;

/// A pool numbers its faces and its abilities in 16 bits.
const MOST_CARDS: usize = 12_000;
const BASIC_LANDS: [(Colors, &str); 5] = [
    (Colors::WHITE, "Plains"),
    (Colors::BLUE, "Island"),
    (Colors::BLACK, "Swamp"),
    (Colors::RED, "Mountain"),
    (Colors::GREEN, "Forest"),
];
/// Each spell of a random deck has one of these mana values. The last stands for any higher one.
const CURVE: [u8; 18] = [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 6];
const TOP_OF_CURVE: i32 = 6;
/// For one spell of a random deck.
const TRIES: usize = 200;

/// Spells of one kind can take each other's place in a deck.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    colors: u8,
    mana_value: u8,
    is_creature: bool,
}

#[derive(Default)]
pub struct Stock {
    pub pool: Pool,
    /// `None` for a card that is not exact.
    by_name: HashMap<String, Option<FaceId>>,
    /// Those of a list that the user named.
    inexact: HashMap<String, FaceId>,
    kinds: HashMap<FaceId, Kind>,
    spells: BTreeMap<Kind, Vec<FaceId>>,
    lands: Vec<FaceId>,
}

impl Stock {
    pub fn cards(&self) -> usize {
        self.kinds.len() + self.lands.len()
    }

    /// The card, if it is exact and there is room for it.
    pub fn take(&mut self, name: &str, catalog: &Catalog) -> Option<FaceId> {
        if let Some(known) = self.by_name.get(name) {
            return *known;
        }
        let described = catalog.describe(name, None);
        let is_exact = described.fidelity() == Fidelity::Exact;
        let face = is_exact.then(|| self.add(&described.card)).flatten();
        self.by_name.insert(name.into(), face);
        face
    }

    /// As much of the card as is known, which may be nothing.
    pub fn take_as_it_is(&mut self, name: &str, catalog: &Catalog) -> FaceId {
        let known = self.take(name, catalog).or_else(|| self.inexact.get(name).copied());
        known.unwrap_or_else(|| {
            let face = self.pool.add(&catalog.describe(name, None).card);
            *self.inexact.entry(name.into()).or_insert(face)
        })
    }

    /// Adds the basic lands, and as many of the exact cards among these as there is room for.
    pub fn fill(&mut self, mut names: Vec<String>, catalog: &Catalog, random: &mut impl Rng) {
        BASIC_LANDS.iter().for_each(|(_, name)| _ = self.take(name, catalog));
        names.retain(|name| !self.by_name.contains_key(name));
        names.shuffle(random);
        let described = names.par_iter().map(|name| catalog.describe(name, None));
        let exact: Vec<_> = described.filter(|it| it.fidelity() == Fidelity::Exact).collect();
        exact.iter().for_each(|it| _ = self.add(&it.card));
    }

    fn add(&mut self, card: &Card) -> Option<FaceId> {
        let front = card.faces.first().filter(|_| self.cards() < MOST_CARDS)?;
        let face = self.pool.add(card);
        if front.types.contains(Types::LAND) {
            self.lands.push(face);
        } else {
            let cost = front.cost.clone().unwrap_or_default();
            let kind = Kind {
                colors: cost.colors().bits(),
                mana_value: cost.value().min(TOP_OF_CURVE) as u8,
                is_creature: front.types.contains(Types::CREATURE),
            };
            self.kinds.insert(face, kind);
            self.spells.entry(kind).or_default().push(face);
        }
        Some(face)
    }

    /// Of one or two colours, from a draft's single copies to a constructed list's fours.
    pub fn random_deck(&self, random: &mut impl Rng) -> Option<Vec<FaceId>> {
        let color_count = *[1, 2, 2].choose(random)?;
        let basics: Vec<_> = BASIC_LANDS.sample(random, color_count).collect();
        let all = basics.iter().fold(0, |all, (color, _)| all | color.bits());
        // By repeats: mostly one colour, and seldom both or none.
        let mut palette =
            basics.iter().map(|(color, _)| color.bits()).collect::<Vec<_>>().repeat(4);
        palette.extend([all, 0]);
        let size = *[40, 60, 60].choose(random)?;
        let spell_count = size * random.random_range(57..=67) / 100;
        let (most_copies, creatures) = (random.random_range(1..=4), random.random_range(0.3..0.75));
        let mut deck = Vec::new();
        while deck.len() < spell_count {
            let spell = (0..TRIES).find_map(|_| {
                let (colors, mana_value) = (*palette.choose(random)?, *CURVE.choose(random)?);
                let kind = Kind { colors, mana_value, is_creature: random.random_bool(creatures) };
                // A kind with a handful of cards would else put them in every other deck.
                let spells = self.spells.get(&kind)?;
                spells.get(random.random_range(0..spells.len().max(30)))
            })?;
            deck.extend(std::iter::repeat_n(*spell, random.random_range(1..=most_copies)));
        }
        deck.truncate(spell_count);
        let other_lands = random.random_range(0..=3);
        deck.extend(self.lands.sample(random, other_lands));
        for (_, name) in basics.iter().cycle().take(size - deck.len()) {
            deck.push((*self.by_name.get(*name)?)?);
        }
        Some(deck)
    }

    /// Puts other spells of the same kind in the place of a few, with all of their copies.
    pub fn vary(&self, deck: &mut [FaceId], random: &mut impl Rng) {
        for _ in 0..random.random_range(2..=8) {
            let Some(&old) = deck.choose(random) else { return };
            let peers = self.kinds.get(&old).and_then(|kind| self.spells.get(kind));
            if let Some(&new) = peers.and_then(|peers| peers.choose(random)) {
                deck.iter_mut().filter(|card| **card == old).for_each(|card| *card = new);
            }
        }
    }
}
