//! A seat in Argentum.
//!
//! The server sends no ack, and its errors carry no id. But it takes a connection's messages in order, so each of ours
//! is followed by a ping: whatever the message caused has arrived by the pong.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::frames::{OpeningHand, Tagged, Update};
use super::lobby::{Booking, Lobby};
use super::memory::Memory;
use super::{decisions, plays};
use crate::deck::Deck;
use crate::engines::dialogue::{Asked, Dialogue, Turn};
use crate::engines::json::text;
use crate::engines::{Adapter, Event, Output, steps};
use crate::protocol::{Kind, Objective};

/// After this much quiet the state is asked for again, which also keeps the server from closing an idle socket.
pub const QUIET: Duration = Duration::from_secs(15);
/// The longest wait for a pong. The server keeps a seat for 120 seconds.
pub const OWED_SILENCE: Duration = Duration::from_secs(30);

#[derive(PartialEq)]
enum Prompt {
    Mulligan(OpeningHand),
    Bottom(OpeningHand),
    Priority(Vec<Value>),
    Decision(Value),
}

/// A reply whose pong has not come.
struct Sent {
    message: Value,
    /// The value of `changes` when it went out.
    changes: u64,
    error: Option<Value>,
    prompt_came_again: bool,
}

pub struct Seat {
    /// The shim has none.
    lobby: Option<Lobby>,
    memory: Memory,
    /// Of the last state; `None` while a whole one is awaited.
    version: Option<u64>,
    prompt: Option<Prompt>,
    is_answered: bool,
    /// Counts the changes of the prompt and the state.
    changes: u64,
    dialogue: Dialogue,
    sent: Option<Sent>,
    pongs_due: u32,
    last_traffic: Instant,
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
            prompt: None,
            is_answered: false,
            changes: 0,
            dialogue: Dialogue::new(objective, deck.choice()),
            sent: None,
            pongs_due: 0,
            last_traffic: now,
            is_over: false,
            outputs: VecDeque::new(),
        }
    }

    fn send(&mut self, message: Option<Value>) {
        self.outputs.extend(message.into_iter().chain([json!({"type": "ping"})]).map(Output::Send));
        self.pongs_due += 1;
    }

    fn ask_for_state(&mut self) {
        self.send(Some(json!({"type": "requestResync"})));
    }

    fn set_prompt(&mut self, prompt: Option<Prompt>, state_changed: bool) {
        if state_changed || prompt != self.prompt {
            (self.prompt, self.is_answered) = (prompt, false);
            self.changes += 1;
            self.dialogue.restart();
        } else if let Some(sent) = &mut self.sent {
            sent.prompt_came_again = true;
        }
    }

    fn handle_update(&mut self, update: Update, is_whole: bool) {
        if !is_whole
            && self.version.and_then(|last| last.checked_add(1)) != Some(update.state_version)
        {
            // The server's threads can send out of order. Until a whole state comes, nothing is known.
            if self.version.take().is_some() || self.pongs_due == 0 {
                self.ask_for_state();
            }
            return self.set_prompt(None, false);
        }
        self.version = Some(update.state_version);
        let before = self.memory.state.clone();
        self.memory.observe(update.state, is_whole, &update.events);
        if self.memory.state.is_over {
            return self.end_game(self.memory.state.winner.clone());
        }
        // The opponent can cause a state while we still hold our opening hand.
        if matches!(self.prompt, Some(Prompt::Mulligan(_) | Prompt::Bottom(_))) && !self.is_answered
        {
            return;
        }
        let priority =
            (!update.legal_actions.is_empty()).then_some(Prompt::Priority(update.legal_actions));
        self.set_prompt(
            update.pending_decision.map(Prompt::Decision).or(priority),
            before != self.memory.state,
        );
        // Not sooner: in the mulligans this would have the server pass priority for the opponent.
        if !std::mem::replace(&mut self.has_full_control, true) {
            self.send(Some(json!({"type": "setFullControl", "enabled": true})));
        }
    }

    fn handle_pong(&mut self) {
        self.pongs_due = self.pongs_due.saturating_sub(1);
        let Some(sent) = self.sent.take_if(|_| self.pongs_due == 0) else { return };
        let same_prompt = sent.changes == self.changes;
        match sent.error {
            Some(error) if text(&error).starts_with("Mulligan phase") => {
                self.set_prompt(None, false)
            }
            Some(error) => {
                self.outputs
                    .push_back(Output::Event(Event::Rejected { action: sent.message, error }));
                if same_prompt {
                    self.dialogue.refuse();
                    self.is_answered = false;
                    // In case the fault was in our picture of the game.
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
                self.sent.iter_mut().for_each(|sent| sent.error = Some(message["message"].clone()));
            }
            "mulliganComplete" => self.set_prompt(None, false),
            kind => {
                if kind == "connected" || kind == "reconnected" {
                    self.memory.state.player = text(&message["playerId"]).to_owned();
                }
                self.outputs.extend(
                    self.lobby
                        .as_mut()
                        .and_then(|lobby| lobby.handle_message(message))
                        .map(Output::Event),
                );
            }
        }
    }

    fn end_game(&mut self, winner: Option<String>) {
        if std::mem::replace(&mut self.is_over, true) {
            return;
        }
        let (state, facts) = (&self.memory.state, self.memory.board().facts);
        let winner_slot = winner.map(|id| usize::from(id != state.player));
        let outcome = json!({"winner_slot": winner_slot, "turns": state.turn, "final_life": [facts.life, facts.opponent.life]});
        self.outputs.retain(|output| matches!(output, Output::Event(_)));
        let events =
            [Event::GameEnd { slot: 0, outcome }, Event::MatchEnd { slot: 0, scores: Vec::new() }];
        self.outputs.extend(events.map(Output::Event));
    }

    fn work_on_prompt(&mut self) {
        let Some(prompt) = self.prompt.as_ref().filter(|_| !self.is_answered) else { return };
        match self.dialogue.advance(|dialogue| reply(dialogue, &self.memory, prompt)) {
            Turn::Waiting => {}
            Turn::Ask(question) => self.outputs.push_back(question),
            Turn::Reply(message) => {
                self.is_answered = true;
                self.sent = Some(Sent {
                    message: message.clone(),
                    changes: self.changes,
                    error: None,
                    prompt_came_again: false,
                });
                self.send(Some(message));
            }
            Turn::Exhausted => {
                let prompt = if let Prompt::Decision(decision) = prompt {
                    text(&decision["type"])
                } else {
                    "priority"
                };
                self.outputs
                    .push_back(Output::Event(Event::NoLegalAction { prompt: prompt.to_owned() }));
                // The server has no clock, so the opponent would wait for ever.
                self.is_answered = true;
                self.send(Some(json!({"type": "concede"})));
            }
        }
    }
}

fn reply(dialogue: &mut Dialogue, memory: &Memory, prompt: &Prompt) -> Asked<Value> {
    let submit = |action| json!({"type": "submitAction", "action": action});
    match prompt {
        Prompt::Mulligan(opening) => {
            let keep = steps::keep_hand(dialogue, &memory.opening_board(&opening.hand))?;
            Ok(json!({"type": if keep { "keepHand" } else { "mulligan" }}))
        }
        Prompt::Bottom(OpeningHand { hand, cards_to_put_on_bottom: due, .. }) => {
            let cards = steps::cards(
                dialogue,
                &memory.opening_board(hand),
                &Kind::Bottom,
                hand,
                *due..=*due,
            )?;
            Ok(json!({"type": "chooseBottomCards", "cardIds": cards}))
        }
        Prompt::Priority(offers) => plays::choose(dialogue, memory, offers).map(submit),
        Prompt::Decision(decision) => decisions::respond(dialogue, memory, decision).map(submit),
    }
}

impl Adapter for Seat {
    fn handle_connected(&mut self, now: Instant) {
        // The server puts the open prompt again, unless our reply to it arrived.
        (self.prompt, self.sent, self.version, self.pongs_due, self.last_traffic) =
            (None, None, None, 0, now);
        self.dialogue.restart();
        self.outputs.retain(|output| matches!(output, Output::Event(_)));
        if let Some(lobby) = &mut self.lobby {
            self.has_full_control = false;
            lobby.handle_connected();
        }
    }

    fn handle_frame(&mut self, bytes: &[u8], now: Instant) -> Result<(), serde_json::Error> {
        self.last_traffic = now;
        match serde_json::from_slice::<Tagged>(bytes)?.tag.as_str() {
            tag @ ("stateUpdate" | "stateDeltaUpdate") => {
                self.handle_update(serde_json::from_slice(bytes)?, tag == "stateUpdate")
            }
            tag @ ("mulliganDecision" | "chooseBottomCards") => {
                let opening: OpeningHand = serde_json::from_slice(bytes)?;
                self.memory.observe_hand(&opening);
                self.set_prompt(
                    Some(if tag == "mulliganDecision" {
                        Prompt::Mulligan(opening)
                    } else {
                        Prompt::Bottom(opening)
                    }),
                    false,
                );
            }
            "pong" => self.handle_pong(),
            _ => self.handle_other(&serde_json::from_slice(bytes)?),
        }
        Ok(())
    }

    fn handle_answer(&mut self, ticket: u64, index: usize, _now: Instant) {
        self.dialogue.answer(ticket, index);
    }

    fn poll(&mut self, now: Instant) -> Option<Output> {
        if self.outputs.is_empty() && self.pongs_due == 0 && !self.is_over {
            match self.lobby.as_mut().and_then(Lobby::next_message) {
                Some(message) => self.send(Some(message)),
                None => self.work_on_prompt(),
            }
        }
        if self.outputs.is_empty() && self.wake_at().is_some_and(|limit| now >= limit) {
            match (self.pongs_due, self.version) {
                (1.., _) => {
                    self.outputs.push_back(Output::Event(Event::Silent(now - self.last_traffic)))
                }
                (0, Some(_)) => self.ask_for_state(),
                (0, None) => self.send(None),
            }
        }
        self.outputs.pop_front().inspect(|_| self.last_traffic = now)
    }

    fn wake_at(&self) -> Option<Instant> {
        let patience = if self.pongs_due > 0 { OWED_SILENCE } else { QUIET };
        (self.lobby.is_some() && !self.is_over).then(|| self.last_traffic + patience)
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
