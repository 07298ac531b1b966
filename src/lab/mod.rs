//! The Rust half of training: games, features and labels for `scripts/train`.
//!
//! Each job depends only on its seeds, so any range of them can run on any machine and give the
//! same bytes.

pub mod duels;
pub mod keeps;
pub mod layout;
pub mod learning;
pub mod lessons;
mod mulligans;
mod playout;
pub mod self_play;
pub mod teacher;
pub mod tensors;
pub mod timing;
mod variety;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Lower seeds are for evaluation only.
pub const FIRST_TRAINING_SEED: u64 = 1 << 32;

/// Far above the streams that the simulator shuffles with, so that the two are independent.
const TRAINING_STREAM: u64 = 1 << 33;

/// Makes every random choice in a training game, except its shuffles.
fn training_rng(seed: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(TRAINING_STREAM);
    rng
}

/// The index of the lowest turn. Ties go to the first.
fn fastest(turns: &[f32]) -> usize {
    crate::scores::first_best(turns.iter().map(|turn| -turn))
}

#[cfg(test)]
mod tests;
