//! Why a model cannot be loaded or run.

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
    #[error("the simulator cannot take this request: {0}")]
    Unplayable(String),
    #[error("it gave no answer within {0} ms")]
    Late(u64),
    #[error("it panicked")]
    Panicked,
}

impl ModelError {
    pub(super) fn mismatch(
        what: impl ToString,
        expected: impl ToString,
        found: impl ToString,
    ) -> Self {
        Self::Mismatch {
            what: what.to_string(),
            expected: expected.to_string(),
            found: found.to_string(),
        }
    }
}
