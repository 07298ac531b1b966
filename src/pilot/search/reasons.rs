//! Turns what the search found into a decision that says why.

use deckpilot_sim::{Cards, MenuItem, Move, Position, Rebuilt};

use super::contest::Contest;
use super::scale::Scale;
use crate::protocol::{Block, By, Card, Choice, Decision, ExpectedPlay, Player};
use crate::scores::softmax;

/// The most plays of an expected line.
const LONGEST_LINE: usize = 16;
/// An option that a win or a loss has ruled out is scored at least this far behind the choice.
const LEAST_LEAD: f32 = 0.01;
/// The network's own value counts for this many samples, as an obvious move is given only a few.
const UNSEARCHED_WEIGHT: f32 = 8.0;

/// In terms of the menu's items.
pub struct Findings {
    pub choice: usize,
    pub scores: Vec<f32>,
    /// This and the values are on the search's [`Scale`].
    pub expected: f32,
    /// `None` if nothing was played forward.
    pub values: Option<Vec<Option<f32>>>,
    pub line: Option<Vec<ExpectedPlay>>,
}

impl Findings {
    /// `winner` is an entrant, and `unsearched` the network's own value. Each option's is measured
    /// against the leader's on the samples that they share, so that one which was dropped early is
    /// not judged by its luck.
    pub fn of(contest: &Contest, items: usize, winner: usize, unsearched: f32) -> Self {
        let (entrants, choice) = (&contest.entrants, contest.entrants[winner].item);
        let best = |item| if item == choice { winner } else { contest.best_for(item) };
        let standing: Vec<usize> = (0..items).map(best).collect();
        let lead = |&index: &usize| match index == winner {
            true => 0.0,
            false => contest.lead(index, winner).min(-LEAST_LEAD),
        };
        let scores = softmax(&Vec::from_iter(standing.iter().map(lead)));
        // The network's value is that of good play, so a tie must not go to a poor option.
        let winner_last = entrants.iter().rev().chain([&entrants[winner]]);
        let most_played = winner_last.max_by_key(|entrant| entrant.results.len());
        let values: Option<Vec<Option<f32>>> = most_played.and_then(|leader| {
            let weight = if leader.is_decided() { 0.0 } else { UNSEARCHED_WEIGHT };
            let share = weight / (weight + leader.results.len() as f32);
            let mean = share * unsearched + (1.0 - share) * leader.mean()?;
            let value = |&index: &usize| {
                let entrant = Some(&entrants[index]).filter(|it| !it.results.is_empty())?;
                let measured = (mean + entrant.mean_gain(leader)).clamp(0.0, 1.0);
                if entrant.is_decided() { entrant.mean() } else { Some(measured) }
            };
            Some(standing.iter().map(value).collect())
        });
        let expected = values.as_ref().and_then(|values| values[choice]).unwrap_or(unsearched);
        Self { choice, scores, expected, values, line: None }
    }

    /// `origins` has the index in the request of each option that the items name.
    pub fn into_decision(
        self,
        items: &[MenuItem],
        origins: &[usize],
        by: By,
        scale: Scale,
    ) -> Decision {
        let (mut scores, mut values) = (vec![0.0; origins.len()], vec![None; origins.len()]);
        for (index, item) in items.iter().enumerate() {
            for &option in &item.options {
                scores[origins[option]] = self.scores[index] / item.options.len() as f32;
                values[origins[option]] = self.values.as_ref().and_then(|values| values[index]);
            }
        }
        let decision = Decision::new(origins[items[self.choice].options[0]], by)
            .with_scores(Some(scores))
            .with_line(self.line);
        let expected = Some(scale.in_plain_terms(self.expected));
        match scale {
            Scale::WinningTurn { .. } => decision.with_expected_turn(expected),
            Scale::ChanceOfWinning => decision
                .with_win_chance(expected)
                .with_values(self.values.is_some().then_some(values)),
        }
    }
}

/// The plays among these moves, which follow the item in this sample.
pub fn line_of(
    cards: &Cards,
    mut sample: Position,
    item: &MenuItem,
    moves: &[Move],
) -> Vec<ExpectedPlay> {
    item.play(&mut sample);
    let play = |answer: &Move| {
        let is_own = sample.question()?.player == Rebuilt::VIEWER;
        let option = (*answer != Move::Pass).then(|| sample.option(cards, *answer)).flatten();
        sample.play(*answer);
        let player = if is_own { Player::Own } else { Player::Opponent };
        Some(ExpectedPlay::new(player, by_names(option?, is_own)))
    };
    moves.iter().filter_map(play).take(LONGEST_LINE).collect()
}

/// The simulator's ids mean nothing to an engine. In the result, `self` is always the pilot.
fn by_names(mut option: Choice, is_own: bool) -> Choice {
    let named = |card: Card| Card::named(card.name);
    let block = |it: Block| Block { blocker: named(it.blocker), attacker: named(it.attacker) };
    let side = |it| if (it == Player::Own) == is_own { Player::Own } else { Player::Opponent };
    option.player = option.player.map(side);
    option.card = option.card.map(named);
    option.attackers = option.attackers.into_iter().map(named).collect();
    option.blocks = option.blocks.into_iter().map(block).collect();
    option
}
