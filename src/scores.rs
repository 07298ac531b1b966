//! Arithmetic on a list of scores, one for each option.

/// The index of the highest score. Ties go to the first.
pub fn first_best<T: PartialOrd>(scores: impl IntoIterator<Item = T>) -> usize {
    let better = |best: (usize, T), next: (usize, T)| if next.1 > best.1 { next } else { best };
    scores.into_iter().enumerate().reduce(better).map_or(0, |(index, _)| index)
}

/// The probability with these log odds.
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Probabilities that add up to 1.
pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let weights: Vec<f32> = logits.iter().map(|logit| (logit - highest).exp()).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
