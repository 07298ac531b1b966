//! What the player can really pay for.
//!
//! The Coworld host counts a source such as Rubble Rouser, whose mana costs more than a tap, but
//! cannot use it. It then accepts a cast that can be neither finished nor cancelled, and exits at
//! the timeout with no result.

use super::oracle::{BASIC_LANDS, CardFacts, mana_value, symbols};
use crate::protocol::{Card, ManaPool, State};

pub const COLORS: &str = "WUBRGC";
pub const COLOR_NAMES: [&str; 5] = ["white", "blue", "black", "red", "green"];
/// Indices into [`COLORS`]. A generic cost takes colourless first, and keeps green for Tron's
/// searches.
pub const GENERIC_ORDER: [usize; 6] = [5, 0, 1, 2, 3, 4];
const ANY_COLOR: Colors = 0b11111;
const MAX_MANA_PER_SOURCE: usize = 64;

/// A bit for each of [`COLORS`].
type Colors = u8;

#[derive(Clone, Default)]
pub struct Mana {
    /// One entry per mana that a plain tap or the pool gives.
    dependable: Vec<Colors>,
    /// Whether the engine may be counting more than that.
    doubtful: bool,
}

fn capped(amount: u32) -> usize {
    (amount as usize).min(MAX_MANA_PER_SOURCE)
}

fn colors(letters: &str) -> Colors {
    letters.chars().filter_map(|letter| COLORS.find(letter)).fold(0, |set, index| set | 1 << index)
}

pub fn colors_made(card: &Card) -> Colors {
    Mana::of_sources([card].into_iter()).colors()
}

impl Mana {
    pub fn of(state: &State) -> Self {
        let mut mana = Self::default();
        if let ManaPool::ByColor(pool) = &state.mana_pool {
            mana.dependable
                .extend(pool.iter().flat_map(|(color, &count)| vec![colors(color); capped(count)]));
        } else if let ManaPool::Symbols(pool) = &state.mana_pool {
            let letters = pool.matches(char::is_alphabetic).take(MAX_MANA_PER_SOURCE);
            mana.dependable.extend(letters.map(|letter| colors(&letter.to_uppercase())));
        } else {
            mana.dependable.resize(capped(state.mana_pool.total()), ANY_COLOR);
        }
        for card in state.battlefield.iter().filter(|card| !card.tapped) {
            let before = mana.amount();
            mana.add_source(card);
            if card.summoning_sick && (card.is_creature() || !card.is_land()) {
                mana.dependable.truncate(before);
            }
        }
        mana
    }

    /// What these would give once they are untapped and ready.
    pub fn of_sources<'a>(cards: impl Iterator<Item = &'a Card>) -> Self {
        let mut mana = Self::default();
        cards.for_each(|card| mana.add_source(card));
        mana
    }

    pub fn with(&self, source: &Card) -> Self {
        let mut mana = self.clone();
        mana.add_source(source);
        mana
    }

    pub fn with_colorless(mut self, amount: usize) -> Self {
        self.dependable.extend(std::iter::repeat_n(colors("C"), amount));
        self
    }

    pub fn amount(&self) -> usize {
        self.dependable.len()
    }

    pub fn colors(&self) -> Colors {
        self.dependable.iter().fold(0, |set, source| set | source)
    }

    /// How many of a cost's coloured symbols have no source of their own.
    pub fn missing_colors(&self, cost: &str) -> usize {
        let needs: Vec<Colors> = symbols(cost).map(colors).filter(|&colors| colors != 0).collect();
        let wanted = needs.iter().fold(0, |set, need| set | need);
        // By Hall's theorem: for every set of colours, the sources of them must cover the symbols
        // that need them.
        let lack = |set: Colors| {
            let needed = needs.iter().filter(|&&need| need & !set == 0).count();
            needed
                - self.dependable.iter().filter(|&&source| source & set != 0).take(needed).count()
        };
        (1..=wanted).filter(|set| set & !wanted == 0).map(lack).max().unwrap_or(0)
    }

    fn add_source(&mut self, card: &Card) {
        let by_type = BASIC_LANDS
            .iter()
            .enumerate()
            .filter(|(_, name)| card.types().contains(*name) || card.is(name));
        let mut made = vec![by_type.fold(0, |set, (index, _)| set | 1 << index)];
        for (cost, effect) in
            card.text().lines().filter_map(|line| line.trim_start_matches('(').split_once(": Add "))
        {
            let effect = effect.split('.').next().unwrap_or_default();
            if cost != "{T}" {
                self.doubtful = true;
            } else if effect.contains("any color") {
                made[0] |= ANY_COLOR;
            } else if effect.contains(" or ") || symbols(effect).count() == 1 {
                made[0] |= symbols(effect).map(colors).fold(0, |set, color| set | color);
                if effect.contains("equal to this creature's power") {
                    made = vec![made[0]; (card.size().0.max(1) as usize).min(MAX_MANA_PER_SOURCE)];
                }
            } else if made == [0] {
                made.extend(symbols(effect).map(colors));
            }
        }
        self.dependable.extend(made.into_iter().filter(|&colors| colors != 0));
    }

    /// Whether an offer at this cost is one that the engine could not finish.
    pub fn falls_short(&self, cost: &str) -> bool {
        self.doubtful && !self.covers(cost)
    }

    /// False only where no source, however doubtful, could make up the cost.
    pub fn may_cover(&self, cost: &str) -> bool {
        self.doubtful || self.covers(cost)
    }

    pub fn covers(&self, cost: &str) -> bool {
        mana_value(cost) as usize <= self.amount() && self.missing_colors(cost) == 0
    }
}
