//! The mana that the player has, and which of it is spent.

use super::mana::{Color, Pool, Price};
use super::position::Position;
use crate::card_text::mana::GENERIC_ORDER;

impl Position {
    /// The pool and the untapped lands. A Tron land makes one mana, because the game ends when it
    /// could make more.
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
