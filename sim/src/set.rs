//! Ids of objects and players, and sets of them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A player or an object. A card keeps its id from zone to zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub(crate) u8);

impl Id {
    /// The first plays first.
    pub const PLAYERS: [Self; 2] = [Self(0), Self(1)];
    /// In a game that has one.
    pub const GOLDFISH: Self = Self(1);
    pub(crate) const NONE: Self = Self(u8::MAX);

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn is_player(self) -> bool {
        self.0 < 2
    }

    /// Of a player.
    pub fn opponent(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub(crate) fn is_some(self) -> bool {
        self != Self::NONE
    }
}

impl Default for Id {
    fn default() -> Self {
        Self::NONE
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set([u64; 4]);

impl Set {
    pub const EMPTY: Self = Self([0; 4]);
    pub(crate) const ALL: Self = Self([u64::MAX; 4]);
    pub const PLAYERS: Self = Self([0b11, 0, 0, 0]);

    #[inline]
    pub fn of(id: Id) -> Self {
        let bit = u64::from(id.is_some()) << (id.0 % 64);
        Self(std::array::from_fn(|word| if word == id.index() / 64 { bit } else { 0 }))
    }

    #[inline]
    pub fn has(&self, id: Id) -> bool {
        self.0[id.index() / 64] >> (id.0 % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, id: Id) {
        self.0[id.index() / 64] |= u64::from(id.is_some()) << (id.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, id: Id) {
        self.0[id.index() / 64] &= !(1 << (id.0 % 64));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first(self) -> Option<Id> {
        self.into_iter().next()
    }

    #[inline]
    pub fn filter(self, mut test: impl FnMut(Id) -> bool) -> Self {
        let mut kept = self;
        for id in self {
            if !test(id) {
                kept.remove(id);
            }
        }
        kept
    }

    #[inline]
    pub fn any(self, test: impl FnMut(Id) -> bool) -> bool {
        self.into_iter().any(test)
    }
}

pub struct Ids {
    bits: u64,
    word: usize,
    set: Set,
}

impl Iterator for Ids {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        while self.bits == 0 {
            self.word += 1;
            self.bits = *self.set.0.get(self.word)?;
        }
        let bit = self.bits.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(Id(self.word as u8 * 64 + bit as u8))
    }
}

impl IntoIterator for Set {
    type Item = Id;
    type IntoIter = Ids;

    #[inline]
    fn into_iter(self) -> Ids {
        Ids { bits: self.0[0], word: 0, set: self }
    }
}

impl Extend<Id> for Set {
    fn extend<Items: IntoIterator<Item = Id>>(&mut self, ids: Items) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

impl FromIterator<Id> for Set {
    fn from_iter<Items: IntoIterator<Item = Id>>(ids: Items) -> Self {
        let mut set = Self::EMPTY;
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

macro_rules! operator {
    ($name:ident $method:ident $assign:ident $assign_method:ident $operation:expr) => {
        impl $name for Set {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let operation: fn(u64, u64) -> u64 = $operation;
                Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
            }
        }

        impl $assign for Set {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitAnd bitand BitAndAssign bitand_assign |left, right| left & right);
operator!(BitOr bitor BitOrAssign bitor_assign |left, right| left | right);
operator!(Sub sub SubAssign sub_assign |left, right| left & !right);
