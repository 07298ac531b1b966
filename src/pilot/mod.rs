//! Pilots: each takes a request and returns the index of an offered option.

pub(crate) mod cogas;
pub(crate) mod guard;
pub(crate) mod model;
pub(crate) mod policy;
pub(crate) mod random;
pub(crate) mod rules;
mod thinker;
pub(crate) mod throttle;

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
/// let request = Request::new(Kind::Confirm, vec![Choice::new(Action::Yes), Choice::new(Action::No)], State::default());
/// assert_eq!(Timid.choose(&request).choice, 1);
/// ```
pub trait Pilot: Send {
    /// Chooses one of `request.options`, of which there is at least one.
    fn choose(&mut self, request: &Request) -> Decision;

    /// A game begins. A pilot that uses chance draws it from `seed`, so that the game can be played again.
    fn begin_game(&mut self, _seed: u64) {}
}

/// Asks a pilot to choose among only the options at these indices. The decision is in terms of the whole request.
pub(crate) fn choose_among(pilot: &mut impl Pilot, request: &Request, indices: &[usize]) -> Decision {
    if indices.len() == request.options.len() {
        return pilot.choose(request);
    }
    let options = indices.iter().map(|&index| request.options[index].clone()).collect();
    let narrow = pilot.choose(&Request { options, ..request.clone() });
    let scores = narrow.scores.map(|narrow| {
        let mut scores = vec![0.0; request.options.len()];
        indices.iter().zip(narrow).for_each(|(&index, score)| scores[index] = score);
        scores
    });
    Decision { choice: indices[narrow.choice], scores, ..narrow }
}

/// The index of the highest score. Ties go to the first.
pub(crate) fn first_best<T: PartialOrd>(scores: impl IntoIterator<Item = T>) -> usize {
    let better = |best: (usize, T), next: (usize, T)| if next.1 > best.1 { next } else { best };
    scores.into_iter().enumerate().reduce(better).map_or(0, |(index, _)| index)
}

/// A hand-written pilot's decision.
fn by_rule(request: &Request, choice: usize) -> Decision {
    Decision::new(choice, if request.options.len() == 1 { By::Forced } else { By::Rules })
}

#[cfg(test)]
pub(crate) mod tests;
