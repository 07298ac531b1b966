//! The mulligan scorer: it predicts the mean result of a keep, and weighs the best keep against a
//! mulligan.

use std::cmp::Reverse;

use super::error::ModelError;
use super::manifest::MulliganTurns;
use super::network::{Input, Network, Output};
use super::released_features::goldfish::{Featurizer, Keep};
use crate::card_text::printed;
use crate::protocol::{Action, By, Card, Decision, Kind, Request, State};
use crate::scores::{first_best, softmax};

const OPENING_HAND: usize = 7;
/// In `scores`, an option that is this many turns slower is e times less likely.
const SCORE_SCALE: f32 = 0.1;

pub struct RatedKeep {
    pub keep: Keep,
    /// The turn on which the scorer expects to reach the goal.
    pub turn: f32,
}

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
        // A network whose shapes do not fit must fail here, before a seat is taken.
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
    ) -> Result<Vec<RatedKeep>, ModelError> {
        let mut keeps = vec![start.clone()];
        for _ in 0..more.min(start.kept.iter().sum()) {
            keeps = keeps.iter().flat_map(one_more_on_the_bottom).collect();
            keeps.sort_unstable();
            keeps.dedup();
        }
        let rows = featurizer.keeps(&keeps, on_the_play);
        let input = Input { name: "keeps", rows: &rows };
        let [turns] = self.network.run(&[input], [Output { name: "turn", length: keeps.len() }])?;
        Ok(keeps.into_iter().zip(turns).map(|(keep, turn)| RatedKeep { keep, turn }).collect())
    }

    /// The expected result of one more mulligan. `None` at four cards, which are always kept.
    pub fn mulligan_turn(&self, taken: u32, on_the_play: bool) -> Option<f32> {
        let turns = if on_the_play { self.mulligan_turns.play } else { self.mulligan_turns.draw };
        turns.get(taken as usize).copied()
    }

    /// Answers a mulligan or a pick for the bottom. `None` if it cannot rate the hand or an option.
    pub(super) fn advise(
        &self,
        request: &Request,
        featurizer: &Featurizer,
    ) -> Result<Option<Decision>, ModelError> {
        let state = &request.state;
        let Some(start) = keep_so_far(state, featurizer) else { return Ok(None) };
        let keeps =
            self.rate(featurizer, &start, still_to_bottom(request, &start), state.active)?;
        let fastest = |is_wanted: &dyn Fn(&Keep) -> bool| {
            let wanted = keeps.iter().filter(|rated| is_wanted(&rated.keep));
            wanted.map(|rated| rated.turn).reduce(f32::min)
        };
        let mulligan_turn =
            self.mulligan_turn(state.mulligans, state.active).unwrap_or(f32::INFINITY);
        let turns = request.options.iter().map(|option| match option.action {
            Action::Keep => fastest(&|_| true),
            Action::Mulligan => Some(mulligan_turn),
            Action::Choose => {
                let card = featurizer.known.index(&option.card.as_ref()?.name)?;
                fastest(&|keep| keep.bottom[card] > start.bottom[card])
            }
            _ => None,
        });
        let Some(turns) = turns.collect::<Option<Vec<f32>>>() else { return Ok(None) };
        let can_choose = turns.iter().any(|turn| turn.is_finite());
        Ok(can_choose.then(|| choose_fastest(request, featurizer, &turns)))
    }
}

/// The hand, and the cards already picked for the bottom. `None` unless it is an opening hand of
/// cards that the model knows.
fn keep_so_far(state: &State, featurizer: &Featurizer) -> Option<Keep> {
    let all_known = state.hand.iter().all(|card| featurizer.known.index(&card.name).is_some());
    if !all_known || !(1..=OPENING_HAND).contains(&state.hand.len()) {
        return None;
    }
    let counts =
        |cards: &[Card]| featurizer.known.counts(cards.iter().map(|card| (&*card.name, 1)));
    let mut keep = Keep { kept: counts(&state.hand), bottom: counts(&state.picked) };
    if state.hand.len() == OPENING_HAND {
        // Some engines leave the picked cards in the hand until the last pick.
        for (kept, &picked) in keep.kept.iter_mut().zip(&keep.bottom) {
            *kept = kept.saturating_sub(picked);
        }
    }
    Some(keep)
}

/// How many more cards must go to the bottom.
fn still_to_bottom(request: &Request, keep: &Keep) -> u32 {
    let held: u32 = keep.kept.iter().sum();
    let allowed = (OPENING_HAND as u32).saturating_sub(request.state.mulligans);
    let owed = held.saturating_sub(allowed);
    if request.kind == Kind::Bottom { owed.max(request.state.picks_left).max(1) } else { owed }
}

/// `turns` has the expected turn of each option.
fn choose_fastest(request: &Request, featurizer: &Featurizer, turns: &[f32]) -> Decision {
    let logits: Vec<f32> = turns.iter().map(|turn| -turn / SCORE_SCALE).collect();
    // All the cards that the best keep bottoms tie. The engine's order must not settle that.
    let tie_break = |index: usize| {
        let name = &request.options[index].card.as_ref()?.name;
        Some((featurizer.known.index(name), Reverse(printed::worth(name)), name))
    };
    let choice =
        first_best(logits.iter().enumerate().map(|(index, &logit)| (logit, tie_break(index))));
    Decision::new(choice, By::Scorer)
        .with_scores(Some(softmax(&logits)))
        .with_expected_turn(Some(turns[choice]))
}

/// The expected turn of each option, from a decision that a scorer made.
pub fn turns_of_options(decision: &Decision) -> Option<Vec<Option<f32>>> {
    let (scores, turn) = decision.scores.as_ref().zip(decision.expected_turn)?;
    let later = |score: f32| SCORE_SCALE * (scores[decision.choice].ln() - score.ln());
    Some(scores.iter().map(|&score| (score > 0.0).then(|| turn + later(score))).collect())
}

fn one_more_on_the_bottom(keep: &Keep) -> impl Iterator<Item = Keep> {
    (0..keep.kept.len()).filter(|&card| keep.kept[card] > 0).map(|card| {
        let mut next = keep.clone();
        next.kept[card] -= 1;
        next.bottom[card] += 1;
        next
    })
}
