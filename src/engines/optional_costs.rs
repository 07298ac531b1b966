//! Text such as Highway Robbery's "you may discard a card or sacrifice a land".
//!
//! Engines make each cost a mode, and offer it even to a player who has nothing to pay with.

use super::board::Board;
use super::dialogue::{Dialogue, Interruptible, Offer};
use super::steps::{mode_option, yes_or_no};
use crate::card_text::oracle::CardFacts;
use crate::protocol::{Card, Kind, State};

pub struct OptionalCosts {
    /// The cost that each mode stands for, in the card's own words.
    by_mode: Vec<String>,
}

impl OptionalCosts {
    /// `None` unless each mode begins with one of the costs that the board's source offers.
    pub fn among<'a>(modes: impl IntoIterator<Item = &'a str>, board: &Board) -> Option<Self> {
        let text = board.source_text();
        let sentence = text.strip_prefix("you may ")?.split('.').next()?;
        let cost_of = |mode: &str| {
            let cost = sentence.split(" or ").find(|cost| mode.to_lowercase().starts_with(cost));
            cost.map(str::to_owned)
        };
        let by_mode: Vec<String> = modes.into_iter().map(cost_of).collect::<Option<_>>()?;
        (!by_mode.is_empty()).then_some(Self { by_mode })
    }

    /// Asks whether to pay, and then which cost. Gives the mode's index, or `None` to decline.
    pub fn choose(&self, dialogue: &mut Dialogue, board: &Board) -> Interruptible<Option<usize>> {
        let offers = self.payable(&board.state());
        if offers.is_empty() || !yes_or_no(dialogue, board, Kind::Confirm)? {
            return Ok(None);
        }
        dialogue.ask(Kind::Mode, board.state(), offers).map(Some)
    }

    /// For an engine that insists on a mode. The player can then decline only by choosing a cost
    /// that cannot be paid, if there is one.
    pub fn choose_without_declining(
        &self,
        dialogue: &mut Dialogue,
        board: &Board,
    ) -> Interruptible<usize> {
        let state = board.state();
        match self.by_mode.iter().position(|cost| is_impossible(cost, &state)) {
            Some(unpayable) => Ok(self.choose(dialogue, board)?.unwrap_or(unpayable)),
            None => dialogue.ask(Kind::Mode, board.state(), self.payable(&state)),
        }
    }

    fn payable(&self, state: &State) -> Vec<Offer<usize>> {
        let costs = self.by_mode.iter().enumerate().filter(|(_, cost)| !is_impossible(cost, state));
        costs.map(|(index, cost)| Offer::new(mode_option(cost), index)).collect()
    }
}

/// Whether the player has nothing to pay this cost with.
pub fn is_impossible(cost: &str, state: &State) -> bool {
    match cost {
        "discard a card" => state.hand.is_empty(),
        "sacrifice a land" => !state.battlefield.iter().any(Card::is_land),
        _ => false,
    }
}
