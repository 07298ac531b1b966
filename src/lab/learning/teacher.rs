//! The search that teaches: it plays two options forward on the same hidden cards, with the policy
//! moving for both players. What differs between the two is the choice, and little of it is luck.

use deckpilot_sim::Id;
use deckpilot_sim::features::{CARD, Observation};

use super::embedder::Embedded;
use super::learner::Learner;
use super::network::Positions;
use crate::lab::self_play::Dealt;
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
    first_turn: u16,
    moves: usize,
}

/// For each fork, the chance of winning that its first option gains over its second.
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
        dealt.play(option);
        Line { place, dealt, player, first_turn, moves: 0 }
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
                results[line.place] = sigmoid(outputs.values.values[member]);
            }
            line.advance(first_best(&outputs.logits.values[positions.options_of(member)]))
        });
    }
}

impl Line<'_> {
    fn has_ended(&self, results: &mut [f32]) -> bool {
        let Some(outcome) = self.dealt.position.outcome() else { return false };
        results[self.place] = match outcome {
            deckpilot_sim::Outcome::Won(winner) => f32::from(winner == self.player),
            deckpilot_sim::Outcome::Draw => 0.5,
        };
        true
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
