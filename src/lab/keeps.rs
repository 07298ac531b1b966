//! Opening hands, kept and played out: the mulligan scorer's data.

use std::ops::Range;

use anyhow::{Context, Result};
use rand::RngExt;

use super::lessons::finish;
use super::teacher::Teacher;
use super::tensors::Tensors;
use super::{FIRST_TRAINING_SEED, chance, fastest, variety};
use crate::goldfish_sim::cards::{CardId, Counts};
use crate::goldfish_sim::{Game, Move, Position, Setup, Step};
use crate::model::GoldfishModel;
use crate::model::released_features::goldfish::{Featurizer, Keep};

/// For each seed, a hand is kept and then played `repeats` times with the rest of the library reshuffled.
///
/// `result` is the mean turn. `steadied` is the same less the luck of the draws as the teacher judges it, which has
/// the same expectation and a fraction of the noise. `predicted` is the model's scorer's opinion, if it has one.
pub fn record(
    base: &Setup,
    model: &GoldfishModel,
    teacher: Option<&Teacher>,
    seeds: Range<u64>,
    repeats: u32,
) -> Result<Tensors> {
    Tensors::of_seeds(seeds, |seed| record_hand(base, model, teacher, seed, repeats))
}

fn record_hand(
    base: &Setup,
    model: &GoldfishModel,
    teacher: Option<&Teacher>,
    seed: u64,
    repeats: u32,
) -> Result<Tensors> {
    let mut rng = chance(seed);
    // Training hands hold every card that the model knows. A check of the scorer is about the list itself.
    let deck = if seed >= FIRST_TRAINING_SEED {
        variety::with_guests(&base.deck, &mut rng)
    } else {
        base.deck.clone()
    };
    let setup = Setup { on_the_play: rng.random(), deck, ..base.clone() };
    let mut game =
        variety::deal(&setup, seed, [0, 0, 0, 0, 1, 1, 1, 2, 2, 3][rng.random_range(0..10)]);
    let mut bottom = Counts::default();
    game.make(Move::Keep);
    while let Step::Bottom(_) = game.position.step {
        // The scorer must rank poor keeps as well as good ones.
        let moves = game.position.moves();
        let wise = teacher
            .filter(|_| rng.random())
            .map(|teacher| fastest(&teacher.rate_moves(&game.position, &moves)));
        let pick = moves[wise.unwrap_or_else(|| rng.random_range(0..moves.len()))];
        if let Move::Choose(card) = pick {
            bottom[card] += 1;
        }
        game.make(pick);
    }
    let keep = keep_of(&model.featurizer, game.position.hand, bottom);
    let (mut results, mut luck) = (0.0, 0.0);
    for _ in 0..repeats {
        let mut trial: Game = game.clone();
        trial.reshuffle(&mut rng);
        results += f32::from(finish(model, &mut trial, |position, card| {
            luck += teacher.map_or(0.0, |teacher| luck_of_draw(teacher, position, card));
        })?);
    }
    let mut tensors = Tensors::default();
    tensors.push_rows(
        "keeps",
        &model.featurizer.keeps(std::slice::from_ref(&keep), setup.on_the_play),
    );
    tensors.push_floats("result", &[results / repeats as f32]);
    tensors.push_floats("steadied", &[(results - luck) / repeats as f32]);
    if let Some(scorer) = &model.scorer {
        tensors.push_floats(
            "predicted",
            &[scorer.rate(&model.featurizer, &keep, 0, setup.on_the_play)?[0].1],
        );
    }
    Ok(tensors)
}

fn keep_of(featurizer: &Featurizer, kept: Counts, bottom: Counts) -> Keep {
    let counts = |zone: Counts| featurizer.known.counts(zone.copies().map(|card| (card.name(), 1)));
    Keep { kept: counts(kept), bottom: counts(bottom) }
}

/// How much later this draw makes the win than the average draw would. Its expectation is zero for any teacher.
pub(super) fn luck_of_draw(teacher: &Teacher, position: &Position, drawn: CardId) -> f32 {
    if position.is_looking() {
        // The teacher has no opinion of a look that is half done.
        return 0.0;
    }
    let size = position.library.total() as f32;
    let surprise = |card: CardId| {
        let mut after = position.clone();
        after.draw(Some(card));
        (f32::from(card == drawn) - f32::from(position.library[card]) / size)
            * teacher.outlook(&after)
    };
    position.library.distinct().map(surprise).sum()
}

/// The expected result of a mulligan to six, five and four, by the model's scorer.
pub fn scorer_mulligan_turns(
    setup: &Setup,
    model: &GoldfishModel,
    seeds: Range<u64>,
) -> Result<[f32; 3]> {
    let scorer = model.scorer.as_ref().context("the model has no mulligan scorer")?;
    mulligan_turns(seeds, |seed, mulligans| {
        let hand = keep_of(
            &model.featurizer,
            variety::deal(setup, seed, mulligans).position.hand,
            Counts::default(),
        );
        let keeps = scorer.rate(&model.featurizer, &hand, mulligans.into(), setup.on_the_play)?;
        Ok(keeps.iter().map(|&(_, turn)| turn).fold(f32::INFINITY, f32::min))
    })
}

/// Works up from four cards, which are always kept: each hand is worth its best keep or one more mulligan.
pub(super) fn mulligan_turns(
    seeds: Range<u64>,
    best_keep: impl Fn(u64, u8) -> Result<f32>,
) -> Result<[f32; 3]> {
    let mut turns = [0.0; 3];
    let mut another_mulligan = f32::INFINITY;
    for mulligans in (1..=3).rev() {
        let worth = seeds
            .clone()
            .map(|seed| Ok(f64::from(best_keep(seed, mulligans)?.min(another_mulligan))));
        another_mulligan = (worth.sum::<Result<f64>>()? / (seeds.end - seeds.start) as f64) as f32;
        turns[usize::from(mulligans) - 1] = another_mulligan;
    }
    Ok(turns)
}
