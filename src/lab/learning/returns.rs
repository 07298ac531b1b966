//! How each decision turned out, judged by the same player's later values.
//!
//! The opponent's values are left out: they cannot see what the player kept in hand.

use super::recipe::Recipe;
use crate::goldfish::NO_RESULT;
use crate::lab::self_play::Ending;
use crate::model::general::pace;
use crate::protocol::Objective;

/// The λ of TD(λ), for each decision of the same player.
const VALUE_TRACE: f32 = 0.85;
/// For each turn. Were it for each decision, a loser would gain by dawdling.
const DISCOUNT: f32 = 0.998;

#[derive(Clone, Copy)]
pub struct Step {
    pub seat: usize,
    pub turn: u16,
    /// The network's, for the asked player.
    pub value: f32,
    /// What the move led to.
    pub ending: Ending,
}

/// On the scale of the network's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Return {
    pub for_value: f32,
    pub for_choice: f32,
}

/// `steps` follow each other at one place, from game to game. A decision has no return if the
/// player made no later one among them and the game did not end, or if the simulator failed.
pub fn of(steps: &[Step], objective: Objective) -> Vec<Option<Return>> {
    let mut found = vec![None; steps.len()];
    // For each seat: what its latest decision is worth to the one before, and that one's turn.
    let mut ahead: [Option<(Return, u16)>; 2] = [None; 2];
    for (step, found) in steps.iter().zip(&mut found).rev() {
        let ended_on = |turn, it| Some((Return { for_value: it, for_choice: it }, turn));
        let ended = |it| ended_on(step.turn, it);
        ahead = match step.ending {
            Ending::NotYet => ahead,
            Ending::Failed => [None; 2],
            ending if objective == Objective::Goldfish => {
                let turn = if ending == Ending::FirstWon { step.turn } else { NO_RESULT.into() };
                [ended_on(turn, pace::IN_THIS_TURN), None]
            }
            Ending::FirstWon => [1.0, 0.0].map(ended),
            Ending::SecondWon => [0.0, 1.0].map(ended),
            Ending::Draw => [0.5; 2].map(ended),
        };
        *found = ahead[step.seat].map(|(later, turn)| {
            let turns = turn.saturating_sub(step.turn);
            let faded = |value: f32| match objective {
                Objective::Duel => 0.5 + (value - 0.5) * DISCOUNT.powi(turns.into()),
                Objective::Goldfish => value - pace::PER_TURN * f32::from(turns),
            };
            Return { for_value: faded(later.for_value), for_choice: faded(later.for_choice) }
        });
        let blend = |trace: f32, later: Option<f32>| {
            later.map_or(step.value, |later| step.value + trace * (later - step.value))
        };
        let for_value = blend(VALUE_TRACE, found.map(|it| it.for_value));
        let for_choice = blend(Recipe::of(objective).choice_trace, found.map(|it| it.for_choice));
        ahead[step.seat] = Some((Return { for_value, for_choice }, step.turn));
    }
    found
}
