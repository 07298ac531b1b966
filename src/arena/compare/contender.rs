//! One side of a comparison.

use crate::daemon::PilotFactory;
use crate::deck::Deck;

#[derive(Clone, Copy)]
pub struct Contender<'a> {
    pub name: &'a str,
    pub deck: &'a Deck,
    pub pilots: &'a PilotFactory,
}
