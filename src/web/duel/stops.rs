//! Where the person is asked. Anywhere else, the table answers for them.

use serde::Deserialize;

use crate::protocol::{Card, Kind, Player, Request, Step};

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Stops {
    /// Where players mostly want to act.
    #[default]
    Usual,
    /// At every priority with a play.
    All,
}

impl Stops {
    pub fn include(self, Request { kind, options, state, .. }: &Request) -> bool {
        let has_a_choice = options.iter().any(|option| *option != options[0]);
        if *kind != Kind::Main {
            return has_a_choice;
        }
        // Even with no play, so that no turn of theirs goes by unseen.
        if state.active && state.step == Some(Step::Main1) && state.stack.is_empty() {
            return true;
        }
        let mut permanents = state.battlefield.iter().chain(&state.opponent.battlefield);
        let is_usual = match (state.stack.last(), &state.step) {
            (Some(top), _) => invites_a_response(top),
            (None, Some(Step::Main2)) => state.active,
            (None, Some(Step::DeclareAttackers)) => {
                !state.active && permanents.any(|card| card.attacking)
            }
            (None, Some(Step::DeclareBlockers)) => true,
            (None, Some(Step::End)) => !state.active,
            _ => false,
        };
        has_a_choice && (is_usual || self == Self::All)
    }
}

/// Anything of the opponent's, but for a trigger with no target.
fn invites_a_response(top: &Card) -> bool {
    top.controller == Some(Player::Opponent) && !(top.play().triggered && top.targets.is_empty())
}
