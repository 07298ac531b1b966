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
use super::guard::safe_options;
use crate::protocol::{Decision, Request};
use crate::scores::first_best;

pub struct Rules;

impl Pilot for Rules {
    fn choose(&mut self, request: &Request) -> Decision {
        let safe = safe_options(request);
        let best = if let [only] = safe[..] {
            only
        } else if let Some(plan) = tron::Plan::new(request) {
            safe[first_best(safe.iter().map(|&index| plan.priority(&request.options[index])))]
        } else if let Some(plan) = madness::Plan::new(request) {
            safe[first_best(safe.iter().map(|&index| plan.priority(&request.options[index])))]
        } else {
            duel::assess(request).ranked(&request.options, safe)[0]
        };
        by_rule(request, best)
    }
}
