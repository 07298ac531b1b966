use super::learning::Coach;
use super::lessons::{Method, record};
use super::*;
use crate::deck::Deck;
use crate::goldfish::{Game, Setup};
use crate::model::GoldfishModel;

const SEED: u64 = FIRST_TRAINING_SEED;

fn madness() -> Setup {
    Setup::new(&Deck::madness(), true).unwrap()
}

#[test]
fn the_teacher_plays_well_and_stays_short_of_what_only_a_cheat_could_reach() {
    let (coach, setup) = (Coach::new(None).unwrap(), madness());
    let mut coach = coach.for_list(&setup);
    let turns = (0..200).map(|seed| f64::from(teacher::play(&mut coach, Game::new(&setup, seed))));
    let mean = turns.sum::<f64>() / 200.0;
    assert!((4.4..5.2).contains(&mean), "{mean}");
}

#[test]
fn a_reshuffle_is_independent_of_the_old_order() {
    let setup = madness();
    let hands_ahead = |game: &Game| {
        let mut hands = Vec::new();
        playout::reshuffled(game, 0, &mut training_rng(7)).play(|request| {
            hands.push(Vec::from_iter(request.state.hand.iter().map(|card| card.name.clone())));
            0
        });
        hands
    };
    let dealt = variety::deal(&setup, 1, 0);
    let other_order = playout::reshuffled(&dealt, 0, &mut training_rng(8));
    assert!(hands_ahead(&dealt).len() > 10);
    assert_eq!(hands_ahead(&dealt), hands_ahead(&other_order));
}

#[test]
fn shards_join_to_the_whole() {
    let model = GoldfishModel::madness().unwrap();
    let run = |seeds| record(&madness(), &model.featurizer, Method::Sample(&model), seeds).unwrap();
    let mut joined = run(SEED..SEED + 2);
    assert_ne!(joined, run(SEED + 2..SEED + 4));
    joined.append(run(SEED + 2..SEED + 5));
    assert_eq!(joined, run(SEED..SEED + 5));
}
