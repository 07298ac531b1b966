//! The search that teaches: it plays two options forward on the same hidden cards, with the policy
//! moving for both players. What differs between the two is the choice, and little of it is luck.

use deckpilot_sim::Id;
use deckpilot_sim::features::{CARD, Observation};

use super::embedder::Embedded;
use super::learner::Learner;
use super::network::Positions;
use crate::goldfish::NO_RESULT;
use crate::lab::self_play::Dealt;
use crate::model::general::pace;
use crate::scores::{first_best, sigmoid};

/// A line that is still going after this many moves is judged by its player's latest value.
const MOST_MOVES: usize = 48;
/// Few enough for their positions to stay in the cache.
const LINES_AT_ONCE: usize = 48;

/// A game as it was when a player had these two options, among others.
pub struct Fork<'a> {
    pub dealt: Dealt<'a>,
    pub options: [usize; 2],
    /// The player's chance of winning there.
    pub value: f32,
}

struct Line<'a> {
    /// Its place among the results.
    place: usize,
    dealt: Dealt<'a>,
    player: Id,
    /// Of both players, and as [`Dealt::turn`] counts it.
    first_turn: u16,
    first_own_turn: u16,
    moves: usize,
}

/// For each fork, the value that its first option gains over its second.
///
/// Both are judged by the player, at the first play of its next turn: the opponent's value cannot
/// see what was kept in hand.
pub fn gains(
    forks: &[Fork],
    learner: &Learner,
    embedded: &mut Embedded,
    cards: &[[u8; CARD]],
) -> Vec<f32> {
    let mut results: Vec<f32> = forks.iter().flat_map(|fork| [fork.value; 2]).collect();
    let starts = forks.iter().flat_map(|fork| fork.options.map(|option| (fork, option)));
    let mut waiting = starts.enumerate().map(|(place, (fork, option))| {
        let mut dealt = fork.dealt.clone();
        let (player, first_turn) = (dealt.asked(), dealt.position.turns_begun());
        let first_own_turn = dealt.turn();
        dealt.play(option);
        Line { place, dealt, player, first_turn, first_own_turn, moves: 0 }
    });
    let (mut lines, mut seen) = (Vec::<Line>::new(), Observation::default());
    loop {
        lines.retain(|line| !line.has_ended(&mut results));
        let room = LINES_AT_ONCE - lines.len();
        lines.extend(waiting.by_ref().filter(|line| !line.has_ended(&mut results)).take(room));
        if lines.is_empty() {
            return results.as_chunks().0.iter().map(|[first, second]| first - second).collect();
        }
        let mut positions = Positions::default();
        for Line { dealt, .. } in &lines {
            dealt.position.observe(&mut seen);
            positions.push(&seen, dealt.deck_row(), embedded, cards);
        }
        let outputs = learner.judge(&positions, embedded);
        let mut members = 0..;
        lines.retain_mut(|line| {
            let member = members.next().unwrap_or_default();
            if line.dealt.asked() == line.player {
                results[line.place] = sigmoid(outputs.values.values[member]) - line.cost_of_time();
            }
            line.advance(first_best(&outputs.logits.values[positions.options_of(member)]))
        });
    }
}

impl Line<'_> {
    fn has_ended(&self, results: &mut [f32]) -> bool {
        let Some(outcome) = self.dealt.position.outcome() else { return false };
        let is_won = outcome == deckpilot_sim::Outcome::Won(self.player);
        results[self.place] = match outcome {
            _ if self.dealt.is_goldfish && is_won => pace::IN_THIS_TURN - self.cost_of_time(),
            _ if self.dealt.is_goldfish => {
                pace::value_of(f32::from(NO_RESULT) - f32::from(self.first_own_turn))
            }
            deckpilot_sim::Outcome::Won(_) => f32::from(is_won),
            deckpilot_sim::Outcome::Draw => 0.5,
        };
        true
    }

    /// A goldfish's value counts from the turn in which it is given.
    fn cost_of_time(&self) -> f32 {
        let turns =
            if self.dealt.is_goldfish { self.dealt.turn() - self.first_own_turn } else { 0 };
        pace::PER_TURN * f32::from(turns)
    }

    /// False if it has gone far enough.
    fn advance(&mut self, option: usize) -> bool {
        let position = &self.dealt.position;
        let is_there = position.turns_begun() > self.first_turn
            && self.dealt.asked() == self.player
            && position.is_at_first_play();
        self.moves += 1;
        let goes_on = !is_there && self.moves < MOST_MOVES;
        if goes_on {
            self.dealt.play(option);
        }
        goes_on
    }
}
