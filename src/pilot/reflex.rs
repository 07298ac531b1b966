//! The answer of last resort, for when even the rules run out of time. It looks no move ahead.

use super::sides::Sides;
use crate::protocol::{Action, Choice, Kind, Request};
use crate::scores::first_best;

/// Worst first.
#[derive(PartialEq, PartialOrd)]
enum Appeal {
    OwnSide,
    GivesUp,
    Unknown,
    Declines,
    /// With a number, the larger the better.
    Develops(i64),
    Land,
}

/// One of the `allowed` options.
pub fn choose(request: &Request, allowed: &[usize]) -> usize {
    let sides = (request.kind == Kind::Target).then(|| Sides::of(&request.state));
    let appeal = |option: &Choice, is_own: bool| match option.action {
        _ if option.declines() => Appeal::Declines,
        _ if is_own => Appeal::OwnSide,
        Action::PlayLand => Appeal::Land,
        Action::Cast if request.state.is_sorcery_time() => Appeal::Develops(0),
        Action::Target => Appeal::Develops(option.player.is_some().into()),
        Action::Number => Appeal::Develops(option.value.unwrap_or(0)),
        Action::Cancel => Appeal::GivesUp,
        _ => Appeal::Unknown,
    };
    let options = allowed.iter().map(|&index| &request.options[index]);
    let is_own = |option| sides.as_ref().is_some_and(|sides| sides.is_own(option));
    allowed[first_best(options.map(|option| appeal(option, is_own(option))))]
}
