//! The general goldfish model, sharpened for one list, as the teacher of a model for that list.

use std::ops::Range;

use anyhow::{Result, ensure};
use deckpilot_sim::Position;
use deckpilot_sim::features::{self, CARD, Observation};

use super::embedder::Embedded;
use super::learner::Learner;
use super::network::Positions;
use super::recipe::Recipe;
use super::training::Training;
use super::weights::Weights;
use crate::card_store::at_hand;
use crate::goldfish::Setup;
use crate::lab::self_play::{Field, Plan};
use crate::model::general::files::GeneralFiles;
use crate::model::general::pace;
use crate::model::general::stored_weights::StoredWeights;
use crate::protocol::Objective;
use crate::scores::sigmoid;

pub struct Coach(Learner);

/// A coach, with the cards of one list.
pub struct Lectern<'a> {
    learner: &'a Learner,
    /// That of the list is last.
    rows: Vec<[u8; CARD]>,
    embedded: Embedded,
}

impl Coach {
    /// With the shipped weights, unless it is given those of [`Self::weights`].
    pub fn new(values: Option<&[f32]>) -> Result<Self> {
        let files = StoredWeights::new(GeneralFiles::shipped(Objective::Goldfish)?)?;
        let mut tensors = files.tensors();
        if let Some(values) = values {
            let count: usize = tensors.iter().map(|tensor| tensor.values.len()).sum();
            ensure!(values.len() == count, "the teacher is of another version");
            let places = tensors.iter_mut().flat_map(|tensor| &mut tensor.values);
            places.zip(values).for_each(|(place, value)| *place = *value);
        }
        Ok(Self(Learner::new(Weights::new(tensors))?))
    }

    pub fn weights(&self) -> Vec<f32> {
        self.0.weights.matrices.iter().flat_map(|matrix| &matrix.values).copied().collect()
    }

    /// Plays about a game for each seed. `share_done` is that of the whole run, by the games here.
    pub fn practise(
        self,
        setup: &Setup,
        seeds: Range<u64>,
        share_done: impl Fn(u64) -> f32,
    ) -> Result<Self> {
        let plan = Plan::for_list(&setup.deck, std::iter::empty());
        let field = Field::load(&plan, at_hand::catalog(), Vec::new(), seeds.start)?;
        let (mut training, mut games) = (Training::new(self.0, &field, seeds.start, 1), 0);
        let rate = Recipe::of(Objective::Goldfish).sharpening_rate;
        while games < seeds.end - seeds.start {
            games += training.step(rate, share_done(games).min(1.0)).games;
        }
        Ok(Self(training.learner))
    }

    pub fn for_list(&self, setup: &Setup) -> Lectern<'_> {
        let mut rows = features::card_rows(setup.cards.pool());
        rows.push(features::deck_row(&rows, setup.faces()));
        Lectern { learner: &self.0, rows, embedded: self.0.embedder.begin(&self.0.weights) }
    }
}

impl Lectern<'_> {
    /// The expected turn, and a logit for each of the position's moves.
    pub fn judge(&mut self, position: &Position) -> (f32, Vec<f32>) {
        let (mut seen, mut positions) = (Observation::default(), Positions::default());
        position.observe(&mut seen);
        positions.push(&seen, self.rows.len() as u32 - 1, &mut self.embedded, &self.rows);
        let outputs = self.learner.judge(&positions, &mut self.embedded);
        let turns_left = pace::turns_left(sigmoid(outputs.values.values[0]));
        (f32::from(position.own_turn()) + turns_left, outputs.logits.values)
    }
}
