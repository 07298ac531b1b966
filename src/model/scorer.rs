//! The mulligan scorer: it predicts the mean result of a keep, and weighs the best keep against a mulligan.

use std::cmp::Reverse;

use super::error::ModelError;
use super::manifest::MulliganTurns;
use super::network::{Input, Network};
use super::released_features::goldfish::{Featurizer, Keep};
use crate::card_text::printed;
use crate::protocol::{Action, By, Card, Decision, Kind, Request};
use crate::scores::{first_best, softmax};

const OPENING_HAND: usize = 7;
/// In `scores`, an option that is this many turns slower is e times less likely.
const SCORE_SCALE: f32 = 0.1;

pub struct Scorer {
    pub(super) network: Network,
    mulligan_turns: MulliganTurns,
}

impl Scorer {
    pub(super) fn new(
        network: Network,
        featurizer: &Featurizer,
        turns: MulliganTurns,
    ) -> Result<Self, ModelError> {
        let scorer = Self { network, mulligan_turns: turns };
        scorer.rate(featurizer, &featurizer.blank_keep(), 0, true)?;
        Ok(scorer)
    }

    /// Every way to put `more` of the kept cards on the bottom, with its expected turn.
    pub fn rate(
        &self,
        featurizer: &Featurizer,
        start: &Keep,
        more: u32,
        on_the_play: bool,
    ) -> Result<Vec<(Keep, f32)>, ModelError> {
        let mut keeps = vec![start.clone()];
        for _ in 0..more.min(start.kept.iter().sum()) {
            keeps = keeps.iter().flat_map(one_more_on_the_bottom).collect();
            keeps.sort_unstable();
            keeps.dedup();
        }
        let rows = featurizer.keeps(&keeps, on_the_play);
        let [turns] =
            self.network.run(&[Input { name: "keeps", rows: &rows }], [("turn", keeps.len())])?;
        Ok(keeps.into_iter().zip(turns).collect())
    }

    /// The expected result of one more mulligan. `None` at four cards, which are always kept.
    pub fn mulligan_turn(&self, taken: u32, on_the_play: bool) -> Option<f32> {
        if on_the_play { self.mulligan_turns.play } else { self.mulligan_turns.draw }
            .get(taken as usize)
            .copied()
    }

    pub(super) fn advise(
        &self,
        request: &Request,
        featurizer: &Featurizer,
    ) -> Result<Option<Decision>, ModelError> {
        let state = &request.state;
        let counts =
            |cards: &[Card]| featurizer.known.counts(cards.iter().map(|card| (&*card.name, 1)));
        let mut start = Keep { kept: counts(&state.hand), bottom: counts(&state.picked) };
        let all_known = state.hand.iter().all(|card| featurizer.known.index(&card.name).is_some());
        if !all_known || !(1..=OPENING_HAND).contains(&state.hand.len()) {
            return Ok(None);
        }
        if state.hand.len() == OPENING_HAND {
            // This engine shows the earlier picks in the hand still.
            start
                .kept
                .iter_mut()
                .zip(&start.bottom)
                .for_each(|(kept, picked)| *kept = kept.saturating_sub(*picked));
        }
        let held: u32 = start.kept.iter().sum();
        let owed = held.saturating_sub((OPENING_HAND as u32).saturating_sub(state.mulligans));
        let more =
            if request.kind == Kind::Bottom { owed.max(state.picks_left).max(1) } else { owed };
        let keeps = self.rate(featurizer, &start, more, state.active)?;
        let fastest = |wanted: &dyn Fn(&Keep) -> bool| {
            keeps.iter().filter(|(keep, _)| wanted(keep)).map(|&(_, turn)| turn).reduce(f32::min)
        };

        let turns: Option<Vec<f32>> = (request.options.iter())
            .map(|option| match option.action {
                Action::Keep => fastest(&|_| true),
                Action::Mulligan => {
                    Some(self.mulligan_turn(state.mulligans, state.active).unwrap_or(f32::INFINITY))
                }
                Action::Choose => {
                    let card = featurizer.known.index(&option.card.as_ref()?.name)?;
                    fastest(&|keep| keep.bottom[card] > start.bottom[card])
                }
                _ => None,
            })
            .collect();
        Ok(turns.filter(|turns| turns.iter().any(|turn| turn.is_finite())).map(|turns| {
            let logits: Vec<f32> = turns.iter().map(|turn| -turn / SCORE_SCALE).collect();
            // Cards of the best keep tie, so the name decides and not the order on offer.
            let name = |index: usize| {
                let name = &request.options[index].card.as_ref()?.name;
                Some((featurizer.known.index(name), Reverse(printed::worth(name)), name))
            };
            let choice =
                first_best(logits.iter().enumerate().map(|(index, &logit)| (logit, name(index))));
            Decision::new(choice, By::Scorer)
                .with_scores(Some(softmax(&logits)))
                .with_expected_turn(Some(turns[choice]))
        }))
    }
}

fn one_more_on_the_bottom(keep: &Keep) -> impl Iterator<Item = Keep> {
    (0..keep.kept.len()).filter(|&card| keep.kept[card] > 0).map(|card| {
        let mut next = keep.clone();
        next.kept[card] -= 1;
        next.bottom[card] += 1;
        next
    })
}
