//! Cuts one prompt of an engine into small steps.
//!
//! An adapter writes its reply as a plain function that asks as it goes. A question that has no
//! answer yet interrupts the function, which is run again from the top once the pilot has answered.
//! So a play of many steps needs no states of its own.

use std::collections::VecDeque;
use std::sync::Arc;

use super::tallies::Tallies;
use crate::deck::{Deck, Goal};
use crate::protocol::{
    Action, Card, Choice, DeckChoice, GameEvent, Kind, Objective, Request, State,
};

/// After this many refusals of one play, its other targets and costs are not tried.
const REFUSALS_PER_PLAY: usize = 3;
/// A request has only the newest this many events.
const MOST_EVENTS: usize = 500;

/// An option for the pilot, and what the reply function gets back if it is chosen.
pub struct Offer<T> {
    pub choice: Choice,
    pub value: T,
}

impl<T> Offer<T> {
    pub fn new(choice: Choice, value: T) -> Self {
        Self { choice, value }
    }
}

/// Why a reply function returned without a reply.
pub enum Interruption {
    /// The pilot has to answer this first.
    Question {
        request: Box<Request>,
        /// For each of the request's options, the index of the offer behind it.
        offer_indices: Vec<usize>,
    },
    /// The last step led nowhere.
    DeadEnd,
    /// The pilot takes back the play that it began.
    Cancelled,
}

/// What a reply function and each of its steps return. Pass an interruption up with `?`.
pub type Interruptible<T> = Result<T, Interruption>;

/// How far [`Dialogue::advance`] got.
pub enum Progress<T> {
    /// Put this to the pilot, and give its answer to [`Dialogue::answer`].
    Ask { ticket: u64, request: Box<Request> },
    /// The pilot has yet to answer.
    Waiting,
    /// The reply function ran to its end.
    Reply(T),
    /// Every reply was refused, or there is none.
    Exhausted,
}

/// The index of the offer taken at each step of a reply.
type Path = Vec<usize>;

struct OpenQuestion {
    ticket: u64,
    offer_indices: Vec<usize>,
}

/// The steps taken for the current prompt, and the ones not to take again.
pub struct Dialogue {
    pub objective: Objective,
    /// `None` until the engine has said, if it is the engine that picks the deck.
    pub deck: Option<DeckChoice>,
    /// Empty unless the engine has described them.
    pub deck_cards: Arc<[Card]>,
    pub stale_answers: u64,
    /// What has happened since the last question.
    events: VecDeque<GameEvent>,
    tallies: Tallies,
    path: Path,
    /// How many steps of the path the current run of the reply function has taken.
    depth: usize,
    /// The last step of each of these is not offered again.
    refused: Vec<Path>,
    open_question: Option<OpenQuestion>,
    last_ticket: u64,
}

impl Dialogue {
    pub fn new(objective: Objective, deck: Option<DeckChoice>) -> Self {
        Self {
            objective,
            deck,
            deck_cards: Arc::default(),
            stale_answers: 0,
            events: VecDeque::new(),
            tallies: Tallies::default(),
            path: Vec::new(),
            depth: 0,
            refused: Vec::new(),
            open_question: None,
            last_ticket: 0,
        }
    }

    /// `None` in a duel.
    pub fn deck_goal(&self) -> Option<Goal> {
        let deck = Deck::from_choice(self.deck.as_ref()?)?;
        (self.objective == Objective::Goldfish).then(|| deck.goal())
    }

    /// Keeps something that the player saw happen, for the next request.
    pub fn record(&mut self, event: GameEvent) {
        self.tallies.observe(&event);
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// Those that no request has had.
    pub fn take_events(&mut self) -> Vec<GameEvent> {
        self.events.drain(..).collect()
    }

    /// For a new game.
    pub fn forget_events(&mut self) {
        self.events.clear();
        self.tallies = Tallies::default();
    }

    /// Forgets all steps and refusals. An answer to the open question will count as stale.
    pub fn restart(&mut self) {
        self.path.clear();
        self.refused.clear();
        self.open_question = None;
    }

    pub fn answer(&mut self, ticket: u64, index: usize) {
        let is_answered = |question: &mut OpenQuestion| {
            question.ticket == ticket && index < question.offer_indices.len()
        };
        match self.open_question.take_if(is_answered) {
            Some(question) => self.path.push(question.offer_indices[index]),
            None => self.stale_answers += 1,
        }
    }

    /// The engine did not take the reply, so its last step is asked again without that answer.
    pub fn refuse_last_step(&mut self) {
        let earlier = self.refused.iter().filter(|path| path.first() == self.path.first()).count();
        if earlier + 1 >= REFUSALS_PER_PLAY {
            self.path.truncate(1);
        }
        self.step_back();
    }

    /// The whole play led nowhere, so its first step is asked again without that answer.
    pub fn refuse_play(&mut self) {
        self.path.truncate(1);
        self.step_back();
    }

    pub fn was_refused(&self) -> bool {
        !self.refused.is_empty()
    }

    fn step_back(&mut self) {
        self.refused.push(self.path.clone());
        self.path.pop();
        self.open_question = None;
    }

    /// Runs the reply function with the answers so far.
    pub fn advance<T>(&mut self, reply: impl Fn(&mut Self) -> Interruptible<T>) -> Progress<T> {
        // Refusing the empty path means that there is no step left to take back.
        while !self.refused.iter().any(Path::is_empty) {
            if self.open_question.is_some() {
                return Progress::Waiting;
            }
            self.depth = 0;
            match reply(self) {
                Ok(reply) => return Progress::Reply(reply),
                Err(Interruption::DeadEnd) => self.refuse_last_step(),
                Err(Interruption::Cancelled) => self.refuse_play(),
                Err(Interruption::Question { mut request, offer_indices }) => {
                    request.state.events = self.events.drain(..).collect();
                    if self.objective == Objective::Duel {
                        self.tallies.fill(&mut request.state);
                        request.deck_cards = Arc::clone(&self.deck_cards);
                    }
                    self.last_ticket += 1;
                    let ticket = self.last_ticket;
                    self.open_question = Some(OpenQuestion { ticket, offer_indices });
                    return Progress::Ask { ticket, request };
                }
            }
        }
        Progress::Exhausted
    }

    /// One step. Identical options fold into the first, and a lone option is taken without asking.
    pub fn ask<T>(&mut self, kind: Kind, state: State, offers: Vec<Offer<T>>) -> Interruptible<T> {
        if self.depth == self.path.len() {
            let is_distinct = |&index: &usize| !repeats(&offers[index], &offers[..index]);
            let offer_indices: Vec<usize> =
                self.not_refused(offers.len()).filter(is_distinct).collect();
            if offer_indices.len() > 1 {
                let options = offer_indices.iter().map(|&index| offers[index].choice.clone());
                let mut request = Box::new(Request::new(kind, options.collect(), state));
                request.deck = self.deck.clone();
                request.objective = Some(self.objective);
                return Err(Interruption::Question { request, offer_indices });
            }
            self.path.push(*offer_indices.first().ok_or(Interruption::DeadEnd)?);
        }
        Ok(self.follow_path(offers)?.value)
    }

    /// A step that no pilot is asked about: the first of these that the engine has not refused.
    pub fn first_of<T>(&mut self, replies: Vec<T>) -> Interruptible<T> {
        if self.depth == self.path.len() {
            let first = self.not_refused(replies.len()).next().ok_or(Interruption::DeadEnd)?;
            self.path.push(first);
        }
        self.follow_path(replies)
    }

    /// The indices below `count` that may be the next step.
    fn not_refused(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(|index| {
            !self.refused.iter().any(|path| path.split_last() == Some((index, &self.path[..])))
        })
    }

    /// The candidate that the path has for this step.
    fn follow_path<T>(&mut self, candidates: Vec<T>) -> Interruptible<T> {
        let index = self.path[self.depth];
        self.depth += 1;
        candidates.into_iter().nth(index).ok_or(Interruption::DeadEnd)
    }
}

/// Two actions that the adapter cannot read may differ in ways that their options do not show.
fn repeats<T>(offer: &Offer<T>, earlier: &[Offer<T>]) -> bool {
    !matches!(offer.choice.action, Action::Other(_))
        && earlier.iter().any(|other| other.choice == offer.choice)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digit(dialogue: &mut Dialogue, highest: i64) -> Interruptible<i64> {
        let offer = |value| Offer::new(Choice::new(Action::Number).with_value(Some(value)), value);
        dialogue.ask(Kind::Number, State::default(), (0..=highest).map(offer).collect())
    }

    fn two_digits(dialogue: &mut Dialogue) -> Interruptible<i64> {
        let tens = digit(dialogue, 1)?;
        Ok(10 * tens + digit(dialogue, 4 * tens)?)
    }

    /// The replies of a pilot who takes the last option, to an engine that refuses everything.
    fn all_replies() -> Vec<i64> {
        let mut dialogue = Dialogue::new(Objective::Duel, None);
        let mut replies = Vec::new();
        loop {
            match dialogue.advance(two_digits) {
                Progress::Ask { ticket, request } => {
                    dialogue.answer(ticket + 1, 0);
                    let is_waiting = matches!(dialogue.advance(two_digits), Progress::Waiting);
                    assert!(is_waiting, "a stale ticket was taken");
                    dialogue.answer(ticket, request.options.len() - 1);
                }
                Progress::Reply(reply) => {
                    replies.push(reply);
                    dialogue.refuse_last_step();
                }
                Progress::Waiting | Progress::Exhausted => return replies,
            }
        }
    }

    #[test]
    fn a_refusal_changes_the_last_step_then_the_play_and_in_the_end_gives_up() {
        assert_eq!(all_replies(), [14, 13, 12, 0]);
    }
}
