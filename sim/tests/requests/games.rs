//! Games on the simulator's own table, with random decks and random answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use deckpilot_cards::{Catalog, Colors, Types, definitions};
use deckpilot_protocol::DeckCounts;
use deckpilot_sim::compare::{Decided, Record};
use deckpilot_sim::{Asked, Cards, Outcome, Settings, Table};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus as Random;

const BASICS: [&str; 5] = ["Plains", "Island", "Swamp", "Mountain", "Forest"];
const FIRST_SEED: u64 = 1 << 32;

/// `GAMES` in the environment asks for more than the usual number.
pub fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let count = std::env::var("GAMES").map_or(usual, |count| count.parse().unwrap());
    FIRST_SEED..FIRST_SEED + count
}

/// Two colours, of the written definitions.
fn random_deck(random: &mut Random) -> DeckCounts {
    let all: Vec<_> = definitions().collect();
    let picks = [0; 2].map(|_| random.random_range(0..BASICS.len()));
    let colors = Colors::from_bits_retain(1 << picks[0] | 1 << picks[1]);
    let mut deck = BTreeMap::new();
    picks.iter().for_each(|pick| *deck.entry(BASICS[*pick].to_owned()).or_default() += 12);
    while deck.values().sum::<u32>() < 60 {
        let card = all.choose(random).unwrap();
        let front = &card.faces[0];
        let fits = front.cost.iter().all(|cost| colors.contains(cost.colors()));
        if fits && (!front.types.contains(Types::LAND) || random.random_ratio(1, 3)) {
            *deck.entry(card.name()).or_default() += 2;
        }
    }
    Arc::new(deck)
}

/// Every request has been through JSON.
pub fn play(seed: u64) -> (Cards, Record) {
    let mut random = Random::seed_from_u64(seed);
    let (catalog, mut cards) = (Catalog::built_in(), Cards::default());
    let decks = [0; 2].map(|_| random_deck(&mut random));
    let [first, second] = decks.each_ref().map(|deck| cards.add_deck(&catalog, deck));
    let settings =
        Settings { host_limits: seed.is_multiple_of(4), unfolded: true, ..Settings::default() };
    let mut table = Table::deal(&cards, [&first, &second], seed, settings).unwrap();
    let mut decisions = Vec::new();
    while let Some(Asked { seat, request }) = table.asked() {
        let request: deckpilot_protocol::Request =
            serde_json::from_str(&serde_json::to_string(&request).unwrap()).unwrap();
        // Keeping a hand is first, and makes for a fuller game.
        let keeps = request.state.mulligans > 0 && request.state.step.is_none();
        let choice = if keeps { 0 } else { random.random_range(0..request.options.len()) };
        table.answer(choice).unwrap();
        decisions.push(Decided { seat, request, choice });
    }
    let winner = match table.position().outcome() {
        Some(Outcome::Won(player)) => Some(player.index()),
        _ => None,
    };
    drop(table);
    (cards, Record { decks, decisions, winner })
}
