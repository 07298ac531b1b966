//! The grammars, one to a job. They call each other through `from`.
//!
//! What they give still has mentions in it, until `abilities` hands it to the linker.

mod abilities;
mod actions;
mod amounts;
mod assembly;
mod casting;
mod changes;
mod clauses;
mod conditions;
mod coordination;
mod costs;
mod entering;
mod keywords;
mod lexicon;
mod moves;
mod nouns;
mod paragraphs;
mod replacements;
mod rules;
mod sentences;
mod statics;
mod things;
mod tokens;
mod triggers;

pub use abilities::grammar::{find_line, find_size, find_spell};
pub use abilities::{Size, gated};
pub use assembly::{kickers, mentions, merged, spelled_out};

/// What every grammar uses.
mod prelude {
    pub(super) use super::abilities::grammar as abilities;
    pub(super) use super::actions::grammar as actions;
    pub(super) use super::amounts::grammar as amounts;
    pub(super) use super::assembly::*;
    pub(super) use super::casting::grammar as casting;
    pub(super) use super::changes::grammar as changes;
    pub(super) use super::clauses::grammar as clauses;
    pub(super) use super::conditions::grammar as conditions;
    pub(super) use super::costs::grammar as costs;
    pub(super) use super::entering::grammar as entering;
    pub(super) use super::keywords::grammar as keywords;
    pub(super) use super::lexicon;
    pub(super) use super::moves::grammar as moves;
    pub(super) use super::nouns::grammar as nouns;
    pub(super) use super::replacements::grammar as replacements;
    pub(super) use super::rules::grammar as rules;
    pub(super) use super::sentences::grammar as sentences;
    pub(super) use super::statics::grammar as statics;
    pub(super) use super::things::grammar as things;
    pub(super) use super::tokens::grammar as tokens;
    pub(super) use super::triggers::grammar as triggers;
    pub(super) use crate::algebra::*;
    pub(super) use crate::compiler::build::*;
    pub(super) use crate::compiler::mentions::*;
    pub(super) use crate::compiler::text::Word;
    pub(super) use crate::compiler::words::{Words, from};
}
