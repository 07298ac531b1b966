//! A general model's files, opened so that their weights can be read and replaced.

use std::io::Write;
use std::path::Path;

use half::f16;
use prost::Message;
use serde_json::Value;

use super::files::{CheckedFile, GeneralFiles};
use crate::model::error::ModelError;
use crate::model::manifest::sha256;

/// The names of learned tensors end with this. They are in half precision.
const LEARNED: &str = ".half";
/// Each network's field in the manifest, and the file that it is saved as.
const NETWORKS: [(&str, &str); 2] = [("embedder", "cards.onnx"), ("policy", "policy.onnx")];

pub struct Tensor {
    pub name: String,
    /// The length of its last axis.
    pub width: usize,
    pub values: Vec<f32>,
}

pub struct StoredWeights {
    pub manifest: Value,
    networks: [OnnxModel; 2],
}

/// These three have the fields of ONNX's messages that scripts/train writes.
#[derive(Message)]
struct OnnxModel {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    graph: OnnxGraph,
    #[prost(bytes = "vec", repeated, tag = "8")]
    opsets: Vec<Vec<u8>>,
}

#[derive(Message)]
struct OnnxGraph {
    #[prost(bytes = "vec", repeated, tag = "1")]
    nodes: Vec<Vec<u8>>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "5")]
    constants: Vec<OnnxTensor>,
    #[prost(bytes = "vec", repeated, tag = "11")]
    inputs: Vec<Vec<u8>>,
    #[prost(bytes = "vec", repeated, tag = "12")]
    outputs: Vec<Vec<u8>>,
}

#[derive(Message)]
struct OnnxTensor {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    shape: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "vec", tag = "9")]
    bytes: Vec<u8>,
}

impl StoredWeights {
    pub fn new(files: GeneralFiles) -> Result<Self, ModelError> {
        let open = |CheckedFile { name, bytes }| {
            // Whatever is not read here would be lost on saving.
            let whole = OnnxModel::decode(&bytes[..]).ok().filter(|it| it.encode_to_vec() == bytes);
            whole.ok_or_else(|| ModelError::Onnx(name, "training did not write it".into()))
        };
        let networks = [open(files.embedder)?, open(files.policy)?];
        Ok(Self { manifest: serde_json::from_slice(&files.manifest_bytes)?, networks })
    }

    pub fn tensors(&self) -> Vec<Tensor> {
        let read = |stored: &OnnxTensor| {
            let halves = stored.bytes.as_chunks().0.iter();
            Some(Tensor {
                name: stored.name.strip_suffix(LEARNED)?.to_owned(),
                width: usize::try_from(*stored.shape.last()?).ok().filter(|width| *width > 0)?,
                values: halves.map(|bytes| f16::from_le_bytes(*bytes).to_f32()).collect(),
            })
        };
        self.networks.iter().flat_map(|it| &it.graph.constants).filter_map(read).collect()
    }

    /// `values` gives the new ones of a tensor, by its name.
    pub fn set<'a>(&mut self, values: impl Fn(&str) -> Option<&'a [f32]>) {
        for stored in self.networks.iter_mut().flat_map(|it| &mut it.graph.constants) {
            if let Some(values) = stored.name.strip_suffix(LEARNED).and_then(&values) {
                let halves = values.iter().flat_map(|value| f16::from_f32(*value).to_le_bytes());
                stored.bytes = halves.collect();
            }
        }
    }

    /// The model takes the folder's name. No file is replaced until all three are written.
    pub fn save(&mut self, folder: &Path) -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let name = std::fs::canonicalize(folder)?.file_name().map(|it| it.display().to_string());
        self.manifest["name"] = name.unwrap_or_default().into();
        let mut files = Vec::new();
        for ((field, file), network) in NETWORKS.into_iter().zip(&self.networks) {
            let bytes = network.encode_to_vec();
            self.manifest[field]["file"] = file.into();
            self.manifest[field]["sha256"] = sha256(&bytes).into();
            files.push((file, bytes));
        }
        files.push(("manifest.json", format!("{:#}\n", self.manifest).into()));
        let draft = |file: &str| folder.join(format!("{file}.partial"));
        for (file, bytes) in &files {
            std::fs::File::create(draft(file))?.write_all(bytes)?;
        }
        files.iter().try_for_each(|(file, _)| std::fs::rename(draft(file), folder.join(file)))
    }
}
