//! The floor of every comparison: any option but conceding, with equal chance.

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::choice::{Pilot, by_rule};
use crate::protocol::{Action, Decision, Request};

/// Apart from the streams that shuffle the library with the same seed.
const STREAM: u64 = 1 << 32;

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(STREAM);
        Self(rng)
    }
}

impl Pilot for Random {
    fn choose(&mut self, request: &Request) -> Decision {
        let playing_on = (0..request.options.len())
            .filter(|&index| request.options[index].action != Action::Concede);
        by_rule(request, playing_on.choose(&mut self.0).unwrap_or(0))
    }

    fn begin_game(&mut self, seed: u64) {
        *self = Self::new(seed);
    }
}
