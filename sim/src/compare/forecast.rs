//! Plays a decision's move on to the game's next request at rest, and judges where it ends.
//!
//! The engine's questions on the way are a bag of answers, because it may ask in another order.
//! Where it asked nothing, and where the order of triggers is free, each way is tried.

use deckpilot_cards::Steps;

use super::line::Line;
use super::report::{Fault, Unpredicted};
use super::states::Comparison;
use super::{Decided, options};
use crate::bridge::tell::{self, View};
use crate::bridge::vocabulary::{STEPS, word};
use crate::bridge::{Cards, Rebuilt};
use crate::pool::FaceId;
use crate::set::Id;
use crate::state::{Asking, Move, Outcome, Position, Question, Stage};

/// The most moves that are played for one prediction, and the most choices in one line.
const MOST_MOVES: u32 = 1_500;
const MOST_CHOICES: u32 = 100;
/// Nobody goes this many turns without being asked anything.
const MOST_TURNS: u16 = 12;

pub enum Verdict {
    Unpredicted(Unpredicted),
    Same,
    Different(Fault),
}

/// How far a line ended from the engine's game. The least is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Faults(usize),
    OtherQuestion,
    /// The stack has another height, so it may be a moment before the engine's.
    MaybeEarly(usize),
    NoEnd,
}

/// What the engine did after a decision.
pub struct Sequel<'a> {
    /// The seat that decided, which is `Rebuilt::VIEWER`.
    pub seat: usize,
    /// The decisions in the middle of plays.
    pub steps: &'a [Decided],
    /// The next one at rest. `None` if the game ends first.
    pub goal: Option<&'a Decided>,
    pub winner: Option<usize>,
    /// The record has none of the other seat's decisions.
    pub is_alone: bool,
}

impl Sequel<'_> {
    pub fn player(&self, seat: usize) -> Id {
        Id::PLAYERS[usize::from(seat != self.seat)]
    }

    fn in_words(&self) -> String {
        let Some(goal) = self.goal else { return "ends the game".into() };
        let step = goal.request.state.step.as_ref().map_or("", |step| step.as_str());
        format!("asks seat {} `{}` in {step}", goal.seat, goal.request.kind.as_str())
    }
}

/// A line, and how far through the engine's steps it is.
#[derive(Clone)]
struct Attempt<'c> {
    line: Line<'c>,
    /// Indices into `Sequel::steps`.
    unused: Vec<usize>,
    choices: u32,
}

struct Search<'a> {
    cards: &'a Cards,
    sequel: &'a Sequel<'a>,
    last_turn: u16,
    moves_left: u32,
    closest: Verdict,
    distance: Distance,
}

/// An option may stand for any of several moves, where there are copies.
pub fn verdict(cards: &Cards, line: Line, moves: &[Move], sequel: &Sequel) -> Verdict {
    let mut search = Search {
        cards,
        sequel,
        last_turn: line.position.turn_number() + MOST_TURNS,
        moves_left: MOST_MOVES,
        closest: Verdict::Different(Fault::new(None, "the simulator does not come to rest".into())),
        distance: Distance::NoEnd,
    };
    let attempt = Attempt { line, unused: (0..sequel.steps.len()).collect(), choices: 0 };
    if search.try_each(&attempt, &moves[..moves.len().min(4)]) {
        Verdict::Same
    } else {
        search.closest
    }
}

/// Each of these gives whether the engine's outcome was reached.
impl Search<'_> {
    fn try_each(&mut self, attempt: &Attempt, moves: &[Move]) -> bool {
        attempt.choices < MOST_CHOICES
            && moves.iter().any(|answer| {
                let mut attempt = Attempt { choices: attempt.choices + 1, ..attempt.clone() };
                self.play(&mut attempt.line, *answer) && self.follow(attempt)
            })
    }

    /// False once the search is over.
    fn play(&mut self, line: &mut Line, answer: Move) -> bool {
        let is_open = self.moves_left > 0 && !matches!(self.closest, Verdict::Unpredicted(_));
        let Some(question) = line.position.question().filter(|_| is_open) else { return false };
        self.moves_left -= 1;
        line.play(question, answer);
        true
    }

    /// Passes wherever a player has nothing to do, as an engine does without asking.
    fn follow(&mut self, mut attempt: Attempt) -> bool {
        loop {
            let line = &mut attempt.line;
            let Some(question) = line.position.question() else { return self.judge_end(line) };
            let idle = match question.asking {
                Asking::Priority => Move::Pass,
                Asking::Attack | Asking::Block => Move::Done,
                _ => return self.answer_step(&attempt, question),
            };
            let orders = line.other_orders();
            if !orders.is_empty() && attempt.choices < MOST_CHOICES {
                let Attempt { line, unused, choices } = attempt;
                let with = |line| Attempt { line, unused: unused.clone(), choices: choices + 1 };
                return [line].into_iter().chain(orders).any(|line| self.follow(with(line)));
            }
            let is_goal = self.is_goal(&line.position, question);
            if is_goal && self.judge_state(line) {
                return true;
            }
            let is_recorded = !self.sequel.is_alone || question.player == Rebuilt::VIEWER;
            let play = sure_play(line, question, idle).filter(|_| is_recorded);
            if play.is_some() || line.position.turn_number() > self.last_turn {
                return !is_goal && self.judge_detour(line, question, play);
            }
            let moves = line.position.moves();
            let answer = if moves.contains(&idle) { idle } else { moves[0] };
            if !self.play(line, answer) {
                return false;
            }
        }
    }

    fn answer_step(&mut self, attempt: &Attempt, question: Question) -> bool {
        let (position, steps) = (&attempt.line.position, self.sequel.steps);
        let may_be_it = |index: &usize| self.may_be_step(position, question, &steps[*index]);
        let candidates: Vec<usize> =
            attempt.unused.iter().copied().filter(may_be_it).take(2).collect();
        let mut was_asked = false;
        for index in candidates {
            let mut attempt = attempt.clone();
            attempt.unused.retain(|unused| *unused != index);
            let moves = attempt.line.take_step(self.cards, &steps[index], question);
            was_asked |= !moves.is_empty();
            if self.try_each(&attempt, &moves[..moves.len().min(3)]) {
                return true;
            }
        }
        // An engine does not ask where all answers are alike, so the step may be a later one.
        let moves = attempt.line.distinct_moves();
        (!was_asked || moves.len() == 1) && self.try_each(attempt, &moves[..moves.len().min(8)])
    }

    fn may_be_step(&self, position: &Position, question: Question, step: &Decided) -> bool {
        let state = &step.request.state;
        let theirs = state.in_progress.as_ref().or(state.source.as_ref());
        let theirs = theirs.map(|card| self.cards.identify(card).card);
        let ours = position.frames.last().map(|frame| position[frame.cx.source].card);
        let is_same = |(theirs, ours): (FaceId, FaceId)| {
            [theirs, ours].iter().any(|it| position.pool[*it].traits.types.is_empty())
                || self.cards.name(theirs) == self.cards.name(ours)
                || position.frames.iter().any(|frame| position[frame.cx.source].card == theirs)
                || position
                    .frames
                    .last()
                    .is_some_and(|frame| frame.task == crate::state::Task::Enter)
        };
        self.sequel.player(step.seat) == question.player
            && tell::may_be_asked_as(question.asking, &step.request.kind)
            && theirs.zip(ours).is_none_or(is_same)
    }

    fn is_goal(&self, position: &Position, question: Question) -> bool {
        let turn = &position.game.turn;
        self.sequel.goal.is_some_and(|goal| {
            let state = &goal.request.state;
            self.sequel.player(goal.seat) == question.player
                && tell::kind(question.asking) == goal.request.kind
                && (turn.active == question.player) == state.active
                && (state.step.is_none() || word(&STEPS, turn.step) == state.step)
        })
    }

    /// Whether the line can be judged. Until one has been, that settles whether any is.
    fn can_judge(&mut self, line: &Line) -> bool {
        if let Some(doubt) = line.doubt().filter(|_| self.distance > Distance::OtherQuestion) {
            self.closest = Verdict::Unpredicted(doubt);
        }
        line.doubt().is_none() && !matches!(self.closest, Verdict::Unpredicted(_))
    }

    fn conclude(&mut self, fault: Option<Fault>, distance: Distance) -> bool {
        let Some(fault) = fault else { return true };
        if distance < self.distance {
            (self.distance, self.closest) = (distance, Verdict::Different(fault));
        }
        false
    }

    fn judge_state(&mut self, line: &Line) -> bool {
        let Some(goal) = self.sequel.goal.filter(|_| self.can_judge(line)) else { return false };
        let (viewer, real) = (self.sequel.player(goal.seat), &goal.request.state);
        let predicted = &View::new(&line.blanked(), self.cards, viewer).state();
        let have_paid = [viewer, viewer.opponent()].map(|player| line.have_paid[player.index()]);
        let faults = Comparison { cards: self.cards, predicted, real, have_paid }.faults();
        let is_level = predicted.stack.len() == real.stack.len();
        let distance = if is_level { Distance::Faults } else { Distance::MaybeEarly }(faults.len());
        self.conclude(Fault::of_all(faults), distance)
    }

    fn judge_end(&mut self, line: &Line) -> bool {
        let Sequel { goal, winner, .. } = *self.sequel;
        let won = winner.map(|seat| Outcome::Won(self.sequel.player(seat)));
        let what = match goal {
            None if line.position.outcome() == won => return self.can_judge(line),
            None => "the simulator's game ends otherwise".into(),
            Some(_) => {
                format!("the simulator's game ends, and the engine {}", self.sequel.in_words())
            }
        };
        self.can_judge(line) && self.conclude(Some(Fault::new(None, what)), Distance::OtherQuestion)
    }

    fn judge_detour(&mut self, line: &Line, question: Question, play: Option<Move>) -> bool {
        let view = View::new(&line.position, self.cards, question.player);
        let option = play.map(|answer| view.option(question.asking, answer));
        let step = word(&STEPS, line.position.game.turn.step);
        let what = format!(
            "the simulator offers {} in {}, and the engine {}",
            option.as_ref().map_or("nothing".into(), options::in_words),
            step.as_ref().map_or("", |step| step.as_str()),
            self.sequel.in_words(),
        );
        let card = option.as_ref().and_then(|it| it.card.as_ref().or(it.attackers.first()));
        let fault = Fault::new(card.map(|card| &*card.name), what);
        self.can_judge(line) && self.conclude(Some(fault), Distance::OtherQuestion)
    }
}

/// A move for which the engine, too, should have stopped to ask.
fn sure_play(line: &Line, question: Question, idle: Move) -> Option<Move> {
    let (position, turn) = (&line.position, &line.position.game.turn);
    // Phase gives no priority in a declare-attackers step without an attacker.
    let is_empty_step =
        turn.step == Steps::ATTACKERS && turn.stage == Stage::Priority && !turn.has_attacks;
    let is_sure = |answer: &Move| match *answer {
        Move::PlayLand(id, _) | Move::Cast(id, _) | Move::Activate(id, _)
            if line.guessed.has(id) =>
        {
            false
        }
        // The engine may have paid with the source that this needs.
        Move::Cast(..) | Move::Activate(..) if line.have_paid[question.player.index()] => false,
        _ => *answer != idle && !position.makes_mana(*answer),
    };
    position
        .moves()
        .iter()
        .copied()
        .find(is_sure)
        .filter(|_| position.moves().len() > 1 && !is_empty_step)
}
