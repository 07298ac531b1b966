//! The teacher: a value of afterstates, learnt by TD(λ). It is given positions, which hold no
//! library order.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use rand::RngExt;

use super::search::{afterstates, life_to_burn, plays_to_kill};
use super::teacher_inputs::{input_count, inputs};
use super::tensors::{self, Tensors};
use super::value_net::ValueNet;
use super::{fastest, training_rng, variety};
use crate::card_text::tron;
use crate::deck::Goal;
use crate::goldfish_sim::cards::CardId;
use crate::goldfish_sim::{Game, Move, Moves, Position, Setup, Step};

const LEARNING_RATE: f32 = 0.002;
const LAMBDA: f32 = 0.5;
const EXPLORE_ONE_IN: u32 = 40;
/// In turns: what a certain kill gains over one that the network only expects, and what each play
/// on the way costs.
const CERTAIN_KILL: f32 = 0.25;
const PER_PLAY: f32 = 0.02;
/// In turns: what a play gains by ending the game there and then.
const IMMEDIATE_KILL: f32 = 0.4;
/// In turns: what taking no card loses, so that a look takes a payoff when nothing helps.
const EMPTY_HANDED: f32 = 0.05;

/// In turns, for each of Tron's seven mana that is spent when it is assembled. Without it a search
/// would be left to the last moment, which is as fast, and leaves no mana for a payoff.
const PER_MANA_SHORT: f32 = 0.03;
const TRON_MANA: usize = 7;

pub struct Teacher {
    net: ValueNet,
}

impl Teacher {
    pub fn new(seed: u64) -> Self {
        Self { net: ValueNet::random(input_count(), &mut training_rng(seed)) }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let weights = tensors::read_floats(path, "weights")?;
        let net = ValueNet::from_weights(input_count(), &weights);
        Ok(Self {
            net: net.with_context(|| {
                format!("{} is a teacher for another version of the simulator", path.display())
            })?,
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut tensors = Tensors::default();
        tensors.push_floats("weights", &self.net.weights());
        tensors.save(path)
    }

    /// The turn on which it expects to win from an afterstate.
    pub fn value(&self, position: &Position) -> f32 {
        let turn = f32::from(position.turn);
        match position.result() {
            Some(result) => f32::from(result) + PER_MANA_SHORT * mana_short(position),
            None if life_to_burn(position) <= 0 => turn,
            None => turn + self.net.predict(&inputs(position).0).max(1e-3),
        }
    }

    /// The value of any position: at a decision within a play, that of its best move.
    pub fn outlook(&self, position: &Position) -> f32 {
        match position.step {
            Step::Main | Step::Draw(_) | Step::Over => self.value(position),
            _ => self.best_afterstate(position, &position.moves()).1,
        }
    }

    fn best_afterstate(&self, position: &Position, moves: &[Move]) -> (Position, f32) {
        let mut best = (position.clone(), f32::INFINITY);
        for &candidate in moves {
            afterstates(position, candidate, &mut |after| {
                let value = self.value(after);
                if value < best.1 {
                    best = (after.clone(), value);
                }
            });
        }
        best
    }

    /// The expected turn after each move. Certain kills are found by search, and the quickest ranks
    /// first.
    pub fn rate_moves(&self, position: &Position, moves: &[Move]) -> Vec<f32> {
        let turn = f32::from(position.turn);
        let rate = |&candidate: &Move| {
            let mut best = f32::INFINITY;
            afterstates(position, candidate, &mut |after| {
                let is_play = candidate != Move::Pass;
                best = best.min(match plays_to_kill(after, position.turn) {
                    _ if is_play && after.step == Step::Over && after.has_reached_goal() => {
                        turn - IMMEDIATE_KILL
                    }
                    Some(plays) => {
                        turn - (CERTAIN_KILL - PER_PLAY * f32::from(plays + u8::from(is_play)))
                            .max(PER_PLAY)
                    }
                    None => self.second_look(after, position.turn),
                });
            });
            best + if candidate == Move::Done { EMPTY_HANDED } else { 0.0 }
        };
        moves.iter().map(rate).collect()
    }

    /// Averages the network's opinion of a position with its opinion of the best next play, which
    /// cancels noise.
    fn second_look(&self, position: &Position, turn: u8) -> f32 {
        let value = self.value(position);
        if position.step != Step::Main || position.turn != turn {
            return value;
        }
        0.25 * value + 0.75 * self.best_afterstate(position, &position.moves()).1
    }

    /// The expected result of going to each mulligan: index 0 is six cards.
    pub fn mulligan_turns(&self, setup: &Setup, seeds: Range<u64>) -> [f32; 3] {
        let best_keep = |seed, mulligans| {
            let mut game = variety::deal(setup, seed, mulligans);
            game.position.make(Move::Keep);
            Ok(self.outlook(&game.position))
        };
        super::mulligans::expected_turns(seeds, best_keep).expect("the teacher cannot fail")
    }

    /// One game at full strength.
    pub fn play(&self, setup: &Setup, seed: u64, mulligan_turns: [f32; 3]) -> u8 {
        let mut game = Game::new(setup, seed);
        while let Some(moves) = game.next_choice() {
            let position = &game.position;
            game.make(match position.step {
                Step::Mulligan => {
                    let keep = self.best_afterstate(position, &[Move::Keep]).1;
                    let better = mulligan_turns
                        .get(usize::from(position.mulligans))
                        .is_some_and(|&turn| turn < keep);
                    if better { Move::Mulligan } else { Move::Keep }
                }
                _ => moves[fastest(&self.rate_moves(position, &moves))],
            });
        }
        game.result()
    }

    /// Learns from one game. `progress` runs from 0 to 1 over the whole of training.
    pub fn practise(&mut self, base: &Setup, seed: u64, progress: f32) {
        let mut rng = training_rng(seed);
        let setup = variety::vary_setup(base, &mut rng);
        let mulligans = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][rng.random_range(0..10)];
        let mut position = variety::deal(&setup, seed, mulligans).position;
        let mut moves = Moves::from_slice(&[Move::Keep]);
        // Each afterstate, the value of the best one on offer, and whether another was taken to
        // explore.
        let mut path: Vec<(Position, f32, bool)> = Vec::new();
        while position.step != Step::Over {
            let (best, value) = self.best_afterstate(&position, &moves);
            let explored = moves.len() > 1 && rng.random_ratio(1, EXPLORE_ONE_IN);
            position = match explored {
                true => {
                    self.best_afterstate(&position, &[moves[rng.random_range(0..moves.len())]]).0
                }
                false => best,
            };
            path.push((position.clone(), value, explored));
            while let Step::Draw(_) = position.step {
                let cards =
                    if position.library.total() > 0 { position.library } else { position.bottom };
                position.draw(cards.copies().nth(rng.random_range(0..cards.total().max(1))));
            }
            moves = position.moves();
        }
        let mut target = self.value(&position);
        for (position, best_value, explored) in path.iter().rev() {
            if position.step != Step::Over && life_to_burn(position) > 0 {
                let rate = LEARNING_RATE * (1.01 - progress);
                self.net.learn(&inputs(position).0, target - f32::from(position.turn), rate);
            }
            target =
                if *explored { *best_value } else { (1.0 - LAMBDA) * best_value + LAMBDA * target };
        }
    }
}

fn mana_short(position: &Position) -> f32 {
    if position.goal != Goal::Tron || !position.has_reached_goal() {
        return 0.0;
    }
    let extra = |card| {
        CardId::TRON
            .iter()
            .position(|&land| land == card)
            .map_or(0, |piece| tron::EXTRA_MANA[piece])
    };
    let untapped = position.lands().filter(|land| !land.tapped);
    TRON_MANA.saturating_sub(untapped.map(|land| 1 + extra(land.card)).sum()) as f32
}
