//! A model finishes a game in the simulator.

use anyhow::{Context, Result};
use rand::Rng;

use crate::deck::Deck;
use crate::goldfish::{Game, Offer};
use crate::model::GoldfishModel;
use crate::pilot::Pilot;
use crate::pilot::rules::Rules;
use crate::protocol::Request;

/// Gives the game's result.
pub fn play_out(model: &GoldfishModel, mut game: Game) -> Result<u8> {
    while let Some(Offer { request, plays }) = game.next_offer() {
        let advice = model.advise(&request, &deck_of(&request)?)?;
        game.make(plays[advice.unwrap_or_else(|| Rules.choose(&request)).choice]);
    }
    game.result().context("the game waits for a card")
}

/// The game with a new order of its unseen cards. Those that a mulligan put on the bottom stay.
pub fn reshuffled<'a>(game: &Game<'a>, mulligans: u32, rng: &mut impl Rng) -> Game<'a> {
    let mut game = game.clone();
    game.position.reshuffle(mulligans as usize, rng);
    game
}

pub fn deck_of(request: &Request) -> Result<Deck> {
    let deck = request.deck.as_ref().and_then(Deck::from_choice);
    deck.context("the simulator names its deck in every request")
}
