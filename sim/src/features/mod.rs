//! What a network sees of cards and of a position. Training and play both get it from here.
//!
//! A change to any value needs a new [`VERSION`], as trained weights depend on them all.

mod cards;
mod effects;
mod globals;
mod options;
#[cfg(test)]
mod tests;
mod tokens;

use arrayvec::ArrayVec;
pub use cards::{card_rows, deck_row};

use crate::limits;
use crate::set::Id;
use crate::state::Position;

pub const VERSION: u32 = 3;
/// The widths of the four kinds of row.
pub const CARD: usize = 1024;
pub const GLOBALS: usize = 96;
pub const TOKEN: usize = 48;
pub const OPTION: usize = 64;
/// A token's first features say which group it is in, and for how many things it stands.
pub const GROUPS: usize = 8;
/// More kinds of thing are not seen. Those that the options name come first.
pub const TOKENS: usize = 48;
pub const PADDED_OPTIONS: usize = 24;
pub const PADDED: usize = 16 + TOKENS * (4 + TOKEN) + PADDED_OPTIONS * (4 + 2 + OPTION) + GLOBALS;

/// What stands for 1.0, in all but a card's row.
const ONE: i32 = 8;

/// Some identical things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token {
    /// An index into [`card_rows`].
    pub row: u32,
    pub features: [i8; TOKEN],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub row: u32,
    /// Indexes of the tokens that it is about.
    pub first: u8,
    pub second: u8,
    pub features: [i8; OPTION],
}

/// A position, as the player who is asked sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub player: Id,
    pub globals: [i8; GLOBALS],
    /// The row of the spell or ability that is under way, or on top of the stack.
    pub subject: u32,
    /// The first is all zero, and stands for nothing.
    pub tokens: ArrayVec<Token, TOKENS>,
    /// One for each move.
    pub options: Vec<Choice>,
}

impl Default for Observation {
    fn default() -> Self {
        let (tokens, options) = (ArrayVec::new(), Vec::with_capacity(limits::OPTIONS));
        Self { player: Id::PLAYERS[0], globals: [0; GLOBALS], subject: 0, tokens, options }
    }
}

impl Observation {
    /// Fills [`PADDED`] bytes, for training. First come little-endian `i32`s: the player, the count
    /// of options, the deck's row, the subject, the tokens' rows and the options' rows. Then bytes:
    /// each option's first, each one's second, the globals, the tokens and the options.
    pub fn write_padded(&self, deck_row: u32, out: &mut [u8]) {
        let options = &self.options[..self.options.len().min(PADDED_OPTIONS)];
        let mut rest = &mut out[..PADDED];
        rest.fill(0);
        let mut take = |size| rest.split_off_mut(..size).expect("the parts add up");
        let words = |out: &mut [u8], words: &mut dyn Iterator<Item = u32>| {
            out.as_chunks_mut().0.iter_mut().zip(words).for_each(|(to, it)| *to = it.to_le_bytes());
        };
        let bytes = |out: &mut [u8], values: &[i8]| {
            out.iter_mut().zip(values).for_each(|(to, value)| *to = *value as u8);
        };
        let head = [self.player.index() as u32, options.len() as u32, deck_row, self.subject];
        words(take(16), &mut head.into_iter());
        words(take(4 * TOKENS), &mut self.tokens.iter().map(|it| it.row));
        words(take(4 * PADDED_OPTIONS), &mut options.iter().map(|it| it.row));
        take(PADDED_OPTIONS).iter_mut().zip(options).for_each(|(to, it)| *to = it.first);
        take(PADDED_OPTIONS).iter_mut().zip(options).for_each(|(to, it)| *to = it.second);
        bytes(take(GLOBALS), &self.globals);
        let rows = take(TOKENS * TOKEN).chunks_exact_mut(TOKEN);
        rows.zip(&self.tokens).for_each(|(to, it)| bytes(to, &it.features));
        let rows = take(PADDED_OPTIONS * OPTION).chunks_exact_mut(OPTION);
        rows.zip(options).for_each(|(to, it)| bytes(to, &it.features));
    }
}

/// Writes features one after another.
struct Row<'a> {
    values: &'a mut [i8],
    at: usize,
}

impl<'a> Row<'a> {
    #[inline]
    fn over(values: &'a mut [i8]) -> Self {
        Self { values, at: 0 }
    }

    #[inline]
    fn number(&mut self, number: i32, scale: i32) {
        self.values[self.at] = number.saturating_mul(scale).clamp(-64, 127) as i8;
        self.at += 1;
    }

    #[inline]
    fn count(&mut self, count: usize, scale: i32) {
        self.number(count as i32, scale);
    }

    #[inline]
    fn flag(&mut self, flag: bool) {
        self.number(flag.into(), ONE);
    }

    #[inline]
    fn one_of(&mut self, index: usize, count: usize) {
        self.values[self.at + index.min(count - 1)] = ONE as i8;
        self.at += count;
    }

    #[inline]
    fn skip(&mut self, count: usize) {
        self.at += count;
    }
}

impl Position<'_> {
    /// Once the game is over, it is the first player's view, with no option.
    pub fn observe(&self, out: &mut Observation) {
        let player = self.question().map_or(Id::PLAYERS[0], |question| question.player);
        let under_way = self.frames.last().map(|frame| &frame.cx.entry);
        out.player = player;
        out.subject = under_way.or(self.stack.last()).map_or(0, |entry| self.row_of_entry(entry));
        out.globals = [0; GLOBALS];
        let mut view = tokens::View::new(self, player, &mut out.tokens);
        out.options.clear();
        options::describe(&mut view, &mut out.options);
        view.add_all();
        globals::describe(&view, &mut out.globals);
    }
}
