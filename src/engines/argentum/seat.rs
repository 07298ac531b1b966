//! A seat in Argentum.
//!
//! The server sends no ack, and its errors carry no id. But it handles a connection's messages in
//! order, so the seat follows each with a ping. All that the message caused comes before the pong.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use serde_json::{Value, from_slice, json};

use super::frames::{OpeningHand, Tagged, Update};
use super::lobby::{Booking, Lobby};
use super::memory::Memory;
use super::play::subject;
use super::prompts::{self, Prompt};
use super::{board, kinds};
use crate::deck::Deck;
use crate::engines::adapter::{Adapter, Event, Output};
use crate::engines::dialogue::{Dialogue, Progress};
use crate::engines::json::text;
use crate::protocol::{GameEvent, Objective};

/// After this long without traffic the state is asked for again. That also keeps the server from
/// closing an idle socket.
pub const RESYNC_AFTER: Duration = Duration::from_secs(15);
/// The longest wait for a pong. The server keeps a disconnected player's seat for 120 seconds.
pub const PONG_TIMEOUT: Duration = Duration::from_secs(30);
/// Each unknown message, action or cost is reported once, up to this many.
const MOST_UNKNOWN_NAMES: usize = 100;

/// A reply whose pong has not come.
struct SentReply {
    message: Value,
    /// The value of `changes` when it went out.
    changes: u64,
    error: Option<Value>,
    prompt_came_again: bool,
    /// Whether it answers the dialogue's prompt, and not one that came in the course of a play.
    is_first: bool,
}

pub struct Seat {
    /// `None` behind the shim, which needs no booking.
    lobby: Option<Lobby>,
    memory: Memory,
    /// The last state's version, or `None` while a whole state is awaited.
    version: Option<u64>,
    /// The last frame with a state, to know it if it comes again.
    last_update: Vec<u8>,
    epoch: Option<String>,
    prompt: Option<Prompt>,
    is_answered: bool,
    /// Counts the changes of the prompt and the state.
    changes: u64,
    dialogue: Dialogue,
    sent: Option<SentReply>,
    /// The rest of a play that began with a mana ability.
    follow_ups: VecDeque<Value>,
    unknown_names: BTreeSet<String>,
    pongs_due: u32,
    last_traffic: Instant,
    /// Whether the server has been told to stop passing priority for the player.
    has_full_control: bool,
    is_over: bool,
    outputs: VecDeque<Output>,
}

impl Seat {
    pub fn new(objective: Objective, deck: &Deck, booking: Option<Booking>, now: Instant) -> Self {
        Self {
            has_full_control: booking.is_none(),
            lobby: booking.map(|booking| Lobby::new(booking, deck.clone())),
            memory: Memory::default(),
            version: None,
            last_update: Vec::new(),
            epoch: None,
            prompt: None,
            is_answered: false,
            changes: 0,
            dialogue: Dialogue::new(objective, Some(deck.choice())),
            sent: None,
            follow_ups: VecDeque::new(),
            unknown_names: BTreeSet::new(),
            pongs_due: 0,
            last_traffic: now,
            is_over: false,
            outputs: VecDeque::new(),
        }
    }

    fn emit(&mut self, event: Event) {
        self.outputs.push_back(Output::Event(event));
    }

    fn send(&mut self, message: Value) {
        self.outputs.push_back(Output::Send(message));
        self.ping();
    }

    fn ping(&mut self) {
        self.outputs.push_back(Output::Send(json!({"type": "ping"})));
        self.pongs_due += 1;
    }

    fn ask_for_state(&mut self) {
        self.send(json!({"type": "requestResync"}));
    }

    fn set_prompt(&mut self, prompt: Option<Prompt>, state_changed: bool) {
        if state_changed || prompt != self.prompt {
            for name in prompt.iter().flat_map(Prompt::unknown_parts) {
                self.report_unknown(name);
            }
            self.prompt = prompt;
            self.is_answered = false;
            self.changes += 1;
            self.dialogue.restart();
        } else if let Some(sent) = &mut self.sent {
            sent.prompt_came_again = true;
        }
    }

    fn report_unknown(&mut self, name: &str) {
        if self.unknown_names.len() < MOST_UNKNOWN_NAMES && self.unknown_names.insert(name.into()) {
            self.emit(Event::UnknownPrompt { prompt: name.into() });
        }
    }

    fn handle_state_frame(&mut self, bytes: &[u8], is_whole: bool) -> serde_json::Result<()> {
        if self.version.is_none() || self.last_update != bytes {
            self.handle_update(from_slice(bytes)?, is_whole);
            bytes.clone_into(&mut self.last_update);
        }
        Ok(())
    }

    fn handle_update(&mut self, update: Update, is_whole: bool) {
        let next_version = self.version.and_then(|last| last.checked_add(1));
        if !is_whole && next_version != Some(update.state_version) {
            // The server's threads can send deltas out of order, and only a whole state mends that.
            if self.version.take().is_some() || self.pongs_due == 0 {
                self.ask_for_state();
            }
            return self.set_prompt(None, false);
        }
        self.version = Some(update.state_version);
        let before = self.memory.state.clone();
        for event in self.memory.observe(update.state, is_whole, &update.events, &before) {
            self.dialogue.record(event);
        }
        let is_new_epoch = self.epoch != update.interaction_epoch;
        self.epoch = update.interaction_epoch;
        if self.memory.state.is_over {
            return self.end_game(self.memory.state.winner.clone());
        }
        // The opponent's mulligans cause states, which do not replace the player's own question.
        let is_opening = matches!(self.prompt, Some(Prompt::Mulligan(_) | Prompt::Bottom(_)));
        if is_opening && !self.is_answered {
            return;
        }
        let offers = update.legal_actions;
        let prompt = match update.pending_decision {
            Some(decision) => Some(Prompt::Decision { decision, offers }),
            None => (!offers.is_empty()).then_some(Prompt::Priority(offers)),
        };
        if is_new_epoch || prompt.is_none() {
            self.follow_ups.clear();
        }
        self.set_prompt(prompt, is_new_epoch || before != self.memory.state);
        // Sent during the mulligans, this would make the server pass priority for the opponent.
        if !std::mem::replace(&mut self.has_full_control, true) {
            self.send(json!({"type": "setFullControl", "enabled": true}));
        }
    }

    fn handle_opening_hand(&mut self, opening: OpeningHand, prompt: fn(OpeningHand) -> Prompt) {
        self.memory.observe_hand(&opening);
        self.set_prompt(Some(prompt(opening)), false);
    }

    fn handle_pong(&mut self) {
        self.pongs_due = self.pongs_due.saturating_sub(1);
        let Some(sent) = self.sent.take_if(|_| self.pongs_due == 0) else { return };
        let same_prompt = sent.changes == self.changes;
        if sent.error.is_some() {
            self.follow_ups.clear();
        }
        match sent.error {
            Some(error) if text(&error).starts_with("Mulligan phase") => {
                self.set_prompt(None, false)
            }
            // The opponent took a move back, and the new state has come already.
            Some(error) if !same_prompt && error == "Action is no longer current" => {}
            Some(error) => {
                self.emit(Event::Rejected { action: sent.message, error });
                if same_prompt {
                    if sent.is_first {
                        self.dialogue.refuse_last_step();
                    }
                    self.is_answered = false;
                    // The seat's copy of the state may be what was wrong.
                    if self.version.is_some() {
                        self.ask_for_state();
                    }
                }
            }
            None if same_prompt && sent.prompt_came_again => {
                self.dialogue.restart();
                self.is_answered = false;
            }
            None => {}
        }
    }

    fn handle_other(&mut self, message: &Value) {
        let in_lobby = self.lobby.as_ref().is_some_and(|lobby| !lobby.is_playing());
        match text(&message["type"]) {
            "gameOver" => self.end_game(message["winnerId"].as_str().map(str::to_owned)),
            "error" if !in_lobby => {
                if let Some(sent) = &mut self.sent {
                    sent.error = Some(message["message"].clone());
                }
            }
            "mulliganComplete" => self.set_prompt(None, false),
            kind if !kinds::is_known_message(kind) => self.report_unknown(kind),
            kind => {
                if kind == "connected" || kind == "reconnected" {
                    self.memory.state.player = text(&message["playerId"]).to_owned();
                }
                let event = self.lobby.as_mut().and_then(|lobby| lobby.handle_message(message));
                self.outputs.extend(event.map(Output::Event));
            }
        }
    }

    fn end_game(&mut self, winner: Option<String>) {
        if std::mem::replace(&mut self.is_over, true) {
            return;
        }
        let status = board::current(&self.memory).status;
        let outcome = json!({
            "winner_slot": winner.map(|id| usize::from(id != self.memory.state.player)),
            "turns": self.memory.state.turn,
            "final_life": [status.life, status.opponent.life],
        });
        self.outputs.retain(|output| matches!(output, Output::Event(_)));
        self.emit(Event::GameEnd { slot: 0, outcome });
        self.emit(Event::MatchEnd { slot: 0, scores: Vec::new() });
    }

    fn work_on_prompt(&mut self) {
        let Some(prompt) = self.prompt.as_ref().filter(|_| !self.is_answered) else { return };
        if let Prompt::Priority(offers) = prompt
            && let Some(message) = self.follow_ups.pop_front()
        {
            // A mana ability can trigger something, so that a sorcery has to wait.
            let is_offered = |offer: &Value| {
                offer["action"]["type"] == message["action"]["type"]
                    && subject(offer) == subject(&message)
                    && offer["isAffordable"] != false
            };
            if offers.iter().any(is_offered) {
                return self.reply(message, false);
            }
            self.follow_ups.clear();
        }
        match self.dialogue.advance(|dialogue| prompts::reply(dialogue, &self.memory, prompt)) {
            Progress::Waiting => {}
            Progress::Ask { ticket, request } => {
                self.outputs.push_back(Output::Ask { ticket, request })
            }
            Progress::Reply(messages) => {
                let mut messages = messages.into_iter();
                let Some(first) = messages.next() else { return };
                self.follow_ups.extend(messages);
                self.reply(first, true);
            }
            Progress::Exhausted => {
                let is_understood = prompt.unknown_parts().is_empty();
                self.emit(Event::NoLegalAction { prompt: prompt.name().to_owned() });
                self.is_answered = true;
                // The server has no clock, so the opponent would wait for ever. But a game is not
                // thrown away over something that the adapter cannot read.
                if is_understood {
                    self.send(json!({"type": "concede"}));
                }
            }
        }
    }

    fn reply(&mut self, mut message: Value, is_first: bool) {
        if let Some(epoch) = self.epoch.as_deref().filter(|_| message["type"] == "submitAction") {
            message["interactionEpoch"] = epoch.into();
        }
        self.is_answered = true;
        self.sent = Some(SentReply {
            message: message.clone(),
            changes: self.changes,
            error: None,
            prompt_came_again: false,
            is_first,
        });
        self.send(message);
    }
}

impl Adapter for Seat {
    fn handle_connected(&mut self, now: Instant) {
        // The server sends the open prompt again, unless the reply to it arrived.
        self.prompt = None;
        self.sent = None;
        self.follow_ups.clear();
        self.version = None;
        self.pongs_due = 0;
        self.last_traffic = now;
        self.dialogue.restart();
        self.outputs.retain(|output| matches!(output, Output::Event(_)));
        if let Some(lobby) = &mut self.lobby {
            self.has_full_control = false;
            lobby.handle_connected();
        }
    }

    fn handle_frame(&mut self, bytes: &[u8], now: Instant) -> Result<(), serde_json::Error> {
        self.last_traffic = now;
        match from_slice::<Tagged>(bytes)?.tag.as_str() {
            "stateUpdate" => self.handle_state_frame(bytes, true)?,
            "stateDeltaUpdate" => self.handle_state_frame(bytes, false)?,
            "mulliganDecision" => self.handle_opening_hand(from_slice(bytes)?, Prompt::Mulligan),
            "chooseBottomCards" => self.handle_opening_hand(from_slice(bytes)?, Prompt::Bottom),
            "pong" => self.handle_pong(),
            _ => self.handle_other(&from_slice(bytes)?),
        }
        Ok(())
    }

    fn handle_answer(&mut self, ticket: u64, index: usize, _now: Instant) {
        self.dialogue.answer(ticket, index);
    }

    fn poll(&mut self, now: Instant) -> Option<Output> {
        if self.outputs.is_empty() && self.pongs_due == 0 && !self.is_over {
            match self.lobby.as_mut().and_then(Lobby::next_message) {
                Some(message) => self.send(message),
                None => self.work_on_prompt(),
            }
        }
        if self.outputs.is_empty() && self.wake_at().is_some_and(|limit| now >= limit) {
            if self.pongs_due > 0 {
                self.emit(Event::Silent(now - self.last_traffic));
            } else if self.version.is_some() {
                self.ask_for_state();
            } else {
                self.ping();
            }
        }
        self.outputs.pop_front().inspect(|_| self.last_traffic = now)
    }

    fn wake_at(&self) -> Option<Instant> {
        let patience = if self.pongs_due > 0 { PONG_TIMEOUT } else { RESYNC_AFTER };
        (self.lobby.is_some() && !self.is_over).then(|| self.last_traffic + patience)
    }

    fn take_last_events(&mut self) -> Vec<GameEvent> {
        self.dialogue.take_events()
    }

    fn progress(&self) -> u64 {
        self.changes + u64::from(self.lobby.as_ref().is_some_and(Lobby::is_playing))
    }

    fn stale_answers(&self) -> u64 {
        self.dialogue.stale_answers
    }

    fn has_move(&self) -> bool {
        self.prompt.is_some() && !self.is_answered
    }
}
