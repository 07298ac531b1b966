//! A pilot whose decisions are counted, timed and logged.

use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use super::log::{Direction, Entry, Log, LogOptions};
use crate::pilot::Pilot;
use crate::protocol::{By, Choice, Decision, Request};

pub struct MadeDecision {
    pub request: Request,
    pub choice: usize,
}

impl MadeDecision {
    pub fn chosen(&self) -> &Choice {
        &self.request.options[self.choice]
    }
}

pub struct RecordedPilot {
    pilot: Box<dyn Pilot>,
    pilot_name: String,
    log_options: Option<LogOptions>,
    log: Option<Log>,
    /// Since the last [`Self::begin`].
    pub fallbacks: u64,
    /// If present, it collects every decision.
    pub decisions: Option<Vec<MadeDecision>>,
}

impl RecordedPilot {
    pub fn new(pilot: Box<dyn Pilot>, pilot_name: String, log_options: Option<LogOptions>) -> Self {
        Self { pilot, pilot_name, log_options, log: None, fallbacks: 0, decisions: None }
    }

    /// Starts a game, a match or a connection, with a log of its own.
    pub fn begin(&mut self, log_name: &str, engine: &str, seed: Option<u64>) {
        self.fallbacks = 0;
        if let Some(seed) = seed {
            self.pilot.begin_game(seed);
        }
        self.log = self.log_options.as_ref().map(|options| Log::create(options, log_name));
        if let Some(log) = &mut self.log {
            log.write(&Entry::Start {
                deckpilot: env!("CARGO_PKG_VERSION"),
                pilot: &self.pilot_name,
                engine,
                seed,
            });
        }
    }

    /// The file of the game that was last begun.
    pub fn log_path(&self) -> Option<&Path> {
        self.log.as_ref()?.path.as_deref()
    }

    pub fn note(&mut self, event: &str, detail: &Value) {
        if let Some(log) = &mut self.log {
            log.write(&Entry::Event { event, detail });
        }
    }

    pub fn note_frame(&mut self, dir: Direction, frame: impl FnOnce() -> Value) {
        let is_wanted = self.log_options.as_ref().is_some_and(|options| options.with_frames);
        if let Some(log) = self.log.as_mut().filter(|_| is_wanted) {
            let mut frame = frame();
            if let Some(token) = frame.get_mut("token").filter(|token| !token.is_null()) {
                *token = "withheld".into();
            }
            log.write(&Entry::Frame { dir, frame: &frame });
        }
    }
}

impl Pilot for RecordedPilot {
    fn choose(&mut self, request: &Request) -> Decision {
        let started = Instant::now();
        let decision = self.pilot.choose(request);
        self.fallbacks += u64::from(decision.by == By::Fallback);
        if let Some(decisions) = &mut self.decisions {
            decisions.push(MadeDecision { request: request.clone(), choice: decision.choice });
        }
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
