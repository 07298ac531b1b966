//! How far a game on an engine agreed with the simulator.

use crate::card_text::printed;
use crate::protocol::{Action, Choice, Request};

/// How a game that showed no unexplained difference went.
#[derive(Debug, PartialEq)]
pub enum Agreement {
    /// With the number of decisions that were compared.
    Same(usize),
    /// The same until the engine broke the printed rules in a known way.
    EngineFault,
}

/// Whether Faithless Looting will discard both cards that it draws, with no question between.
pub fn loots_whole_hand(request: &Request, chosen: &Choice) -> bool {
    let loots = chosen.action == Action::Cast
        && chosen.card.as_ref().is_some_and(|card| card.is(printed::LOOTING.name));
    loots && request.state.hand.len() == usize::from(chosen.via.is_none())
}
