//! A model finishes a game in the simulator.

use anyhow::{Context, Result};

use crate::deck::Deck;
use crate::goldfish_sim::cards::CardId;
use crate::goldfish_sim::{Game, Position};
use crate::model::GoldfishModel;
use crate::pilot::Pilot;
use crate::pilot::rules::Rules;
use crate::protocol::Request;

/// Gives the game's result. `on_draw` sees each card before it is drawn.
pub fn play_out(
    model: &GoldfishModel,
    game: &mut Game,
    mut on_draw: impl FnMut(&Position, CardId),
) -> Result<u8> {
    while let Some(moves) = game.next_choice_watching(&mut on_draw) {
        let request = game.request(&moves);
        let advice = model.advise(&request, &deck_of(&request)?)?;
        let decision = advice.unwrap_or_else(|| Rules.choose(&request));
        game.make(moves[decision.choice]);
    }
    Ok(game.result())
}

pub fn deck_of(request: &Request) -> Result<Deck> {
    let deck = request.deck.as_ref().and_then(Deck::from_choice);
    deck.context("the simulator names its deck in every request")
}
