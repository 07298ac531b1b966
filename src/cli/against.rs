//! The `--against` flag.

use anyhow::Result;
use clap::Args;

use crate::arena::field::Field;
use crate::usage::usage;

#[derive(Args)]
pub struct Against {
    /// In duels: a folder of lists, a list or a shipped deck to meet; may be repeated [default: the
    /// 24 Pauper decks, by their shares]
    #[arg(long, visible_alias = "opponent-deck", value_name = "DIR|FILE|NAME")]
    against: Vec<String>,
}

impl Against {
    pub fn field(&self) -> Result<Field> {
        Field::open(&self.against)
    }

    /// For a command that has been asked about a goldfish.
    pub fn check_absent(&self) -> Result<()> {
        if !self.against.is_empty() {
            return Err(usage("a goldfish has no list: an opponent needs --objective duel"));
        }
        Ok(())
    }
}
