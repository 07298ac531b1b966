//! Model folders, the runtimes that run their networks, and the features that they read.

mod duel;
mod error;
pub mod folder;
pub mod general;
mod goldfish;
mod leak_fix;
pub mod manifest;
mod network;
mod onnx_file;
pub mod released_features;
pub mod rows;
pub mod runtime;
mod scorer;
mod shared_library;

pub use duel::DuelModel;
pub use error::ModelError;
pub use general::GeneralModel;
pub use goldfish::{GoldfishModel, Scores};
pub use scorer::turns_of_options;
