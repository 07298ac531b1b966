//! One decision, from the request to the answer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use deckpilot_cards::{Catalog, Zones};
use deckpilot_sim::{Menu, MenuItem, Move, Position, RebuildError, Rebuilt, Set};

use super::contest::Contest;
use super::game_cards::{GameCards, GameCardsCache};
use super::judge::{FirstLook, Judge};
use super::knobs::Knobs;
use super::normal_form::NormalForm;
use super::reasons::{Findings, line_of};
use super::rollouts::{Rollouts, played_card};
use super::sure_win;
use super::worlds::{Worlds, own_deck_row};
use crate::model::{GeneralModel, ModelError};
use crate::pilot::beliefs::belief::Belief;
use crate::pilot::deadline::Deadline;
use crate::protocol::{By, Decision, Kind, Request};
use crate::scores::{first_best, softmax};

/// Every game and connection of a process shares one.
pub struct Searcher {
    pub model: GeneralModel,
    knobs: Knobs,
    cache: GameCardsCache,
}

pub struct Thought {
    pub decision: Decision,
    /// How much of the budget it took.
    pub nodes: u32,
    pub network_time: Duration,
}

/// What is known of a decision before any option is played forward.
struct Start<'a, 'c> {
    game: &'c GameCards,
    rebuilt: &'a Rebuilt<'c>,
    beliefs: &'a [Belief; 2],
    items: &'a [MenuItem],
    priors: &'a [f32],
    look: FirstLook,
    until: Option<Instant>,
}

impl Searcher {
    pub fn new(model: GeneralModel, catalog: Arc<Catalog>, knobs: Knobs) -> Self {
        Self { model, knobs, cache: GameCardsCache::new(catalog) }
    }

    pub fn think(&self, request: &Request) -> Result<Thought, ModelError> {
        let until = self.time_limit(request);
        let NormalForm { request, origins } = NormalForm::of(request);
        let beliefs = Belief::of_both(&request);
        let game = self.cache.get(&self.model, &request, &beliefs)?;
        let rebuilt = Rebuilt::new(&game.cards, &request);
        let Menu { position, items } = match &rebuilt {
            Ok(rebuilt) => Ok(rebuilt.menu(&game.cards, &request)),
            Err(RebuildError::NotAsked(_)) => Menu::nearest(&game.cards, &request),
            Err(error) => Err(error.clone()),
        }
        .map_err(|error| ModelError::Unplayable(error.to_string()))?;
        if items.is_empty() {
            return Err(ModelError::Unplayable("no option is a play that it knows".into()));
        }
        let mut judge = Judge::new(&self.model, &game.embeddings);
        let look = judge.look_at(&position, own_deck_row(&game, &beliefs))?;
        let priors = self.priors(&items, &look.logits);
        let is_opening = position.turns_begun() == 0;
        let has_time = until.is_none_or(|until| Instant::now() < until);
        let (findings, nodes) = match &rebuilt {
            Ok(rebuilt) if self.knobs.nodes > 0 && items.len() > 1 && has_time => {
                let (game, beliefs, items, priors) = (&*game, &beliefs, &items[..], &priors[..]);
                self.search(
                    &mut judge,
                    &Start { game, rebuilt, beliefs, items, priors, look, until },
                )?
            }
            _ => {
                let (choice, win_chance) = (first_best(&priors), look.value);
                (Findings { choice, scores: priors, win_chance, values: None, line: None }, 0)
            }
        };
        let by = if is_opening || request.kind == Kind::Mulligan { By::Scorer } else { By::Policy };
        let decision = findings.into_decision(&items, &origins, by);
        Ok(Thought { decision, nodes, network_time: judge.network_time() })
    }

    /// A menu has at most one item that cancels, and that is its last.
    fn priors(&self, items: &[MenuItem], logits: &[f32]) -> Vec<f32> {
        let plays = items.iter().filter(|item| !item.takes_back).count();
        let cancel = (plays < items.len()).then_some(self.knobs.cancel_prior);
        let share = 1.0 - cancel.unwrap_or(0.0);
        softmax(&logits[..plays]).into_iter().map(|prior| share * prior).chain(cancel).collect()
    }

    /// Half of the pilot's time is kept back, as a busy machine may stall at any moment.
    fn time_limit(&self, request: &Request) -> Option<Instant> {
        let now = Instant::now();
        let for_the_deadline = Deadline::of(request)
            .map(|deadline| now + deadline.for_the_pilot().saturating_duration_since(now) / 2);
        let share =
            request.clock_ms.map(|left| Duration::from_millis(left) / self.knobs.clock_parts);
        for_the_deadline.into_iter().chain(share.and_then(|share| now.checked_add(share))).min()
    }

    /// Also gives the nodes that it took.
    fn search<'c>(
        &self,
        judge: &mut Judge<'c>,
        start: &Start<'_, 'c>,
    ) -> Result<(Findings, u32), ModelError> {
        let &Start { game, rebuilt, beliefs, items, priors, ref look, until } = start;
        let knobs = &self.knobs;
        let blind = rebuilt.blind_sample();
        let is_opening = blind.turns_begun() == 0;
        let sure_win = sure_win::find(&blind, items, priors, knobs, until);
        let worlds = Worlds::new(rebuilt, game, beliefs, look.seed);
        let mut rollouts = Rollouts::new(judge, &worlds, knobs, is_opening, until);
        let mut contest = Contest::new(knobs, items, priors, holding(&blind, items));
        contest.open(&mut rollouts, blind.cards(Rebuilt::VIEWER, !Zones::PLAYERS))?;
        if sure_win.is_none() {
            contest.settle(&mut rollouts)?;
        }
        let winner = sure_win.as_ref().map_or_else(|| contest.winner(), |win| win.item);
        let mut findings = Findings::of(&contest, items.len(), winner, look.value);
        let (choice, results) = (findings.choice, &contest.entrants[winner].results);
        if let Some(win) = sure_win {
            findings.win_chance = 1.0;
            findings.values.get_or_insert_with(|| vec![None; items.len()])[choice] = Some(1.0);
            findings.line = Some(line_of(&game.cards, blind, &items[choice], &win.moves));
        } else if !results.is_empty() {
            let typical =
                first_best(results.iter().map(|it| -(it.value - findings.win_chance).abs()));
            let mut sample = blind;
            worlds.sample(typical, &mut sample);
            let moves = &results[typical].moves;
            findings.line = Some(line_of(&game.cards, sample, &items[choice], moves));
        }
        Ok((findings, knobs.nodes - rollouts.nodes_left))
    }
}

/// The item that passes or cancels, and the cards that it declines to play.
fn holding(position: &Position, items: &[MenuItem]) -> Option<(usize, Set)> {
    let declines = items.iter().position(|it| it.takes_back || it.moves[0] == Move::Pass)?;
    let held = match items[declines].takes_back {
        true => position.cards(Rebuilt::VIEWER, Zones::STACK),
        false => {
            let offered = items.iter().map(|item| item.moves[0]).chain(position.moves().to_vec());
            offered.filter_map(played_card).collect()
        }
    };
    (!held.is_empty()).then_some((declines, held))
}
