//! Random games with random decks, checked as they go.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use deckpilot_cards::{Card, Colors, Types, definition};
use deckpilot_sim::limits::Overflow;
use deckpilot_sim::{FaceId, Id, Pool, Position, Settings};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

const BASICS: [&str; 5] = ["Plains", "Island", "Swamp", "Mountain", "Forest"];
/// Far more than the limits on a turn and on turns allow a random player.
const MOST_MOVES: usize = 1_000_000;
/// Cards are counted after this many moves, and at the end.
const COUNT_EVERY: usize = 16;

pub type Deck = Vec<Arc<Card>>;

/// Two colours: 12 of each basic land, and two each of 18 cards.
pub fn random_deck(cards: &[Arc<Card>], random: &mut Xoshiro128PlusPlus) -> Deck {
    let picks = [0; 2].map(|_| random.random_range(0..BASICS.len()));
    let colors = Colors::from_bits_retain(1 << picks[0] | 1 << picks[1]);
    let lands = picks.map(|pick| definition(BASICS[pick]).expect("a basic land"));
    let mut deck: Deck = lands.iter().flat_map(|land| vec![land.clone(); 12]).collect();
    while deck.len() < 60 {
        let card = cards.choose(random).expect("there are cards");
        let front = &card.faces[0];
        let fits = front.cost.iter().all(|cost| colors.contains(cost.colors()));
        if fits && (!front.types.contains(Types::LAND) || random.random_ratio(1, 3)) {
            deck.extend([card.clone(), card.clone()]);
        }
    }
    deck
}

pub fn load(decks: [&Deck; 2]) -> (Pool, [Vec<FaceId>; 2]) {
    let mut pool = Pool::default();
    let faces = decks.map(|deck| {
        let runs = deck.chunk_by(Arc::ptr_eq);
        runs.flat_map(|run| vec![pool.add(&run[0]); run.len()]).collect()
    });
    (pool, faces)
}

#[derive(Debug, PartialEq)]
pub struct Played {
    /// Of every question, its options and the result.
    pub digest: u64,
    pub overflow: Overflow,
}

/// Panics if a card is lost or doubled, or the game does not end. With `clones`, it goes on in a
/// clone at every count, which must change nothing.
pub fn play(pool: &Pool, decks: &[Vec<FaceId>; 2], seed: u64, clones: bool) -> Played {
    let settings = Settings { host_limits: seed.is_multiple_of(8), ..Settings::default() };
    let mut position = Position::deal(pool, [&decks[0], &decks[1]], seed, settings).unwrap();
    let (mut random, mut digest) = (Xoshiro128PlusPlus::seed_from_u64(!seed), DefaultHasher::new());
    for moves in 0.. {
        assert!(moves < MOST_MOVES, "the game does not end");
        if moves.is_multiple_of(COUNT_EVERY) || position.question().is_none() {
            for (player, deck) in Id::PLAYERS.into_iter().zip(decks) {
                assert_eq!(position.count_cards(player), Ok(deck.len()));
            }
            if clones {
                position = position.clone();
            }
        }
        let Some(&answer) = position.moves().choose(&mut random) else { break };
        position.moves().hash(&mut digest);
        position.play(answer);
    }
    assert!(position.outcome().is_some(), "nobody is asked, and the game is not over");
    (Id::PLAYERS.map(|player| position.life(player)), position.turn_number()).hash(&mut digest);
    Played { digest: digest.finish(), overflow: position.overflow() }
}
