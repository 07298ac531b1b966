//! The shuffles of a seed. They are a release's promise: a seed deals the same hands for good.

use deckpilot_sim::{FaceId, Shuffle, Shuffler};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The first random stream for the shuffles within a game. Lower ones deal the opening hands.
const FIRST_LATER_STREAM: u64 = 16;

#[derive(Clone)]
pub struct Shuffles {
    /// The whole deck.
    pub cards: Vec<FaceId>,
    /// Each place in `cards` is shuffled by itself, so two lists differ only where their places do.
    pub is_by_place: bool,
}

impl Shuffler for Shuffles {
    fn order(&self, seed: u64, occasion: Shuffle, library: Vec<FaceId>) -> Vec<FaceId> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (stream, mut library) = match occasion {
            Shuffle::Deal { mulligans } => (mulligans.into(), self.cards.clone()),
            Shuffle::Later { earlier } => (FIRST_LATER_STREAM + u64::from(earlier), library),
        };
        random.set_stream(stream);
        if !self.is_by_place {
            library.sort_unstable();
            library.shuffle(&mut random);
            return library;
        }
        let mut keyed: Vec<(u64, FaceId)> =
            self.cards.iter().map(|&card| (random.random(), card)).collect();
        keyed.retain(|(_, card)| {
            let place = library.iter().position(|it| it == card);
            place.map(|place| library.swap_remove(place)).is_some()
        });
        keyed.sort_unstable();
        keyed.into_iter().map(|(_, card)| card).chain(library).collect()
    }
}
