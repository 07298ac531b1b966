//! Duels on a real engine as training data.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::tensors::Tensors;
use crate::daemon::MadeDecision;
use crate::model::released_features::duel::DuelInputs;
use crate::pilot::advisor::duel_inputs;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    game: u64,
    side: usize,
}

/// Games end in any order, so their tensors are kept by their place in the file.
#[derive(Default)]
pub struct DuelRecorder(Mutex<BTreeMap<Place, Tensors>>);

impl DuelRecorder {
    /// Records one player's game: each request with the option taken, and the result.
    /// A game without a result teaches nothing.
    pub fn add(&self, game: u64, side: usize, decisions: &[MadeDecision], result: Option<f32>) {
        let Some(result) = result else { return };
        let mut tensors = Tensors::default();
        let mut recorded = 0;
        for MadeDecision { request, choice } in decisions {
            // A network is asked only where there are several contenders, and takes one of them.
            if let Some(inputs) = duel_inputs(request)
                && inputs.contenders.len() > 1
                && let Some(chosen_row) = inputs.contenders.iter().position(|index| index == choice)
            {
                push_decision(&mut tensors, &inputs, chosen_row);
                recorded += 1;
            }
        }
        tensors.push_floats("lengths", &[recorded as f32]);
        tensors.push_floats("results", &[result]);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(Place { game, side }, tensors);
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let games = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        Tensors::join(games.into_values()).save(path)
    }
}

fn push_decision(tensors: &mut Tensors, inputs: &DuelInputs, chosen_row: usize) {
    tensors.push_levels("global", &inputs.global);
    tensors.push_levels("cards", &inputs.cards);
    tensors.push_levels("options", &inputs.options);
    tensors.push_floats("card_counts", &[inputs.cards.len() as f32]);
    tensors.push_floats("option_counts", &[inputs.options.len() as f32]);
    tensors.push_floats("gaps", &inputs.gaps);
    tensors.push_floats("chosen", &[chosen_row as f32]);
}
