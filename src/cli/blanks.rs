//! The `--blanks` flag, and lists that are to be played in the simulator.

use anyhow::Result;
use clap::Args;

use crate::deck::Deck;
use crate::goldfish::blanks::{self, Blanked};

#[derive(Args, Clone, Copy)]
pub struct Blanks {
    /// Treat each card that has no text as a dead card, however many there are. A list with the
    /// three Urza lands is then measured as green Tron
    #[arg(long)]
    pub blanks: bool,
}

impl Blanks {
    /// Against a goldfish.
    pub fn apply(self, deck: Deck) -> Result<Deck> {
        self.apply_by(deck, blanks::against_a_goldfish)
    }

    pub fn apply_in_duels(self, deck: Deck) -> Result<Deck> {
        self.apply_by(deck, blanks::for_the_unknown)
    }

    fn apply_by(self, deck: Deck, blank: fn(&Deck) -> Blanked) -> Result<Deck> {
        if !self.blanks {
            crate::deck::unknown::UnknownCards::of(&deck).check_few()?;
            return Ok(deck);
        }
        Ok(told(blank(&deck)))
    }
}

pub fn told(Blanked { deck, dead }: Blanked) -> Deck {
    if !dead.is_empty() {
        tracing::info!("these are dead cards, even a land: {}", dead.join("; "));
    }
    deck
}
