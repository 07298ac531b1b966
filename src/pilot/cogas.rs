//! The published Coworld baseline, weaknesses included, since other pilots are measured against it.

use std::cell::OnceCell;

use super::choice::{Pilot, by_rule};
use crate::card_text::oracle::CardFacts;
use crate::protocol::{Action, Choice, Decision, Player, Request, State};
use crate::scores::first_best;

pub struct Cogas;

impl Pilot for Cogas {
    fn choose(&mut self, request: &Request) -> Decision {
        let state = &request.state;
        let leanings = Leanings { to_mulligan: wants_mulligan(state), to_burn: OnceCell::new() };
        let preferences = request.options.iter().map(|option| preference(option, state, &leanings));
        by_rule(request, first_best(preferences))
    }
}

/// Read from the state once, however many options ask.
struct Leanings {
    to_mulligan: bool,
    to_burn: OnceCell<bool>,
}

/// The rank of the action, then its size.
fn preference(option: &Choice, state: &State, leanings: &Leanings) -> (i8, i64) {
    let burns = || *leanings.to_burn.get_or_init(|| burn_on_stack(state));
    match option.action {
        Action::Mulligan => (if leanings.to_mulligan { 9 } else { -1 }, 0),
        Action::Target => (8, (option.player == Some(Player::Opponent) && burns()).into()),
        Action::Keep | Action::Choose | Action::Done => (8, 0),
        Action::Number => (8, option.value.unwrap_or(0)),
        Action::PlayLand => (7, 0),
        Action::Cast => (6, 0),
        Action::Activate | Action::Plot => (5, 0),
        Action::Attack => (4, option.attackers.len() as i64),
        Action::Block => (3, option.blocks.len() as i64),
        Action::Cancel => (1, 0),
        Action::Pass => (0, 0),
        Action::Concede => (-2, 0),
        _ => (2, 0),
    }
}

fn wants_mulligan(state: &State) -> bool {
    state.mulligans < 2
        && state.hand.len() >= 6
        && state.hand.iter().filter(|card| card.is_land()).count() < 2
}

fn burn_on_stack(state: &State) -> bool {
    let own = state.stack.iter().filter(|card| card.controller != Some(Player::Opponent));
    own.chain(&state.source).any(|card| card.says("damage to any target"))
}
