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

#[test]
fn a_game_can_stop_once_in_every_turn_even_with_nothing_to_play() {
    let (pool, deck) = (deckpilot_sim::Pool::default(), [deckpilot_sim::FaceId::UNKNOWN; 12]);
    let settings = deckpilot_sim::Settings { asks_each_turn: true, ..Default::default() };
    let mut position = deckpilot_sim::Position::deal(&pool, [&deck, &deck], 0, settings).unwrap();
    let mut stops = Vec::new();
    while let Some(question) = position.question() {
        if position.is_at_first_play() {
            stops.push((position.turns_begun(), question.player.index()));
        }
        let keeps = position.moves().iter().find(|it| **it == deckpilot_sim::Move::Yes);
        position.play(*keeps.unwrap_or(&position.moves()[0]));
    }
    assert_eq!(stops, Vec::from_iter((1..=11).map(|turn| (turn, usize::from(turn % 2 == 0)))));
}
