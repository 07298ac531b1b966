//! The network that reads cards. Each card that some games meet is read once for them all.

use std::collections::HashMap;

use anyhow::Result;
use deckpilot_sim::features::CARD;
use foldhash::fast::FixedState;

use super::matrix::{Matrix, add};
use super::sparse::Sparse;
use super::weights::{Backward, Layer, Weights};
use crate::model::general::CARD_SCALE;

pub struct Embedder {
    read: Layer,
    mix: Layer,
    project: Layer,
}

/// The embeddings of the cards met so far, in the order of their first meeting.
pub struct Embedded {
    pub values: Matrix,
    places: HashMap<u32, usize, FixedState>,
    /// Those that are still to be read.
    waiting: Sparse,
    readings: Vec<Reading>,
}

struct Reading {
    cards: Sparse,
    first: Matrix,
    second: Matrix,
    both: Matrix,
}

impl Embedded {
    /// The place of a card's embedding, which is there after [`Embedder::read_waiting`].
    pub fn place(&mut self, row: u32, cards: &[[u8; CARD]]) -> usize {
        let next = self.places.len();
        *self.places.entry(row).or_insert_with(|| {
            self.waiting.push(&cards[row as usize], CARD_SCALE);
            next
        })
    }
}

impl Embedder {
    pub fn find(weights: &Weights) -> Result<Self> {
        let layer = |name| weights.layer(name);
        Ok(Self { read: layer("read")?, mix: layer("mix")?, project: layer("project")? })
    }

    pub fn begin(&self, weights: &Weights) -> Embedded {
        let (places, waiting, readings) = Default::default();
        Embedded {
            values: Matrix::zeros(0, weights.outputs(self.project)),
            places,
            waiting,
            readings,
        }
    }

    pub fn read_waiting(&self, weights: &Weights, embedded: &mut Embedded) {
        if embedded.waiting.height() == 0 {
            return;
        }
        let cards = std::mem::take(&mut embedded.waiting);
        let mut first = Matrix::zeros(cards.height(), weights.outputs(self.read));
        weights.add_sparse_to(&mut first, self.read, &cards);
        let first = first.rectified();
        let second = weights.apply(self.mix, &first).rectified();
        let mut both = first.clone();
        add(&mut both.values, &second.values);
        embedded.values.values.extend(weights.apply(self.project, &both).values);
        embedded.readings.push(Reading { cards, first, second, both });
    }

    /// `slopes` are those of all the embeddings.
    pub fn backward(&self, back: &mut Backward, embedded: &Embedded, slopes: &Matrix) {
        let (width, mut rest) = (slopes.width, &slopes.values[..]);
        for Reading { cards, first, second, both } in &embedded.readings {
            let own = rest.split_off(..cards.height() * width).expect("a slope for each");
            let mut slopes = back.dense(self.project, both, &Matrix { width, values: own.into() });
            let through_mix = back.dense(self.mix, first, &slopes.clone().where_active(second));
            add(&mut slopes.values, &through_mix.values);
            back.sparse(self.read, cards, &slopes.where_active(first));
        }
    }
}
