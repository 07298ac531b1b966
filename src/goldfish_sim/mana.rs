//! Coloured mana: what a play costs, what the player has, and which of it is spent.

use super::position::Position;
use crate::card_text::mana::{COLORS, GENERIC_ORDER};

/// An index into [`COLORS`].
pub type Color = u8;

pub const RED: Color = 3;
pub const GREEN: Color = 4;
pub const COLORLESS: Color = 5;

/// An amount of each colour.
pub type Pool = [u8; COLORS.len()];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Price {
    pub total: u8,
    colored: Pool,
}

impl Price {
    /// From symbols such as `{1}{R}`. X is zero.
    pub const fn of(symbols: &str) -> Self {
        let (symbols, mut at, mut number) = (symbols.as_bytes(), 0, 0);
        let mut price = Self { total: 0, colored: [0; COLORS.len()] };
        while at < symbols.len() {
            let mut color = 0;
            while color < COLORS.len() && COLORS.as_bytes()[color] != symbols[at] {
                color += 1;
            }
            if color < COLORS.len() {
                (price.colored[color], number) = (price.colored[color] + 1, 1);
            } else if symbols[at].is_ascii_digit() {
                number = 10 * number + (symbols[at] - b'0');
            } else if symbols[at] == b'}' {
                (price.total, number) = (price.total + number, 0);
            }
            at += 1;
        }
        price
    }

    pub fn is_colorless(&self) -> bool {
        self.colored[..usize::from(COLORLESS)].iter().all(|&symbols| symbols == 0)
    }

    pub fn is_covered_by(&self, mana: &Pool) -> bool {
        self.total <= mana.iter().sum()
            && self.colored.iter().zip(mana).all(|(needed, held)| needed <= held)
    }
}

impl Position {
    /// The pool and the untapped lands. A Tron land makes one mana, because the game ends when it could make more.
    pub fn available(&self) -> Pool {
        let mut mana = self.pool;
        let untapped = self.battlefield.iter().filter(|permanent| !permanent.tapped);
        untapped
            .filter_map(|land| land.card.rules().makes)
            .for_each(|color| mana[usize::from(color)] += 1);
        mana
    }

    #[cfg(test)]
    pub fn mana(&self) -> u8 {
        self.available().iter().sum()
    }

    /// Floating mana goes before a land's, and generic costs take the colours in [`GENERIC_ORDER`].
    pub(super) fn spend(&mut self, price: Price) {
        let mut generic = price.total;
        for (color, symbols) in
            price.colored.into_iter().enumerate().filter(|&(_, symbols)| symbols > 0)
        {
            let left = self.drain(color, symbols);
            self.tap(color, left);
            generic -= symbols;
        }
        let left = GENERIC_ORDER.into_iter().fold(generic, |left, color| self.drain(color, left));
        GENERIC_ORDER.into_iter().fold(left, |left, color| self.tap(color, left));
    }

    /// Gives how much is still due.
    fn drain(&mut self, color: usize, due: u8) -> u8 {
        let taken = self.pool[color].min(due);
        self.pool[color] -= taken;
        due - taken
    }

    /// Gives how much is still due.
    fn tap(&mut self, color: usize, mut due: u8) -> u8 {
        let untapped = self.battlefield.iter_mut().filter(|land| !land.tapped);
        for land in
            untapped.filter(|land| land.card.rules().makes == Some(color as Color)).take(due.into())
        {
            (land.tapped, due) = (true, due - 1);
        }
        due
    }
}
