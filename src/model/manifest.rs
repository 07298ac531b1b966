//! `manifest.json`: what a model folder holds, and what it is for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use super::error::ModelError;
use super::released_features::duel::DUEL_FEATURE_VERSION;
use super::released_features::goldfish::FEATURE_VERSION;
use crate::protocol::Objective;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
pub struct Manifest {
    pub name: Arc<str>,
    pub objective: Objective,
    /// The list that it was trained on. A model for any deck has none.
    #[serde(default)]
    pub deck: BTreeMap<String, u32>,
    /// The cards that it knows, in the order of its inputs. A duel model knows none by name.
    #[serde(default)]
    pub cards: Vec<String>,
    pub policy: OnnxFile,
    /// Only a general model has one. It turns what cards do into the policy's inputs.
    pub embedder: Option<OnnxFile>,
    /// Without one, the `rules` pilot decides on mulligans.
    pub scorer: Option<ScorerEntry>,
}

#[derive(Debug, Deserialize)]
pub struct OnnxFile {
    pub file: String,
    sha256: String,
}

#[derive(Debug, Deserialize)]
pub struct ScorerEntry {
    #[serde(flatten)]
    pub onnx: OnnxFile,
    pub mulligan_turns: MulliganTurns,
}

/// The expected result of a mulligan to six, five and four.
#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize)]
pub struct MulliganTurns {
    pub play: [f32; 3],
    pub draw: [f32; 3],
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self, ModelError> {
        #[derive(Deserialize)]
        struct Versions {
            format_version: u32,
            feature_version: u32,
            #[serde(default)]
            objective: serde_json::Value,
            embedder: Option<IgnoredAny>,
        }

        // Versions first: a newer manifest may differ in everything else.
        let versions: Versions = serde_json::from_slice(bytes)?;
        let features = match (versions.objective == "duel", versions.embedder) {
            (_, Some(_)) => deckpilot_sim::features::VERSION,
            (true, None) => DUEL_FEATURE_VERSION,
            (false, None) => FEATURE_VERSION,
        };
        check_version("format_version", FORMAT_VERSION, versions.format_version)?;
        check_version("feature_version", features, versions.feature_version)?;
        Ok(serde_json::from_slice(bytes)?)
    }
}

fn check_version(field: &str, expected: u32, found: u32) -> Result<(), ModelError> {
    if found == expected { Ok(()) } else { Err(ModelError::mismatch(field, expected, found)) }
}

impl OnnxFile {
    /// Gives the file's bytes back, if they have the manifest's SHA-256.
    pub fn checked(&self, bytes: Vec<u8>) -> Result<Vec<u8>, ModelError> {
        let found = sha256(&bytes);
        if found.eq_ignore_ascii_case(&self.sha256) {
            Ok(bytes)
        } else {
            Err(ModelError::mismatch(format!("the SHA-256 of {}", self.file), &self.sha256, found))
        }
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
