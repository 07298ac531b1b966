//! The `--blanks` flag.

use clap::Args;

use crate::deck::Deck;
use crate::goldfish_sim::with_blanks;

#[derive(Args, Clone, Copy)]
pub struct Blanks {
    /// Treat each card that the built-in simulator lacks as a dead card
    #[arg(long)]
    pub blanks: bool,
}

impl Blanks {
    pub fn apply(self, deck: &Deck) -> Deck {
        let (blanked, unknown) = with_blanks(deck);
        if !self.blanks || unknown.is_empty() {
            return deck.clone();
        }
        tracing::info!("these are dead cards, even a land: {}", unknown.join("; "));
        blanked
    }
}
