//! Random games with the defined cards. The `soak` example plays many more.

#[path = "support/soak.rs"]
mod soak;

use deckpilot_cards::definitions;
use deckpilot_sim::limits::{DECK, Overflow};
use deckpilot_sim::{DealError, FaceId, Pool, Position, Settings};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro128PlusPlus;

#[test]
fn every_definition_can_be_played() {
    for card in definitions() {
        let mut pool = Pool::default();
        pool.add(&card);
        assert_eq!(pool.faults(), [""; 0], "{}", card.name());
    }
}

#[test]
fn games_end_with_every_card_and_one_seed_gives_one_game() {
    let cards: Vec<_> = definitions().collect();
    for seed in 0..100 {
        let random = &mut Xoshiro128PlusPlus::seed_from_u64(seed);
        let decks = [0; 2].map(|_| soak::random_deck(&cards, random));
        let (pool, faces) = soak::load([&decks[0], &decks[1]]);
        let played = soak::play(&pool, &faces, seed, false);
        assert!(!played.overflow.contains(Overflow::COST), "seed {seed}");
        assert_eq!(played, soak::play(&pool, &faces, seed, true));
        assert_ne!(played, soak::play(&pool, &faces, seed + 1, false));
    }
}

#[test]
fn a_deck_past_the_limit_is_refused() {
    let (pool, deck) = (Pool::default(), [FaceId::UNKNOWN; DECK + 1]);
    let dealt = Position::deal(&pool, [&deck[1..], &deck], 0, Settings::default());
    assert_eq!(dealt.err(), Some(DealError(DECK + 1)));
}
