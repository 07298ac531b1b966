//! A zone, as a count of each card.

use super::catalog::CARD_COUNT;
use super::id::CardId;

/// Padded to whole 64-bit words, which `distinct` reads.
const PLACES: usize = CARD_COUNT.next_multiple_of(8);
const _: () = assert!(PLACES <= 64, "`distinct` has a bit for each card");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counts([u8; PLACES]);

impl Default for Counts {
    fn default() -> Self {
        Self([0; PLACES])
    }
}

impl Counts {
    pub fn total(&self) -> usize {
        // A deck has at most 250 cards.
        self.0.iter().fold(0_u8, |sum, &count| sum.wrapping_add(count)).into()
    }

    /// Each card that is there, once. A zone holds few of the simulator's cards, so eight are
    /// tested at a time.
    pub fn distinct(self) -> impl Iterator<Item = CardId> + Clone {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let mut present = 0;
        for (word, counts) in
            self.0.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).enumerate()
        {
            let nonzero = (((counts & LOW_BITS) + LOW_BITS) | counts) & !LOW_BITS;
            present |= ((nonzero >> 7).wrapping_mul(GATHER) >> 56) << (8 * word);
        }
        std::iter::from_fn(move || {
            let lowest = (present != 0).then(|| CardId(present.trailing_zeros() as u8))?;
            present &= present - 1;
            Some(lowest)
        })
    }

    /// Every copy.
    pub fn copies(self) -> impl Iterator<Item = CardId> {
        self.distinct().flat_map(move |card| std::iter::repeat_n(card, self[card].into()))
    }

    /// The copies that `other` lacks.
    pub fn beyond(self, other: Self) -> Self {
        Self(std::array::from_fn(|place| self.0[place].saturating_sub(other.0[place])))
    }
}

impl std::ops::Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|place| self.0[place] + other.0[place]))
    }
}

impl FromIterator<CardId> for Counts {
    fn from_iter<I: IntoIterator<Item = CardId>>(cards: I) -> Self {
        let mut counts = Self::default();
        cards.into_iter().for_each(|card| counts[card] += 1);
        counts
    }
}

impl std::ops::Index<CardId> for Counts {
    type Output = u8;

    fn index(&self, card: CardId) -> &u8 {
        &self.0[card.index()]
    }
}

impl std::ops::IndexMut<CardId> for Counts {
    fn index_mut(&mut self, card: CardId) -> &mut u8 {
        &mut self.0[card.index()]
    }
}
