//! What is tuned for each objective.

use crate::protocol::Objective;

pub struct Recipe {
    /// The first learning rate from random weights, and from trained ones, which that would undo.
    pub fresh_rate: f32,
    pub sharpening_rate: f32,
    /// A step's games are at least this many practices, and one for each thread.
    pub(super) least_practices: usize,
    /// Of each game, for one step.
    pub(super) moves: usize,
    /// On the scale of the value, at a run's start and at its end.
    pub(super) entropy_bonus: [f32; 2],
    /// Beside the weight of the policy's own gradient.
    pub(super) value_weight: f32,
    /// The λ of the policy's return. It is below the value's, as the luck of later draws says
    /// nothing of a choice.
    pub(super) choice_trace: f32,
    /// The chance that the teacher looks at a decision that is studied, in an even game.
    pub(super) teaching: f32,
}

const DUEL: Recipe = Recipe {
    fresh_rate: 1e-3,
    sharpening_rate: 3e-4,
    least_practices: 4,
    moves: 64,
    entropy_bonus: [0.003, 0.0005],
    value_weight: 0.35,
    choice_trace: 0.65,
    teaching: 0.08,
};

/// A winning turn is far less noisy than a win, so many small steps learn fastest.
const GOLDFISH: Recipe = Recipe {
    fresh_rate: 4e-3,
    sharpening_rate: 2e-3,
    least_practices: 1,
    moves: 32,
    entropy_bonus: [0.0015, 0.0003],
    value_weight: 1.0,
    choice_trace: 0.8,
    teaching: 0.02,
};

impl Recipe {
    pub fn of(objective: Objective) -> &'static Self {
        match objective {
            Objective::Duel => &DUEL,
            Objective::Goldfish => &GOLDFISH,
        }
    }
}
