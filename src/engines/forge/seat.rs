//! A seat in Forge. It never sends an error: a wrong reply is asked again, and a failed play leaves the game as it was.

use std::collections::VecDeque;
use std::time::Instant;

use serde_json::{Value, json};

use super::frames::{Frame, GameView, Prompt};
use super::memory::Memory;
use super::prompts::{self, Intent};
use crate::deck::Deck;
use crate::engines::dialogue::{Dialogue, Turn};
use crate::engines::{Adapter, Event, Output};
use crate::protocol::Objective;

/// The prompts whose return means a refusal. Any other may be put twice for a reason.
const DECLARATIONS: [&str; 2] = ["chooseAttackers", "chooseBlockers"];

pub struct Seat {
    memory: Memory,
    /// The state that came for the next prompt.
    next_view: Option<GameView>,
    open: Option<Prompt>,
    intent: Intent,
    /// Priority has its own, which outlasts the prompts of a play, so that a failed one can be withheld.
    priority: Track,
    others: Track,
    prompts_heard: u64,
    outputs: VecDeque<Output>,
}

struct Track {
    dialogue: Dialogue,
    /// The last reply that should change the game, with the state and the kind of prompt that it answered.
    awaiting_effect: Option<(Value, GameView, String)>,
}

impl Seat {
    /// Forge may not tell who starts until the mulligans are over, so `on_the_play` gives it where it is known.
    pub fn new(objective: Objective, deck: &Deck, on_the_play: Option<bool>) -> Self {
        let track =
            || Track { dialogue: Dialogue::new(objective, deck.choice()), awaiting_effect: None };
        let mut memory = Memory::default();
        memory.on_the_play = on_the_play;
        Self {
            memory,
            next_view: None,
            open: None,
            intent: Intent::default(),
            priority: track(),
            others: track(),
            prompts_heard: 0,
            outputs: VecDeque::new(),
        }
    }

    fn handle_prompt(&mut self, prompt: Prompt) {
        self.prompts_heard += 1;
        self.memory
            .observe(self.next_view.take().unwrap_or_else(|| self.memory.view.clone()), &prompt);
        let at_priority = prompt.kind() == "chooseAction";
        let track = if at_priority { &mut self.priority } else { &mut self.others };
        match track.awaiting_effect.take() {
            Some((action, view, kind)) if view == self.memory.view && kind == prompt.kind() => {
                if at_priority {
                    track.dialogue.refuse_whole()
                } else {
                    track.dialogue.refuse()
                }
                let error =
                    prompt.input.get("error").cloned().unwrap_or_else(|| "it had no effect".into());
                self.outputs.push_back(Output::Event(Event::Rejected { action, error }));
            }
            _ => {
                track.dialogue.restart();
                self.memory.land_played |=
                    at_priority && self.intent.play.as_ref().is_some_and(|play| play.is_land);
            }
        }
        self.open = Some(prompt).filter(|prompt| prompt.kind() != "gameOver");
    }

    fn work_on_prompt(&mut self) -> Option<Output> {
        let prompt = self.open.as_ref()?;
        let (kind, at_priority) = (prompt.kind().to_owned(), prompt.kind() == "chooseAction");
        let track = if at_priority { &mut self.priority } else { &mut self.others };
        let output = match track
            .dialogue
            .advance(|dialogue| prompts::reply(dialogue, &self.memory, prompt, &self.intent))
        {
            Turn::Waiting => return None,
            Turn::Ask(question) => return Some(question),
            Turn::Exhausted => Output::Event(Event::NoLegalAction { prompt: kind }),
            Turn::Reply((output, intent)) => {
                let frame = json!({"kind": "response", "promptId": prompt.prompt_id, "action": {"type": kind, "output": output}});
                let play =
                    intent.play.as_ref().filter(|_| at_priority).map(|play| play.action.clone());
                let action = play.or(DECLARATIONS.contains(&kind.as_str()).then_some(output));
                track.awaiting_effect =
                    action.map(|action| (action, self.memory.view.clone(), kind));
                self.intent = intent;
                Output::Send(frame)
            }
        };
        self.open = None;
        Some(output)
    }
}

impl Adapter for Seat {
    /// Forge is only ever behind a pipe.
    fn handle_connected(&mut self, _now: Instant) {}

    fn handle_frame(&mut self, bytes: &[u8], _now: Instant) -> Result<(), serde_json::Error> {
        let Frame { state, prompt } = serde_json::from_slice(bytes)?;
        if let Some(state) = state {
            self.next_view = Some(state.game_view);
        }
        if let Some(prompt) = prompt {
            self.handle_prompt(prompt);
        }
        Ok(())
    }

    fn handle_answer(&mut self, ticket: u64, index: usize, _now: Instant) {
        let at_priority = self.open.as_ref().is_some_and(|prompt| prompt.kind() == "chooseAction");
        if at_priority { &mut self.priority } else { &mut self.others }
            .dialogue
            .answer(ticket, index);
    }

    fn poll(&mut self, _now: Instant) -> Option<Output> {
        self.outputs.pop_front().or_else(|| self.work_on_prompt())
    }

    fn wake_at(&self) -> Option<Instant> {
        None
    }

    fn progress(&self) -> u64 {
        self.prompts_heard
    }

    fn stale_answers(&self) -> u64 {
        self.priority.dialogue.stale_answers + self.others.dialogue.stale_answers
    }

    fn has_move(&self) -> bool {
        self.open.is_some()
    }
}
