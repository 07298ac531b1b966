//! A model folder that a release wrote still opens, and gives the same answers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::pilots::{assert_same_answers, serve};
use crate::release::{Release, file_name};
use crate::support::in_checkout;

/// For scores and expected turns. ONNX Runtime and tract differ by far less.
const TOLERANCE: f64 = 1e-3;

#[derive(Deserialize)]
struct ModelFile {
    model: String,
    file: String,
    sha256: String,
}

fn sha256(path: &Path) -> Option<String> {
    let digest = Sha256::digest(std::fs::read(path).ok()?);
    Some(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The folder as the release wrote it. While `models/` still has that, no copy is kept.
pub fn released_model(release: &Release, name: &str) -> PathBuf {
    let mut files: Vec<ModelFile> = release.records("models.jsonl");
    files.retain(|file| file.model == name);
    assert!(!files.is_empty(), "{release} has no model {name}");
    let is_released = |folder: &PathBuf| {
        files.iter().all(|it| sha256(&folder.join(&it.file)).as_ref() == Some(&it.sha256))
    };
    let checkout_and_copies = std::iter::once(in_checkout(""))
        .chain(Release::all().into_iter().map(|release| release.folder));
    let mut folders = checkout_and_copies.map(|parent| parent.join("models").join(name));
    folders.find(is_released).unwrap_or_else(|| {
        let commit = file_name(&release.folder);
        panic!(
            "models/{name} is no longer the folder of {release}, which must keep opening. Keep a \
             copy of that one, and commit it:\n  \
             git archive {commit} models/{name} | tar -x -C tests/release/{commit}"
        )
    })
}

fn check(runtime: &str) {
    for release in Release::all() {
        let files: Vec<ModelFile> = release.records("models.jsonl");
        for name in files.into_iter().map(|file| file.model).collect::<BTreeSet<_>>() {
            let mut server = serve();
            server.arg("--model").arg(released_model(&release, &name));
            server.env("DECKPILOT_RUNTIME", runtime);
            assert_same_answers(&release, &name, &mut server, TOLERANCE);
        }
    }
}

#[test]
fn released_models_give_the_same_answers_on_tract() {
    check("tract");
}

#[test]
#[cfg_attr(not(has_onnxruntime), ignore = "needs DECKPILOT_HAS_ONNXRUNTIME")]
fn released_models_give_the_same_answers_on_onnx_runtime() {
    check("onnxruntime");
}
