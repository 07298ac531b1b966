//! Tells whose side each of many targets is on, after one pass over the battlefields.

use std::collections::HashSet;

use serde_json::Value;

use crate::protocol::{Action, Card, Choice, Player, State};

/// Agrees with `aims_at_own_side`, which searches both battlefields for every option.
pub struct Sides<'a> {
    own: Permanents<'a>,
    opposing: Permanents<'a>,
}

impl<'a> Sides<'a> {
    pub fn of(state: &'a State) -> Self {
        Self {
            own: Permanents::of(&state.battlefield),
            opposing: Permanents::of(&state.opponent.battlefield),
        }
    }

    pub fn is_own(&self, option: &'a Choice) -> bool {
        let is_own_card = |card: &'a Card| match &card.controller {
            Some(controller) => *controller == Player::Own,
            None => !self.opposing.has(card) || self.own.has(card),
        };
        option.player == Some(Player::Own)
            || (option.action == Action::Target && option.card.as_ref().is_some_and(is_own_card))
    }

    pub fn is_opposing(&self, option: &'a Choice) -> bool {
        let is_aimed_at_a_card = option.action == Action::Target && option.card.is_some();
        option.player == Some(Player::Opponent) || (is_aimed_at_a_card && !self.is_own(option))
    }
}

/// Each permanent by its name alone, and by its name and id: the two ways to refer to it.
struct Permanents<'a>(HashSet<(String, Option<&'a Value>)>);

impl<'a> Permanents<'a> {
    fn of(cards: &'a [Card]) -> Self {
        let references = |card: &'a Card| {
            [None, card.id.as_ref()].map(|id| (card.name.to_ascii_lowercase(), id))
        };
        Self(cards.iter().flat_map(references).collect())
    }

    fn has(&self, card: &'a Card) -> bool {
        self.0.contains(&(card.name.to_ascii_lowercase(), card.id.as_ref()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::card_text::targeting::aims_at_own_side;
    use crate::protocol::Opponent;

    fn any_card() -> impl Strategy<Value = Card> {
        let name = prop::sample::select(vec!["Bear", "BEAR", "Elk"]);
        let controller = prop::sample::select(vec![None, None, Some(Player::Own)]);
        (name, prop::option::of(0..3), controller).prop_map(|(name, id, controller)| {
            Card::named(name).with_id(id.map(Value::from)).with_controller(controller)
        })
    }

    proptest! {
        #[test]
        fn it_agrees_with_a_search(
            target in any_card(),
            own in prop::collection::vec(any_card(), 0..3),
            opposing in prop::collection::vec(any_card(), 0..3),
        ) {
            let opponent = Opponent::default().with_battlefield(opposing);
            let state = State::default().with_battlefield(own).with_opponent(opponent);
            let option = Choice::with_card(Action::Target, target);
            prop_assert_eq!(Sides::of(&state).is_own(&option), aims_at_own_side(&option, &state));
        }
    }
}
