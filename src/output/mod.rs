//! Whatever deckpilot prints or logs passes through here, and loses its secrets and escape codes.

pub mod secrets;
pub mod stderr;
mod text;

pub use text::{excerpt, safe_json, safe_line, safe_text};
