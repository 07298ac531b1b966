//! A general model: a policy and a value for any deck, which see a card by its abilities.

pub mod batch;
pub mod files;
pub mod pace;
pub mod stored_weights;

use std::sync::Arc;

use deckpilot_sim::features::{self, CARD, Observation};
use deckpilot_sim::{FaceId, Pool, Position, Settings};

use self::batch::{Batch, Embeddings, POLICY_INPUTS};
use self::files::{CheckedFile, GeneralFiles};
use super::error::ModelError;
use super::network::{Network, Output, view};
use crate::deck::{Deck, Goal};
use crate::goldfish::goal_of;
use crate::protocol::Objective;

/// What stands for 1.0 in a card's row.
pub const CARD_SCALE: f32 = 16.0;
/// Cards are embedded this many at a time, which keeps the input small.
const CARDS_AT_ONCE: usize = 64;

pub struct GeneralModel {
    pub name: Arc<str>,
    pub objective: Objective,
    /// Against a goldfish.
    pub goal: Goal,
    /// The list that it was sharpened for.
    deck: Option<Deck>,
    embedder: Network,
    policy: Network,
}

impl GeneralModel {
    pub fn shipped(objective: Objective) -> Result<Self, ModelError> {
        Self::new(GeneralFiles::shipped(objective)?)
    }

    pub fn new(files: GeneralFiles) -> Result<Self, ModelError> {
        let open = |file: CheckedFile, inputs: &[&str], outputs: &[&str]| {
            Network::for_batches(&file.name, file.bytes, inputs, outputs)
        };
        let manifest = files.manifest;
        let deck = Some(Deck::from(Arc::new(manifest.deck))).filter(|deck| deck.size() > 0);
        let model = Self {
            name: manifest.name,
            objective: manifest.objective,
            goal: deck.as_ref().map_or(Goal::Kill, goal_of),
            deck,
            embedder: open(files.embedder, &["cards"], &["embeddings"])?,
            policy: open(files.policy, &POLICY_INPUTS, &["logits", "value"])?,
        };
        // Networks whose shapes do not fit must fail here, before a seat is taken.
        model.try_out()?;
        Ok(model)
    }

    /// One that was sharpened for a list plays only those that share half of its cards.
    pub fn plays(&self, objective: Objective, deck: &Deck) -> bool {
        objective == self.objective
            && (objective == Objective::Duel || goal_of(deck) == self.goal)
            && self.deck.as_ref().is_none_or(|own| 2 * own.changes_from(deck) <= own.size())
    }

    fn try_out(&self) -> Result<(), ModelError> {
        let (pool, deck) = (Pool::default(), [FaceId::UNKNOWN; 10]);
        let position = Position::deal(&pool, [&deck, &deck], 0, Settings::default());
        let (mut observation, mut batch) = (Observation::default(), Batch::default());
        position.expect("the decks are small").observe(&mut observation);
        batch.push(&observation, 0);
        batch.push(&observation, 0);
        self.evaluate(&self.embed(&features::card_rows(&pool))?, &mut batch)
    }

    /// `rows` has at least one.
    pub fn embed(&self, rows: &[[u8; CARD]]) -> Result<Embeddings, ModelError> {
        let (mut input, mut output, mut values) = (Vec::new(), [Vec::new()], Vec::new());
        let mut width = None;
        for chunk in rows.chunks(CARDS_AT_ONCE) {
            input.clear();
            input.extend(chunk.as_flattened().iter().map(|count| f32::from(*count) / CARD_SCALE));
            let inputs = || Ok(vec![("cards", view([chunk.len(), CARD], &input)?)]);
            self.embedder.run_into(inputs, &["embeddings"], &mut output)?;
            let width = *width.get_or_insert((output[0].len() / chunk.len()).max(1));
            let expected = Output { name: "embeddings", length: chunk.len() * width };
            self.embedder.check_values(expected, &output[0])?;
            values.extend_from_slice(&output[0]);
        }
        Ok(Embeddings { rows: rows.len(), values })
    }

    /// Gives the batch its logits and values. It holds at least one position.
    pub fn evaluate(&self, embeddings: &Embeddings, batch: &mut Batch) -> Result<(), ModelError> {
        batch.run(&self.policy, embeddings)
    }
}
