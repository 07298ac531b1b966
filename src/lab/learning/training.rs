//! A learner at practice: each step plays a stretch of many games, and learns from it once.

use anyhow::Result;
use rayon::prelude::*;

use super::learner::Learner;
use super::matrix::add;
use super::optimizer::Optimizer;
use super::practice::{GAMES, Practice, Tally};
use super::recipe::Recipe;
use crate::lab::self_play::Field;
use crate::protocol::Objective;

/// The rate rises over this many steps after each start, while the optimizer's memory fills.
const WARM_UP_STEPS: f32 = 50.0;
const MOST_RIVALS: usize = 16;

pub struct Training<'a> {
    pub learner: Learner,
    objective: Objective,
    practices: Vec<Practice<'a>>,
    optimizer: Optimizer,
    /// The learner as it was, the earliest first. They keep it from forgetting how to beat them.
    rivals: Vec<Learner>,
    steps: usize,
}

impl<'a> Training<'a> {
    pub fn new(learner: Learner, field: &'a Field, first_seed: u64, threads: usize) -> Self {
        let count = threads.max(Recipe::of(field.objective).least_practices) as u64;
        let seeds = (0..count).map(|index| first_seed + index * GAMES as u64);
        Self {
            practices: seeds.map(|seed| Practice::new(field, seed, count * GAMES as u64)).collect(),
            optimizer: Optimizer::new(&learner.weights),
            objective: field.objective,
            learner,
            rivals: Vec::new(),
            steps: 0,
        }
    }

    /// A full pool loses every other rival, so that it spans the whole run.
    pub fn add_rival(&mut self) -> Result<()> {
        if self.rivals.len() == MOST_RIVALS {
            self.rivals = std::mem::take(&mut self.rivals).into_iter().step_by(2).collect();
        }
        if self.objective == Objective::Duel {
            self.rivals.push(Learner::new(self.learner.weights.clone())?);
        }
        Ok(())
    }

    /// `done` is the share of the run that is over. The rate falls from `first_rate` to nothing.
    pub fn step(&mut self, first_rate: f32, done: f32) -> Tally {
        let [first, last] = Recipe::of(self.objective).entropy_bonus;
        let bonus = first * (last / first).powf(done);
        self.steps += 1;
        let (learner, rivals, steps) = (&self.learner, &self.rivals, self.steps);
        let practise = |(index, practice): (usize, &mut Practice)| {
            let rival = (steps + index).checked_rem(rivals.len()).map(|place| &rivals[place]);
            practice.gradient(learner, rival, bonus)
        };
        let practices = self.practices.par_iter_mut().enumerate().with_max_len(1);
        // They are added in order, so that the same games give the same weights.
        let mut parts = practices.map(practise).collect::<Vec<_>>().into_iter();
        let (mut gradient, mut tally) = parts.next().expect("there are practices");
        for (more, counts) in parts {
            gradient
                .0
                .iter_mut()
                .zip(more.0)
                .for_each(|(sum, it)| add(&mut sum.values, &it.values));
            tally += counts;
        }
        let warmth = (steps as f32 / WARM_UP_STEPS).min(1.0);
        self.optimizer.step(
            &mut self.learner.weights,
            gradient,
            first_rate * warmth * (1.0 - done),
        );
        tally
    }
}
