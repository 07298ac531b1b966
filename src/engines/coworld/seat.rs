//! A seat at a Coworld table, as a state machine: frames and the time go in, questions and frames come out.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::frames::{Frame, Snapshot, StateFrame};
use super::memory::Memory;
use super::prompt::{self, Offer, Progress, Then, tag};
use super::shown::DeckCard;
use super::view::View;
use crate::deck::Deck;
use crate::engines::{Adapter, Event, Output};
use crate::protocol::{Card, DeckChoice, Objective, Request};

/// After an ack, a state that still shows the answered prompt counts as new once nothing follows it for this long.
pub const SAME_PROMPT_GRACE: Duration = Duration::from_secs(2);
/// The longest silence while the host owes an ack or a state.
pub const OWED_SILENCE: Duration = Duration::from_secs(10);
/// The host acts for the opponent at the decision cap, so it is never silent for this much longer.
const IDLE_SILENCE_BEYOND_CAP: Duration = Duration::from_secs(45);
const USUAL_CAP: Duration = Duration::from_secs(30);
const MAX_MARGIN: Duration = Duration::from_secs(2);
/// No decision may take more than this part of the game clock.
const CLOCK_SHARE: u32 = 10;

struct Current {
    frame: Box<StateFrame>,
    fingerprint: u64,
    since: Instant,
    refused: Vec<Value>,
    picked: Vec<Card>,
    duty: Duty,
}

enum Duty {
    Open,
    Asked {
        ticket: u64,
        offers: Vec<Offer>,
    },
    /// A command was sent for this very prompt.
    Answered,
    /// Too late or out of options: the host will act.
    Abandoned,
}

struct Command {
    id: u64,
    action: Value,
    sent: Instant,
    acked: bool,
    /// When a state last came that still showed the answered prompt.
    same_prompt_seen: Option<Instant>,
}

pub struct Seat {
    objective: Objective,
    slot: usize,
    seat: u8,
    deck: Option<DeckChoice>,
    deck_cards: Vec<DeckCard>,
    memory: Memory,
    current: Option<Current>,
    /// False from a disconnection until the host has sent the state again.
    in_step: bool,
    command: Option<Command>,
    /// The last play begun at priority, and which of its costs was chosen.
    play: Option<(Value, Option<bool>)>,
    /// Plays that had to be cancelled, with the turn and the number of permanents at the time.
    dead_ends: Vec<(Value, (u32, usize))>,
    next_command: u64,
    next_ticket: u64,
    last_heard: Instant,
    progress: u64,
    stale_answers: u64,
    outputs: VecDeque<Output>,
}

impl Seat {
    pub fn new(objective: Objective, now: Instant) -> Self {
        Self {
            objective,
            slot: 0,
            seat: 0,
            deck: None,
            deck_cards: Vec::new(),
            memory: Memory::default(),
            current: None,
            in_step: false,
            command: None,
            play: None,
            dead_ends: Vec::new(),
            next_command: 1,
            next_ticket: 1,
            last_heard: now,
            progress: 0,
            stale_answers: 0,
            outputs: VecDeque::new(),
        }
    }

    fn forget_game(&mut self) {
        (self.current, self.command, self.play, self.memory) =
            (None, None, None, Memory::default());
        self.dead_ends.clear();
    }

    fn handle_state(&mut self, frame: Box<StateFrame>, now: Instant) {
        if self
            .current
            .as_ref()
            .is_some_and(|current| current.frame.game_number != frame.game_number)
        {
            self.forget_game();
        }
        self.memory.observe(&frame, self.seat, &self.deck_cards);
        let fingerprint = fingerprint(&frame.state, self.seat);
        let reconnected = !std::mem::replace(&mut self.in_step, true);
        match &mut self.current {
            Some(current) if current.fingerprint == fingerprint => {
                current.frame = frame;
                if reconnected {
                    current.reopen();
                } else if let Some(command) = &mut self.command {
                    command.same_prompt_seen = Some(now);
                }
            }
            replaced => {
                let unanswered = |old: &Current| {
                    !matches!(old.duty, Duty::Answered) && !old.frame.state.legal_actions.is_empty()
                };
                let timed_out = replaced
                    .as_ref()
                    .is_some_and(|old| unanswered(old) && old.is_overdue(self.slot, now));
                let (refused, picked) = (Vec::new(), Vec::new());
                *replaced = Some(Current {
                    frame,
                    fingerprint,
                    since: now,
                    refused,
                    picked,
                    duty: Duty::Open,
                });
                self.progress += 1;
                if timed_out {
                    self.emit(Event::TimedOut);
                }
            }
        }
    }

    fn follow(&mut self, then: Then, now: Instant) {
        let Some(current) = &mut self.current else { return };
        let (action, alternative) = match then {
            Then::Pick(card) => {
                current.picked.push(*card);
                current.duty = Duty::Open;
                return;
            }
            Then::Send { action, alternative } => (action, alternative),
        };
        if current.is_overdue(self.slot, now) {
            // The host would apply it to the next prompt.
            current.duty = Duty::Abandoned;
            return self.emit(Event::DroppedLateAnswer);
        }
        if current.frame.state.waiting_for.tag == "Priority" {
            self.play = (tag(&action) != "PassPriority").then(|| (action.clone(), alternative));
        } else if tag(&action) == "CancelCast" {
            self.dead_ends.retain(|(_, when)| *when == current.situation());
            self.dead_ends.extend(self.play.take().map(|(play, _)| (play, current.situation())));
        }
        current.duty = Duty::Answered;
        self.outputs
            .push_back(Output::Send(json!({"cmd_id": self.next_command, "action": action})));
        self.command = Some(Command {
            id: self.next_command,
            action,
            sent: now,
            acked: false,
            same_prompt_seen: None,
        });
        self.next_command += 1;
    }

    /// A command is settled by its ack and a new state, in either order.
    fn settle_command(&mut self, now: Instant) {
        let waited_out = self.grace_limit().is_some_and(|limit| now >= limit);
        let (Some(command), Some(current)) = (&self.command, &mut self.current) else { return };
        if waited_out && matches!(current.duty, Duty::Answered) {
            current.since = command.sent;
            current.reopen();
        }
        if command.acked && !matches!(current.duty, Duty::Answered) {
            self.command = None;
        }
    }

    fn grace_limit(&self) -> Option<Instant> {
        let seen = self.command.as_ref().filter(|command| command.acked)?.same_prompt_seen?;
        Some(seen + SAME_PROMPT_GRACE.min(self.cap() / 4))
    }

    fn silence_limit(&self) -> Instant {
        match &self.command {
            Some(command) => {
                self.last_heard.max(command.sent)
                    + OWED_SILENCE.min(self.cap() / 2).max(Duration::from_secs(1))
            }
            None => self.last_heard + self.cap() + IDLE_SILENCE_BEYOND_CAP,
        }
    }

    fn cap(&self) -> Duration {
        self.current.as_ref().and_then(Current::cap).unwrap_or(USUAL_CAP)
    }

    /// Whether there was an open prompt to work on.
    fn take_a_step(&mut self, now: Instant) -> bool {
        let Some(current) =
            self.current.as_mut().filter(|current| matches!(current.duty, Duty::Open))
        else {
            return false;
        };
        let snapshot = &current.frame.state;
        if !snapshot.waits_for(self.seat) {
            return false;
        }
        let dead_ends = self
            .dead_ends
            .iter()
            .filter(|(_, when)| *when == current.situation())
            .map(|(play, _)| play);
        let progress = Progress {
            objective: self.objective,
            withheld: &current.refused.iter().chain(dead_ends).collect::<Vec<_>>(),
            picked: &current.picked,
            alternative: self.play.as_ref().and_then(|(_, alternative)| *alternative),
        };
        let mut step = prompt::next_step(&View::new(snapshot, self.seat, &self.memory), &progress);
        match step.offers.len() {
            0 => {
                let prompt = snapshot.waiting_for.tag.clone();
                current.duty = Duty::Abandoned;
                self.emit(Event::NoLegalAction { prompt });
            }
            1 => self.follow(step.offers.remove(0).then, now),
            _ => {
                let options = step.offers.iter().map(|offer| offer.choice.clone()).collect();
                let request = Request::new(step.kind, options, step.state)
                    .with_deck(self.deck.clone())
                    .with_objective(Some(self.objective))
                    .with_deadline_ms(
                        current.thinking_time(self.slot, now).map(|time| time.as_millis() as u64),
                    )
                    .with_clock_ms(current.frame.clocks_ms.get(self.slot).copied());
                current.duty = Duty::Asked { ticket: self.next_ticket, offers: step.offers };
                self.outputs.push_back(Output::Ask {
                    ticket: self.next_ticket,
                    request: Box::new(request),
                });
                self.next_ticket += 1;
            }
        }
        true
    }

    fn emit(&mut self, event: Event) {
        self.outputs.push_back(Output::Event(event));
    }
}

impl Adapter for Seat {
    fn handle_connected(&mut self, now: Instant) {
        (self.command, self.in_step, self.last_heard) = (None, false, now);
        self.outputs.retain(|output| matches!(output, Output::Event(_)));
    }

    fn handle_frame(&mut self, bytes: &[u8], now: Instant) -> Result<(), serde_json::Error> {
        self.last_heard = now;
        match Frame::parse(bytes)? {
            Frame::Hello { slot, seat, decklist } => {
                (self.slot, self.seat) = (slot, seat);
                let deck =
                    Deck::from_counts(decklist.cards.iter().map(|card| (card.name.as_str(), 1)));
                self.deck = (deck.size() > 0).then(|| deck.choice());
                self.deck_cards = decklist.cards;
            }
            Frame::State(frame) => self.handle_state(frame, now),
            Frame::Ack { cmd_id } => {
                if let Some(command) = self.command.as_mut().filter(|command| command.id == cmd_id)
                {
                    command.acked = true;
                    command.same_prompt_seen = command.same_prompt_seen.map(|_| now);
                }
            }
            Frame::Reject { cmd_id, error } => {
                if let Some(Command { action, .. }) =
                    self.command.take_if(|command| command.id == cmd_id)
                {
                    // No state follows a reject: choose again from this one, unless the host has moved on.
                    if let Some(current) = self
                        .current
                        .as_mut()
                        .filter(|current| matches!(current.duty, Duty::Answered))
                    {
                        current.refused.push(action.clone());
                        current.reopen();
                    }
                    self.emit(Event::Rejected { action, error });
                }
            }
            Frame::GameEnd { outcome } => {
                self.forget_game();
                self.emit(Event::GameEnd { slot: self.slot, outcome });
            }
            Frame::MatchEnd { scores } => {
                self.forget_game();
                self.emit(Event::MatchEnd { slot: self.slot, scores });
            }
            Frame::Unknown => {}
        }
        Ok(())
    }

    fn handle_answer(&mut self, ticket: u64, index: usize, now: Instant) {
        let then = match self.current.as_ref().filter(|_| self.in_step).map(|current| &current.duty)
        {
            Some(Duty::Asked { ticket: asked, offers }) if *asked == ticket => {
                offers.get(index).map(|offer| offer.then.clone())
            }
            _ => {
                self.stale_answers += 1;
                None
            }
        };
        if let Some(then) = then {
            self.follow(then, now);
        }
    }

    fn poll(&mut self, now: Instant) -> Option<Output> {
        self.settle_command(now);
        while self.outputs.is_empty()
            && self.command.is_none()
            && self.in_step
            && self.take_a_step(now)
        {}
        if self.outputs.is_empty() && now >= self.silence_limit() {
            let silence = now - std::mem::replace(&mut self.last_heard, now);
            self.emit(Event::Silent(silence));
        }
        self.outputs.pop_front()
    }

    fn wake_at(&self) -> Option<Instant> {
        self.grace_limit().into_iter().chain([self.silence_limit()]).min()
    }

    fn progress(&self) -> u64 {
        self.progress
    }

    fn stale_answers(&self) -> u64 {
        self.stale_answers
    }

    fn has_move(&self) -> bool {
        // The shim sends no state to a seat that is not asked, so an accepted command also ends the move.
        let is_taken = self.command.as_ref().is_some_and(|command| command.acked);
        !is_taken
            && self.current.as_ref().is_some_and(|current| current.frame.state.waits_for(self.seat))
    }
}

impl Current {
    fn reopen(&mut self) {
        self.picked.clear();
        self.duty = Duty::Open;
    }

    /// While this stays the same, a play that was a dead end still is.
    fn situation(&self) -> (u32, usize) {
        (self.frame.state.turn, self.frame.state.battlefield.len())
    }

    fn cap(&self) -> Option<Duration> {
        self.frame.decision_cap_ms.map(duration)
    }

    fn clock(&self, slot: usize) -> Option<Duration> {
        self.frame.clocks_ms.get(slot).copied().map(duration)
    }

    /// How long the host waits for this prompt, and the margin to leave for the way there.
    fn allowance(&self, slot: usize) -> Option<(Duration, Duration)> {
        let limit = self.cap().into_iter().chain(self.clock(slot)).min()?;
        Some((limit, (limit / 5).min(MAX_MARGIN)))
    }

    fn is_overdue(&self, slot: usize, now: Instant) -> bool {
        self.allowance(slot).is_some_and(|(limit, margin)| now - self.since > limit - margin / 2)
    }

    fn thinking_time(&self, slot: usize, now: Instant) -> Option<Duration> {
        let (limit, margin) = self.allowance(slot)?;
        let left = (limit - 2 * margin).saturating_sub(now - self.since);
        Some(self.clock(slot).map_or(left, |clock| left.min(clock / CLOCK_SHARE)))
    }
}

/// Capped at a year, so that adding it to an instant cannot overflow.
fn duration(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds).min(Duration::from_secs(365 * 24 * 3600))
}

/// Equal for two states that put the same prompt to this seat. The opponent's mulligans do not change it.
fn fingerprint(state: &Snapshot, seat: u8) -> u64 {
    let mut hasher = DefaultHasher::new();
    if state.is_mulligan() {
        state.own_mulligan(seat).hash(&mut hasher);
    } else {
        (&state.waiting_for, &state.battlefield, &state.stack).hash(&mut hasher);
    }
    (state.turn, &state.phase, state.player(seat), &state.legal_actions).hash(&mut hasher);
    hasher.finish()
}
