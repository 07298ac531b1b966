//! Opening hands, kept and played out: the mulligan scorer's data.

use std::ops::Range;

use anyhow::{Context, Result};
use deckpilot_sim::Move;
use rand::RngExt;

use super::learning::Coach;
use super::playout::{play_out, reshuffled};
use super::tensors::Tensors;
use super::{FIRST_TRAINING_SEED, fastest, mulligans, teacher, training_rng, variety};
use crate::goldfish::{Offer, Setup, Waiting};
use crate::model::GoldfishModel;
use crate::model::released_features::goldfish::{Featurizer, Keep};
use crate::protocol::Card;

/// Each hand's number of mulligans is drawn from these.
const MULLIGAN_MIX: [u8; 10] = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3];

/// For each seed, a hand is kept and then played `repeats` times with the rest of the library
/// reshuffled.
///
/// - `result` is the mean turn.
/// - `predicted` is the turn that the model's scorer expects, if it has one.
pub fn record(
    base: &Setup,
    model: &GoldfishModel,
    teacher: Option<&Coach>,
    seeds: Range<u64>,
    repeats: u32,
) -> Result<Tensors> {
    Tensors::of_seeds(seeds, |seed| record_hand(base, model, teacher, seed, repeats))
}

fn record_hand(
    base: &Setup,
    model: &GoldfishModel,
    teacher: Option<&Coach>,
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
    let setup = Setup::new(&deck, rng.random())?;
    let mulligans = MULLIGAN_MIX[rng.random_range(0..MULLIGAN_MIX.len())];
    let mut game = variety::deal(&setup, seed, mulligans);
    let (mut hand, mut bottom) = (game.state().hand, Vec::new());
    game.make(Move::Yes);
    let mut coach = teacher.filter(|_| mulligans > 0).map(|teacher| teacher.for_list(&setup));
    for _ in 0..mulligans {
        let Waiting::Choice(offer) = game.waiting() else { break };
        let Offer { request, plays } = *offer;
        // Half of the teacher's picks are left to chance, so that the scorer learns poor keeps too.
        let pick = match &mut coach {
            Some(coach) if rng.random() => fastest(&teacher::rate_plays(coach, &game, &plays)),
            _ => rng.random_range(0..plays.len()),
        };
        let name = request.options[pick].card.as_ref().map(|card| &card.name);
        bottom.extend(hand.iter().position(|it| Some(&it.name) == name).map(|it| hand.remove(it)));
        game.make(plays[pick]);
    }
    let keep = keep_of(&model.featurizer, &hand, &bottom);

    let mut total_turns = 0.0;
    for _ in 0..repeats {
        total_turns += f32::from(play_out(model, reshuffled(&game, mulligans.into(), &mut rng))?);
    }

    let mut tensors = Tensors::default();
    let rows = model.featurizer.keeps(std::slice::from_ref(&keep), setup.on_the_play);
    tensors.push_bits("keeps", &rows);
    tensors.push_floats("result", &[total_turns / repeats as f32]);
    if let Some(scorer) = &model.scorer {
        let predicted = scorer.rate(&model.featurizer, &keep, 0, setup.on_the_play)?[0].turn;
        tensors.push_floats("predicted", &[predicted]);
    }
    Ok(tensors)
}

fn keep_of(featurizer: &Featurizer, kept: &[Card], bottom: &[Card]) -> Keep {
    let counts = |zone: &[Card]| featurizer.known.counts(zone.iter().map(|card| (&*card.name, 1)));
    Keep { kept: counts(kept), bottom: counts(bottom) }
}

/// The expected result of a mulligan to six, five and four, by the model's scorer.
pub fn scorer_mulligan_turns(
    setup: &Setup,
    model: &GoldfishModel,
    seeds: Range<u64>,
) -> Result<[f32; 3]> {
    let scorer = model.scorer.as_ref().context("the model has no mulligan scorer")?;
    mulligans::expected_turns(seeds, |seed, mulligans| {
        let dealt = variety::deal(setup, seed, mulligans).state().hand;
        let hand = keep_of(&model.featurizer, &dealt, &[]);
        let keeps = scorer.rate(&model.featurizer, &hand, mulligans.into(), setup.on_the_play)?;
        Ok(keeps.iter().map(|rated| rated.turn).fold(f32::INFINITY, f32::min))
    })
}
