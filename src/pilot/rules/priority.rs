//! The scale on which the goldfish plans rank options.

/// How much a plan wants an option. Anything below [`DECLINE`] is a last resort.
pub type Priority = i64;

pub const DECLINE: Priority = 0;
pub const AVOID: Priority = -1000;
