//! All that a reply is made from.

use serde_json::Value;

use super::frames::Snapshot;
use super::memory::Memory;
use super::plays::Plays;

/// A prompt, and all that the seat knows when it answers.
pub struct Prompt<'a> {
    pub snapshot: &'a Snapshot,
    pub seat: u8,
    pub memory: &'a Memory,
    pub plays: &'a Plays,
    /// The actions that the host has rejected for this prompt.
    pub rejected: &'a [Value],
    /// Whether the engine takes any legal action, and not only those that it lists.
    pub takes_unlisted: bool,
}
