//! The `rules` pilot: hand-written, and reading only the request. It also answers wherever no model
//! can.
//!
//! It is a frozen yardstick: other pilots are measured against it, and `tests/release` pins its
//! answers.

pub mod duel;
mod madness;
mod priority;
mod tron;

use super::choice::{Pilot, by_rule};
use super::deadline::{Deadline, checkpoint, run_until};
use super::guard::safe_options;
use super::reflex;
use crate::protocol::{By, Choice, Decision, Request};
use crate::scores::first_best;
use crate::throttle::Throttle;

pub struct Rules;

impl Rules {
    /// As a fallback, with what is left of a deadline that another pilot has drawn on.
    pub fn choose_within(request: &Request, deadline: Option<Deadline>) -> Decision {
        static WARNINGS: Throttle = Throttle::new();
        let safe = safe_options(request);
        if let [only] = safe[..] {
            return by_rule(request, only);
        }
        match run_until(deadline.map(Deadline::for_the_rules), || best_of(request, &safe)) {
            Some(best) => by_rule(request, best),
            None => {
                if WARNINGS.allows() {
                    tracing::warn!("the rules ran out of time, so a simpler rule answers");
                }
                Decision::new(reflex::choose(request, &safe), By::Fallback)
            }
        }
    }
}

impl Pilot for Rules {
    fn choose(&mut self, request: &Request) -> Decision {
        Self::choose_within(request, Deadline::of(request))
    }
}

fn best_of(request: &Request, safe: &[usize]) -> usize {
    let option = |&index: &usize| -> &Choice {
        checkpoint();
        &request.options[index]
    };
    if let Some(plan) = tron::Plan::new(request) {
        safe[first_best(safe.iter().map(option).map(|option| plan.priority(option)))]
    } else if let Some(plan) = madness::Plan::new(request) {
        safe[first_best(safe.iter().map(option).map(|option| plan.priority(option)))]
    } else {
        duel::assess(request).ranked(&request.options, safe.to_vec())[0]
    }
}
