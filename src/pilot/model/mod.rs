//! A trained model: a folder with a manifest, a policy network and a mulligan scorer.

pub mod duel;
pub mod features;
mod leak_fix;
pub mod manifest;
mod mulligan;
mod network;
mod onnx_file;
pub mod rows;
pub mod runtime;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

use self::duel::DuelModel;
use self::features::{Featurizer, Position};
use self::manifest::Manifest;
pub use self::mulligan::Scorer;
use self::network::{Input, Network};
use super::first_best;
use crate::deck::{Deck, Goal};
use crate::protocol::{By, Decision, Kind, Objective, Request};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot read {0}: {1}")]
    Unreadable(String, std::io::Error),
    #[error("manifest.json is not valid: {0}")]
    Manifest(#[from] serde_json::Error),
    #[error("{what}: expected {expected}, found {found}")]
    Mismatch { what: String, expected: String, found: String },
    #[error("{0} cannot be run: {1}")]
    Onnx(String, String),
    #[error("{0}")]
    Runtime(String),
    #[error("{0} gave a score that is not a number")]
    NotFinite(String),
    #[error("it gave no answer within {0} ms")]
    Late(u64),
    #[error("it panicked")]
    Panicked,
}

impl ModelError {
    fn mismatch(what: impl ToString, expected: impl ToString, found: impl ToString) -> Self {
        Self::Mismatch { what: what.to_string(), expected: expected.to_string(), found: found.to_string() }
    }
}

/// What the `policy` pilot needs of a model.
pub trait Advisor: Send + Sync {
    fn name(&self) -> Arc<str>;
    fn plays(&self, objective: Objective, deck: &Deck) -> bool;
    /// `None` for a request of a sort that the model was not trained on.
    fn advise(&self, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError>;

    /// Whether it cannot take more than a few milliseconds beyond what a rule would.
    fn is_quick(&self) -> bool {
        false
    }

    fn as_goldfish(&self) -> Option<&Model> {
        None
    }
}

/// A goldfish model.
pub struct Model {
    pub manifest: Manifest,
    /// The list that it was trained on.
    pub deck: Deck,
    goal: Goal,
    pub featurizer: Featurizer,
    policy: Network,
    pub scorer: Option<Scorer>,
}

/// The policy network's output.
pub struct Scores {
    /// One per distinct option.
    pub logits: Vec<f32>,
    /// How many turns after this one the win is expected.
    pub turns_left: f32,
}

macro_rules! embed {
    ($model:literal) => {
        [embed!($model, "manifest.json"), embed!($model, "policy.onnx"), embed!($model, "scorer.onnx")]
    };
    ($model:literal, $file:literal) => {
        ($file, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $model, "/", $file)))
    };
}

fn read_file(folder: &Path, file: &str) -> Result<Vec<u8>, ModelError> {
    let path = folder.join(file);
    // Reading a pipe or a device might never end.
    let read = |kind: std::fs::Metadata| {
        if kind.is_file() { std::fs::read(&path) } else { Err(std::io::Error::other("it is not a plain file")) }
    };
    path.metadata().and_then(read).map_err(|error| ModelError::Unreadable(file.into(), error))
}

/// A model folder for either objective.
pub fn open(folder: &Path) -> Result<Arc<dyn Advisor>, ModelError> {
    let manifest = Manifest::parse(&read_file(folder, "manifest.json")?)?;
    if manifest.objective == Objective::Goldfish {
        return Ok(Arc::new(Model::open(folder)?));
    }
    let policy = read_file(folder, &manifest.policy.file)?;
    Ok(Arc::new(DuelModel::new(manifest, policy)?))
}

impl Model {
    pub fn madness() -> Result<Self, ModelError> {
        Self::embedded(&embed!("madness"))
    }

    pub fn tron() -> Result<Self, ModelError> {
        Self::embedded(&embed!("tron"))
    }

    fn embedded(files: &[(&str, &[u8]); 3]) -> Result<Self, ModelError> {
        Self::load(|file| {
            let embedded = files.iter().find(|(name, _)| *name == file).map(|(_, bytes)| bytes.to_vec());
            embedded.ok_or_else(|| ModelError::Unreadable(file.to_owned(), std::io::ErrorKind::NotFound.into()))
        })
    }

    pub fn open(folder: &Path) -> Result<Self, ModelError> {
        Self::load(|file| read_file(folder, file))
    }

    fn load(read: impl Fn(&str) -> Result<Vec<u8>, ModelError>) -> Result<Self, ModelError> {
        let manifest = Manifest::parse(&read("manifest.json")?)?;
        let network = |file: &manifest::OnnxFile, inputs: &[&str], outputs| {
            Network::new(&file.file, file.checked(read(&file.file)?)?, inputs, outputs)
        };
        let featurizer = Featurizer::new(&manifest.cards);
        let policy = network(&manifest.policy, &["global", "cards", "options"], &["logits", "turns_left"])?;
        let scorer = (manifest.scorer.as_ref())
            .map(|entry| Scorer::new(network(&entry.onnx, &["keeps"], &["turn"])?, &featurizer, entry.mulligan_turns))
            .transpose()?;
        let deck = Deck::from_counts(manifest.deck.iter().map(|(name, &count)| (name.as_str(), count)));
        let model = Self { manifest, goal: deck.goal(), deck, featurizer, policy, scorer };
        // A network whose shapes do not fit must fail here, before a seat is taken.
        model.score(&model.featurizer.blank_position())?;
        Ok(model)
    }

    pub fn score(&self, position: &Position) -> Result<Scores, ModelError> {
        let inputs = [("global", &position.global), ("cards", &position.cards), ("options", &position.options)];
        let [logits, turns_left] = self.policy.run(
            &inputs.map(|(name, rows)| Input { name, rows }),
            [("logits", position.options.len()), ("turns_left", 1)],
        )?;
        Ok(Scores { logits, turns_left: turns_left[0] })
    }
}

impl Advisor for Model {
    fn name(&self) -> Arc<str> {
        self.manifest.name.clone()
    }

    fn plays(&self, objective: Objective, deck: &Deck) -> bool {
        objective == self.manifest.objective
            && deck.goal() == self.goal
            && deck.entries().all(|(name, _)| self.featurizer.known.index(name).is_some())
    }

    fn is_quick(&self) -> bool {
        self.policy.is_plain && self.scorer.as_ref().is_none_or(|scorer| scorer.network.is_plain)
    }

    fn as_goldfish(&self) -> Option<&Model> {
        Some(self)
    }

    fn advise(&self, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError> {
        if matches!(request.kind, Kind::Mulligan | Kind::Bottom) {
            return self.scorer.as_ref().map_or(Ok(None), |scorer| scorer.advise(request, &self.featurizer));
        }
        let Some(position) = self.featurizer.position(request, deck) else { return Ok(None) };
        let Scores { logits, turns_left } = self.score(&position)?;
        let best = first_best(&logits);
        Ok(Some(Decision {
            scores: Some(position.spread(&softmax(&logits))),
            expected_turn: Some(request.state.turn as f32 + turns_left.max(0.0)),
            ..Decision::new(position.option_of_row[best], By::Policy)
        }))
    }
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let weights: Vec<f32> = logits.iter().map(|logit| (logit - highest).exp()).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
