//! A seat at a Coworld table.
//!
//! The host follows a command with an ack and a new state, in either order, or with a reject alone.
//! The opponent's moves cause states too, which may still show the prompt that was just answered.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use foldhash::fast::FixedState;
use serde_json::{Value, json};

use super::clock::TimeLimits;
use super::events::Chronicle;
use super::frames::{DeckCard, Frame, StateFrame};
use super::memory::Memory;
use super::plays::{Plays, Reply};
use super::situation::Prompt;
use super::{library, prompts};
use crate::deck::Deck;
use crate::engines::adapter::{Adapter, Event, Output};
use crate::engines::dialogue::{Dialogue, Progress};
use crate::protocol::{GameEvent, Objective};

/// After an ack, a state that still shows the answered prompt is taken as asking again once no
/// other has followed it for this long.
pub const SAME_PROMPT_GRACE: Duration = Duration::from_secs(2);
/// The longest wait for the ack or the state that a command is owed.
pub const COMMAND_TIMEOUT: Duration = Duration::from_secs(10);
/// The host acts for the opponent at the decision cap, so it is never silent for this much longer.
const IDLE_SILENCE_BEYOND_CAP: Duration = Duration::from_secs(45);
/// Assumed until a state gives the decision cap.
const USUAL_CAP: Duration = Duration::from_secs(30);

pub struct Seat {
    /// The player's place in the match. Clocks and results go by it.
    slot: usize,
    /// The player's place in the game, which changes between games. States go by it.
    seat: u8,
    deck_cards: Vec<DeckCard>,
    takes_unlisted: bool,
    memory: Memory,
    chronicle: Chronicle,
    plays: Plays,
    /// The last game that ended, until the next begins. A host may say its last frames again.
    ended_game: Option<u32>,
    /// The number in the last `game_end`, which a new connection does not clear.
    last_result: Option<u32>,
    /// How the last game ended, which outlasts the forgetting of it.
    last_events: Vec<GameEvent>,
    /// The hash of the last state, to know a repeat by.
    last_state: u64,
    current: Option<CurrentPrompt>,
    dialogue: Dialogue,
    /// False from a new connection until the host has sent the state again.
    is_state_fresh: bool,
    command: Option<PendingCommand>,
    next_command_id: u64,
    last_heard: Instant,
    prompts_heard: u64,
    outputs: VecDeque<Output>,
}

/// The latest state, whichever player it waits for.
struct CurrentPrompt {
    frame: Box<StateFrame>,
    fingerprint: u64,
    /// When the host's clock started for it.
    since: Instant,
    rejected: Vec<Value>,
    status: Status,
}

#[derive(PartialEq)]
enum Status {
    Open,
    Answered,
    /// It is too late or no action is left, so the host will act for the player.
    Abandoned,
}

/// A command that still lacks its ack or its new state.
struct PendingCommand {
    id: u64,
    action: Value,
    sent: Instant,
    is_acked: bool,
    /// When a state last came that still showed the answered prompt.
    same_prompt_seen: Option<Instant>,
}

impl CurrentPrompt {
    fn is_overdue(&self, slot: usize, now: Instant) -> bool {
        TimeLimits::of(&self.frame, slot).is_overdue(now - self.since)
    }

    fn lacks_answer(&self) -> bool {
        self.status != Status::Answered && !self.frame.state.legal_actions.is_empty()
    }
}

impl Seat {
    pub fn new(objective: Objective, now: Instant) -> Self {
        Self {
            slot: 0,
            seat: 0,
            deck_cards: Vec::new(),
            takes_unlisted: false,
            memory: Memory::default(),
            chronicle: Chronicle::default(),
            ended_game: None,
            last_result: None,
            last_events: Vec::new(),
            last_state: 0,
            plays: Plays::default(),
            current: None,
            dialogue: Dialogue::new(objective, None),
            is_state_fresh: false,
            command: None,
            next_command_id: 1,
            last_heard: now,
            prompts_heard: 0,
            outputs: VecDeque::new(),
        }
    }

    fn emit(&mut self, event: Event) {
        self.outputs.push_back(Output::Event(event));
    }

    fn forget_game(&mut self) {
        self.memory = Memory::default();
        self.chronicle = Chronicle::default();
        self.plays = Plays::default();
        self.last_state = 0;
        self.dialogue.forget_events();
        self.current = None;
        self.command = None;
        self.dialogue.restart();
    }

    /// Begins the current prompt again from its first step.
    fn reopen(&mut self) {
        if let Some(current) = &mut self.current {
            current.status = Status::Open;
        }
        self.dialogue.restart();
    }

    fn answered_prompt(&mut self) -> Option<&mut CurrentPrompt> {
        self.current.as_mut().filter(|current| current.status == Status::Answered)
    }

    fn handle_deck(&mut self, cards: Vec<DeckCard>) {
        let deck = Deck::from_counts(cards.iter().map(|card| (card.name.as_str(), 1)));
        self.dialogue.deck = (deck.size() > 0).then(|| deck.choice());
        self.dialogue.deck_cards = library::distinct_cards(&cards);
        self.deck_cards = cards;
    }

    fn handle_state(&mut self, frame: Box<StateFrame>, hash: u64, now: Instant) {
        if self.ended_game == Some(frame.game_number) {
            return;
        }
        self.ended_game = None;
        if self.current.as_ref().is_some_and(|old| old.frame.game_number != frame.game_number) {
            self.forget_game();
        }
        let has_reconnected = !std::mem::replace(&mut self.is_state_fresh, true);
        // A state that is really new differs at least in its clocks.
        if std::mem::replace(&mut self.last_state, hash) != hash {
            self.memory.observe(&frame, self.seat, &self.deck_cards);
            for event in self.chronicle.read(&frame, self.seat) {
                self.dialogue.record(event);
            }
        } else if !has_reconnected {
            return;
        }
        let fingerprint = frame.state.fingerprint(self.seat).wrapping_add(frame.prompt_number);
        if let Some(same) = self.current.as_mut().filter(|old| old.fingerprint == fingerprint) {
            same.frame = frame;
            if has_reconnected {
                self.reopen();
            } else if let Some(command) = &mut self.command {
                command.same_prompt_seen = Some(now);
            }
            return;
        }
        let unknown = prompts::unknown_part(&frame.state);
        if let Some(name) = unknown.filter(|_| frame.state.waits_for(self.seat)) {
            self.emit(Event::UnknownPrompt { prompt: name.into() });
        }
        let status = Status::Open;
        let new = CurrentPrompt { frame, fingerprint, since: now, rejected: Vec::new(), status };
        let old = self.current.replace(new);
        self.dialogue.restart();
        self.prompts_heard += 1;
        // The host does not say when it has acted for the player.
        if old.is_some_and(|old| old.lacks_answer() && old.is_overdue(self.slot, now)) {
            self.emit(Event::TimedOut);
        }
    }

    fn handle_game_end(&mut self, game_number: Option<u32>, outcome: Value) {
        let is_repeat = match game_number {
            Some(number) => self.last_result.replace(number) == Some(number),
            None => self.ended_game.is_some(),
        };
        if !is_repeat {
            let current = self.current.as_ref().map(|current| current.frame.game_number);
            self.ended_game = Some(game_number.or(current).unwrap_or_default());
            self.last_events = self.dialogue.take_events();
            self.forget_game();
            self.emit(Event::GameEnd { slot: self.slot, outcome });
        }
    }

    fn handle_ack(&mut self, id: u64, now: Instant) {
        if let Some(command) = self.command.as_mut().filter(|command| command.id == id) {
            command.is_acked = true;
            command.same_prompt_seen = command.same_prompt_seen.map(|_| now);
        }
    }

    fn handle_reject(&mut self, id: u64, error: Value) {
        let Some(command) = self.command.take_if(|command| command.id == id) else { return };
        // No state follows a reject, so choose again from this one, unless the host has moved on.
        if let Some(current) = self.answered_prompt() {
            current.rejected.push(command.action.clone());
            self.reopen();
        }
        self.emit(Event::Rejected { action: command.action, error });
    }

    /// Drops an acked command once its prompt has been replaced, or has come back for good.
    fn settle_command(&mut self, now: Instant) {
        let Some(PendingCommand { is_acked: true, sent, .. }) = self.command else { return };
        let is_grace_over = self.grace_ends().is_some_and(|end| now >= end);
        if let Some(current) = self.answered_prompt() {
            if !is_grace_over {
                return;
            }
            current.since = sent;
            self.reopen();
        }
        self.command = None;
    }

    fn work_on_prompt(&mut self, now: Instant) {
        let Some(current) = &mut self.current else { return };
        let snapshot = &current.frame.state;
        if current.status != Status::Open || !snapshot.waits_for(self.seat) {
            return;
        }
        let prompt = Prompt {
            snapshot,
            seat: self.seat,
            memory: &self.memory,
            plays: &self.plays,
            rejected: &current.rejected,
            takes_unlisted: self.takes_unlisted,
        };
        match self.dialogue.advance(|dialogue| prompts::reply(dialogue, &prompt)) {
            Progress::Waiting => {}
            Progress::Ask { ticket, mut request } => {
                let limits = TimeLimits::of(&current.frame, self.slot);
                let thinking_time = limits.thinking_time(now - current.since);
                request.deadline_ms = thinking_time.map(|time| time.as_millis() as u64);
                request.clock_ms = current.frame.clocks_ms.get(self.slot).copied();
                request.sequence = Some(current.frame.prompt_number).filter(|&it| it > 0);
                self.outputs.push_back(Output::Ask { ticket, request });
            }
            // The host would apply a late command to the next prompt.
            Progress::Reply(_) if current.is_overdue(self.slot, now) => {
                current.status = Status::Abandoned;
                self.emit(Event::DroppedLateAnswer);
            }
            Progress::Reply(reply) => {
                current.status = Status::Answered;
                self.plays.observe(&reply, snapshot);
                self.send(reply, now);
            }
            Progress::Exhausted => {
                let prompt = snapshot.waiting_for.tag.clone();
                current.status = Status::Abandoned;
                self.emit(Event::NoLegalAction { prompt });
            }
        }
    }

    fn send(&mut self, Reply { action, .. }: Reply, now: Instant) {
        let id = self.next_command_id;
        self.next_command_id += 1;
        self.outputs.push_back(Output::Send(json!({"cmd_id": id, "action": action})));
        self.command =
            Some(PendingCommand { id, action, sent: now, is_acked: false, same_prompt_seen: None });
    }

    fn grace_ends(&self) -> Option<Instant> {
        let seen = self.command.as_ref().filter(|command| command.is_acked)?.same_prompt_seen?;
        Some(seen + SAME_PROMPT_GRACE.min(self.decision_cap() / 4))
    }

    /// When the connection is presumed dead, if nothing more is heard.
    fn silence_limit(&self) -> Instant {
        let cap = self.decision_cap();
        let Some(command) = &self.command else {
            return self.last_heard + cap + IDLE_SILENCE_BEYOND_CAP;
        };
        // Half of the cap is left for reconnecting and answering again.
        let timeout = (cap / 2).clamp(Duration::from_secs(1), COMMAND_TIMEOUT);
        self.last_heard.max(command.sent) + timeout
    }

    fn decision_cap(&self) -> Duration {
        let limits = self.current.as_ref().map(|current| TimeLimits::of(&current.frame, self.slot));
        limits.and_then(|limits| limits.decision_cap).unwrap_or(USUAL_CAP)
    }
}

impl Adapter for Seat {
    fn handle_connected(&mut self, now: Instant) {
        self.command = None;
        self.is_state_fresh = false;
        self.last_heard = now;
        self.dialogue.restart();
        self.outputs.retain(|output| matches!(output, Output::Event(_)));
    }

    fn handle_frame(&mut self, bytes: &[u8], now: Instant) -> Result<(), serde_json::Error> {
        self.last_heard = now;
        match Frame::parse(bytes)? {
            Frame::Hello { slot, seat, decklist, takes_unlisted } => {
                self.ended_game = None;
                self.takes_unlisted = takes_unlisted;
                self.slot = slot;
                self.seat = seat;
                self.handle_deck(decklist.cards);
            }
            Frame::State(frame) => {
                self.handle_state(frame, FixedState::default().hash_one(bytes), now);
            }
            Frame::Ack { cmd_id } => self.handle_ack(cmd_id, now),
            Frame::Reject { cmd_id, error } => self.handle_reject(cmd_id, error),
            Frame::GameEnd { game_number, outcome } => self.handle_game_end(game_number, outcome),
            Frame::MatchEnd { scores } => {
                self.forget_game();
                self.emit(Event::MatchEnd { slot: self.slot, scores });
            }
            Frame::Unknown => {}
        }
        Ok(())
    }

    fn handle_answer(&mut self, ticket: u64, index: usize, _now: Instant) {
        self.dialogue.answer(ticket, index);
    }

    fn poll(&mut self, now: Instant) -> Option<Output> {
        self.settle_command(now);
        if self.outputs.is_empty() && self.command.is_none() && self.is_state_fresh {
            self.work_on_prompt(now);
        }
        if self.outputs.is_empty() && now >= self.silence_limit() {
            let silence = now - std::mem::replace(&mut self.last_heard, now);
            self.emit(Event::Silent(silence));
        }
        self.outputs.pop_front()
    }

    fn wake_at(&self) -> Option<Instant> {
        self.grace_ends().into_iter().chain([self.silence_limit()]).min()
    }

    fn take_last_events(&mut self) -> Vec<GameEvent> {
        [std::mem::take(&mut self.last_events), self.dialogue.take_events()].concat()
    }

    fn progress(&self) -> u64 {
        self.prompts_heard
    }

    fn stale_answers(&self) -> u64 {
        self.dialogue.stale_answers
    }

    fn has_move(&self) -> bool {
        // The shim sends no state to a seat that it does not ask, so an ack also ends the move.
        let is_acked = self.command.as_ref().is_some_and(|command| command.is_acked);
        let is_asked = |current: &CurrentPrompt| current.frame.state.waits_for(self.seat);
        !is_acked && self.current.as_ref().is_some_and(is_asked)
    }
}
