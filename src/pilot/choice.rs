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
    decision.scores = decision.scores.map(|narrow| {
        let mut scores = vec![0.0; request.options.len()];
        indices.iter().zip(narrow).for_each(|(&index, score)| scores[index] = score);
        scores
    });
    decision
}

/// A hand-written pilot's decision.
pub(super) fn by_rule(request: &Request, choice: usize) -> Decision {
    Decision::new(choice, if request.options.len() == 1 { By::Forced } else { By::Rules })
}
