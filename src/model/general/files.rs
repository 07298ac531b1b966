//! The three files of a general model, from a folder or from the binary.

use std::io::ErrorKind;
use std::path::Path;

use crate::model::error::ModelError;
use crate::model::folder::read_file;
use crate::model::manifest::{Manifest, OnnxFile};
use crate::protocol::Objective;

pub struct GeneralFiles {
    pub manifest: Manifest,
    pub manifest_bytes: Vec<u8>,
    pub embedder: CheckedFile,
    pub policy: CheckedFile,
}

/// It has the manifest's hash.
pub struct CheckedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

macro_rules! embed {
    ($model:literal: $($file:literal),+) => {
        [$(($file, &include_bytes!(concat!("../../../models/", $model, "/", $file))[..])),+]
    };
}

impl GeneralFiles {
    pub fn shipped(objective: Objective) -> Result<Self, ModelError> {
        let files = match objective {
            Objective::Duel => embed!("general": "manifest.json", "cards.onnx", "policy.onnx"),
            Objective::Goldfish => {
                embed!("general-goldfish": "manifest.json", "cards.onnx", "policy.onnx")
            }
        };
        Self::load(|name| {
            let file = files.iter().find(|file| file.0 == name).map(|file| file.1.to_vec());
            file.ok_or_else(|| ModelError::Unreadable(name.into(), ErrorKind::NotFound.into()))
        })
    }

    pub fn open(folder: &Path) -> Result<Self, ModelError> {
        Self::load(|file| read_file(folder, file))
    }

    fn load(read: impl Fn(&str) -> Result<Vec<u8>, ModelError>) -> Result<Self, ModelError> {
        let manifest_bytes = read("manifest.json")?;
        let manifest = Manifest::parse(&manifest_bytes)?;
        let embedder = manifest.embedder.as_ref();
        let embedder =
            embedder.ok_or_else(|| ModelError::mismatch("embedder", "a file", "none"))?;
        let checked = |entry: &OnnxFile| {
            let bytes = entry.checked(read(&entry.file)?);
            bytes.map(|bytes| CheckedFile { name: entry.file.clone(), bytes })
        };
        let (embedder, policy) = (checked(embedder)?, checked(&manifest.policy)?);
        Ok(Self { manifest, manifest_bytes, embedder, policy })
    }
}
