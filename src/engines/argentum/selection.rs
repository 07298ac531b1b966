//! Picking cards one at a time, under conditions on the whole selection.

use std::ops::RangeInclusive;

use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption, Offer};
use crate::engines::steps::MOST_NUMBERS;
use crate::protocol::{Action, Choice, Kind, State};

/// A condition on the cards picked so far.
type Condition<'a> = &'a dyn Fn(&[String]) -> bool;

pub struct Selection<'a> {
    pub kind: Kind,
    pub candidates: Vec<String>,
    pub count: RangeInclusive<usize>,
    /// Must hold after every pick.
    pub is_allowed: Condition<'a>,
    /// Must hold at the end.
    pub is_complete: Condition<'a>,
    /// Whether this is a step of a play that the player is free not to make.
    pub may_give_up: bool,
}

impl Selection<'_> {
    pub fn of(kind: Kind, candidates: Vec<String>, count: RangeInclusive<usize>) -> Self {
        let (is_allowed, is_complete): (Condition, Condition) = (&|_| true, &|_| true);
        Self { kind, candidates, count, is_allowed, is_complete, may_give_up: false }
    }

    /// Among identical cards, a tapped one goes first.
    pub fn pick(self, dialogue: &mut Dialogue, board: &Board) -> Interruptible<Vec<String>> {
        let mut board = board.clone();
        let mut left = self.candidates;
        let (least, most) = self.count.into_inner();
        let mut picked = Vec::new();
        // A search may list the library in its real order, which the pilot must not learn.
        left.sort_by_cached_key(|id| (board.card(id).name, !board.card(id).tapped));
        loop {
            left.retain(|id| (self.is_allowed)(&[&picked, std::slice::from_ref(id)].concat()));
            if picked.len() >= most || left.is_empty() {
                break;
            }
            if picked.len() + left.len() <= least {
                picked.append(&mut left);
                break;
            }
            let offer = |(index, id): (usize, &String)| {
                Offer::new(Choice::with_card(Action::Choose, board.label(id)), Some(index))
            };
            let mut offers: Vec<_> = left.iter().enumerate().map(offer).collect();
            if picked.len() >= least && (self.is_complete)(&picked) {
                offers.push(Offer::new(Choice::new(Action::Done), None));
            }
            let picks_left = (most - picked.len()).min(left.len());
            let state = board.state().with_picks_left(picks_left as u32);
            let answer = if self.may_give_up {
                ask_in_play(dialogue, self.kind.clone(), state, offers)?
            } else {
                dialogue.ask(self.kind.clone(), state, offers)?
            };
            let Some(index) = answer else { break };
            board.move_to(&left[index], Zone::Picked);
            picked.push(left.remove(index));
        }
        if (self.is_complete)(&picked) { Ok(picked) } else { Err(Interruption::DeadEnd) }
    }
}

/// A step of a play. After a refusal the pilot may give the play up, because the answers that are
/// left may all be bad ones.
pub fn ask_in_play<T>(
    dialogue: &mut Dialogue,
    kind: Kind,
    state: State,
    offers: Vec<Offer<T>>,
) -> Interruptible<T> {
    let mut offers: Vec<_> =
        offers.into_iter().map(|offer| Offer::new(offer.choice, Some(offer.value))).collect();
    if dialogue.was_refused() {
        offers.push(Offer::new(Choice::new(Action::Cancel), None));
    }
    dialogue.ask(kind, state, offers)?.ok_or(Interruption::Cancelled)
}

/// Such as X, in a play.
pub fn number_in_play(
    dialogue: &mut Dialogue,
    board: &Board,
    numbers: impl Iterator<Item = usize>,
) -> Interruptible<usize> {
    let offer = |number| Offer::new(number_option(number), number);
    let offers = numbers.take(MOST_NUMBERS as usize).map(offer).collect();
    ask_in_play(dialogue, Kind::Number, board.state(), offers)
}

pub fn number_option(number: usize) -> Choice {
    Choice::new(Action::Number).with_value(number.try_into().ok())
}
