//! Mana costs.

use arrayvec::ArrayVec;

use super::flags::Colors;
use crate::node::Node;

/// The most coloured symbols in a cost, with everything that is added to it.
pub const MOST_PIPS: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ManaCost {
    pub generic: u16,
    /// How many times `{X}` is in it.
    pub x: u8,
    /// For each other symbol, what can pay it.
    pub pips: ArrayVec<Colors, MOST_PIPS>,
}

impl Node for ManaCost {}

impl ManaCost {
    #[inline]
    pub fn value(&self) -> i32 {
        i32::from(self.generic) + self.pips.len() as i32
    }

    #[inline]
    pub fn colors(&self) -> Colors {
        self.pips.iter().fold(Colors::empty(), |all, pip| all | *pip) & Colors::FIVE
    }

    /// Reads such as `{X}{2}{G/W}{B/P}`. `None` for a symbol that cannot be paid here, such as
    /// `{S}` or `{2/W}`.
    pub fn parse(symbols: &str) -> Option<Self> {
        let mut cost = Self::default();
        for symbol in symbols.to_ascii_uppercase().split_terminator('}') {
            let symbol = symbol.trim_start().strip_prefix('{')?;
            if let Ok(generic) = symbol.parse() {
                cost.generic = cost.generic.checked_add(generic)?;
            } else if symbol == "X" {
                cost.x = cost.x.checked_add(1)?;
            } else {
                let kinds = symbol.split('/').map(Colors::of_letter);
                cost.pips.try_push(kinds.collect::<Option<_>>()?).ok()?;
            }
        }
        Some(cost)
    }
}

impl std::fmt::Display for ManaCost {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", "{X}".repeat(self.x.into()))?;
        if self.generic > 0 || (self.x == 0 && self.pips.is_empty()) {
            write!(out, "{{{}}}", self.generic)?;
        }
        self.pips
            .iter()
            .try_for_each(|pip| write!(out, "{{{}}}", pip.letters().collect::<Vec<_>>().join("/")))
    }
}

const LETTERS: [&str; 7] = ["W", "U", "B", "R", "G", "C", "P"];

impl Colors {
    pub fn of_letter(letter: &str) -> Option<Self> {
        let index = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(letter))?;
        Self::from_bits(1 << index)
    }

    pub fn letters(self) -> impl Iterator<Item = &'static str> {
        self.iter().map(|color| LETTERS[color.bits().trailing_zeros() as usize])
    }
}
