//! A pilot whose decisions are counted, timed and logged.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::Value;

use super::log::{Direction, Entry, Log};
use crate::pilot::Pilot;
use crate::protocol::{By, Decision, Request};

pub struct RecordedPilot {
    pilot: Box<dyn Pilot>,
    pilot_name: String,
    log_folder: Option<PathBuf>,
    log: Option<Log>,
    /// Since the last [`Self::begin`].
    pub fallbacks: u64,
    /// Whether the log gets the engine's own frames too.
    pub logs_frames: bool,
    /// If present, it collects each request and the index chosen.
    pub decisions: Option<Vec<(Request, usize)>>,
}

impl RecordedPilot {
    pub fn new(pilot: Box<dyn Pilot>, pilot_name: String, log_folder: Option<PathBuf>) -> Self {
        Self {
            pilot,
            pilot_name,
            log_folder,
            log: None,
            fallbacks: 0,
            logs_frames: false,
            decisions: None,
        }
    }

    /// Starts a game, a match or a connection, with a log of its own.
    pub fn begin(&mut self, log_name: &str, engine: &str, seed: Option<u64>) {
        self.fallbacks = 0;
        if let Some(seed) = seed {
            self.pilot.begin_game(seed);
        }
        self.log = self.log_folder.as_ref().map(|folder| Log::create(folder, log_name));
        if let Some(log) = &mut self.log {
            log.write(&Entry::Start {
                deckpilot: env!("CARGO_PKG_VERSION"),
                pilot: &self.pilot_name,
                engine,
                seed,
            });
        }
    }

    pub fn note(&mut self, event: &str, detail: &Value) {
        if let Some(log) = &mut self.log {
            log.write(&Entry::Event { event, detail });
        }
    }

    pub fn note_frame(&mut self, dir: Direction, frame: impl FnOnce() -> Value) {
        if let Some(log) = self.log.as_mut().filter(|_| self.logs_frames) {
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
            decisions.push((request.clone(), decision.choice));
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
