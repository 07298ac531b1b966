//! The published Coworld baseline, weaknesses included, since other pilots are measured against it.

use super::choice::{Pilot, by_rule};
use crate::card_text::oracle::CardFacts;
use crate::protocol::{Action, Choice, Decision, Player, Request, State};
use crate::scores::first_best;

pub struct Cogas;

impl Pilot for Cogas {
    fn choose(&mut self, request: &Request) -> Decision {
        by_rule(
            request,
            first_best(request.options.iter().map(|option| preference(option, &request.state))),
        )
    }
}

/// The rank of the action, then its size.
fn preference(option: &Choice, state: &State) -> (i8, i64) {
    match option.action {
        Action::Mulligan => (if wants_mulligan(state) { 9 } else { -1 }, 0),
        Action::Target => {
            (8, (option.player == Some(Player::Opponent) && burn_on_stack(state)).into())
        }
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
