//! Duels on a real engine as training data, and a pilot that explores in them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand_chacha::ChaCha8Rng;

use super::tensors::Tensors;
use crate::pilot::Pilot;
use crate::pilot::model::duel::Position;
use crate::protocol::{Decision, Request};

/// Takes each option as often as the pilot's score for it says.
pub struct Explorer<P>(P, ChaCha8Rng, u64);

impl<P> Explorer<P> {
    /// Each `side` has its own chance. Otherwise the two games of a pair against itself would be one game twice,
    /// and a slip would look good, because the opponent's would come with it.
    pub fn new(pilot: P, side: u64) -> Self {
        Self(pilot, ChaCha8Rng::seed_from_u64(0), side)
    }
}

impl<P: Pilot> Pilot for Explorer<P> {
    fn choose(&mut self, request: &Request) -> Decision {
        let decision = self.0.choose(request);
        let shares = decision.scores.as_ref().and_then(|scores| WeightedIndex::new(scores).ok());
        Decision { choice: shares.map_or(decision.choice, |shares| shares.sample(&mut self.1)), ..decision }
    }

    fn begin_game(&mut self, seed: u64) {
        self.1 = ChaCha8Rng::seed_from_u64(seed);
        self.1.set_stream(self.2);
    }
}

/// By game and side, so that the file is the same at any thread count.
#[derive(Default)]
pub struct Lessons(Mutex<BTreeMap<(u64, usize), Tensors>>);

impl Lessons {
    /// Keeps the decisions that a network would be asked for. A game without a `result` teaches nothing.
    pub fn add(&self, key: (u64, usize), decisions: &[(Request, usize)], result: Option<f32>) {
        let (Some(result), mut tensors, mut kept) = (result, Tensors::default(), 0.0) else { return };
        for (request, choice) in decisions {
            let Some(position) = Position::of(request).filter(|position| position.contenders.len() > 1) else {
                continue;
            };
            let Some(row) = position.contenders.iter().position(|index| index == choice) else { continue };
            for (name, rows) in
                [("global", &position.global), ("cards", &position.cards), ("options", &position.options)]
            {
                tensors.push_levels(name, rows);
            }
            tensors.push_floats("card_counts", &[position.cards.len() as f32]);
            tensors.push_floats("option_counts", &[position.options.len() as f32]);
            tensors.push_floats("gaps", &position.gaps);
            tensors.push_floats("chosen", &[row as f32]);
            kept += 1.0;
        }
        tensors.push_floats("lengths", &[kept]);
        tensors.push_floats("results", &[result]);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, tensors);
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let (games, mut all) =
            (std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)), Tensors::default());
        games.into_values().for_each(|game| all.append(game));
        all.save(path)
    }
}
