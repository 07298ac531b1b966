//! Whether a target is on the player's own side, and would be harmed.

use super::effects::{Effect, Victims};
use super::reading::Reading;
use crate::protocol::{Action, Card, Choice, Player, State};

/// Whether this target takes damage from the player's own card, and is the player or one of its
/// creatures.
pub fn aims_damage_at_itself(option: &Choice, state: &State) -> bool {
    let source = state.source.as_ref().or(state.stack.last()).map(Reading::of).unwrap_or_default();
    let victims =
        |effect| if let Effect::Damage(_, victims) = effect { Some(victims) } else { None };
    let reaches = |victims| {
        victims == Victims::AnyTarget
            || victims == if option.card.is_some() { Victims::Creature } else { Victims::Opponent }
    };
    // A spell that also helps a creature, or needs one of ours to strike, has targets that it does
    // not damage.
    let helps = source
        .all_effects()
        .any(|effect| matches!(effect, Effect::Pump { .. } | Effect::Bite { .. }));
    option.action == Action::Target
        && aims_at_own_side(option, state)
        && !(helps && option.card.is_some())
        && source.all_effects().filter_map(victims).any(reaches)
}

pub fn aims_at_own_side(option: &Choice, state: &State) -> bool {
    let own_card = option.card.as_ref().is_some_and(|card| match &card.controller {
        Some(controller) => *controller == Player::Own,
        None => {
            let is_it = |other: &Card| card.refers_to(other);
            !state.opponent.battlefield.iter().any(is_it) || state.battlefield.iter().any(is_it)
        }
    });
    option.player == Some(Player::Own) || (option.action == Action::Target && own_card)
}
