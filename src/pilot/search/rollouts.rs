//! Plays options forward, all in step, with the policy moving for both players.

use std::ops::Range;
use std::time::Instant;

use deckpilot_sim::{Id, MenuItem, Move, Outcome, Position, Rebuilt, Set};
use smallvec::SmallVec;

use super::judge::{Judge, Ticket, Verdict};
use super::knobs::Knobs;
use super::scale::Scale;
use super::worlds::Worlds;
use crate::model::ModelError;

/// Of one play in a rollout. Training gives the policy little reason not to repeat a free ability.
const MOST_REPEATS: usize = 7;

/// One way to go on from a request.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    pub item: &'a MenuItem,
    pub hold: Hold,
}

/// Cards that the pilot does not play.
#[derive(Clone, Copy, Default)]
pub struct Hold {
    pub cards: Set,
    /// Or else for the whole rollout.
    pub is_for_this_turn: bool,
}

/// How one option fared on one sample.
pub struct Played {
    /// On the search's [`Scale`].
    pub value: f32,
    /// Against a goldfish every game is won in the end, so only this turn's end is given.
    pub outcome: Option<Outcome>,
    /// Those after the option's own.
    pub moves: Vec<Move>,
}

pub struct Rollouts<'a, 'c> {
    judge: &'a mut Judge<'c>,
    worlds: &'a Worlds<'a, 'c>,
    scale: Scale,
    most_moves: usize,
    turns: u16,
    /// Before the game, only the pilot's own value counts: the other cannot see the hand.
    is_opening: bool,
    /// Thinking is cut short at this time.
    until: Option<Instant>,
    pub nodes_left: u32,
    /// How many have been played.
    pub count: u32,
    spare: Vec<Position<'c>>,
}

struct Rollout<'i, 'c> {
    position: Position<'c>,
    sample: usize,
    deck_rows: [u32; 2],
    opening: Opening<'i>,
    first_turn: u16,
    moves: Vec<Move>,
    /// The values of its turns: their sum, and how many.
    total: f32,
    turns_judged: u16,
    latest_value: f32,
    /// For the position as it stands. `None` once the rollout is over.
    ticket: Option<Ticket>,
}

/// The card of a spell or an activation.
pub fn played_card(answer: Move) -> Option<Id> {
    match answer {
        Move::Cast(id, _) | Move::Activate(id, _) | Move::CastPrepared(id) => Some(id),
        _ => None,
    }
}

impl<'c> Rollout<'_, 'c> {
    /// Plays the policy's favourite, or the next if that loses on the spot: one slip by either
    /// player would outweigh many samples. `before` is written over.
    fn advance(&mut self, verdict: &Verdict, worlds: &Worlds<'_, 'c>, before: &mut Position<'c>) {
        let loss = self.position.question().map(|it| Outcome::Won(it.player.opponent()));
        let answer = |index: u8| self.position.moves()[usize::from(index)];
        let favourites = verdict.favourites.into_iter().flatten().map(answer);
        let answers: SmallVec<[Move; 4]> = favourites.filter(|it| self.allows(*it)).collect();
        let mut answer = answers.first().copied().unwrap_or(Move::Pass);
        self.position.play(answer);
        for (retries, &next) in answers.iter().skip(1).enumerate() {
            if self.position.outcome() != loss {
                break;
            }
            if retries == 0 {
                self.replay(worlds, before);
            }
            self.position.clone_from(before);
            answer = next;
            self.position.play(answer);
        }
        self.moves.push(answer);
    }

    /// Few moves are taken back, so this costs less than a copy before each.
    fn replay(&self, worlds: &Worlds<'_, 'c>, position: &mut Position<'c>) {
        worlds.sample(self.sample, position);
        self.opening.item.play(position);
        self.moves.iter().for_each(|&answer| position.play(answer));
    }

    /// Called straight after a move, while the position is still in the processor's cache.
    fn submit(&mut self, judge: &mut Judge) {
        let asked = self.position.question().map(|it| it.player.index());
        self.ticket = asked.map(|asked| judge.submit(&self.position, self.deck_rows[asked]));
    }

    fn allows(&self, answer: Move) -> bool {
        let Some(card) = played_card(answer) else { return true };
        let hold = self.opening.hold;
        let holds = !hold.is_for_this_turn || self.turns_ended() == 0;
        let repeats = self.moves.iter().filter(|earlier| **earlier == answer).count();
        !(holds && hold.cards.has(card)) && repeats < MOST_REPEATS
    }

    fn turns_ended(&self) -> u16 {
        self.position.turns_begun().saturating_sub(self.first_turn)
    }

    /// The mean over its turns is less noisy than the last value, and sees further than the first.
    fn score(&self, scale: Scale, turns: u16) -> f32 {
        if let Some(outcome) = self.position.outcome() {
            return scale.of_finished(&self.position, outcome, self.turns_ended());
        }
        let rest = f32::from(turns - self.turns_judged) * self.latest_value;
        scale.of_unfinished((self.total + rest) / f32::from(turns))
    }
}

impl<'a, 'c> Rollouts<'a, 'c> {
    pub fn new(
        judge: &'a mut Judge<'c>,
        worlds: &'a Worlds<'a, 'c>,
        knobs: &Knobs,
        scale: Scale,
        is_opening: bool,
        until: Option<Instant>,
    ) -> Self {
        Self {
            judge,
            worlds,
            scale,
            most_moves: knobs.most_moves,
            turns: if is_opening { knobs.opening_turns } else { knobs.turns },
            is_opening,
            until,
            nodes_left: knobs.nodes,
            count: 0,
            spare: Vec::new(),
        }
    }

    /// Each item on the first of these samples, then on the next. `None` if the time or the nodes
    /// are used up. If the nodes run out on the way, only the first wave is judged where it stands.
    pub fn play(
        &mut self,
        items: &[Opening],
        samples: Range<usize>,
    ) -> Result<Option<Vec<Played>>, ModelError> {
        if items.len() * samples.len() > self.nodes_left as usize || self.is_late() {
            return Ok(None);
        }
        let mut all = self.begin(items, samples);
        while self.step(&mut all)? {
            if self.is_late() {
                return Ok(None);
            }
        }
        if self.count > 0 && all.iter().any(|rollout| rollout.ticket.is_some()) {
            return Ok(None);
        }
        self.count += all.len() as u32;
        let finish = |rollout: Rollout<'_, 'c>| {
            let is_told =
                matches!(self.scale, Scale::ChanceOfWinning) || rollout.turns_ended() == 0;
            let outcome = rollout.position.outcome().filter(|_| is_told);
            let value = rollout.score(self.scale, self.turns);
            self.spare.push(rollout.position);
            Played { value, outcome, moves: rollout.moves }
        };
        Ok(Some(all.into_iter().map(finish).collect()))
    }

    fn is_late(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() >= until)
    }

    fn scratch(&mut self) -> Position<'c> {
        self.spare.pop().unwrap_or_else(|| self.worlds.scratch())
    }

    fn begin<'i>(&mut self, items: &[Opening<'i>], samples: Range<usize>) -> Vec<Rollout<'i, 'c>> {
        let (mut all, mut sample) =
            (Vec::with_capacity(items.len() * samples.len()), self.scratch());
        for number in samples {
            let deck_rows = self.worlds.sample(number, &mut sample);
            for &opening in items {
                let mut position = self.scratch();
                position.clone_from(&sample);
                opening.item.play(&mut position);
                let rollout = all.push_mut(Rollout {
                    position,
                    sample: number,
                    deck_rows,
                    opening,
                    first_turn: sample.turns_begun(),
                    moves: Vec::new(),
                    total: 0.0,
                    turns_judged: 0,
                    latest_value: 0.5,
                    ticket: None,
                });
                rollout.submit(self.judge);
                // One that ends at once counts too, so that the budget bounds all of the work.
                self.nodes_left -= u32::from(rollout.ticket.is_none());
            }
        }
        self.spare.push(sample);
        all
    }

    /// Makes one move in each rollout that goes on. False if there is none, or no budget for it.
    fn step(&mut self, all: &mut [Rollout<'_, 'c>]) -> Result<bool, ModelError> {
        let going = all.iter().filter(|it| it.ticket.is_some()).count() as u32;
        if going == 0 || going > self.nodes_left {
            return Ok(false);
        }
        self.nodes_left -= going;
        self.judge.decide()?;
        let mut before = self.scratch();
        for rollout in all {
            let Some(ticket) = rollout.ticket.take() else { continue };
            let verdict = self.judge.verdict(ticket);
            rollout.latest_value = self.scale.of_judged(&rollout.position, verdict.value);
            let position = &rollout.position;
            let is_own = position.question().is_some_and(|it| it.player == Rebuilt::VIEWER);
            // Every rollout is judged at the same points, and through the same eyes.
            let is_judged = position.is_at_first_play() && (is_own || !self.is_opening);
            if is_judged && rollout.turns_ended() > 0 {
                rollout.total += rollout.latest_value;
                rollout.turns_judged += 1;
            }
            if rollout.turns_judged < self.turns && rollout.moves.len() < self.most_moves {
                rollout.advance(&verdict, self.worlds, &mut before);
                rollout.submit(self.judge);
            }
        }
        self.spare.push(before);
        Ok(true)
    }
}
