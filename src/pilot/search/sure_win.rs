//! Looks, without the network, for a win in this turn that nothing in view can stop.

use std::time::Instant;

use deckpilot_sim::{Asking, MenuItem, Move, Outcome, Position, Rebuilt};

use super::knobs::Knobs;

/// No line of more moves is followed.
const LONGEST_LINE: usize = 48;
/// How often the clock is read.
const MOVES_PER_LOOK: u32 = 64;

pub struct SureWin {
    /// An index into the items.
    pub item: usize,
    /// After the item's own, against one of the opponent's defences.
    pub moves: Vec<Move>,
}

/// The one with the fewest plays, so that each step brings the win nearer. Of equals it is the one
/// that the policy likes best.
pub fn find(
    blind: &Position,
    items: &[MenuItem],
    priors: &[f32],
    knobs: &Knobs,
    until: Option<Instant>,
) -> Option<SureWin> {
    let mut open: Vec<usize> = (0..items.len()).filter(|&it| items[it].is_playable).collect();
    open.sort_by(|&one, &other| priors[other].total_cmp(&priors[one]));
    let mut budget = knobs.nodes.saturating_mul(knobs.proof_moves_per_node);
    let mut prover = Prover { turn: blind.turns_begun(), until, ..Prover::default() };
    let mut position = blind.clone();
    for plays in 0..=knobs.proof_plays {
        let mut unsettled = Vec::new();
        for (place, &item) in open.iter().enumerate() {
            let Some(plays) = plays_after(blind, items[item].moves[0], plays) else {
                unsettled.push(item);
                continue;
            };
            // No option may use up what the others need.
            let share = budget / (open.len() - place).min(3) as u32;
            (prover.moves_left, prover.wanted_more_plays) = (share, false);
            position.clone_from(blind);
            items[item].play(&mut position);
            if prover.wins(&position, plays) {
                return Some(SureWin { item, moves: prover.line });
            }
            budget -= share - prover.moves_left;
            unsettled.extend((prover.wanted_more_plays && prover.moves_left > 0).then_some(item));
        }
        open = unsettled;
    }
    None
}

/// How many plays the pilot may still make after this move of its own. `None` if it is one too
/// many. Once it has passed a step it makes no more: a later request looks again.
fn plays_after(position: &Position, answer: Move, plays: u32) -> Option<u32> {
    match (position.question()?.asking, answer) {
        (Asking::Priority, Move::Pass) if position.is_quiet() => Some(0),
        (Asking::Priority, Move::Pass) => Some(plays),
        (Asking::Priority, _) => plays.checked_sub(1),
        _ => Some(plays),
    }
}

#[derive(Default)]
struct Prover<'c> {
    turn: u16,
    until: Option<Instant>,
    moves_left: u32,
    /// Some line was given up only because it had too many plays.
    wanted_more_plays: bool,
    line: Vec<Move>,
    #[expect(clippy::vec_box, reason = "one is taken out and put back for every move")]
    spare: Vec<Box<Position<'c>>>,
}

impl<'c> Prover<'c> {
    /// If so, `line` has grown by a way to do it. If not, it is as it was.
    fn wins(&mut self, position: &Position<'c>, plays: u32) -> bool {
        if position.has_chance_mattered() || position.turns_begun() != self.turn {
            return false;
        }
        let Some(question) = position.question() else {
            return position.outcome() == Some(Outcome::Won(Rebuilt::VIEWER));
        };
        let (start, moves) = (self.line.len(), position.moves());
        if question.player != Rebuilt::VIEWER {
            // Only the line against the first defence is kept.
            let mut first_end = None;
            let is_won = moves.iter().all(|&answer| {
                let is_won = self.wins_after(position, answer, plays);
                self.line.truncate(*first_end.get_or_insert(self.line.len()));
                is_won
            });
            if !is_won {
                self.line.truncate(start);
            }
            return is_won;
        }
        let attacks_with_all = moves.contains(&Move::AttackWithAll);
        moves.iter().any(|&answer| {
            let is_response = question.asking == Asking::Priority && !position.is_quiet();
            if (is_response && answer != Move::Pass)
                || (attacks_with_all && answer != Move::AttackWithAll)
            {
                return false;
            }
            let plays = plays_after(position, answer, plays);
            self.wanted_more_plays |= plays.is_none();
            plays.is_some_and(|plays| self.wins_after(position, answer, plays))
        })
    }

    fn wins_after(&mut self, position: &Position<'c>, answer: Move, plays: u32) -> bool {
        let is_late =
            |until| self.moves_left.is_multiple_of(MOVES_PER_LOOK) && Instant::now() >= until;
        if self.until.is_some_and(is_late) {
            self.moves_left = 0;
        }
        if self.moves_left == 0 || self.line.len() >= LONGEST_LINE {
            return false;
        }
        self.moves_left -= 1;
        let mut next = self.spare.pop().unwrap_or_else(|| position.clone().into());
        Position::clone_from(&mut next, position);
        next.play(answer);
        self.line.push(answer);
        let is_won = self.wins(&next, plays);
        if !is_won {
            self.line.pop();
        }
        self.spare.push(next);
        is_won
    }
}
