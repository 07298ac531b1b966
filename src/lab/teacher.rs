//! What the coach makes of a game's options, as the labels that a model for one list learns.

use deckpilot_sim::Move;

use super::learning::Lectern;
use crate::goldfish::Game;

/// In turns: what an option is taken to lose if the coach finds it e times less likely.
const TURNS_PER_LOGIT: f32 = 0.04;

/// The expected turn after each play.
pub fn rate_plays(coach: &mut Lectern, game: &Game, plays: &[Move]) -> Vec<f32> {
    let (turn, logits) = coach.judge(&game.position);
    let moves = game.position.moves();
    let logit = |play: &Move| logits[moves.iter().position(|it| it == play).unwrap_or_default()];
    let best = plays.iter().map(logit).fold(f32::NEG_INFINITY, f32::max);
    plays.iter().map(|play| turn + TURNS_PER_LOGIT * (best - logit(play))).collect()
}

/// The coach plays the game to its end.
pub fn play(coach: &mut Lectern, mut game: Game) -> u8 {
    while let Some(offer) = game.next_offer() {
        game.make(offer.plays[super::fastest(&rate_plays(coach, &game, &offer.plays))]);
    }
    game.result().unwrap_or_default()
}
