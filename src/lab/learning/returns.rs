//! How each decision turned out, judged by the same player's later values.
//!
//! The opponent's values are left out: they cannot see what the player kept in hand.

use crate::lab::self_play::Ending;

/// The λ of TD(λ), for each decision of the same player.
const VALUE_TRACE: f32 = 0.85;
/// Shorter than the value's, as the luck of later draws says nothing of a choice.
const CHOICE_TRACE: f32 = 0.65;
/// For each turn. Were it for each decision, a loser would gain by dawdling.
const DISCOUNT: f32 = 0.998;

#[derive(Clone, Copy)]
pub struct Step {
    pub seat: usize,
    pub turn: u16,
    /// The asked player's chance of winning, as the network gave it.
    pub value: f32,
    /// What the move led to.
    pub ending: Ending,
}

/// Chances of winning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Return {
    pub for_value: f32,
    pub for_choice: f32,
}

/// `steps` follow each other at one place, from game to game. A decision has no return if the
/// player made no later one among them and the game did not end, or if the simulator failed.
pub fn of(steps: &[Step]) -> Vec<Option<Return>> {
    let mut found = vec![None; steps.len()];
    // For each seat: what its latest decision is worth to the one before, and that one's turn.
    let mut ahead: [Option<(Return, u16)>; 2] = [None; 2];
    for (step, found) in steps.iter().zip(&mut found).rev() {
        let ended = |it| Some((Return { for_value: it, for_choice: it }, step.turn));
        ahead = match step.ending {
            Ending::NotYet => ahead,
            Ending::FirstWon => [1.0, 0.0].map(ended),
            Ending::SecondWon => [0.0, 1.0].map(ended),
            Ending::Draw => [0.5; 2].map(ended),
            Ending::Failed => [None; 2],
        };
        *found = ahead[step.seat].map(|(later, turn)| {
            let discount = DISCOUNT.powi(turn.saturating_sub(step.turn).into());
            let faded = |chance: f32| 0.5 + (chance - 0.5) * discount;
            Return { for_value: faded(later.for_value), for_choice: faded(later.for_choice) }
        });
        let blend = |trace: f32, later: Option<f32>| {
            later.map_or(step.value, |later| step.value + trace * (later - step.value))
        };
        let for_value = blend(VALUE_TRACE, found.map(|it| it.for_value));
        let for_choice = blend(CHOICE_TRACE, found.map(|it| it.for_choice));
        ahead[step.seat] = Some((Return { for_value, for_choice }, step.turn));
    }
    found
}
