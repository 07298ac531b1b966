//! A pilot for training games: it takes each option as often as another pilot's score for it says.

use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand_chacha::ChaCha8Rng;

use super::choice::Pilot;
use crate::protocol::{Decision, Request};

pub struct Explorer<P> {
    pilot: P,
    rng: ChaCha8Rng,
    stream: u64,
}

impl<P> Explorer<P> {
    /// The two sides of self-play need different random streams. With one, both games of a pair
    /// are the same game, and a mistake costs nothing because the opponent makes it too.
    pub fn new(pilot: P, stream: u64) -> Self {
        Self { pilot, rng: ChaCha8Rng::seed_from_u64(0), stream }
    }
}

impl<P: Pilot> Pilot for Explorer<P> {
    fn choose(&mut self, request: &Request) -> Decision {
        let mut decision = self.pilot.choose(request);
        if let Some(Ok(shares)) = decision.scores.as_ref().map(WeightedIndex::new) {
            decision.choice = shares.sample(&mut self.rng);
        }
        decision
    }

    fn begin_game(&mut self, seed: u64) {
        self.rng = ChaCha8Rng::seed_from_u64(seed);
        self.rng.set_stream(self.stream);
    }
}
