use super::keeps::luck_of_draw;
use super::lessons::{Method, record};
use super::search::plays_to_kill;
use super::teacher::Teacher;
use super::*;
use crate::goldfish_sim::tests::{madness, position};
use crate::goldfish_sim::{Game, Move};
use crate::model::GoldfishModel;

const SEED: u64 = FIRST_TRAINING_SEED;

fn practised(games: u64) -> Teacher {
    let mut teacher = Teacher::new(SEED);
    (0..games)
        .for_each(|game| teacher.practise(&madness(), SEED + game, game as f32 / games as f32));
    teacher
}

#[test]
fn the_teacher_learns_and_stays_short_of_what_only_a_cheat_could_reach() {
    let teacher = practised(20_000);
    let setup = madness();
    let mulligan_turns = teacher.mulligan_turns(&setup, SEED..SEED + 200);
    let mean =
        (0..1000).map(|seed| f64::from(teacher.play(&setup, seed, mulligan_turns))).sum::<f64>()
            / 1000.0;
    assert!((4.5..5.2).contains(&mean), "{mean}");
}

#[test]
fn the_kill_search_finds_the_shortest_line_and_no_false_one() {
    // Bolt and Dart for 4 and 2, Dart again for 2, and the attack for 1.
    let mut position = position(2, &["Flamebreather"], &["Bolt", "Dart"], &[]);
    for (life, plays) in [(1, Some(0)), (5, Some(1)), (9, Some(3)), (10, None)] {
        position.opponent_life = life;
        assert_eq!(plays_to_kill(&position, position.turn), plays, "at {life} life");
    }
}

#[test]
fn the_luck_of_a_draw_averages_to_nothing() {
    let teacher = practised(300);
    let mut position = position(2, &[], &["Bolt"], &[]);
    (0..2).for_each(|_| position.make(Move::Pass));
    let lucks: Vec<f32> =
        position.library.copies().map(|card| luck_of_draw(&teacher, &position, card)).collect();
    assert!(
        lucks.iter().sum::<f32>().abs() < 1e-2 && lucks.iter().any(|luck| luck.abs() > 1e-2),
        "{lucks:?}"
    );
}

#[test]
fn a_reshuffle_is_independent_of_the_old_order() {
    let setup = madness();
    let rest_of_game = |seed, hand_from: &Game| {
        let mut game = Game::new(&setup, seed);
        game.position = hand_from.position.clone();
        game.reshuffle(&mut training_rng(7));
        let mut drawn = Vec::new();
        while let Some(moves) = game.next_choice_watching(|_, card| drawn.push(card)) {
            game.make(moves[0]);
        }
        drawn
    };
    let dealt = variety::deal(&setup, 1, 0);
    assert!(!rest_of_game(1, &dealt).is_empty());
    assert_eq!(rest_of_game(1, &dealt), rest_of_game(2, &dealt));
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
