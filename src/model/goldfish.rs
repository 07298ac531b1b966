//! A goldfish model: a policy network and a mulligan scorer, trained on one list.

use std::path::Path;

use super::error::ModelError;
use super::folder::read_file;
use super::manifest::{self, Manifest};
use super::network::{Input, Network};
use super::released_features::goldfish::{Featurizer, GoldfishInputs};
use super::scorer::Scorer;
use crate::deck::{Deck, Goal};
use crate::protocol::{By, Decision, Kind, Objective, Request};
use crate::scores::{first_best, softmax};

pub struct GoldfishModel {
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
        [
            embed!($model, "manifest.json"),
            embed!($model, "policy.onnx"),
            embed!($model, "scorer.onnx"),
        ]
    };
    ($model:literal, $file:literal) => {
        ($file, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $model, "/", $file)))
    };
}

impl GoldfishModel {
    pub fn madness() -> Result<Self, ModelError> {
        Self::embedded(&embed!("madness"))
    }

    pub fn tron() -> Result<Self, ModelError> {
        Self::embedded(&embed!("tron"))
    }

    fn embedded(files: &[(&str, &[u8]); 3]) -> Result<Self, ModelError> {
        Self::load(|file| {
            let embedded =
                files.iter().find(|(name, _)| *name == file).map(|(_, bytes)| bytes.to_vec());
            embedded.ok_or_else(|| {
                ModelError::Unreadable(file.to_owned(), std::io::ErrorKind::NotFound.into())
            })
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
        let policy =
            network(&manifest.policy, &["global", "cards", "options"], &["logits", "turns_left"])?;
        let scorer = (manifest.scorer.as_ref())
            .map(|entry| {
                Scorer::new(
                    network(&entry.onnx, &["keeps"], &["turn"])?,
                    &featurizer,
                    entry.mulligan_turns,
                )
            })
            .transpose()?;
        let deck =
            Deck::from_counts(manifest.deck.iter().map(|(name, &count)| (name.as_str(), count)));
        let model = Self { manifest, goal: deck.goal(), deck, featurizer, policy, scorer };
        // A network whose shapes do not fit must fail here, before a seat is taken.
        model.score(&model.featurizer.blank_inputs())?;
        Ok(model)
    }

    pub fn score(&self, inputs: &GoldfishInputs) -> Result<Scores, ModelError> {
        let named =
            [("global", &inputs.global), ("cards", &inputs.cards), ("options", &inputs.options)];
        let [logits, turns_left] = self.policy.run(
            &named.map(|(name, rows)| Input { name, rows }),
            [("logits", inputs.options.len()), ("turns_left", 1)],
        )?;
        Ok(Scores { logits, turns_left: turns_left[0] })
    }

    pub fn plays(&self, objective: Objective, deck: &Deck) -> bool {
        objective == self.manifest.objective
            && deck.goal() == self.goal
            && deck.entries().all(|(name, _)| self.featurizer.known.index(name).is_some())
    }

    pub fn is_quick(&self) -> bool {
        self.policy.is_plain && self.scorer.as_ref().is_none_or(|scorer| scorer.network.is_plain)
    }

    /// `None` for a kind of request that the model was not trained on.
    pub fn advise(&self, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError> {
        if matches!(request.kind, Kind::Mulligan | Kind::Bottom) {
            return self
                .scorer
                .as_ref()
                .map_or(Ok(None), |scorer| scorer.advise(request, &self.featurizer));
        }
        let Some(inputs) = self.featurizer.inputs(request, deck) else { return Ok(None) };
        let Scores { logits, turns_left } = self.score(&inputs)?;
        let best = first_best(&logits);
        Ok(Some(
            Decision::new(inputs.option_of_row[best], By::Policy)
                .with_scores(Some(inputs.spread(&softmax(&logits))))
                .with_expected_turn(Some(request.state.turn as f32 + turns_left.max(0.0))),
        ))
    }
}
