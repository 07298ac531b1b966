use deckpilot_cards::Catalog;
use deckpilot_sim::features::{self, CARD, Observation};
use deckpilot_sim::{Cards, Position, Settings};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::embedder::Embedder;
use super::learner::Learner;
use super::loss::Targets;
use super::matrix::{Matrix, add_transposed_product};
use super::network::{Network, Outputs, Positions};
use super::optimizer::Optimizer;
use super::returns::{self, Step};
use super::teacher::{self, Fork};
use super::weights::{Backward, Gradient, Weights};
use crate::lab::self_play::{Dealt, Ending};
use crate::lab::{FIRST_TRAINING_SEED, training_rng};
use crate::model::GeneralModel;
use crate::model::general::batch::Batch;
use crate::model::general::files::GeneralFiles;
use crate::model::general::pace;
use crate::model::general::stored_weights::StoredWeights;
use crate::protocol::Objective::{Duel, Goldfish};

struct Sample {
    /// The last is the deck's.
    rows: Vec<[u8; CARD]>,
    seen: Vec<Observation>,
}

impl Sample {
    /// Every ninth position of a game of random moves.
    fn new() -> Self {
        let names = ["Mountain", "Mountain", "Lightning Bolt", "Guttersnipe", "Voldaren Epicure"];
        let (catalog, mut cards) = (Catalog::built_in(), Cards::default());
        let deck = names.map(|name| cards.add(&catalog, name)).repeat(8);
        let mut rows = features::card_rows(cards.pool());
        rows.push(features::deck_row(&rows, &deck));
        let seed = FIRST_TRAINING_SEED;
        let mut position =
            Position::deal(cards.pool(), [&deck, &deck], seed, Settings::default()).unwrap();
        let mut random = training_rng(seed);
        let next = || {
            let (answer, mut seen) = (*position.moves().choose(&mut random)?, Default::default());
            position.observe(&mut seen);
            position.play(answer);
            Some(seen)
        };
        Self { rows, seen: std::iter::from_fn(next).step_by(9).take(7).collect() }
    }

    fn deck_row(&self) -> u32 {
        self.rows.len() as u32 - 1
    }

    /// The outputs, and the gradient of their sum with the factors of [`factor`].
    fn pass(&self, weights: &Weights) -> (Outputs, Gradient) {
        let (embedder, network) =
            (Embedder::find(weights).unwrap(), Network::find(weights).unwrap());
        let (mut embedded, mut positions) = (embedder.begin(weights), Positions::default());
        for seen in &self.seen {
            positions.push(seen, self.deck_row(), &mut embedded, &self.rows);
            embedder.read_waiting(weights, &mut embedded);
        }
        let pass = network.forward(weights, &positions, &embedded.values);
        let factors =
            |of: &Matrix| Matrix { width: 1, values: (0..of.height()).map(factor).collect() };
        let slopes = Outputs {
            logits: factors(&pass.outputs.logits),
            values: factors(&pass.outputs.values),
        };
        let (mut gradient, mut of_cards) = (weights.zero_gradient(), embedded.values.zeros_like());
        let mut back = Backward { weights, gradient: &mut gradient };
        network.backward(&mut back, &positions, &pass, &slopes, &mut of_cards);
        embedder.backward(&mut back, &embedded, &of_cards);
        (pass.outputs, gradient)
    }

    fn loss(&self, weights: &Weights) -> f32 {
        let Outputs { logits, values } = self.pass(weights).0;
        let weighted = [logits, values].map(|it| it.values.into_iter().enumerate());
        weighted.into_iter().flatten().map(|(index, output)| factor(index) * output).sum()
    }
}

fn factor(index: usize) -> f32 {
    [1.0, -0.5, 0.25][index % 3]
}

fn shipped() -> Weights {
    Weights::new(StoredWeights::new(GeneralFiles::shipped(Duel).unwrap()).unwrap().tensors())
}

#[test]
fn the_learner_and_the_onnx_files_give_the_same_outputs() {
    let (sample, model, mut batch) =
        (Sample::new(), GeneralModel::shipped(Duel).unwrap(), Batch::default());
    sample.seen.iter().for_each(|seen| batch.push(seen, sample.deck_row()));
    model.evaluate(&model.embed(&sample.rows).unwrap(), &mut batch).unwrap();
    let Outputs { logits, values } = sample.pass(&shipped()).0;
    let served: Vec<f32> = (0..batch.len()).flat_map(|it| batch.logits(it)).copied().collect();
    assert!(served.len() == logits.height() && values.height() == 7);
    assert!(served.iter().zip(logits.values).all(|(one, other)| (one - other).abs() < 1e-3));
    for (index, log_odds) in values.values.into_iter().enumerate() {
        assert!((batch.value(index) - 1.0 / (1.0 + (-log_odds).exp())).abs() < 1e-4);
    }
}

#[test]
fn each_matrix_has_the_slope_that_a_small_step_shows() {
    const STEP: f32 = 2e-3;
    let (sample, mut weights) = (Sample::new(), shipped());
    weights.randomize(&mut training_rng(0));
    // With no bias, a row of zeros lies on the rectifier's corner, which has no slope.
    let biases =
        weights.names.iter().zip(&mut weights.matrices).filter(|it| it.0.ends_with("bias"));
    biases.for_each(|(_, bias)| bias.values.fill(0.1));
    for (index, slopes) in sample.pass(&weights).1.0.into_iter().enumerate() {
        let length = slopes.values.iter().map(|it| it * it).sum::<f32>().sqrt();
        let mut loss_after = |step: f32| {
            let values = weights.matrices[index].values.iter_mut();
            values.zip(&slopes.values).for_each(|(value, slope)| *value += step * slope / length);
            sample.loss(&weights)
        };
        let (up, down, _) = (loss_after(STEP), loss_after(-2.0 * STEP), loss_after(STEP));
        let found = (up - down) / (2.0 * STEP);
        assert!((found / length - 1.0).abs() < 0.05, "{}: {found} {length}", weights.names[index]);
    }
}

#[test]
fn a_matrix_steps_downhill_and_about_equally_far_in_every_direction() {
    let mut weights = shipped();
    let index = weights.names.iter().position(|name| name == "token_out.weight").unwrap();
    let (mut gradient, mut random) = (weights.zero_gradient(), training_rng(0));
    for row in gradient.0[index].rows_mut() {
        row.iter_mut()
            .zip(5..)
            .for_each(|(it, size)| *it = random.random_range(-size..=size) as f32);
    }
    let slopes = gradient.0[index].clone();
    weights.matrices[index].scale(0.0);
    Optimizer::new(&weights).step(&mut weights, gradient, 1.0);
    let step = &weights.matrices[index];
    assert!(step.values.iter().zip(slopes.values).map(|(it, slope)| it * slope).sum::<f32>() < 0.0);
    let mut gram = Matrix::zeros(step.width, step.width);
    add_transposed_product(&mut gram, step, step);
    for (column, row) in gram.rows().enumerate() {
        let size = (row[column] / step.height() as f32).sqrt();
        assert!((0.12..0.25).contains(&size), "{size}");
    }
}

#[test]
fn a_return_follows_the_players_own_decisions_in_its_own_game() {
    let returns = |steps: &[(usize, f32, Ending)]| {
        let step = |&(seat, value, ending)| Step { seat, turn: 1, value, ending };
        let found = returns::of(&Vec::from_iter(steps.iter().map(step)), Duel);
        Vec::from_iter(found.into_iter().map(|it| Some((1000.0 * it?.for_value).round() as u32)))
    };
    let on = Ending::NotYet;
    let game =
        [(1, 0.5, on), (0, 0.9, on), (1, 0.2, on), (0, 0.6, Ending::SecondWon), (1, 0.1, on)];
    assert_eq!(returns(&game), [Some(880), Some(90), Some(1000), Some(0), None]);
    assert_eq!(returns(&[(0, 0.5, on), (1, 0.9, on), (0, 0.3, on)]), [Some(300), None, None]);
    assert_eq!(returns(&[(0, 0.9, Ending::Draw)]), [Some(500)]);
    assert_eq!(returns(&[(0, 0.9, Ending::Failed), (0, 0.5, on)]), [None, None]);
}

#[test]
fn against_a_goldfish_a_return_counts_the_turns_to_the_win() {
    let turns_left = |ending| {
        let first = Step { seat: 0, turn: 3, value: 0.0, ending: Ending::NotYet };
        let value = pace::value_of(if ending == Ending::FirstWon { 0.0 } else { 8.0 });
        let found = returns::of(&[first, Step { turn: 5, value, ending, ..first }], Goldfish);
        Vec::from_iter(found.iter().map(|it| pace::turns_left(it.unwrap().for_value).round()))
    };
    assert_eq!(turns_left(Ending::FirstWon), [2.0, 0.0]);
    assert_eq!([Ending::Draw, Ending::SecondWon].map(turns_left), [[10.0, 8.0]; 2]);
}

#[test]
fn the_teacher_plays_both_options_on_the_same_cards() {
    let (catalog, mut cards) = (Catalog::built_in(), Cards::default());
    let deck = ["Mountain", "Guttersnipe"].map(|name| cards.add(&catalog, name)).repeat(20);
    let settings = Settings { asks_each_turn: true, ..Settings::default() };
    let position = Position::deal(cards.pool(), [&deck, &deck], FIRST_TRAINING_SEED, settings);
    let dealt = Dealt { position: position.unwrap(), deck_rows: [0; 2], is_goldfish: false };
    let forks =
        [[0, 1], [1, 0], [1, 1]].map(|options| Fork { dealt: dealt.clone(), options, value: 0.5 });
    let (learner, rows) = (Learner::new(shipped()).unwrap(), features::card_rows(cards.pool()));
    let gains =
        teacher::gains(&forks, &learner, &mut learner.embedder.begin(&learner.weights), &rows);
    assert!(gains[0] != 0.0 && gains[0] == -gains[1] && gains[2] == 0.0, "{gains:?}");
}

#[test]
fn a_lesson_raises_what_did_well() {
    let slopes = |targets: Targets| {
        let mut sums = [0.0; 3];
        let of_value = targets.slopes(&[0.0; 3], 0.0, 0.0, &mut sums);
        (sums.map(|slope| (-slope).partial_cmp(&0.0).unwrap() as i8), of_value < 0.0)
    };
    let won = Some(returns::Return { for_value: 0.9, for_choice: 0.9 });
    let played =
        Targets { choice: 1, policy_weight: 1.0, value_weight: 1.0, later: won, comparison: None };
    assert_eq!(slopes(played), ([-1, 1, -1], true));
    let taught = |gain| Targets { comparison: Some(([0, 2], gain)), ..Targets::default() };
    assert_eq!([0.1, -0.1].map(|gain| slopes(taught(gain)).0), [[1, 0, -1], [-1, 0, 1]]);
}
