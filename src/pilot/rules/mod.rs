//! The `rules` pilot: hand-written, and reading only the request. It also answers wherever no model can.

mod combat;
mod general;
mod madness;

use super::guard::safe_options;
use super::{Pilot, by_rule, first_best};
use crate::protocol::{Decision, Request};

/// How much a rule wants an option. Declining is worth [`DECLINE`], so anything lower is a last resort.
type Priority = i64;

const DECLINE: Priority = 0;
const AVOID: Priority = -1000;

pub struct Rules;

impl Pilot for Rules {
    fn choose(&mut self, request: &Request) -> Decision {
        let madness = madness::Plan::new(request);
        let general = general::Plan::new(request);
        let safe = safe_options(request);
        let priorities = safe.iter().map(|&index| {
            let option = &request.options[index];
            madness.as_ref().and_then(|plan| plan.priority(option)).unwrap_or_else(|| general.priority(option))
        });
        by_rule(request, safe[first_best(priorities)])
    }
}
