//! A duel model: one network that scores the options which the rules rate closely, with any deck.

use std::path::Path;
use std::sync::Arc;

use super::error::ModelError;
use super::folder::read_file;
use super::manifest::Manifest;
use super::network::{Input, Network};
use super::released_features::duel::DuelInputs;

pub struct DuelModel {
    pub name: Arc<str>,
    network: Network,
}

impl DuelModel {
    pub fn open(folder: &Path, manifest: Manifest) -> Result<Self, ModelError> {
        let file = &manifest.policy.file;
        let bytes = manifest.policy.checked(read_file(folder, file)?)?;
        let network = Network::new(file, bytes, &["global", "cards", "options"], &["logits"])?;
        let model = Self { name: manifest.name, network };
        // A network whose shapes do not fit must fail here, before a seat is taken.
        model.logits(&DuelInputs::blank())?;
        Ok(model)
    }

    /// One for each of `inputs.contenders`.
    pub fn logits(&self, inputs: &DuelInputs) -> Result<Vec<f32>, ModelError> {
        let named = [
            Input { name: "global", rows: &inputs.global },
            Input { name: "cards", rows: &inputs.cards },
            Input { name: "options", rows: &inputs.options },
        ];
        let [logits] = self.network.run(&named, [("logits", inputs.options.len())])?;
        Ok(logits)
    }

    pub fn is_quick(&self) -> bool {
        self.network.is_plain
    }
}
