use deckpilot_cards::{Card, Zones, definitions};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro128PlusPlus;

use super::*;
use crate::{FaceId, Pool, Settings};

fn row(card: &str) -> [u8; CARD] {
    let mut pool = Pool::default();
    let face = pool.add(&card.parse::<Card>().unwrap());
    card_rows(&pool)[cards::face_row(face) as usize]
}

#[test]
fn a_card_is_seen_by_what_it_does() {
    let zap = |name, damage| {
        row(&format!(
            "({name:?} cost={{R}} types=instant abilities=spell(damage(this {damage} target(0)) targets=creature))"
        ))
    };
    assert_eq!(zap("Zap", 2), zap("Zing", 2));
    assert_ne!(zap("Zap", 2), zap("Zap", 3));
}

#[test]
fn hidden_cards_are_not_seen() {
    let mut pool = Pool::default();
    let cards: Vec<_> = definitions().map(|card| pool.add(&card)).collect();
    let basics: Vec<_> = ["Plains", "Island", "Swamp", "Mountain", "Forest"]
        .map(|name| pool.add(&deckpilot_cards::definition(name).unwrap()))
        .into();
    let (mut seen, mut blind) = (Observation::default(), Observation::default());
    for seed in 0..10 {
        let random = &mut Xoshiro128PlusPlus::seed_from_u64(seed);
        let deck: Vec<_> =
            (0..60).map(|n| *[&basics, &cards][n % 2].choose(random).unwrap()).collect();
        let mut position =
            Position::deal(&pool, [&deck, &deck], seed, Settings::default()).unwrap();
        while let Some(question) = position.question() {
            position.observe(&mut seen);
            assert_eq!(seen.options.len(), position.moves().len());
            seen.write_padded(0, &mut [0; PADDED]);
            // In the middle of a play, cards may be looked at.
            if position.frames.is_empty() && position.permits(question.player).paid.is_empty() {
                let mut other = position.clone();
                let theirs = other.cards(question.player.opponent(), Zones::HAND);
                for id in other.zone(Zones::LIBRARY) | theirs {
                    other.set_card(id, FaceId::UNKNOWN);
                }
                other.game.players.iter_mut().for_each(|it| it.library.shuffle(random));
                other.observe(&mut blind);
                assert_eq!(seen, blind);
            }
            position.play(*position.moves().choose(random).unwrap());
        }
    }
}
