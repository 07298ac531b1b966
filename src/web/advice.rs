//! The advice on each decision of a goldfish game. Every call plays the game again, and a search
//! is too slow to be made again too.

use crate::daemon::RecordedPilot;
use crate::pilot::Pilot;
use crate::protocol::{Decision, Request};

/// Of the game that a connection last asked about, in order.
#[derive(Default)]
pub struct GivenAdvice(Vec<(Request, Decision)>);

impl GivenAdvice {
    /// `number` counts the game's decisions from 0. A pilot without scores is certain.
    pub fn on(
        &mut self,
        number: usize,
        request: &Request,
        pilot: &mut RecordedPilot,
        seed: u64,
    ) -> Decision {
        if let Some((_, advice)) = self.0.get(number).filter(|(asked, _)| asked == request) {
            return advice.clone();
        }
        // The pilot's guard must not take a play that was undone for a loop.
        if number == 0 || number < self.0.len() {
            pilot.begin("table", "builtin", Some(seed));
        }
        let mut advice = pilot.choose(request);
        advice.scores.get_or_insert_with(|| {
            (0..request.options.len()).map(|index| f32::from(index == advice.choice)).collect()
        });
        self.0.truncate(number);
        self.0.push((request.clone(), advice.clone()));
        advice
    }
}
