//! Numbered samples of the hidden cards and of chance. Every option is played on the same ones.

use deckpilot_sim::{FaceId, Id, Position, Rebuilt};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::game_cards::{GameCards, LoadedList};
use crate::pilot::beliefs::belief::Belief;

/// The row of a list that is not known.
const NO_LIST: u32 = 0;

pub struct Worlds<'a, 'c> {
    rebuilt: &'a Rebuilt<'c>,
    beliefs: &'a [Belief; 2],
    /// For each player: one for each list of their belief, and then the deck like their cards.
    decks: [Vec<Unseen>; 2],
    seed: [u8; 32],
}

struct Unseen {
    faces: Vec<FaceId>,
    deck_row: u32,
}

/// The row of the pilot's own list. It is not told a guess, which would differ between samples.
pub fn own_deck_row(game: &GameCards, beliefs: &[Belief; 2]) -> u32 {
    if beliefs[0].is_given { game.lists[0][0].row } else { NO_LIST }
}

impl<'a, 'c> Worlds<'a, 'c> {
    pub fn new(
        rebuilt: &'a Rebuilt<'c>,
        game: &GameCards,
        beliefs: &'a [Belief; 2],
        seed: [u8; 32],
    ) -> Self {
        let decks = Id::PLAYERS.map(|player| {
            let listed = |list: &LoadedList| Unseen {
                faces: rebuilt.unseen(player, &list.faces),
                deck_row: if player.index() == 0 { own_deck_row(game, beliefs) } else { list.row },
            };
            let faces = game.stand_ins.deck_like(&game.cards, &beliefs[player.index()].shown);
            let other = Unseen { faces, deck_row: NO_LIST };
            game.lists[player.index()].iter().map(listed).chain([other]).collect()
        });
        Self { rebuilt, beliefs, decks, seed }
    }

    /// A position to write samples over.
    pub fn scratch(&self) -> Position<'c> {
        self.rebuilt.position.clone()
    }

    /// Gives the row of each player's list.
    pub fn sample(&self, number: usize, position: &mut Position<'c>) -> [u32; 2] {
        let mut random = ChaCha8Rng::from_seed(self.seed);
        random.set_stream(number as u64);
        let decks = [0, 1].map(|player| {
            let (belief, decks) = (&self.beliefs[player], &self.decks[player]);
            &decks[belief.draw(random.random()).unwrap_or(decks.len() - 1)]
        });
        self.rebuilt.sample_by_turns(position, decks.map(|deck| &deck.faces[..]), random.random());
        decks.map(|deck| deck.deck_row)
    }
}
