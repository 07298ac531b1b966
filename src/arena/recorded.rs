//! A pilot whose decisions are counted, timed and logged.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::Value;

use super::log::{Entry, Log};
use crate::pilot::Pilot;
use crate::protocol::{By, Decision, Request};

pub struct Recorded {
    pilot: Box<dyn Pilot>,
    pilot_name: String,
    log_folder: Option<PathBuf>,
    log: Option<Log>,
    /// Since the last [`Self::begin`].
    pub fallbacks: u64,
}

impl Recorded {
    pub fn new(pilot: Box<dyn Pilot>, pilot_name: String, log_folder: Option<PathBuf>) -> Self {
        Self { pilot, pilot_name, log_folder, log: None, fallbacks: 0 }
    }

    /// Starts a game, a match or a connection, with a log of its own.
    pub fn begin(&mut self, log_name: &str, engine: &str, seed: Option<u64>) {
        self.fallbacks = 0;
        if let Some(seed) = seed {
            self.pilot.begin_game(seed);
        }
        self.log = self.log_folder.as_ref().map(|folder| Log::create(folder, log_name));
        if let Some(log) = &mut self.log {
            log.write(&Entry::Start { deckpilot: env!("CARGO_PKG_VERSION"), pilot: &self.pilot_name, engine, seed });
        }
    }

    pub fn note(&mut self, event: &str, detail: &Value) {
        if let Some(log) = &mut self.log {
            log.write(&Entry::Event { event, detail });
        }
    }
}

impl Pilot for Recorded {
    fn choose(&mut self, request: &Request) -> Decision {
        let started = Instant::now();
        let decision = self.pilot.choose(request);
        self.fallbacks += u64::from(decision.by == By::Fallback);
        if let Some(log) = &mut self.log {
            log.write(&Entry::Decision {
                request,
                decision: &decision,
                option: &request.options[decision.choice],
                latency_ms: started.elapsed().as_micros() as f64 / 1000.0,
                clock_ms: request.clock_ms,
            });
        }
        decision
    }
}
