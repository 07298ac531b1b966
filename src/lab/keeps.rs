//! Opening hands, kept and played out: the mulligan scorer's data.

use std::ops::Range;

use anyhow::{Context, Result};
use rand::{Rng, RngExt};

use super::playout::play_out;
use super::teacher::Teacher;
use super::tensors::Tensors;
use super::{FIRST_TRAINING_SEED, fastest, mulligans, training_rng, variety};
use crate::goldfish_sim::cards::{CardId, Counts};
use crate::goldfish_sim::{Game, Move, Position, Setup, Step};
use crate::model::GoldfishModel;
use crate::model::released_features::goldfish::{Featurizer, Keep};

/// Each hand's number of mulligans is drawn from these.
const MULLIGAN_MIX: [u8; 10] = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3];

/// For each seed, a hand is kept and then played `repeats` times with the rest of the library
/// reshuffled.
///
/// - `result` is the mean turn.
/// - `steadied` is that less the luck of the draws, as the teacher judges it. It has the same
///   expectation, and a fraction of the noise.
/// - `predicted` is the turn that the model's scorer expects, if it has one.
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
    let mut rng = training_rng(seed);
    // Training must meet every card that the model knows. Evaluation is about the list as it is.
    let deck = if seed >= FIRST_TRAINING_SEED {
        variety::with_absent_spells(&base.deck, &mut rng)
    } else {
        base.deck.clone()
    };
    let setup = Setup { on_the_play: rng.random(), deck, ..base.clone() };
    let mulligans = MULLIGAN_MIX[rng.random_range(0..MULLIGAN_MIX.len())];
    let mut game = variety::deal(&setup, seed, mulligans);
    game.make(Move::Keep);
    let bottom = put_on_bottom(&mut game, teacher, &mut rng);
    let keep = keep_of(&model.featurizer, game.position.hand, bottom);

    let mut total_turns = 0.0;
    let mut total_luck = 0.0;
    for _ in 0..repeats {
        let mut trial = game.clone();
        trial.reshuffle(&mut rng);
        let turn = play_out(model, &mut trial, |position, card| {
            total_luck += teacher.map_or(0.0, |teacher| luck_of_draw(teacher, position, card));
        })?;
        total_turns += f32::from(turn);
    }

    let mut tensors = Tensors::default();
    let rows = model.featurizer.keeps(std::slice::from_ref(&keep), setup.on_the_play);
    tensors.push_bits("keeps", &rows);
    tensors.push_floats("result", &[total_turns / repeats as f32]);
    tensors.push_floats("steadied", &[(total_turns - total_luck) / repeats as f32]);
    if let Some(scorer) = &model.scorer {
        let predicted = scorer.rate(&model.featurizer, &keep, 0, setup.on_the_play)?[0].turn;
        tensors.push_floats("predicted", &[predicted]);
    }
    Ok(tensors)
}

/// Makes the picks that the mulligans call for, and gives the cards picked.
fn put_on_bottom(game: &mut Game, teacher: Option<&Teacher>, rng: &mut impl Rng) -> Counts {
    let mut bottom = Counts::default();
    while let Step::Bottom(_) = game.position.step {
        let moves = game.position.moves();
        // Half of the teacher's picks are left to chance, so that the scorer learns poor keeps too.
        let pick = match teacher {
            Some(teacher) if rng.random() => fastest(&teacher.rate_moves(&game.position, &moves)),
            _ => rng.random_range(0..moves.len()),
        };
        if let Move::Choose(card) = moves[pick] {
            bottom[card] += 1;
        }
        game.make(moves[pick]);
    }
    bottom
}

fn keep_of(featurizer: &Featurizer, kept: Counts, bottom: Counts) -> Keep {
    let counts = |zone: Counts| featurizer.known.counts(zone.copies().map(|card| (card.name(), 1)));
    Keep { kept: counts(kept), bottom: counts(bottom) }
}

/// How much later this draw makes the win than the average draw would. Its expectation is zero for
/// any teacher.
pub(super) fn luck_of_draw(teacher: &Teacher, position: &Position, drawn: CardId) -> f32 {
    if position.is_looking() {
        // The teacher cannot value a position in the middle of looking at cards.
        return 0.0;
    }
    let library_size = position.library.total() as f32;
    let surprise = |card: CardId| {
        let probability = f32::from(position.library[card]) / library_size;
        let mut after = position.clone();
        after.draw(Some(card));
        (f32::from(card == drawn) - probability) * teacher.outlook(&after)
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
    mulligans::expected_turns(seeds, |seed, mulligans| {
        let dealt = variety::deal(setup, seed, mulligans).position.hand;
        let hand = keep_of(&model.featurizer, dealt, Counts::default());
        let keeps = scorer.rate(&model.featurizer, &hand, mulligans.into(), setup.on_the_play)?;
        Ok(keeps.iter().map(|rated| rated.turn).fold(f32::INFINITY, f32::min))
    })
}
