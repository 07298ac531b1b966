//! What a mulligan is worth.

use std::ops::Range;

use anyhow::Result;

/// The expected turn after a mulligan to six, five and four. `best_keep` gives the expected turn of
/// the hand that a seed deals after a number of mulligans.
///
/// A hand is worth its best keep or one more mulligan, whichever is faster. So this works up from
/// four cards, which are always kept.
pub fn expected_turns(
    seeds: Range<u64>,
    best_keep: impl Fn(u64, u8) -> Result<f32>,
) -> Result<[f32; 3]> {
    let mut turns = [0.0; 3];
    let mut after_one_more = f32::INFINITY;
    for mulligans in (1..=3).rev() {
        let mut total = 0.0;
        for seed in seeds.clone() {
            total += f64::from(best_keep(seed, mulligans)?.min(after_one_more));
        }
        let mean = (total / (seeds.end - seeds.start) as f64) as f32;
        turns[usize::from(mulligans) - 1] = mean;
        after_one_more = mean;
    }
    Ok(turns)
}
