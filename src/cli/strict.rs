//! The `--strict` flag.

use anyhow::{Result, bail};
use clap::Args;

#[derive(Args, Clone, Copy)]
pub struct Strict {
    /// Exit with 1 if a rule had to answer for a pilot that failed or ran late
    #[arg(long)]
    strict: bool,
}

impl Strict {
    /// Call it after the report is printed.
    pub fn check(self, fallbacks: u64) -> Result<()> {
        if self.strict && fallbacks > 0 {
            bail!("--strict allows no fallback, and the count is {fallbacks}");
        }
        Ok(())
    }
}
