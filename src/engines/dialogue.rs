//! Cuts one prompt of an engine into small steps.
//!
//! An adapter writes its reply as a plain function that asks as it goes. The function is run again from the top after
//! each answer, so a play of many steps needs no states of its own.

use super::Output;
use crate::deck::{Deck, Goal};
use crate::protocol::{Choice, DeckChoice, Kind, Objective, Request, State};

/// After this many refusals of one play, its other targets and costs are not tried.
const REFUSALS_PER_PLAY: usize = 3;

pub enum Stop {
    /// A question, and the index of the offer behind each of its options.
    Ask(Box<Request>, Vec<usize>),
    /// The last step led nowhere.
    DeadEnd,
    /// The pilot takes back the play that it began.
    Cancelled,
}

pub type Asked<T> = Result<T, Stop>;

/// The steps taken for the current prompt, and the ones not to take again.
pub struct Dialogue {
    pub objective: Objective,
    deck: DeckChoice,
    /// An offer's index for each step.
    path: Vec<usize>,
    /// How far along the path the current run is.
    depth: usize,
    withheld: Vec<Vec<usize>>,
    waiting: Option<(u64, Vec<usize>)>,
    last_ticket: u64,
    pub stale_answers: u64,
}

pub enum Turn<T> {
    Ask(Output),
    Reply(T),
    /// The pilot has yet to answer.
    Waiting,
    /// Every reply was refused, or there is none.
    Exhausted,
}

impl Dialogue {
    pub fn new(objective: Objective, deck: DeckChoice) -> Self {
        Self {
            objective,
            deck,
            path: Vec::new(),
            depth: 0,
            withheld: Vec::new(),
            waiting: None,
            last_ticket: 0,
            stale_answers: 0,
        }
    }

    /// `None` in a duel.
    pub fn deck_goal(&self) -> Option<Goal> {
        Deck::from_choice(&self.deck)
            .filter(|_| self.objective == Objective::Goldfish)
            .map(|deck| deck.goal())
    }

    /// A new prompt.
    pub fn restart(&mut self) {
        self.path.clear();
        self.withheld.clear();
        self.waiting = None;
    }

    pub fn answer(&mut self, ticket: u64, index: usize) {
        let waiting =
            self.waiting.take_if(|(asked, offers)| *asked == ticket && index < offers.len());
        self.stale_answers += u64::from(waiting.is_none());
        self.path.extend(waiting.map(|(_, offers)| offers[index]));
    }

    /// The engine did not take the reply, so its last step is asked again without that answer.
    pub fn refuse(&mut self) {
        let earlier = self.withheld.iter().filter(|path| path.first() == self.path.first()).count();
        if earlier + 1 >= REFUSALS_PER_PLAY {
            self.path.truncate(1);
        }
        self.step_back();
    }

    /// The reply led nowhere, so nothing that begins as it did is offered again.
    pub fn refuse_whole(&mut self) {
        self.path.truncate(1);
        self.step_back();
    }

    pub fn was_refused(&self) -> bool {
        !self.withheld.is_empty()
    }

    fn step_back(&mut self) {
        self.withheld.push(self.path.clone());
        self.path.pop();
        self.waiting = None;
    }

    pub fn advance<T>(&mut self, reply: impl Fn(&mut Self) -> Asked<T>) -> Turn<T> {
        while !self.withheld.contains(&Vec::new()) {
            if self.waiting.is_some() {
                return Turn::Waiting;
            }
            self.depth = 0;
            match reply(self) {
                Ok(reply) => return Turn::Reply(reply),
                Err(Stop::DeadEnd) => self.refuse(),
                Err(Stop::Cancelled) => self.refuse_whole(),
                Err(Stop::Ask(request, offers)) => {
                    self.last_ticket += 1;
                    self.waiting = Some((self.last_ticket, offers));
                    return Turn::Ask(Output::Ask { ticket: self.last_ticket, request });
                }
            }
        }
        Turn::Exhausted
    }

    /// One step. Of identical options the first stands for all, and a lone option is a chore.
    pub fn ask<T>(&mut self, kind: Kind, state: State, mut offers: Vec<(Choice, T)>) -> Asked<T> {
        if self.depth == self.path.len() {
            let is_first = |&index: &usize| {
                !offers[..index].iter().any(|(other, _)| *other == offers[index].0)
            };
            let open: Vec<usize> = self.open(offers.len()).filter(is_first).collect();
            if open.len() > 1 {
                let options = open.iter().map(|&index| offers[index].0.clone()).collect();
                let (deck, objective) = (Some(self.deck.clone()), Some(self.objective));
                return Err(Stop::Ask(
                    Box::new(
                        Request::new(kind, options, state)
                            .with_deck(deck)
                            .with_objective(objective),
                    ),
                    open,
                ));
            }
            self.path.push(*open.first().ok_or(Stop::DeadEnd)?);
        }
        Ok(offers.swap_remove(self.take(offers.len())?).1)
    }

    /// A chore: the first of these that the engine has not refused.
    pub fn first_of<T>(&mut self, mut replies: Vec<T>) -> Asked<T> {
        if self.depth == self.path.len() {
            let first = self.open(replies.len()).next().ok_or(Stop::DeadEnd)?;
            self.path.push(first);
        }
        Ok(replies.swap_remove(self.take(replies.len())?))
    }

    fn open(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(|index| {
            !self.withheld.iter().any(|path| path.split_last() == Some((index, &self.path)))
        })
    }

    fn take(&mut self, count: usize) -> Asked<usize> {
        self.depth += 1;
        Some(self.path[self.depth - 1]).filter(|&index| index < count).ok_or(Stop::DeadEnd)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Action;

    fn two_digits(dialogue: &mut Dialogue) -> Asked<i64> {
        let digits = |last| {
            (0..=last).map(|value| (Choice::new(Action::Number).with_value(Some(value)), value))
        };
        let tens = dialogue.ask(Kind::Number, State::default(), digits(1).collect())?;
        Ok(10 * tens + dialogue.ask(Kind::Number, State::default(), digits(4 * tens).collect())?)
    }

    /// The replies of a pilot who takes the last option, to an engine that refuses everything.
    fn all_replies() -> Vec<i64> {
        let (mut dialogue, mut replies) =
            (Dialogue::new(Objective::Duel, Deck::madness().choice()), Vec::new());
        loop {
            match dialogue.advance(two_digits) {
                Turn::Ask(Output::Ask { ticket, request }) => {
                    dialogue.answer(ticket + 1, 0);
                    assert!(
                        matches!(dialogue.advance(two_digits), Turn::Waiting),
                        "a stale ticket was taken"
                    );
                    dialogue.answer(ticket, request.options.len() - 1);
                }
                Turn::Reply(reply) => {
                    replies.push(reply);
                    dialogue.refuse();
                }
                _ => return replies,
            }
        }
    }

    #[test]
    fn a_refusal_changes_the_last_step_then_the_play_and_in_the_end_gives_up() {
        assert_eq!(all_replies(), [14, 13, 12, 0]);
    }
}
