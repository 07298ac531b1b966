//! What one decision cost, going by its request alone: that is all that the player could see.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::log::MadeChoice;
use crate::arena::statistics::Mean;
use crate::daemon::PilotFactory;
use crate::deck::Deck;
use crate::model::ModelError;
use crate::pilot::search::scale::UNCERTAINTY;
use crate::pilot::search::searcher::{Effort, Searcher};
use crate::protocol::{Action, Decision, ExpectedPlay, Objective, Request};

/// A play that seems to cost less is taken for as good as the best.
const WORTH_A_SECOND_LOOK: f32 = 0.01;
/// A search gives an obvious play only a few samples, which are too few for a graph.
const FOR_THE_CHANCE: Effort = Effort { samples: 64, turns: 2 };
const FOR_A_LOSS: Effort = Effort { samples: 200, turns: 2 };

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Judgement {
    /// With the best play. `None` for a position that the simulator cannot hold.
    pub win_chance: Option<f32>,
    /// `None` for a play that the simulator cannot make.
    pub loss: Option<f32>,
    /// The index of a better option.
    pub better: Option<usize>,
    /// What would follow that option.
    pub line: Vec<ExpectedPlay>,
}

pub struct Judge<'a> {
    pilots: &'a PilotFactory,
}

impl<'a> Judge<'a> {
    /// It judges with the general models of these pilots, at their budget.
    pub fn new(pilots: &'a PilotFactory) -> Self {
        Self { pilots }
    }

    pub fn judge_all(&self, all: &[&MadeChoice], threads: usize) -> Result<Vec<Judgement>> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(pool.install(|| all.par_iter().map(|made| self.judge(made)).collect()))
    }

    pub fn judge(&self, made: &MadeChoice) -> Judgement {
        // The player's clock is not the review's.
        let request = made.request.clone().with_deadline_ms(None).with_clock_ms(None);
        let deck = request.deck.as_ref().and_then(Deck::from_choice);
        let deck = deck.unwrap_or_else(|| Deck::from_counts([]));
        let model = self.pilots.models().and_then(|it| it.searcher_for(Objective::Duel, &deck));
        let searcher = model.as_ref().and_then(|model| model.as_searcher());
        searcher.and_then(|searcher| judge(searcher, request, made.choice)).unwrap_or_default()
    }
}

/// The search finds the best play. That and the player's are then played on the same samples.
fn judge(searcher: &Searcher, request: Request, played: usize) -> Option<Judgement> {
    let Decision { choice: best, win_chance, values, line, .. } =
        unless_it_fails(|| searcher.think(&request))?.decision;
    let (searched, options) = (win_chance?, &request.options);
    let seeming_loss = values.and_then(|values| Some(searched - values[played]?));
    let is_sound = options[played] == options[best]
        || seeming_loss.is_some_and(|loss| loss < WORTH_A_SECOND_LOOK);
    let concedes = options[played].action == Action::Concede;
    let (compared, effort) = match is_sound || concedes {
        true => (&[best][..], FOR_THE_CHANCE),
        false => (&[best, played][..], FOR_A_LOSS),
    };
    let compared = compared.iter().map(|&index| options[index].clone()).collect();
    let results = unless_it_fails(|| searcher.appraise(&request.with_options(compared), effort));
    let mut results = results.unwrap_or_default().into_iter();
    let [mut of_best, of_played] = [(); 2].map(|()| results.next().unwrap_or_default());
    // The search has proved such a win, which a sample that the network plays may miss.
    if searched > 1.0 - UNCERTAINTY {
        of_best.fill(searched);
    }
    let chance = match of_best.is_empty() {
        true => searched,
        false => of_best.iter().sum::<f32>() / of_best.len() as f32,
    };
    let loss = match (is_sound, concedes) {
        (true, _) => Some(0.0),
        (_, true) => Some(chance),
        _ => clear_loss(&of_best, &of_played).map(|loss| loss.min(chance)),
    };
    let better = Some(best).filter(|_| loss > Some(0.0));
    let line = line.filter(|_| better.is_some()).unwrap_or_default();
    Some(Judgement { win_chance: Some(chance), loss, better, line })
}

/// A loss that may be noise counts as none. `None` without samples.
fn clear_loss(of_best: &[f32], of_played: &[f32]) -> Option<f32> {
    let gaps = of_best.iter().zip(of_played).map(|(best, played)| f64::from(best - played));
    let loss = Mean::of(gaps);
    Some(if loss.value > loss.margin? { loss.value as f32 } else { 0.0 })
}

fn unless_it_fails<T>(work: impl FnOnce() -> Result<T, ModelError>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()?.ok()
}
