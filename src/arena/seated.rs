//! A pilot in a seat: it joins an adapter to a pilot and a log, and keeps the score.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::log::Direction;
use super::recorded::RecordedPilot;
use crate::card_text::tron;
use crate::engines::{Adapter, Event, Output, Unseated};
use crate::pilot::Pilot;

/// How long to sleep when the adapter has no deadline.
const IDLE: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub rejected: u64,
    pub timeouts: u64,
    pub fallbacks: u64,
    /// Unfinished games in which it was this player's move.
    pub stalls: u64,
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            rejected: self.rejected + other.rejected,
            timeouts: self.timeouts + other.timeouts,
            fallbacks: self.fallbacks + other.fallbacks,
            stalls: self.stalls + other.stalls,
        }
    }
}

impl Tally {
    pub fn count(&mut self, slot: usize, outcome: &Value) {
        match outcome["winner_slot"].as_u64() {
            None => self.draws += 1,
            Some(winner) if winner == slot as u64 => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }

    /// Of one game: 1 for a win, 0 for a draw and −1 for a loss.
    pub fn result(&self) -> Option<f32> {
        (self.wins + self.losses + self.draws > 0).then_some(self.wins as f32 - self.losses as f32)
    }
}

/// What the owner of the connection has to do.
pub enum Next {
    /// Hand over every frame that has arrived meanwhile, then step again.
    CatchUp,
    Send(Value),
    WaitUntil(Instant),
    Reconnect(Duration),
    Stuck(String),
    Unseated(Unseated),
    MatchOver,
}

pub struct SeatedPilot<'a> {
    pub seat: Box<dyn Adapter>,
    pub pilot: &'a mut RecordedPilot,
    answer: Option<(u64, usize)>,
    tally: Tally,
    is_stuck: bool,
    /// The engine's account of the last game that ended.
    pub outcome: Option<Value>,
    pub scores: Option<(f64, f64)>,
    /// Whether the game is left once the pilot plays the last Tron land.
    pub stops_at_tron: bool,
    /// The account of a game that was left so.
    pub tron: Option<Value>,
}

impl<'a> SeatedPilot<'a> {
    pub fn new(pilot: &'a mut RecordedPilot, seat: Box<dyn Adapter>) -> Self {
        Self {
            seat,
            pilot,
            answer: None,
            tally: Tally::default(),
            is_stuck: false,
            outcome: None,
            scores: None,
            stops_at_tron: false,
            tron: None,
        }
    }

    pub fn tally(&self) -> Tally {
        let stalled = self.outcome.is_none() && (self.is_stuck || self.seat.has_move());
        Tally { fallbacks: self.pilot.fallbacks, stalls: stalled.into(), ..self.tally }
    }

    pub fn hear(&mut self, frame: &[u8]) {
        self.pilot.note_frame(Direction::In, || serde_json::from_slice(frame).unwrap_or_default());
        if let Err(error) = self.seat.handle_frame(frame, Instant::now()) {
            tracing::warn!("a frame from the engine cannot be read: {:.200}", error.to_string());
        }
    }

    pub fn step(&mut self) -> Next {
        if let Some((ticket, choice)) = self.answer.take() {
            let stale = self.seat.stale_answers();
            self.seat.handle_answer(ticket, choice, Instant::now());
            if self.seat.stale_answers() > stale {
                self.pilot.note("stale_answer", &Value::Null);
            }
        }
        match self.seat.poll(Instant::now()) {
            None => Next::WaitUntil(self.seat.wake_at().unwrap_or_else(|| Instant::now() + IDLE)),
            Some(Output::Send(command)) => {
                self.pilot.note_frame(Direction::Out, || command.clone());
                Next::Send(command)
            }
            Some(Output::Event(event)) => self.record(event),
            Some(Output::Ask { ticket, request }) => {
                // The answer waits a step, in case the prompt was replaced while the pilot thought.
                let choice = self.pilot.choose(&request).choice;
                let payoff = tron::assembles(&request.state, &request.options[choice])
                    .filter(|_| self.stops_at_tron);
                self.tron =
                    payoff.map(|payoff| json!({"tron_turn": request.state.turn, "payoff": payoff}));
                self.answer = Some((ticket, choice));
                Next::CatchUp
            }
        }
    }

    pub fn end_game(&mut self, slot: usize, outcome: Value) {
        self.tally.count(slot, &outcome);
        self.pilot.note("game_end", &json!({"slot": slot, "outcome": outcome}));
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
                    "no legal action: the engine waits at {prompt} and offers nothing that it accepts"
                ));
            }
            Event::Silent(silence) => return Next::Reconnect(silence),
            Event::AwaitingOpponent(code) => {
                tracing::info!("waiting for an opponent to join the lobby {code}")
            }
            Event::Unseated(cause) => return Next::Unseated(cause),
            Event::GameEnd { slot, outcome } => self.end_game(slot, outcome),
            Event::MatchEnd { slot, scores } => {
                self.pilot.note("match_end", &json!({"slot": slot, "scores": scores}));
                self.scores = scores.get(slot).copied().zip(scores.get(slot ^ 1).copied());
                return Next::MatchOver;
            }
        }
        Next::CatchUp
    }
}
