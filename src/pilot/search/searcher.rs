//! One decision, from the request to the answer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use deckpilot_cards::{Catalog, Zones};
use deckpilot_sim::{Menu, MenuItem, Move, Outcome, Position, RebuildError, Rebuilt, Set};

use super::contest::Contest;
use super::game_cards::{GameCards, GameCardsCache};
use super::judge::{FirstLook, Judge};
use super::knobs::Knobs;
use super::normal_form::NormalForm;
use super::reasons::{Findings, line_of};
use super::rollouts::{Hold, Opening, Rollouts, played_card};
use super::scale::Scale;
use super::sure_win;
use super::worlds::{Worlds, own_deck_row};
use crate::goldfish::tron_pieces;
use crate::model::{GeneralModel, ModelError};
use crate::pilot::beliefs::belief::Belief;
use crate::pilot::deadline::Deadline;
use crate::protocol::{By, Decision, Kind, Objective, Request};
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

/// How thoroughly [`Searcher::appraise`] plays each option.
#[derive(Clone, Copy)]
pub struct Effort {
    pub samples: usize,
    /// The value network judges the first play of so many turns.
    pub turns: u16,
}

/// What is known of a decision before any option is played forward.
struct Start<'a, 'c> {
    game: &'c GameCards,
    /// `None` for a question that the simulator would not ask.
    rebuilt: Option<&'a Rebuilt<'c>>,
    beliefs: &'a [Belief; 2],
    items: &'a [MenuItem],
    /// For each option that the items name, its index in the request that came.
    origins: &'a [usize],
    look: FirstLook,
    scale: Scale,
    is_opening: bool,
}

impl Searcher {
    pub fn new(model: GeneralModel, catalog: Arc<Catalog>, knobs: Knobs) -> Self {
        Self { model, knobs, cache: GameCardsCache::new(catalog) }
    }

    pub fn think(&self, request: &Request) -> Result<Thought, ModelError> {
        let until = self.time_limit(request);
        self.with_start(request, |judge, start| {
            let &Start { items, origins, ref look, scale, .. } = start;
            let priors = self.priors(items, &look.logits);
            let choice = first_best(&priors);
            let has_time = until.is_none_or(|until| Instant::now() < until);
            let is_open = items.len() > 1 && priors[choice] < self.knobs.sure_prior;
            let (findings, nodes) = match start.rebuilt {
                Some(rebuilt) if self.knobs.nodes > 0 && is_open && has_time => {
                    self.search(judge, start, rebuilt, &priors, until)?
                }
                _ => {
                    let expected = start.unsearched();
                    (Findings { choice, scores: priors, expected, values: None, line: None }, 0)
                }
            };
            let is_scorers = start.is_opening || request.kind == Kind::Mulligan;
            let by = if is_scorers { By::Scorer } else { By::Policy };
            let decision = findings.into_decision(items, origins, by, scale);
            Ok(Thought { decision, nodes, network_time: judge.network_time() })
        })
    }

    /// Plays every option on the same samples, whatever the budget. For each option, it gives each
    /// sample's chance of winning or winning turn, or nothing if the simulator cannot play it.
    pub fn appraise(&self, request: &Request, effort: Effort) -> Result<Vec<Vec<f32>>, ModelError> {
        let Effort { samples, turns } = effort;
        let most_moves = self.knobs.most_moves * usize::from(turns);
        let knobs =
            Knobs { nodes: u32::MAX, turns, opening_turns: turns, most_moves, ..self.knobs };
        self.with_start(request, |judge, start| {
            let mut results = vec![Vec::new(); request.options.len()];
            let Some(rebuilt) = start.rebuilt else { return Ok(results) };
            let worlds = Worlds::new(rebuilt, start.game, start.beliefs, start.look.seed);
            let mut rollouts =
                Rollouts::new(judge, &worlds, &knobs, start.scale, start.is_opening, None);
            let playable = start.items.iter().filter(|item| item.is_playable);
            let openings: Vec<_> =
                playable.map(|item| Opening { item, hold: Hold::default() }).collect();
            let at_once = (knobs.batch / openings.len().max(1)).max(1);
            for first in (0..samples).step_by(at_once) {
                let played = rollouts.play(&openings, first..samples.min(first + at_once))?;
                for (opening, played) in openings.iter().cycle().zip(played.unwrap_or_default()) {
                    let result = start.scale.in_plain_terms(played.value);
                    let options = opening.item.options.iter();
                    options.for_each(|&option| results[start.origins[option]].push(result));
                }
            }
            Ok(results)
        })
    }

    fn with_start<T>(
        &self,
        request: &Request,
        work: impl for<'c> FnOnce(&mut Judge<'c>, &Start<'_, 'c>) -> Result<T, ModelError>,
    ) -> Result<T, ModelError> {
        let NormalForm { request, origins } = NormalForm::of(request, self.model.objective);
        let beliefs = Belief::of_both(&request);
        let game = self.cache.get(&self.model, &request, &beliefs)?;
        let mut rebuilt = Rebuilt::new(&game.cards, &request);
        let Menu { position, items } = match &mut rebuilt {
            Ok(rebuilt) => {
                let pieces = tron_pieces(self.model.goal, |name| game.cards.find(name));
                rebuilt.position.set_assembly(pieces);
                Ok(rebuilt.menu(&game.cards, &request))
            }
            Err(RebuildError::NotAsked(_)) => Menu::nearest(&game.cards, &request),
            Err(error) => Err(error.clone()),
        }
        .map_err(|error| ModelError::Unplayable(error.to_string()))?;
        if items.is_empty() {
            return Err(ModelError::Unplayable("no option is a play that it knows".into()));
        }
        let mut judge = Judge::new(&self.model, &game.embeddings);
        let look = judge.look_at(&position, own_deck_row(&game, &beliefs))?;
        let scale = match self.model.objective {
            Objective::Duel => Scale::ChanceOfWinning,
            Objective::Goldfish => Scale::of_turns(&position, look.value),
        };
        let start = Start {
            game: &game,
            rebuilt: rebuilt.as_ref().ok(),
            beliefs: &beliefs,
            items: &items,
            origins: &origins,
            look,
            scale,
            is_opening: position.turns_begun() == 0,
        };
        work(&mut judge, &start)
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
        rebuilt: &Rebuilt<'c>,
        priors: &[f32],
        until: Option<Instant>,
    ) -> Result<(Findings, u32), ModelError> {
        let &Start { game, beliefs, items, ref look, scale, is_opening, .. } = start;
        let knobs = &self.knobs;
        let blind = rebuilt.blind_sample();
        let sure_win = sure_win::find(&blind, items, priors, knobs, until);
        let worlds = Worlds::new(rebuilt, game, beliefs, look.seed);
        let mut rollouts = Rollouts::new(judge, &worlds, knobs, scale, is_opening, until);
        let mut contest = Contest::new(knobs, items, priors, holding(&blind, items));
        contest.open(&mut rollouts, blind.cards(Rebuilt::VIEWER, !Zones::PLAYERS))?;
        if sure_win.is_none() {
            contest.settle(&mut rollouts)?;
        }
        let winner = match &sure_win {
            Some(win) => win.item,
            None => contest.with_wanted_color(contest.winner(), &rebuilt.position),
        };
        let mut findings = Findings::of(&contest, items.len(), winner, start.unsearched());
        let (choice, results) = (findings.choice, &contest.entrants[winner].results);
        if let Some(win) = sure_win {
            findings.expected = scale.of_finished(&blind, Outcome::Won(Rebuilt::VIEWER), 0);
            let values = findings.values.get_or_insert_with(|| vec![None; items.len()]);
            values[choice] = Some(findings.expected);
            findings.line = Some(line_of(&game.cards, blind, &items[choice], &win.moves));
        } else if !results.is_empty() {
            let typical =
                first_best(results.iter().map(|it| -(it.value - findings.expected).abs()));
            let mut sample = blind;
            worlds.sample(typical, &mut sample);
            let moves = &results[typical].moves;
            findings.line = Some(line_of(&game.cards, sample, &items[choice], moves));
        }
        Ok((findings, knobs.nodes - rollouts.nodes_left))
    }
}

impl Start<'_, '_> {
    /// The network's own value, on the scale.
    fn unsearched(&self) -> f32 {
        match self.scale {
            Scale::ChanceOfWinning => self.look.value,
            Scale::WinningTurn { .. } => 0.5,
        }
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
