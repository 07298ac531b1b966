//! What a decision teaches, as slopes of the network's outputs. Losses are in chances of winning.

use super::returns::Return;
use crate::scores::{sigmoid, softmax};

/// Beside the weight of the policy's own gradient.
const TEACHER_WEIGHT: f32 = 4.0;
/// A teacher who prefers one option by odds of x asks for odds of x to this power.
const SHARPNESS: f32 = 3.0;
/// A larger gain counts as this, so that the rare decisive choices do not drown the others.
const LARGEST_GAIN: f32 = 0.25;

#[derive(Default)]
pub struct Targets {
    pub choice: usize,
    /// These undo the chances with which the decision was kept, so that neither loss is biased.
    pub policy_weight: f32,
    pub value_weight: f32,
    pub later: Option<Return>,
    /// Two options, and what the teacher found the first to gain over the second.
    pub comparison: Option<([usize; 2], f32)>,
}

impl Targets {
    /// Adds to the slopes of the logits, and gives that of the value's log odds.
    pub fn slopes(&self, logits: &[f32], value: f32, entropy_bonus: f32, sums: &mut [f32]) -> f32 {
        if let Some((options, gain)) = self.comparison {
            // Weighed by its gain, so that the option which is better on average comes out ahead.
            let [better, worse] = if gain > 0.0 { options } else { [options[1], options[0]] };
            let error = sigmoid((logits[worse] - logits[better]) / SHARPNESS);
            let slope = TEACHER_WEIGHT * gain.abs().min(LARGEST_GAIN) * error;
            sums[better] -= slope;
            sums[worse] += slope;
        }
        let Some(later) = self.later else { return 0.0 };
        let advantage = later.for_choice - sigmoid(value);
        // The floor also keeps out subnormal numbers, which are slow.
        let chances: Vec<f32> = softmax(logits).iter().map(|chance| chance.max(1e-9)).collect();
        let entropy: f32 = chances.iter().map(|chance| -chance * chance.ln()).sum();
        for (option, (sum, chance)) in sums.iter_mut().zip(chances).enumerate() {
            let surprise = f32::from(option == self.choice) - chance;
            let of_entropy = -chance * (chance.ln() + entropy);
            *sum -= self.policy_weight * (advantage * surprise + entropy_bonus * of_entropy);
        }
        self.value_weight * (sigmoid(value) - later.for_value)
    }
}
