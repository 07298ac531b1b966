//! Plays a decision's move on to the game's next request at rest, and judges where it ends.
//!
//! The engine's questions on the way are a bag of answers, because it may ask in another order.
//! Where it asked nothing, and where the order of triggers is free, each way is tried.

use deckpilot_cards::{Amount, Event, Node, Selector, Steps, Zones};
use deckpilot_protocol::{Action, Kind};

use super::report::{Fault, Unpredicted};
use super::states::Comparison;
use super::{Decided, Record, knowledge, options};
use crate::bridge::matching::Matcher;
use crate::bridge::tell::{self, View};
use crate::bridge::vocabulary::{STEPS, word};
use crate::bridge::{Approximations, Cards, Rebuilt};
use crate::pool::{AbilityData, FaceId, Op};
use crate::set::{Id, Set};
use crate::state::{Asking, Detail, Move, Outcome, Position, Question, Stage};

/// The most moves that are played for one prediction.
const BUDGET: u32 = 1_500;
const MOST_CHOICES: u32 = 100;
/// Added to the faults of a state with another height of the stack, which may be a moment before.
const TOO_EARLY: usize = 200;
/// Nobody goes this many turns without being asked anything.
const MOST_TURNS: u16 = 12;

pub enum Verdict {
    Unpredicted(Unpredicted),
    Same,
    Different(Fault),
}

/// One way in which the game may go on.
#[derive(Clone)]
struct Line<'c> {
    position: Box<Position<'c>>,
    /// How many choices deep it is.
    depth: u32,
    /// The engine's steps that have not been used, as indices into `Forecast::steps`.
    unused: Vec<usize>,
    /// Cards whose face is a guess.
    guessed: Set,
    /// The face of a guessed card may have decided something.
    has_read_guess: bool,
    have_paid: [bool; 2],
    /// Triggers that went on the stack later than this can still change places.
    ordered_at: u32,
}

struct Forecast<'a> {
    cards: &'a Cards,
    /// The seat that is `Rebuilt::VIEWER`.
    seat: usize,
    steps: &'a [Decided],
    /// `None` if the game ends first.
    goal: Option<&'a Decided>,
    winner: Option<usize>,
    last_turn: u16,
    budget: u32,
    /// What the first line to end came to, unless a later one has come closer.
    closest: Option<Verdict>,
    fewest_faults: usize,
}

pub fn verdict(cards: &Cards, record: &Record, index: usize, rebuilt: &Rebuilt) -> Verdict {
    let (decided, later) = (&record.decisions[index], &record.decisions[index + 1..]);
    let (steps, rest) =
        later.split_at(later.iter().position(Decided::is_at_rest).unwrap_or(later.len()));
    let all = || [decided].into_iter().chain(steps);
    let gives_up = |it: &Decided| {
        it.option().is_none_or(|it| matches!(it.action, Action::Cancel | Action::Concede))
    };
    let is_asked_again = |next: &Decided| {
        let (now, then) = (&next.request, &decided.request);
        next.seat == decided.seat
            && now.kind == Kind::Main
            && now.state.events.is_empty()
            && then.kind == Kind::Main
            && now.state.stack == then.state.stack
            && now.state.step == then.state.step
            && now.options.len() < then.options.len()
            && now.state.battlefield == then.state.battlefield
            && now.state.hand == then.state.hand
    };
    let first = rebuilt.meanings.get(decided.choice).and_then(|it| it.moves().first().copied());
    let asking = rebuilt.position.question().map(|question| question.asking);
    let reason = match first {
        _ if asking == Some(Asking::Mulligan) || rebuilt.position.is_opening() => {
            Unpredicted::OpeningHand
        }
        _ if all().any(gives_up) || rest.first().is_some_and(is_asked_again) => {
            Unpredicted::TakenBack
        }
        _ if rebuilt.approximations.contains(Approximations::INEXACT_CARD) => {
            Unpredicted::InexactCard
        }
        _ if steps.iter().any(|it| options::is_payment(cards, &it.request)) => Unpredicted::Payment,
        _ if rest.is_empty() && record.winner.is_none() => Unpredicted::NoSequel,
        _ if rebuilt.approximations.contains(Approximations::GUESSED_CHOICE) => {
            Unpredicted::UnseenChoice
        }
        None => Unpredicted::NoSuchMove,
        Some(_) => {
            let mut forecast = Forecast {
                cards,
                seat: decided.seat,
                steps,
                goal: rest.first(),
                winner: record.winner,
                last_turn: rebuilt.position.turn_number() + MOST_TURNS,
                budget: BUDGET,
                closest: None,
                fewest_faults: usize::MAX,
            };
            let line = forecast.first_line(record, index, rebuilt);
            return forecast.run(&line, rebuilt.meanings[decided.choice].moves(), decided);
        }
    };
    Verdict::Unpredicted(reason)
}

impl<'a> Forecast<'a> {
    fn player(&self, seat: usize) -> Id {
        Id::PLAYERS[usize::from(seat != self.seat)]
    }

    /// The guesses are the cards that the engine is about to offer, so that the simulator asks too.
    fn first_line<'c>(&self, record: &Record, index: usize, rebuilt: &Rebuilt<'c>) -> Line<'c> {
        let mut position = Box::new(rebuilt.position.clone());
        position.notices = Some(Vec::new());
        let mut guessed = rebuilt.hidden | (position.zone(Zones::LIBRARY) - rebuilt.pinned);
        guessed -=
            picks(&position) | position.frames.last().map_or(Set::EMPTY, |it| it.picking.all);
        let other_hand = knowledge::other_hand(self.cards, record, index);
        knowledge::reveal_hand(&mut position, &mut guessed, Rebuilt::VIEWER.opponent(), other_hand);
        for player in Id::PLAYERS {
            let offered = |asked: Id| {
                let steps = self.steps.iter().filter(|step| self.player(step.seat) == asked);
                let cards = knowledge::offered_unseen(steps).into_iter();
                cards.map(|card| self.cards.identify(card).card).collect::<Vec<_>>()
            };
            let library: Vec<Id> = position.player(player).library.iter().rev().copied().collect();
            let hand: Vec<Id> = position.cards(player, Zones::HAND).into_iter().collect();
            for (ids, faces) in [(library, offered(player)), (hand, offered(player.opponent()))] {
                let faces = faces.into_iter().cycle().chain(std::iter::repeat(FaceId::UNKNOWN));
                let ids = ids.into_iter().filter(|id| guessed.has(*id));
                ids.zip(faces).for_each(|(id, face)| position.set_card(id, face));
            }
        }
        let reads_guess = |frame: &crate::state::Frame| {
            !(frame.cx.memory.seen & guessed).is_empty() && reads_faces(frame.program)
        };
        let has_read_guess = position.frames.iter().any(reads_guess);
        let (unused, ordered_at) = ((0..self.steps.len()).collect(), position.game.clock);
        Line {
            position,
            depth: 0,
            unused,
            guessed,
            has_read_guess,
            have_paid: [false; 2],
            ordered_at,
        }
    }

    /// An option may stand for any of several copies.
    fn run(&mut self, line: &Line, moves: &[Move], decided: &Decided) -> Verdict {
        if self.try_each(line, moves.iter().copied().take(4)) {
            return Verdict::Same;
        }
        let state = &decided.request.state;
        let played =
            decided.option().and_then(|it| it.card.as_ref()).filter(|_| decided.is_at_rest());
        let cause =
            played.or(state.in_progress.as_ref()).or(state.source.as_ref()).or(state.stack.last());
        match self.closest.take() {
            Some(Verdict::Different(Fault { card, what })) => Verdict::Different(Fault {
                card: cause.map(|it| it.name.to_string()).or(card),
                what,
            }),
            Some(verdict) => verdict,
            None => {
                Verdict::Different(Fault::new(None, "the simulator does not come to rest".into()))
            }
        }
    }

    /// Whether any of these moves leads to the engine's outcome.
    fn try_each(&mut self, line: &Line, moves: impl IntoIterator<Item = Move>) -> bool {
        moves.into_iter().any(|answer| {
            let mut line = line.clone();
            line.depth += 1;
            line.depth < MOST_CHOICES && self.play(&mut line, answer) && self.follow(line)
        })
    }

    /// False once the search is over.
    fn play(&mut self, line: &mut Line, answer: Move) -> bool {
        if self.budget == 0 || matches!(self.closest, Some(Verdict::Unpredicted(_))) {
            return false;
        }
        self.budget -= 1;
        let position = &mut line.position;
        let Some(Question { player, asking }) = position.question() else { return false };
        let resolving =
            position.frames.first().map(|frame| &frame.cx.entry).or(position.stack.last());
        let script = resolving.map(|entry| position.script_of(entry));
        let was_tapped = position.game.board.tapped;
        let mana = position.player(player).mana;
        position.play(answer);
        let is_land_or_pass = matches!(answer, Move::Pass | Move::PlayLand(..))
            || matches!(asking, Asking::Attack | Asking::Block);
        let tapped = (position.game.board.tapped - was_tapped) & position.controlled(player);
        line.has_read_guess |= std::mem::take(&mut position.game.library_mattered)
            && script.is_none_or(|it| reads_faces(&it.program));
        line.have_paid[player.index()] |= !is_land_or_pass
            && !position.makes_mana(answer)
            && (!(tapped & position.game.board.producers).is_empty()
                || mana != position.player(player).mana);
        for notice in position.notices.replace(Vec::new()).unwrap_or_default() {
            let happening = notice.happening;
            let is_shown =
                happening.detail == Detail::Reveal || happening.event == Event::Discarded;
            let is_held = [position[happening.subject].zone, position[happening.subject].came_from]
                .contains(&Zones::HAND);
            line.has_read_guess |= is_shown && is_held && line.guessed.has(happening.subject);
        }
        true
    }

    fn follow(&mut self, mut line: Line) -> bool {
        loop {
            let Some(question) = line.position.question() else { return self.judge_end(&line) };
            if !matches!(question.asking, Asking::Priority | Asking::Attack | Asking::Block) {
                return self.answer_step(&line, question);
            }
            let orders = other_orders(&mut line);
            if !orders.is_empty() {
                return [line].into_iter().chain(orders).any(|line| self.follow(line));
            }
            let is_goal = self.is_goal(&line.position, question);
            if is_goal && self.judge_state(&line) {
                return true;
            }
            let position = &line.position;
            let idle = if question.asking == Asking::Priority { Move::Pass } else { Move::Done };
            // Engines pass over the priority of a declaration with no attacker in it.
            let turn = &position.game.turn;
            let is_skipped = turn.step == Steps::ATTACKERS
                && turn.stage == Stage::Priority
                && !turn.has_attacks
                && !is_goal;
            let is_real = |answer: &Move| match *answer {
                _ if is_skipped => false,
                Move::PlayLand(id, _) | Move::Cast(id, _) | Move::Activate(id, _)
                    if line.guessed.has(id) =>
                {
                    false
                }
                // The engine may have paid with the source that this needs.
                Move::Cast(..) | Move::Activate(..) if line.have_paid[question.player.index()] => {
                    false
                }
                _ => *answer != idle && !position.makes_mana(*answer),
            };
            let real = position
                .moves()
                .iter()
                .copied()
                .find(is_real)
                .filter(|_| position.moves().len() > 1);
            if real.is_some() || position.turn_number() > self.last_turn {
                return !is_goal && self.judge_detour(&line, question, real);
            }
            let answer = if position.moves().contains(&idle) { idle } else { position.moves()[0] };
            if !self.play(&mut line, answer) {
                return false;
            }
        }
    }

    fn answer_step(&mut self, line: &Line, question: Question) -> bool {
        let mut was_asked = false;
        let source = line.position.frames.last().map(|frame| line.position[frame.cx.source].card);
        let is_by_source = |step: &Decided| {
            let asker =
                step.request.state.source.as_ref().map(|card| self.cards.identify(card).card);
            asker.zip(source).is_none_or(|(one, other)| {
                one == other || one == FaceId::UNKNOWN || other == FaceId::PLAYER
            })
        };
        let is_alike = |step: &Decided| tell::may_be_asked_as(question.asking, &step.request.kind);
        let steps = self.steps;
        let is_candidate = |index: &usize| {
            let step = &steps[*index];
            self.player(step.seat) == question.player && is_alike(step) && is_by_source(step)
        };
        let candidates: Vec<usize> =
            line.unused.iter().copied().filter(is_candidate).take(2).collect();
        for index in candidates {
            let (line, moves) = self.with_step(line, index, question);
            was_asked |= !moves.is_empty();
            if self.try_each(&line, moves.into_iter().take(3)) {
                return true;
            }
        }
        // A question with one answer is not the one that the engine asked next.
        let position = &line.position;
        if was_asked && position.moves().len() > 1 {
            return false;
        }
        let firsts = position.distinct_things(picks(position));
        let is_first = |answer: &Move| !matches!(answer, Move::Pick(id) if !firsts.has(*id));
        let moves: Vec<Move> = position.moves().iter().copied().filter(is_first).take(8).collect();
        self.try_each(line, moves)
    }

    /// The line once it knows what the step's request shows, and the moves for the step's answer.
    fn with_step<'c>(
        &self,
        line: &Line<'c>,
        index: usize,
        question: Question,
    ) -> (Line<'c>, Vec<Move>) {
        let (mut line, step, cards) = (line.clone(), &self.steps[index], self.cards);
        let (state, viewer) = (&step.request.state, question.player);
        line.unused.retain(|unused| *unused != index);
        let hand = state.hand.iter().map(|card| cards.identify(card).card).collect();
        knowledge::reveal_hand(&mut line.position, &mut line.guessed, viewer, hand);
        line.position.ask_again();
        if line.position.question() != Some(question) {
            return (line, Vec::new());
        }
        let ids = knowledge::align(&line.position, cards, step, viewer);
        let meanings =
            Matcher { position: &line.position, cards, ids: &ids, viewer }.meanings(&step.request);
        let mut moves = meanings.get(step.choice).map_or(Vec::new(), |it| it.moves().to_vec());
        let is_guess = |answer: &Move| matches!(answer, Move::Pick(id) if line.guessed.has(*id));
        let named = step.option().and_then(|option| option.card.as_ref());
        if moves.iter().all(is_guess)
            && let Some(card) = named
            && let Some(Move::Pick(id)) = line.position.moves().iter().copied().find(is_guess)
        {
            line.position.set_card(id, cards.identify(card).card);
            line.guessed.remove(id);
            moves = vec![Move::Pick(id)];
        }
        (line, moves)
    }

    fn is_goal(&self, position: &Position, question: Question) -> bool {
        let turn = &position.game.turn;
        self.goal.is_some_and(|goal| {
            let state = &goal.request.state;
            self.player(goal.seat) == question.player
                && tell::kind(question.asking) == goal.request.kind
                && (turn.active == question.player) == state.active
                && word(&STEPS, turn.step) == state.step
        })
    }

    /// Whether the line can be judged. The first line to end settles whether any is.
    fn is_foreseeable(&mut self, line: &Line) -> bool {
        let is_foreseeable = !line.position.game.chance_mattered && !line.has_read_guess;
        if !is_foreseeable && self.fewest_faults >= TOO_EARLY {
            self.closest = Some(Verdict::Unpredicted(Unpredicted::HiddenCard));
        }
        is_foreseeable
    }

    fn conclude(&mut self, faults: Vec<Fault>, weight: usize) -> bool {
        let Some(fault) = Fault::of_all(faults) else { return true };
        if weight < self.fewest_faults && !matches!(self.closest, Some(Verdict::Unpredicted(_))) {
            (self.fewest_faults, self.closest) = (weight, Some(Verdict::Different(fault)));
        }
        false
    }

    fn judge_state(&mut self, line: &Line) -> bool {
        let Some(goal) = self.goal.filter(|_| self.is_foreseeable(line)) else { return false };
        let viewer = self.player(goal.seat);
        let mut position = line.position.clone();
        line.guessed
            .into_iter()
            .filter(|id| !line.position[*id].is_face_down())
            .for_each(|id| position.set_card(id, FaceId::UNKNOWN));
        let predicted = &View::new(&position, self.cards, viewer).state();
        let have_paid = [viewer, viewer.opponent()].map(|player| line.have_paid[player.index()]);
        let faults =
            Comparison { cards: self.cards, predicted, real: &goal.request.state, have_paid }
                .faults();
        let is_early = predicted.stack.len() != goal.request.state.stack.len();
        let weight = faults.len() + if is_early { TOO_EARLY } else { 0 };
        self.conclude(faults, weight)
    }

    fn judge_end(&mut self, line: &Line) -> bool {
        let expected =
            self.winner.filter(|_| self.goal.is_none()).map(|it| Outcome::Won(self.player(it)));
        let is_same = line.position.outcome() == expected;
        let fault = Fault::new(
            None,
            format!("the simulator's game ends, and the engine {}", self.sequel()),
        );
        self.is_foreseeable(line) && self.conclude(Vec::from_iter((!is_same).then_some(fault)), 100)
    }

    fn judge_detour(&mut self, line: &Line, question: Question, real: Option<Move>) -> bool {
        let view = View::new(&line.position, self.cards, question.player);
        let option = real.map(|answer| view.option(question.asking, answer));
        let step = word(&STEPS, line.position.game.turn.step);
        let what = format!(
            "the simulator offers {} in {}, and the engine {}",
            option.as_ref().map_or("nothing".into(), options::in_words),
            step.as_ref().map_or("", |step| step.as_str()),
            self.sequel(),
        );
        let card = option.as_ref().and_then(|it| it.card.as_ref().or(it.attackers.first()));
        self.is_foreseeable(line)
            && self.conclude(vec![Fault::new(card.map(|it| &*it.name), what)], 50)
    }

    fn sequel(&self) -> String {
        let Some(goal) = self.goal else {
            return format!("has seat {} win", self.winner.unwrap_or(0));
        };
        let step = goal.request.state.step.as_ref().map_or("", |step| step.as_str());
        format!("asks seat {} `{}` in {step}", goal.seat, goal.request.kind.as_str())
    }
}

/// The line with each other of one player's new triggers on top, and with them all reversed.
fn other_orders<'c>(line: &mut Line<'c>) -> Vec<Line<'c>> {
    let position = &line.position;
    let since = std::mem::replace(&mut line.ordered_at, position.game.clock);
    let you = position.stack.last().map(|entry| entry.you);
    let is_free = |entry: &&crate::state::Entry| {
        let is_trigger =
            entry.ability.is_some_and(|it| matches!(position.pool[it], AbilityData::Triggered(_)));
        is_trigger && entry.aimed > since && Some(entry.you) == you
    };
    let (height, free) =
        (position.stack.len(), position.stack.iter().rev().take_while(is_free).count());
    let reordered = |change: &dyn Fn(&mut [crate::state::Entry])| {
        let mut line = line.clone();
        change(&mut line.position.stack[height - free..]);
        line
    };
    let differs = |place: &usize| {
        position.stack[height - free + place].ability != position.stack[height - 1].ability
    };
    let others = (0..free).filter(differs).take(3);
    let mut lines: Vec<Line> =
        others.map(|place| reordered(&|stack| stack[place..].rotate_left(1))).collect();
    if free > 2 && !lines.is_empty() {
        lines.push(reordered(&|stack| stack.reverse()));
    }
    lines
}

/// Whether it can depend on what the top of a library is, other than through a player's pick.
fn reads_faces(program: &[Op]) -> bool {
    let is_unseen = |things: &Selector| {
        matches!(things, Selector::Top(..) | Selector::Seen | Selector::Them | Selector::Done)
    };
    let has_unseen = |node: &dyn Node| node.contains(&is_unseen);
    let reads = |node: &dyn Node| {
        node.contains(&|things| {
            matches!(things, Selector::Until(..) | Selector::Only(..) | Selector::All(_))
                && (has_unseen(things) || matches!(things, Selector::Until(..)))
        }) || node.contains(&|amount: &Amount| has_unseen(amount))
    };
    program.iter().any(|op| match op {
        Op::Act(effect) => {
            reads(effect)
                || matches!(
                    effect,
                    deckpilot_cards::Effect::Move(_, deckpilot_cards::Place::Battlefield(_))
                )
        }
        Op::JumpUnless(test, _) => has_unseen(test),
        Op::LoopOver(things) => reads(things),
        Op::LoopTimes(amount) | Op::Create { count: amount, .. } => has_unseen(amount),
        Op::Lasting { amounts, .. } => amounts.iter().any(|amount| has_unseen(amount)),
        Op::Cast { .. } => true,
        _ => false,
    })
}

fn picks(position: &Position) -> Set {
    position
        .moves()
        .iter()
        .filter_map(|it| if let Move::Pick(id) = it { Some(*id) } else { None })
        .collect()
}
