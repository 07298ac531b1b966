//! What orders the first player's library, where chance does not.

use std::collections::VecDeque;

use crate::pool::FaceId;
use crate::set::Set;

#[derive(Clone)]
pub enum Stacking<'p> {
    /// With the game's seed.
    Shuffler(&'p dyn Shuffler, u64),
    /// The library is of real cards, and each is named as it is uncovered.
    Named(Box<TopCards>),
}

pub trait Shuffler: Sync {
    /// The top first, and at least as many cards as `library` has.
    fn order(&self, seed: u64, occasion: Shuffle, library: Vec<FaceId>) -> Vec<FaceId>;
}

#[derive(Clone, Copy)]
pub enum Shuffle {
    Deal { mulligans: u8 },
    Later { earlier: u8 },
}

#[derive(Clone, Default)]
pub struct TopCards {
    /// For the cards that are uncovered next.
    pub(crate) names: VecDeque<FaceId>,
    pub(crate) uncovered: Set,
    pub(crate) unnamed: Set,
}

impl Stacking<'_> {
    /// `names` are of the first cards to be uncovered.
    pub fn named(names: impl IntoIterator<Item = FaceId>) -> Self {
        Self::Named(Box::new(TopCards {
            names: names.into_iter().collect(),
            ..TopCards::default()
        }))
    }
}
