//! Plays random games, and fails if one panics, hangs, loses a card or differs when replayed.
//!
//! `cargo run --release -p deckpilot-sim --example soak -- GAMES SEED LISTS [STORE]`
//!
//! A quarter of the games are between the lists in the folder LISTS. The rest have random decks of
//! the exact cards in STORE, which is the file that `cards import` writes, or of the definitions.

#[path = "../tests/support/lists.rs"]
mod lists;
#[path = "../tests/support/soak.rs"]
mod soak;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Arc;

use deckpilot_cards::{Card, PrintedCard, compile, definitions};
use deckpilot_sim::Pool;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro128PlusPlus;

/// Loading two decks takes as long as several games.
const GAMES_A_PAIRING: usize = 20;

#[derive(serde::Deserialize)]
struct Store {
    cards: Vec<PrintedCard>,
}

fn exact_cards(store: Option<&String>) -> Vec<Arc<Card>> {
    let mut cards: Vec<_> = definitions().collect();
    if let Some(path) = store {
        let text = std::fs::read(path).expect("a readable store");
        let store: Store = serde_json::from_slice(&text).expect("a store of cards");
        cards.extend(store.cards.iter().map(|printed| Arc::new(compile(printed))));
    }
    let is_playable = |card: &Card| {
        let mut pool = Pool::default();
        pool.add(card);
        pool.faults().is_empty()
    };
    cards.retain(|card| card.is_exact() && is_playable(card));
    cards
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [games, seed, folder, ..] = &arguments[..] else {
        eprintln!("usage: soak GAMES SEED LISTS [STORE]");
        return ExitCode::FAILURE;
    };
    let [games, first] = [games, seed].map(|it| it.parse::<u64>().expect("a whole number"));
    let (lists, cards) = (lists::read_lists(folder.as_ref()), exact_cards(arguments.get(3)));
    let (mut failures, mut limits) = (0, BTreeMap::<_, u32>::new());
    for start in (first..first + games).step_by(GAMES_A_PAIRING) {
        let random = &mut Xoshiro128PlusPlus::seed_from_u64(start);
        let is_listed = (start / GAMES_A_PAIRING as u64).is_multiple_of(4);
        let decks = [0; 2].map(|_| match lists.choose(random).filter(|_| is_listed) {
            Some(list) => list.cards.clone(),
            None => soak::random_deck(&cards, random),
        });
        let (pool, faces) = soak::load([&decks[0], &decks[1]]);
        for seed in (start..first + games).take(GAMES_A_PAIRING) {
            let played = catch_unwind(AssertUnwindSafe(|| {
                let played = soak::play(&pool, &faces, seed, false);
                if seed == start {
                    assert_eq!(played, soak::play(&pool, &faces, seed, true));
                }
                played
            }));
            let Ok(played) = played else {
                failures += 1;
                println!("game {seed} failed. `soak {GAMES_A_PAIRING} {start}` plays it again.");
                continue;
            };
            played.overflow.iter_names().for_each(|(it, _)| *limits.entry(it).or_default() += 1);
        }
    }
    let names: Vec<_> = lists.iter().map(|list| list.name.as_str()).collect();
    println!("lists: {}", names.join(", "));
    println!("{games} games, {} cards: {failures} failed", cards.len());
    println!("games that met a limit: {limits:?}");
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
