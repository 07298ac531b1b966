//! The seat's loop: it joins an adapter to a pilot and a log, and keeps the score. It does no I/O.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::log::Direction;
use super::recorded::RecordedPilot;
use super::tally::Tally;
use crate::card_text::tron;
use crate::engines::{Adapter, Event, Output, Unseated};
use crate::output::excerpt;
use crate::output::secrets::Secret;
use crate::pilot::Pilot;

/// How long to sleep when the adapter has no deadline.
const IDLE: Duration = Duration::from_secs(3600);
/// A seat warns of this many kinds of unknown prompt at most.
const MOST_WARNINGS: usize = 100;
/// A longer frame is a game's state, which is not parsed a second time in search of a token.
const LONGEST_GREETING_BYTES: usize = 512;

/// What the owner of the connection has to do.
pub enum Next {
    /// Hand over every frame that has arrived meanwhile, then step again.
    CatchUp,
    Send(Value),
    WaitUntil(Instant),
    /// The engine has been silent for this long.
    Reconnect(Duration),
    /// The engine waits for us, and refuses everything that it offers.
    Stuck(String),
    Unseated(Unseated),
    MatchOver,
}

struct Answer {
    ticket: u64,
    choice: usize,
}

pub struct SeatedPilot<'a> {
    pub adapter: Box<dyn Adapter>,
    pub pilot: &'a mut RecordedPilot,
    unsent_answer: Option<Answer>,
    tally: Tally,
    is_stuck: bool,
    /// Those that have been warned of.
    unknown_prompts: BTreeSet<String>,
    issued_token: Option<Secret>,
    /// The engine's account of the last game that ended.
    pub outcome: Option<Value>,
    /// The adapter's progress when that game ended.
    progress_at_end: u64,
    /// The match's score once it is over: ours, then the opponent's.
    pub scores: Option<[f64; 2]>,
    /// Whether the game ends when the pilot plays the last Tron land. No engine ends it then.
    pub stops_at_tron: bool,
    /// The account of a game that ended that way.
    pub tron_outcome: Option<Value>,
}

impl<'a> SeatedPilot<'a> {
    pub fn new(pilot: &'a mut RecordedPilot, adapter: Box<dyn Adapter>) -> Self {
        Self {
            adapter,
            pilot,
            unsent_answer: None,
            tally: Tally::default(),
            is_stuck: false,
            unknown_prompts: BTreeSet::new(),
            issued_token: None,
            outcome: None,
            progress_at_end: 0,
            scores: None,
            stops_at_tron: false,
            tron_outcome: None,
        }
    }

    pub fn tally(&self) -> Tally {
        let stalled = self.outcome.is_none() && (self.is_stuck || self.adapter.has_move());
        Tally { fallbacks: self.pilot.fallbacks, stalls: stalled.into(), ..self.tally }
    }

    pub fn handle_frame(&mut self, frame: &[u8]) {
        if let Some(token) = issued_token(frame) {
            self.issued_token = Some(Secret::new(&token));
        }
        self.pilot.note_frame(Direction::In, || serde_json::from_slice(frame).unwrap_or_default());
        if let Err(error) = self.adapter.handle_frame(frame, Instant::now()) {
            tracing::warn!("a frame from the engine cannot be read: {}", excerpt(error, 200));
        }
    }

    pub fn step(&mut self) -> Next {
        if let Some(Answer { ticket, choice }) = self.unsent_answer.take() {
            let stale = self.adapter.stale_answers();
            self.adapter.handle_answer(ticket, choice, Instant::now());
            if self.adapter.stale_answers() > stale {
                self.pilot.note("stale_answer", &Value::Null);
            }
        }
        match self.adapter.poll(Instant::now()) {
            None => {
                Next::WaitUntil(self.adapter.wake_at().unwrap_or_else(|| Instant::now() + IDLE))
            }
            Some(Output::Send(command)) => {
                self.pilot.note_frame(Direction::Out, || command.clone());
                Next::Send(command)
            }
            Some(Output::Event(event)) => self.record(event),
            Some(Output::Ask { ticket, request }) => {
                // The answer waits for the next step, so that frames which came while the pilot
                // thought are read first. They may have replaced the prompt.
                let choice = self.pilot.choose(&request).choice;
                let payoff = tron::assembles(&request.state, &request.options[choice])
                    .filter(|_| self.stops_at_tron);
                self.tron_outcome =
                    payoff.map(|payoff| json!({"tron_turn": request.state.turn, "payoff": payoff}));
                self.unsent_answer = Some(Answer { ticket, choice });
                Next::CatchUp
            }
        }
    }

    /// The same account again, with no prompt since, is of the same game.
    pub fn end_game(&mut self, slot: usize, outcome: Value) {
        let progress = self.adapter.progress();
        if self.outcome.as_ref() == Some(&outcome) && progress == self.progress_at_end {
            return;
        }
        self.progress_at_end = progress;
        self.tally.count(slot, &outcome);
        let events = self.adapter.take_last_events();
        self.pilot.note("game_end", &json!({"slot": slot, "outcome": outcome, "events": events}));
        self.outcome = Some(outcome);
    }

    fn record(&mut self, event: Event) -> Next {
        match event {
            Event::Rejected { action, error } => {
                self.tally.rejected += 1;
                tracing::debug!("the engine rejected {action}: {error}");
                self.pilot.note("reject", &json!({"action": action, "error": error}));
            }
            Event::TimedOut => {
                self.tally.timeouts += 1;
                tracing::warn!("the host's time ran out, and it acted for us");
                self.pilot.note("timeout", &Value::Null);
            }
            Event::DroppedLateAnswer => self.pilot.note("late_answer", &Value::Null),
            Event::NoLegalAction { prompt } => {
                self.is_stuck = true;
                self.pilot.note("no_legal_action", &json!({"prompt": prompt}));
                return Next::Stuck(format!(
                    "no legal action: the engine waits at {prompt} and offers nothing that it \
                     accepts"
                ));
            }
            Event::UnknownPrompt { prompt } => {
                self.tally.unknown_prompts += 1;
                self.pilot.note("unknown_prompt", &json!({"prompt": prompt}));
                if self.unknown_prompts.len() < MOST_WARNINGS
                    && self.unknown_prompts.insert(prompt.clone())
                {
                    tracing::warn!("the engine sent {prompt:?}, which deckpilot does not know");
                }
            }
            Event::Silent(silence) => return Next::Reconnect(silence),
            Event::AwaitingOpponent(code) => {
                tracing::info!("waiting for an opponent to join the lobby {code}")
            }
            Event::Unseated(cause) => return Next::Unseated(cause),
            Event::GameEnd { slot, outcome } => self.end_game(slot, outcome),
            Event::MatchEnd { slot, scores } => {
                self.pilot.note("match_end", &json!({"slot": slot, "scores": scores}));
                self.scores =
                    scores.get(slot).copied().zip(scores.get(slot ^ 1).copied()).map(Into::into);
                return Next::MatchOver;
            }
        }
        Next::CatchUp
    }
}

/// A server may greet a player with a token, with which anybody could take the seat.
fn issued_token(frame: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Greeting {
        token: Option<String>,
    }

    let is_possible = frame.len() <= LONGEST_GREETING_BYTES && frame.starts_with(b"{");
    is_possible.then(|| serde_json::from_slice::<Greeting>(frame).ok())??.token
}
