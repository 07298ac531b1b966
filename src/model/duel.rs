//! A duel model: one network, for any deck, that chooses among the options that `rules` rates best.

use std::path::Path;
use std::sync::Arc;

use super::error::ModelError;
use super::folder::read_file;
use super::manifest::Manifest;
use super::network::{Input, Network, Output};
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
        let output = Output { name: "logits", length: inputs.options.len() };
        let [logits] = self.network.run(&named, [output])?;
        Ok(logits)
    }

    /// Whether its network is small and cannot loop.
    pub fn is_quick(&self) -> bool {
        self.network.is_quick
    }
}
