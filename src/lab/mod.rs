//! The Rust half of training: games, features and labels for `scripts/train`.
//!
//! Each job depends only on its seeds, so any range of them can run on any machine and give the same bytes.

pub mod duels;
pub mod keeps;
pub mod lessons;
mod search;
pub mod teacher;
mod teacher_inputs;
mod tensors;
mod value_net;
mod variety;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Lower seeds are for evaluation only.
pub const FIRST_TRAINING_SEED: u64 = 1 << 32;

/// Chance for everything in a training game but its shuffles, which use the low streams of the same seed.
fn chance(seed: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(1 << 33);
    rng
}

/// The index of the lowest turn. Ties go to the first.
fn fastest(turns: &[f32]) -> usize {
    crate::scores::first_best(turns.iter().map(|turn| -turn))
}

#[cfg(test)]
mod tests;
