//! A goldfish model: a policy network and a mulligan scorer, trained on one list.

use std::io::ErrorKind;
use std::path::Path;

use super::error::ModelError;
use super::folder::read_file;
use super::manifest::{Manifest, OnnxFile};
use super::network::{Input, Network, Output};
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

struct EmbeddedFile {
    name: &'static str,
    bytes: &'static [u8],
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
        EmbeddedFile {
            name: $file,
            bytes: include_bytes!(concat!("../../models/", $model, "/", $file)),
        }
    };
}

impl GoldfishModel {
    pub fn madness() -> Result<Self, ModelError> {
        Self::embedded(&embed!("madness"))
    }

    pub fn tron() -> Result<Self, ModelError> {
        Self::embedded(&embed!("tron"))
    }

    fn embedded(files: &[EmbeddedFile]) -> Result<Self, ModelError> {
        Self::load(|name| match files.iter().find(|file| file.name == name) {
            Some(file) => Ok(file.bytes.to_vec()),
            None => Err(ModelError::Unreadable(name.to_owned(), ErrorKind::NotFound.into())),
        })
    }

    pub fn open(folder: &Path) -> Result<Self, ModelError> {
        Self::load(|file| read_file(folder, file))
    }

    fn load(read: impl Fn(&str) -> Result<Vec<u8>, ModelError>) -> Result<Self, ModelError> {
        let manifest = Manifest::parse(&read("manifest.json")?)?;
        let open_network = |onnx: &OnnxFile, inputs: &[&str], outputs: &[&str]| {
            let bytes = onnx.checked(read(&onnx.file)?)?;
            Network::new(&onnx.file, bytes, inputs, outputs)
        };
        let featurizer = Featurizer::new(&manifest.cards);
        let policy = open_network(
            &manifest.policy,
            &["global", "cards", "options"],
            &["logits", "turns_left"],
        )?;
        let scorer = match &manifest.scorer {
            Some(entry) => {
                let network = open_network(&entry.onnx, &["keeps"], &["turn"])?;
                Some(Scorer::new(network, &featurizer, entry.mulligan_turns)?)
            }
            None => None,
        };
        let deck =
            Deck::from_counts(manifest.deck.iter().map(|(name, &count)| (name.as_str(), count)));
        let model = Self { manifest, goal: deck.goal(), deck, featurizer, policy, scorer };
        // A network whose shapes do not fit must fail here, before a seat is taken.
        model.score(&model.featurizer.blank_inputs())?;
        Ok(model)
    }

    pub fn score(&self, inputs: &GoldfishInputs) -> Result<Scores, ModelError> {
        let named = [
            Input { name: "global", rows: &inputs.global },
            Input { name: "cards", rows: &inputs.cards },
            Input { name: "options", rows: &inputs.options },
        ];
        let outputs = [
            Output { name: "logits", length: inputs.options.len() },
            Output { name: "turns_left", length: 1 },
        ];
        let [logits, turns_left] = self.policy.run(&named, outputs)?;
        Ok(Scores { logits, turns_left: turns_left[0] })
    }

    /// Whether it was trained for this objective and goal, and knows every card of the deck.
    pub fn plays(&self, objective: Objective, deck: &Deck) -> bool {
        objective == self.manifest.objective
            && deck.goal() == self.goal
            && deck.entries().all(|(name, _)| self.featurizer.known.index(name).is_some())
    }

    /// Whether its networks are small and cannot loop.
    pub fn is_quick(&self) -> bool {
        self.policy.is_quick && self.scorer.as_ref().is_none_or(|scorer| scorer.network.is_quick)
    }

    /// `None` for a kind of request that the model was not trained on.
    pub fn advise(&self, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError> {
        if matches!(request.kind, Kind::Mulligan | Kind::Bottom) {
            let Some(scorer) = &self.scorer else { return Ok(None) };
            return scorer.advise(request, &self.featurizer);
        }
        let Some(inputs) = self.featurizer.inputs(request, deck) else { return Ok(None) };
        let Scores { logits, turns_left } = self.score(&inputs)?;
        let choice = inputs.option_of_row[first_best(&logits)];
        let decision = Decision::new(choice, By::Policy)
            .with_scores(Some(inputs.spread(&softmax(&logits))))
            .with_expected_turn(Some(request.state.turn as f32 + turns_left.max(0.0)));
        Ok(Some(decision))
    }
}
