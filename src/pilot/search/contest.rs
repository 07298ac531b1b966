//! Shares the budget among the options by sequential halving, and says which one is best.

use deckpilot_sim::{MenuItem, Move, Outcome, Position, Rebuilt, Set};

use super::knobs::Knobs;
use super::rollouts::{Hold, Opening, Played, Rollouts};
use super::scale::UNCERTAINTY;
use crate::model::ModelError;
use crate::scores::first_best;

/// How many samples the usual spread counts for, beside those that were played.
const USUAL_SPREAD_WEIGHT: f32 = 2.0;
/// A wave is planned to use this share of what is left, as its cost is only an estimate.
const CAUTION: f32 = 0.85;
/// Values that are closer differ only by rounding.
const SAME_VALUE: f32 = 1e-6;

/// One way to play an item of the menu.
pub struct Entrant {
    pub item: usize,
    hold: Hold,
    log_prior: f32,
    /// On the samples from 0 up.
    pub results: Vec<Played>,
}

/// How all of an option's rollouts ended. It counts before any score.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fate {
    AlwaysLost,
    Open,
    AlwaysWon,
}

impl Entrant {
    fn fate(&self) -> Fate {
        let always = |winner| {
            let outcome = Some(Outcome::Won(winner));
            !self.results.is_empty() && self.results.iter().all(|it| it.outcome == outcome)
        };
        if always(Rebuilt::VIEWER) {
            Fate::AlwaysWon
        } else if always(Rebuilt::VIEWER.opponent()) {
            Fate::AlwaysLost
        } else {
            Fate::Open
        }
    }

    /// Whether every rollout was won, or every one lost.
    pub fn is_decided(&self) -> bool {
        self.fate() != Fate::Open
    }

    pub fn mean(&self) -> Option<f32> {
        let total: f32 = self.results.iter().map(|it| it.value).sum();
        (!self.results.is_empty()).then(|| total / self.results.len() as f32)
    }

    /// What it gains over the other on each sample that both have played.
    fn gains(&self, other: &Self) -> impl ExactSizeIterator<Item = f32> {
        self.results.iter().zip(&other.results).map(|(own, theirs)| own.value - theirs.value)
    }

    /// 0 if they share no sample.
    pub fn mean_gain(&self, other: &Self) -> f32 {
        self.gains(other).sum::<f32>() / self.gains(other).len().max(1) as f32
    }
}

pub struct Contest<'a> {
    knobs: &'a Knobs,
    items: &'a [MenuItem],
    /// One for each item, and then those that hold cards.
    pub entrants: Vec<Entrant>,
    /// The indexes of those that are still being played, the best first.
    field: Vec<usize>,
    /// The policy's own choice.
    favourite: usize,
    /// 1 in an even game, and less in one that is nearly decided.
    stakes: f32,
}

impl<'a> Contest<'a> {
    /// `holding` is an item that declines to play some cards, and those cards. It also enters with
    /// them held back: the policy may make the very play later, and then declining would seem to
    /// change nothing.
    pub fn new(
        knobs: &'a Knobs,
        items: &'a [MenuItem],
        priors: &[f32],
        holding: Option<(usize, Set)>,
    ) -> Self {
        let entrant = |(item, hold): (usize, Hold)| {
            let log_prior = (priors[item] + knobs.least_prior).ln();
            Entrant { item, hold, log_prior, results: Vec::new() }
        };
        let plain = (0..items.len()).map(|item| (item, Hold::default()));
        let held = holding.into_iter().flat_map(|(item, cards)| {
            [true, false].map(|is_for_this_turn| (item, Hold { cards, is_for_this_turn }))
        });
        let entrants: Vec<Entrant> = plain.chain(held).map(entrant).collect();
        let mut field: Vec<usize> = (0..entrants.len()).collect();
        field.retain(|&index| items[entrants[index].item].is_playable);
        // The holds come last, so that under a small budget they take no option's place.
        let options = field.partition_point(|&index| index < items.len());
        field[..options].sort_by(|&one, &other| priors[other].total_cmp(&priors[one]));
        Self { knobs, items, entrants, field, favourite: first_best(priors), stakes: 1.0 }
    }

    /// Plays every option a few times, or as many of the likeliest as half of the budget allows.
    /// `own` is all of the pilot's cards.
    pub fn open(&mut self, rollouts: &mut Rollouts, own: Set) -> Result<(), ModelError> {
        let knobs = self.knobs;
        let affordable = knobs.affordable_rollouts();
        self.field.truncate((affordable / 2).clamp(2, knobs.most_options));
        if self.field.len() > 1 {
            let samples = (affordable / (4 * self.field.len())).clamp(1, knobs.first_samples);
            self.play(rollouts, samples)?;
            self.retry_the_lost(rollouts, Hold { cards: own, is_for_this_turn: true })?;
            self.drop_the_redundant();
        }
        Ok(())
    }

    /// Halves the field after each equal share of the budget, and stops once one option is left.
    pub fn settle(&mut self, rollouts: &mut Rollouts) -> Result<(), ModelError> {
        let (knobs, starters) = (self.knobs, self.field.len());
        let rounds = starters.next_power_of_two().ilog2().max(1);
        let mut round = 0;
        while rollouts.count > 0 {
            self.drop_the_hopeless();
            let (left, played) = (rollouts.nodes_left as f32, self.samples_played());
            let sample_cost =
                (knobs.nodes as f32 - left) / rollouts.count as f32 * self.field.len() as f32;
            let for_later = knobs.nodes as f32 * (rounds - round - 1) as f32 / rounds as f32;
            let samples = (CAUTION * (left - for_later) / sample_cost) as usize;
            if samples == 0 && round + 1 < rounds {
                round += 1;
                self.keep_the_best(starters.div_ceil(1 << round));
                continue;
            }
            // A wave at most triples the samples, so that a clear case is seen early.
            let most = (knobs.batch / self.field.len()).clamp(1, 2 * played);
            let samples = samples.min(most).min(knobs.most_samples.saturating_sub(played));
            if self.field.len() == 1 || samples == 0 || !self.play(rollouts, samples)? {
                break;
            }
        }
        Ok(())
    }

    /// An entrant. An option that the simulator cannot play is taken on the policy's word, unless
    /// another wins.
    pub fn winner(&self) -> usize {
        let Some(&leader) = self.field.first() else { return self.favourite };
        let is_unopposed = self.entrants[leader].fate() != Fate::AlwaysWon;
        if is_unopposed && !self.items[self.favourite].is_playable {
            self.favourite
        } else {
            leader
        }
    }

    /// Where colours came to the very same within the rollouts, it takes the one that the deck
    /// wants most in the long run.
    pub fn with_wanted_color(&self, winner: usize, position: &Position) -> usize {
        let want = |index: usize| -> Option<f32> {
            let of_move = |answer: &Move| match *answer {
                Move::Color(color) => Some(position.want_of(Rebuilt::VIEWER, color)),
                _ => None,
            };
            self.items[self.entrants[index].item].moves.iter().map(of_move).sum()
        };
        let ties = |index: &usize| {
            let mut gains = self.entrants[*index].gains(&self.entrants[winner]);
            gains.len() > 0 && gains.all(|gain| gain.abs() < SAME_VALUE)
        };
        let rivals = (0..self.entrants.len()).filter(|_| want(winner).is_some()).filter(ties);
        rivals.fold(winner, |best, index| if want(index) > want(best) { index } else { best })
    }

    /// How far an option is ahead of another, as the logarithm of a ratio of probabilities.
    pub fn lead(&self, one: usize, other: usize) -> f32 {
        let (one, other) = (&self.entrants[one], &self.entrants[other]);
        let margin = self.margin(self.variance(one, other) / one.gains(other).len().max(1) as f32);
        one.log_prior - other.log_prior + one.mean_gain(other) / margin
    }

    /// What an option that the policy finds e times less likely must gain, for a mean gain that has
    /// this variance.
    fn margin(&self, variance: f32) -> f32 {
        self.stakes * self.knobs.margin + self.knobs.margin_for_noise * variance / self.stakes
    }

    /// Of the one's gain over the other on a single sample.
    fn variance(&self, one: &Entrant, other: &Entrant) -> f32 {
        let (gain, samples) = (one.mean_gain(other), one.gains(other).len().max(1));
        let squares: f32 = one.gains(other).map(|it| (it - gain).powi(2)).sum();
        let usual = USUAL_SPREAD_WEIGHT * (self.stakes * self.knobs.usual_spread).powi(2);
        (squares + usual) / (samples as f32 - 1.0 + USUAL_SPREAD_WEIGHT)
    }

    /// The entrant that stands for an item: of several, the one that did best.
    pub fn best_for(&self, item: usize) -> usize {
        let ways = (0..self.entrants.len()).filter(|&index| self.entrants[index].item == item);
        ways.fold(item, |best, index| if self.lead(index, best) > 0.0 { index } else { best })
    }

    /// The policy may have thrown the game away after a sound option, by a later play of its own.
    fn retry_the_lost(&mut self, rollouts: &mut Rollouts, hold: Hold) -> Result<(), ModelError> {
        let is_lost = |it: &usize| self.entrants[*it].fate() == Fate::AlwaysLost;
        let lost: Vec<usize> = self.field.iter().copied().filter(is_lost).collect();
        let opening = |it: &usize| Opening { item: &self.items[self.entrants[*it].item], hold };
        let openings: Vec<Opening> = lost.iter().map(opening).collect();
        if lost.is_empty() {
            return Ok(());
        }
        let Some(results) = rollouts.play(&openings, 0..self.samples_played())? else {
            return Ok(());
        };
        let anew = |it: &usize| Entrant { hold, results: Vec::new(), ..self.entrants[*it] };
        let mut retried: Vec<Entrant> = lost.iter().map(anew).collect();
        for (place, played) in (0..lost.len()).cycle().zip(results) {
            retried[place].results.push(played);
        }
        for (index, entrant) in lost.into_iter().zip(retried) {
            if entrant.mean() > self.entrants[index].mean() {
                self.entrants[index] = entrant;
            }
        }
        self.rank();
        Ok(())
    }

    /// An activation that came to the very same as another play does nothing, or can wait. So does
    /// a hold that changed nothing.
    fn drop_the_redundant(&mut self) {
        let (entrants, items) = (&self.entrants, self.items);
        let activates = |it: usize| matches!(items[entrants[it].item].moves[0], Move::Activate(..));
        let is_redundant = |one: usize, other: usize| {
            let (first, second) = (&entrants[one], &entrants[other]);
            let is_needless = if first.item == second.item {
                one > other
            } else {
                activates(one) && !activates(other)
            };
            is_needless
                && first.results.iter().any(|it| it.outcome.is_none())
                && first.gains(second).all(|gain| gain.abs() < SAME_VALUE)
        };
        let field = self.field.clone();
        self.field.retain(|&one| !field.iter().any(|&other| is_redundant(one, other)));
    }

    fn samples_played(&self) -> usize {
        self.entrants[self.field[0]].results.len()
    }

    /// False if the time or the budget is used up.
    fn play(&mut self, rollouts: &mut Rollouts, samples: usize) -> Result<bool, ModelError> {
        let opening = |it: &Entrant| Opening { item: &self.items[it.item], hold: it.hold };
        let items: Vec<_> =
            self.field.iter().map(|&index| opening(&self.entrants[index])).collect();
        let first = self.samples_played();
        let Some(results) = rollouts.play(&items, first..first + samples)? else {
            return Ok(false);
        };
        for (&index, played) in self.field.iter().cycle().zip(results) {
            self.entrants[index].results.push(played);
        }
        let means = self.field.iter().filter_map(|&index| self.entrants[index].mean());
        let best = (means.fold(0.0, f32::max) - UNCERTAINTY) / (1.0 - 2.0 * UNCERTAINTY);
        self.stakes = (4.0 * best * (1.0 - best)).max(self.knobs.least_stakes);
        self.rank();
        Ok(true)
    }

    /// The quickest win and the slowest loss are best, whatever the policy says.
    fn rank(&mut self) {
        let key = |index: usize| {
            let entrant = &self.entrants[index];
            let speed = entrant.mean().filter(|_| entrant.is_decided());
            (entrant.fate(), speed, self.lead(index, self.field[0]))
        };
        let mut ranked = self.field.clone();
        ranked.sort_by(|&one, &other| {
            key(other).partial_cmp(&key(one)).unwrap_or(std::cmp::Ordering::Equal)
        });
        self.field = ranked;
    }

    /// The policy's favourite stays too, so that it is never lost to a few unlucky samples.
    fn keep_the_best(&mut self, count: usize) {
        if let Some(place) = self.field.iter().position(|&index| index == self.favourite) {
            self.field.swap(place, place.min(count.max(2) - 1));
        }
        self.field.truncate(count.max(2));
    }

    fn drop_the_hopeless(&mut self) {
        let (knobs, leader) = (self.knobs, &self.entrants[self.field[0]]);
        let samples = leader.results.len();
        let has_hope = |index: &usize| {
            let entrant = &self.entrants[*index];
            let variance = self.variance(entrant, leader);
            let hope = entrant.mean_gain(leader) + knobs.doubt * (variance / samples as f32).sqrt();
            let final_margin = self.margin(variance / samples.max(knobs.likely_samples()) as f32);
            entrant.log_prior - leader.log_prior + hope / final_margin >= 0.0
        };
        self.field = self.field.iter().copied().filter(has_hope).collect();
    }
}
