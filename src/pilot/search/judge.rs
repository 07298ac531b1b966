//! Asks the network about many positions at once, and about none of them twice.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::time::Duration;

use deckpilot_sim::features::Observation;
use deckpilot_sim::{Position, Rebuilt};
use foldhash::quality::FixedState;
use sha2::{Digest, Sha256};

use crate::model::general::batch::{Batch, Embeddings};
use crate::model::{GeneralModel, ModelError};

const FAVOURITES: usize = 3;

pub struct Judge<'a> {
    model: &'a GeneralModel,
    embeddings: &'a Embeddings,
    observation: Observation,
    batch: Batch,
    /// By the hash of what a player sees. Samples that differ only in hidden cards share much.
    tickets: HashMap<u64, Ticket, FixedState>,
    /// By ticket. Those of the batch are still to come.
    verdicts: Vec<Verdict>,
    /// For each position of the batch, whether it is the pilot who is asked there.
    are_own: Vec<bool>,
}

#[derive(Clone, Copy)]
pub struct Ticket(usize);

#[derive(Clone, Copy)]
pub struct Verdict {
    /// The indexes of the moves that the policy likes best, the best first.
    pub favourites: [Option<u8>; FAVOURITES],
    /// The pilot's chance of winning, whoever is asked.
    pub value: f32,
}

/// What the network says of the request's own position.
pub struct FirstLook {
    /// One for each move.
    pub logits: Vec<f32>,
    pub value: f32,
    /// It follows from what the pilot sees, and from no id.
    pub seed: [u8; 32],
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a GeneralModel, embeddings: &'a Embeddings) -> Self {
        let (observation, batch, tickets, verdicts, are_own) = Default::default();
        Self { model, embeddings, observation, batch, tickets, verdicts, are_own }
    }

    /// Nothing may be waiting.
    pub fn look_at(&mut self, position: &Position, deck_row: u32) -> Result<FirstLook, ModelError> {
        position.observe(&mut self.observation);
        self.batch.push(&self.observation, deck_row);
        self.model.evaluate(self.embeddings, &mut self.batch)?;
        let (logits, value) = (self.batch.logits(0).to_vec(), self.batch.value(0));
        self.batch.clear();
        let seed = Sha256::digest(self.observation.globals.map(i8::cast_unsigned)).into();
        Ok(FirstLook { logits, value, seed })
    }

    /// The ticket's verdict is there after [`Self::decide`].
    pub fn submit(&mut self, position: &Position, deck_row: u32) -> Ticket {
        position.observe(&mut self.observation);
        let Observation { player, globals, subject, tokens, options } = &self.observation;
        let seen = (player.index(), deck_row, globals, subject, tokens, options);
        *self.tickets.entry(FixedState::default().hash_one(seen)).or_insert_with(|| {
            self.batch.push(&self.observation, deck_row);
            self.are_own.push(*player == Rebuilt::VIEWER);
            Ticket(self.verdicts.len() + self.batch.len() - 1)
        })
    }

    pub fn decide(&mut self) -> Result<(), ModelError> {
        if self.batch.is_empty() {
            return Ok(());
        }
        self.model.evaluate(self.embeddings, &mut self.batch)?;
        for (index, is_own) in self.are_own.drain(..).enumerate() {
            let value = self.batch.value(index);
            self.verdicts.push(Verdict {
                favourites: favourites(self.batch.logits(index)),
                value: if is_own { value } else { 1.0 - value },
            });
        }
        self.batch.clear();
        Ok(())
    }

    pub fn network_time(&self) -> Duration {
        self.batch.network_time
    }

    pub fn verdict(&self, ticket: Ticket) -> Verdict {
        self.verdicts[ticket.0]
    }
}

/// Ties go to the first.
fn favourites(logits: &[f32]) -> [Option<u8>; FAVOURITES] {
    let mut best = [None; FAVOURITES];
    for (index, logit) in (0..=u8::MAX).zip(logits) {
        let is_worse = |it: &Option<u8>| it.is_none_or(|it| logits[usize::from(it)] < *logit);
        if let Some(place) = best.iter().position(is_worse) {
            best[place..].rotate_right(1);
            best[place] = Some(index);
        }
    }
    best
}
