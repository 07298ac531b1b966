//! A seat in Forge.
//!
//! Forge never sends an error. After a wrong reply it asks again, and after a failed play the game
//! is as it was, so the seat knows a refusal by the same prompt coming back in the same state.

use std::collections::VecDeque;
use std::time::Instant;

use serde_json::{Value, json};

use super::details;
use super::frames::{Frame, GameView, Prompt, PromptKind};
use super::memory::Memory;
use super::play::{Ending, Failures};
use super::responder::{Intent, Responder, prompt_board};
use super::{events, prompts};
use crate::deck::Deck;
use crate::engines::adapter::{Adapter, Event, Output};
use crate::engines::dialogue::{Dialogue, Progress};
use crate::protocol::{Action, GameEvent, Objective};

pub struct Seat {
    memory: Memory,
    dialogue: Dialogue,
    /// The state that came for the next prompt.
    next_view: Option<GameView>,
    /// The state up to which events have been recorded.
    recorded_view: GameView,
    /// The state in which the seat last had priority.
    priority_view: GameView,
    prompt: Prompt,
    status: Status,
    intent: Intent,
    failures: Failures,
    prompts_heard: u64,
    outputs: VecDeque<Output>,
}

/// What has become of the last prompt.
#[derive(PartialEq)]
enum Status {
    Open,
    /// It came back after a reply.
    Reopened,
    /// With the `output` of the reply.
    Answered(Value),
    Closed,
}

impl Seat {
    /// Forge may not tell who starts until the mulligans are over, so give `on_the_play` if known.
    pub fn new(objective: Objective, deck: &Deck, on_the_play: Option<bool>) -> Self {
        Self {
            memory: Memory::new(on_the_play),
            dialogue: Dialogue::new(objective, Some(deck.choice())),
            next_view: None,
            recorded_view: GameView::default(),
            priority_view: GameView::default(),
            prompt: Prompt::default(),
            status: Status::Closed,
            intent: Intent::default(),
            failures: Failures::default(),
            prompts_heard: 0,
            outputs: VecDeque::new(),
        }
    }

    fn report(&mut self, event: Event) {
        self.outputs.push_back(Output::Event(event));
    }

    fn handle_prompt(&mut self, prompt: Prompt) {
        // Forge gives each asking a new id, so this is the same message twice.
        if self.prompts_heard > 0 && prompt == self.prompt {
            return;
        }
        self.prompts_heard += 1;
        let view = self.next_view.take().unwrap_or_else(|| self.memory.view.clone());
        let last_status = std::mem::replace(&mut self.status, Status::Open);
        match last_status {
            Status::Answered(action) if self.is_refusal(&prompt, &view) => {
                let error = prompt.input.get("error").cloned().unwrap_or("it had no effect".into());
                self.report(Event::Rejected { action, error });
                self.dialogue.refuse_last_step();
                self.status = Status::Reopened;
            }
            _ => self.dialogue.restart(),
        }
        let offered = self.memory.offered.clone();
        self.memory.observe(view, &prompt);
        if prompt.is_priority() {
            self.end_play();
        }
        self.record_events(&prompt, &offered);
        if prompt.kind() == Some(PromptKind::GameOver) {
            self.status = Status::Closed;
        }
        self.prompt = prompt;
    }

    /// Forge puts most prompts twice in one state for good reasons, such as two like triggers. But
    /// a declaration moves the game on, and a spell's target shows in its entry on the stack.
    fn is_refusal(&self, prompt: &Prompt, view: &GameView) -> bool {
        let is_repeat = match prompt.kind() {
            Some(PromptKind::ChooseAttackers | PromptKind::ChooseBlockers) => {
                prompt.kind() == self.prompt.kind()
            }
            Some(PromptKind::ChooseBoardTargets) => {
                prompt.input == self.prompt.input && view.stack.iter().any(|it| it.is_casting)
            }
            _ => false,
        };
        is_repeat && *view == self.memory.view
    }

    /// At priority the last play has either been made, or has come to nothing.
    fn end_play(&mut self) {
        let view = &self.memory.view;
        let before = std::mem::replace(&mut self.priority_view, view.clone());
        // A spell that is cast for its madness was not chosen at priority.
        let play = std::mem::take(&mut self.intent).play.filter(|play| !play.action.is_null());
        match play {
            Some(play) if play.ending.is_some() || before.is_same_position(view) => {
                let error = match play.ending {
                    Some(Ending::TakenBack) => None,
                    Some(Ending::Unpayable) => Some("it could not be paid for"),
                    Some(Ending::NoTarget) => Some("it had no target"),
                    None => Some("it had no effect"),
                };
                if let Some(error) = error {
                    let action = play.action.clone();
                    self.report(Event::Rejected { action, error: error.into() });
                }
                self.failures.add(play);
            }
            play => {
                self.memory.land_played |=
                    play.is_some_and(|it| it.option.action == Action::PlayLand);
                self.failures.clear();
            }
        }
    }

    /// A play that is under way may yet be undone, so its changes wait until it is over.
    fn record_events(&mut self, prompt: &Prompt, offered: &[String]) {
        let mut happened = Vec::new();
        if self.intent.play.is_none() {
            happened = events::since(&self.recorded_view, &self.memory, offered);
            self.recorded_view = self.memory.view.clone();
        }
        if prompt.kind() == Some(PromptKind::RevealCards) {
            happened.extend(events::revealed(prompt, &self.memory));
        }
        happened.into_iter().for_each(|event| self.dialogue.record(event));
    }

    fn work_on_prompt(&mut self) -> Option<Output> {
        let Self { dialogue, memory, prompt, intent, failures, .. } = self;
        let progress = dialogue.advance(|dialogue| {
            let mut board = prompt_board(memory, prompt, intent.play.as_ref());
            if dialogue.objective == Objective::Duel {
                details::add(memory, &mut board);
            }
            let intent = intent.clone();
            let mut responder = Responder { dialogue, board, memory, prompt, failures, intent };
            Ok((prompts::output(&mut responder)?, responder.intent))
        });
        let name = self.prompt.name().to_owned();
        let action = match progress {
            Progress::Waiting => return None,
            Progress::Ask { ticket, mut request } => {
                request.sequence = self.prompt.prompt_id.as_u64();
                return Some(Output::Ask { ticket, request });
            }
            Progress::Reply((output, intent)) => {
                self.intent = intent;
                self.status = Status::Answered(output.clone());
                json!({"type": name, "output": output})
            }
            Progress::Exhausted if self.status == Status::Reopened => {
                self.status = Status::Closed;
                return Some(Output::Event(Event::NoLegalAction { prompt: name }));
            }
            Progress::Exhausted => {
                self.status = Status::Closed;
                self.report(Event::UnknownPrompt { prompt: name });
                prompts::default_action()
            }
        };
        let id = &self.prompt.prompt_id;
        Some(Output::Send(json!({"kind": "response", "promptId": id, "action": action})))
    }
}

impl Adapter for Seat {
    /// Forge is always behind a pipe, which never reconnects.
    fn handle_connected(&mut self, _now: Instant) {}

    fn handle_frame(&mut self, bytes: &[u8], _now: Instant) -> Result<(), serde_json::Error> {
        match serde_json::from_slice(bytes)? {
            Frame { state: Some(state), .. } => self.next_view = Some(state.game_view),
            Frame { prompt: Some(prompt), .. } => self.handle_prompt(Prompt::read(&prompt)),
            // A hint for an animation.
            Frame { kind, .. } if kind == "display" => {}
            Frame { kind, error, .. } if kind == "error" => {
                self.report(Event::Rejected { action: Value::Null, error });
            }
            Frame { kind, .. } => self.report(Event::UnknownPrompt { prompt: kind }),
        }
        Ok(())
    }

    fn handle_answer(&mut self, ticket: u64, index: usize, _now: Instant) {
        self.dialogue.answer(ticket, index);
    }

    fn poll(&mut self, _now: Instant) -> Option<Output> {
        self.outputs.pop_front().or_else(|| self.has_move().then(|| self.work_on_prompt())?)
    }

    fn wake_at(&self) -> Option<Instant> {
        None
    }

    fn take_last_events(&mut self) -> Vec<GameEvent> {
        self.dialogue.take_events()
    }

    fn progress(&self) -> u64 {
        self.prompts_heard
    }

    fn stale_answers(&self) -> u64 {
        self.dialogue.stale_answers
    }

    fn has_move(&self) -> bool {
        matches!(self.status, Status::Open | Status::Reopened)
    }
}
