//! Duels on a real engine as training data.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::tensors::Tensors;
use crate::pilot::advisor::duel_inputs;
use crate::protocol::Request;

#[derive(Default)]
pub struct Lessons(Mutex<BTreeMap<(u64, usize), Tensors>>);

impl Lessons {
    /// Keeps the decisions that a network would be asked for. A game without a `result` teaches nothing.
    pub fn add(&self, key: (u64, usize), decisions: &[(Request, usize)], result: Option<f32>) {
        let (Some(result), mut tensors, mut kept) = (result, Tensors::default(), 0.0) else {
            return;
        };
        for (request, choice) in decisions {
            let Some(inputs) = duel_inputs(request).filter(|inputs| inputs.contenders.len() > 1)
            else {
                continue;
            };
            let Some(row) = inputs.contenders.iter().position(|index| index == choice) else {
                continue;
            };
            for (name, rows) in
                [("global", &inputs.global), ("cards", &inputs.cards), ("options", &inputs.options)]
            {
                tensors.push_levels(name, rows);
            }
            tensors.push_floats("card_counts", &[inputs.cards.len() as f32]);
            tensors.push_floats("option_counts", &[inputs.options.len() as f32]);
            tensors.push_floats("gaps", &inputs.gaps);
            tensors.push_floats("chosen", &[row as f32]);
            kept += 1.0;
        }
        tensors.push_floats("lengths", &[kept]);
        tensors.push_floats("results", &[result]);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, tensors);
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let (games, mut all) = (
            std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)),
            Tensors::default(),
        );
        games.into_values().for_each(|game| all.append(game));
        all.save(path)
    }
}
