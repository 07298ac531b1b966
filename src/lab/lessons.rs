//! Games in the simulator, written out as positions with a label for each option.

use std::ops::Range;

use anyhow::{Context, Result};
use deckpilot_sim::Move;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};

use super::learning::{Coach, Lectern};
use super::playout::{deck_of, play_out, reshuffled};
use super::tensors::Tensors;
use super::{fastest, teacher, training_rng, variety};
use crate::goldfish::{Game, Offer, Setup};
use crate::model::released_features::goldfish::{Featurizer, GoldfishInputs};
use crate::model::{GoldfishModel, Scores};
use crate::pilot::Pilot;
use crate::pilot::rules::Rules;
use crate::protocol::{Kind, Request};
use crate::scores::{first_best, softmax};

/// Expert iteration tries every option at no more than this many decisions of a game.
const MAX_SEARCHED_DECISIONS: usize = 8;
/// A decision is obvious when the model gives one option this probability.
const OBVIOUS: f32 = 0.9;

/// Who plays, and what `labels` holds.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    /// `rules` plays. Its choice is labelled 0, and the others 1.
    Clone,
    /// The model plays by sampling. The labels are its logits.
    Sample(&'a GoldfishModel),
    /// The model plays. A label is the mean result of that option, over reshuffles of the unseen
    /// library.
    Rollouts { model: &'a GoldfishModel, reshuffles: u32 },
    /// The model plays, or the teacher if there is none. A label is the teacher's expected turn.
    Distil { student: Option<&'a GoldfishModel>, teacher: &'a Coach },
}

pub fn record(
    base: &Setup,
    featurizer: &Featurizer,
    method: Method,
    seeds: Range<u64>,
) -> Result<Tensors> {
    Tensors::of_seeds(seeds, |seed| record_game(base, featurizer, method, seed))
}

fn record_game(
    base: &Setup,
    featurizer: &Featurizer,
    method: Method,
    seed: u64,
) -> Result<Tensors> {
    let mut rng = training_rng(seed);
    let setup = variety::vary_setup(base, &mut rng);
    let mut game = Game::new(&setup, seed);
    variety::vary_life(&mut game, &mut rng);
    let mut coach = match method {
        Method::Distil { teacher, .. } => Some(teacher.for_list(&setup)),
        _ => None,
    };
    let mut tensors = Tensors::default();
    let mut recorded = 0;
    while let Some(Offer { mut request, plays: mut moves }) = game.next_offer() {
        if request.kind == Kind::Mulligan && rng.random_ratio(1, 3) {
            // The scorer learns from poor keeps too, so the policy must know how to play them.
            game.make(moves[0]);
            continue;
        }
        if !matches!(request.kind, Kind::Mulligan | Kind::Bottom | Kind::Target) {
            variety::vary_request(&mut request, &mut moves, &mut rng);
        }
        let inputs = featurizer.inputs(&request, &deck_of(&request)?);
        let Some(inputs) = inputs.filter(|inputs| inputs.options.len() > 1) else {
            game.make(moves[Rules.choose(&request).choice]);
            continue;
        };
        let moves: Vec<Move> =
            (0..inputs.options.len()).map(|row| moves[inputs.option_of_row[row]]).collect();
        let choice = Choice { game: &game, request: &request, inputs: &inputs, moves: &moves };
        let lesson = Lesson::new(method, coach.as_mut(), choice, recorded, &mut rng)?;
        if let Some(labels) = lesson.labels {
            recorded += 1;
            push_inputs(&mut tensors, &inputs, &labels);
            tensors.push_floats("chosen", &[lesson.chosen as f32]);
            tensors.push_floats("turn", &[game.position.own_turn().into()]);
            tensors.push_floats("turns_left", &[lesson.turns_left]);
        }
        game.make(moves[lesson.chosen]);
    }
    tensors.push_floats("game_length", &[recorded as f32]);
    tensors.push_floats("game_result", &[game.result().unwrap_or_default().into()]);
    Ok(tensors)
}

/// Requests, one per line, as positions whose labels are zero.
pub fn featurize(featurizer: &Featurizer, requests: impl std::io::BufRead) -> Result<Tensors> {
    let mut tensors = Tensors::default();
    for line in requests.lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let inputs = featurizer
            .inputs(&request, &deck_of(&request)?)
            .context("a request is not for the model")?;
        push_inputs(&mut tensors, &inputs, &vec![0.0; inputs.options.len()]);
    }
    Ok(tensors)
}

fn push_inputs(tensors: &mut Tensors, inputs: &GoldfishInputs, labels: &[f32]) {
    tensors.push_bits("global", &inputs.global);
    tensors.push_bits("cards", &inputs.cards);
    tensors.push_bits("options", &inputs.options);
    tensors.push_floats("labels", labels);
    tensors.push_floats("card_count", &[inputs.cards.len() as f32]);
    tensors.push_floats("option_count", &[inputs.options.len() as f32]);
}

/// A point in a game with several distinct options.
#[derive(Clone, Copy)]
struct Choice<'a> {
    game: &'a Game<'a>,
    request: &'a Request,
    inputs: &'a GoldfishInputs,
    /// One for each row of `inputs.options`.
    moves: &'a [Move],
}

struct Lesson {
    /// The row of the option that is played.
    chosen: usize,
    /// One for each row. `None` if the position is not recorded.
    labels: Option<Vec<f32>>,
    /// The value head's estimate, where a model was asked.
    turns_left: f32,
}

impl Lesson {
    fn new(
        method: Method,
        coach: Option<&mut Lectern>,
        choice: Choice,
        recorded: usize,
        rng: &mut impl Rng,
    ) -> Result<Self> {
        let Choice { game, request, inputs, moves } = choice;
        Ok(match method {
            Method::Clone => {
                let chosen = inputs.row_of_option[Rules.choose(request).choice].unwrap_or(0);
                let labels = (0..moves.len()).map(|row| f32::from(row != chosen)).collect();
                Self { chosen: explore(chosen, moves, rng), labels: Some(labels), turns_left: 0.0 }
            }
            Method::Sample(model) => {
                let Scores { logits, turns_left } = model.score(inputs)?;
                let chosen = rng.sample(WeightedIndex::new(softmax(&logits))?);
                Self { chosen, labels: Some(logits), turns_left }
            }
            Method::Rollouts { model, reshuffles } => {
                let Scores { logits, turns_left } = model.score(inputs)?;
                let chosen = first_best(&logits);
                let searched =
                    recorded < MAX_SEARCHED_DECISIONS && softmax(&logits)[chosen] < OBVIOUS;
                let labels =
                    searched.then(|| mean_results(model, choice, reshuffles, rng)).transpose()?;
                Self { chosen, labels, turns_left }
            }
            Method::Distil { student, .. } => {
                let labels =
                    teacher::rate_plays(coach.context("there is no teacher")?, game, moves);
                let chosen = match student {
                    Some(model) => first_best(&model.score(inputs)?.logits),
                    None => fastest(&labels),
                };
                // Attacking with everything is learnt at once, so most attacks are left out.
                let worth_learning = request.kind != Kind::Attack || rng.random_ratio(1, 8);
                Self {
                    chosen: explore(chosen, moves, rng),
                    labels: worth_learning.then_some(labels),
                    turns_left: 0.0,
                }
            }
        })
    }
}

/// Now and then a random move, to reach positions that good play never would but a user may send.
fn explore(chosen: usize, moves: &[Move], rng: &mut impl Rng) -> usize {
    if rng.random_ratio(1, 30) { rng.random_range(0..moves.len()) } else { chosen }
}

/// Every move meets the same reshuffles, so that luck cancels between them.
fn mean_results(
    model: &GoldfishModel,
    Choice { game, request, moves, .. }: Choice,
    reshuffles: u32,
    rng: &mut impl Rng,
) -> Result<Vec<f32>> {
    let mut means = vec![0.0; moves.len()];
    for _ in 0..reshuffles {
        let reshuffled = reshuffled(game, request.state.mulligans, rng);
        for (mean, &candidate) in means.iter_mut().zip(moves) {
            let mut trial = reshuffled.clone();
            trial.make(candidate);
            *mean += f32::from(play_out(model, trial)?) / reshuffles as f32;
        }
    }
    Ok(means)
}
