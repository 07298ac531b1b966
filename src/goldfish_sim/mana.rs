//! Coloured mana, and what a play costs.

use crate::card_text::mana::COLORS;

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
    pub(super) colored: Pool,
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
