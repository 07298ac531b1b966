//! The general duel model: a policy and a value for any deck, which see a card by its abilities.

pub mod batch;
pub mod stored_weights;

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use deckpilot_sim::features::{self, CARD, Observation};
use deckpilot_sim::{FaceId, Pool, Position, Settings};

use self::batch::{Batch, Embeddings, POLICY_INPUTS};
use super::error::ModelError;
use super::folder::read_file;
use super::manifest::{Manifest, OnnxFile};
use super::network::{Network, Output, view};

/// What stands for 1.0 in a card's row.
pub const CARD_SCALE: f32 = 16.0;
/// Cards are embedded this many at a time, which keeps the input small.
const CARDS_AT_ONCE: usize = 64;

pub struct GeneralModel {
    pub name: Arc<str>,
    embedder: Network,
    policy: Network,
}

fn shipped_file(file: &str) -> Result<Vec<u8>, ModelError> {
    match file {
        "manifest.json" => Ok(include_bytes!("../../../models/general/manifest.json").to_vec()),
        "cards.onnx" => Ok(include_bytes!("../../../models/general/cards.onnx").to_vec()),
        "policy.onnx" => Ok(include_bytes!("../../../models/general/policy.onnx").to_vec()),
        _ => Err(ModelError::Unreadable(file.to_owned(), ErrorKind::NotFound.into())),
    }
}

impl GeneralModel {
    pub fn shipped() -> Result<Self, ModelError> {
        Self::load(shipped_file)
    }

    pub fn open(folder: &Path) -> Result<Self, ModelError> {
        Self::load(|file| read_file(folder, file))
    }

    fn load(read: impl Fn(&str) -> Result<Vec<u8>, ModelError>) -> Result<Self, ModelError> {
        let Manifest { name, embedder, policy, .. } = Manifest::parse(&read("manifest.json")?)?;
        let embedder =
            embedder.ok_or_else(|| ModelError::mismatch("embedder", "a file", "none"))?;
        let open = |entry: &OnnxFile, inputs: &[&str], outputs: &[&str]| {
            Network::for_batches(&entry.file, entry.checked(read(&entry.file)?)?, inputs, outputs)
        };
        let embedder = open(&embedder, &["cards"], &["embeddings"])?;
        let policy = open(&policy, &POLICY_INPUTS, &["logits", "value"])?;
        let model = Self { name, embedder, policy };
        // Networks whose shapes do not fit must fail here, before a seat is taken.
        model.try_out()?;
        Ok(model)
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
