//! The [`Pilot`] trait, and what every pilot needs to answer with.

use crate::protocol::{By, Decision, Request};

/// Chooses among the options of a request.
///
/// ```
/// use deckpilot::Pilot;
/// use deckpilot::protocol::{Action, By, Choice, Decision, Kind, Request, State};
///
/// struct Timid;
///
/// impl Pilot for Timid {
///     fn choose(&mut self, request: &Request) -> Decision {
///         Decision::new(request.options.iter().position(Choice::declines).unwrap_or(0), By::Rules)
///     }
/// }
///
/// let options = vec![Choice::new(Action::Yes), Choice::new(Action::No)];
/// let request = Request::new(Kind::Confirm, options, State::default());
/// assert_eq!(Timid.choose(&request).choice, 1);
/// ```
pub trait Pilot: Send {
    /// Chooses one of `request.options`, of which there is at least one.
    fn choose(&mut self, request: &Request) -> Decision;

    /// A game begins. A pilot that uses chance draws it from `seed`, so that the game can be played
    /// again.
    fn begin_game(&mut self, _seed: u64) {}
}

/// Asks a pilot to choose among only the options at these indices. The decision is in terms of the
/// whole request.
pub(crate) fn choose_among(
    pilot: &mut impl Pilot,
    request: &Request,
    indices: &[usize],
) -> Decision {
    if indices.len() == request.options.len() {
        return pilot.choose(request);
    }
    let options = indices.iter().map(|&index| request.options[index].clone()).collect();
    let mut decision = pilot.choose(&request.clone().with_options(options));
    decision.choice = indices[decision.choice];
    let count = request.options.len();
    decision.scores = decision.scores.map(|narrow| spread(narrow, indices, count));
    decision.values = decision.values.map(|narrow| spread(narrow, indices, count));
    decision
}

/// Puts each value at its index, in a list of `count`.
fn spread<T: Copy + Default>(values: Vec<T>, indices: &[usize], count: usize) -> Vec<T> {
    let mut all = vec![T::default(); count];
    indices.iter().zip(values).for_each(|(&index, value)| all[index] = value);
    all
}

/// A hand-written pilot's decision.
pub(super) fn by_rule(request: &Request, choice: usize) -> Decision {
    Decision::new(choice, if request.options.len() == 1 { By::Forced } else { By::Rules })
}
