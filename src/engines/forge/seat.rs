//! A seat in Forge.
//!
//! Forge never sends an error. After a wrong reply it asks again, and after a failed play the game
//! is as it was, so the seat knows a refusal by the same prompt coming back in the same state.

use std::collections::VecDeque;
use std::time::Instant;

use serde_json::{Value, json};

use super::frames::{Frame, GameView, Prompt};
use super::memory::Memory;
use super::prompts::{self, Intent, Reply};
use crate::deck::Deck;
use crate::engines::adapter::{Adapter, Event, Output};
use crate::engines::dialogue::{Dialogue, Progress};
use crate::protocol::Objective;

/// Besides priority, only these prompts mean a refusal when they come back. Forge puts others twice
/// in one state for good reasons, such as a second target.
const DECLARATIONS: [&str; 2] = ["chooseAttackers", "chooseBlockers"];

pub struct Seat {
    memory: Memory,
    /// The state that came for the next prompt.
    next_view: Option<GameView>,
    open_prompt: Option<Prompt>,
    intent: Intent,
    conversations: Conversations,
    prompts_heard: u64,
    outputs: VecDeque<Output>,
}

/// Priority has a dialogue of its own. It outlasts the prompts of a play, so that a play that fails
/// is not offered again.
struct Conversations {
    priority: Conversation,
    others: Conversation,
}

impl Conversations {
    fn about(&mut self, prompt: &Prompt) -> &mut Conversation {
        if prompt.is_priority() { &mut self.priority } else { &mut self.others }
    }
}

struct Conversation {
    dialogue: Dialogue,
    attempt: Option<Attempt>,
}

/// A reply that should change the game.
struct Attempt {
    action: Value,
    prompt_kind: String,
    view_before: GameView,
}

impl Seat {
    /// Forge may not tell who starts until the mulligans are over, so give `on_the_play` if known.
    pub fn new(objective: Objective, deck: &Deck, on_the_play: Option<bool>) -> Self {
        let conversation = || Conversation {
            dialogue: Dialogue::new(objective, Some(deck.choice())),
            attempt: None,
        };
        Self {
            memory: Memory::new(on_the_play),
            next_view: None,
            open_prompt: None,
            intent: Intent::default(),
            conversations: Conversations { priority: conversation(), others: conversation() },
            prompts_heard: 0,
            outputs: VecDeque::new(),
        }
    }

    fn handle_prompt(&mut self, prompt: Prompt) {
        self.prompts_heard += 1;
        let view = self.next_view.take().unwrap_or_else(|| self.memory.view.clone());
        self.memory.observe(view, &prompt);
        let Conversation { dialogue, attempt } = self.conversations.about(&prompt);
        let had_no_effect = |attempt: &Attempt| {
            attempt.view_before == self.memory.view && attempt.prompt_kind == prompt.kind()
        };
        if let Some(Attempt { action, .. }) = attempt.take().filter(had_no_effect) {
            if prompt.is_priority() {
                dialogue.refuse_play();
            } else {
                dialogue.refuse_last_step();
            }
            let error = prompt.input.get("error").cloned().unwrap_or("it had no effect".into());
            self.outputs.push_back(Output::Event(Event::Rejected { action, error }));
        } else {
            dialogue.restart();
            let was_land = self.intent.play.as_ref().is_some_and(|play| play.is_land);
            self.memory.land_played |= prompt.is_priority() && was_land;
        }
        self.open_prompt = Some(prompt).filter(|prompt| prompt.kind() != "gameOver");
    }

    fn work_on_prompt(&mut self) -> Option<Output> {
        let prompt = self.open_prompt.as_ref()?;
        let Conversation { dialogue, attempt } = self.conversations.about(prompt);
        let reply = |dialogue: &mut _| prompts::reply(dialogue, &self.memory, prompt, &self.intent);
        let output = match dialogue.advance(reply) {
            Progress::Waiting => return None,
            Progress::Ask { ticket, request } => return Some(Output::Ask { ticket, request }),
            Progress::Exhausted => {
                Output::Event(Event::NoLegalAction { prompt: prompt.kind().to_owned() })
            }
            Progress::Reply(reply) => {
                *attempt = attempted_action(prompt, &reply).map(|action| Attempt {
                    action: action.clone(),
                    prompt_kind: prompt.kind().to_owned(),
                    view_before: self.memory.view.clone(),
                });
                self.intent = reply.intent;
                let action = json!({"type": prompt.kind(), "output": reply.output});
                let id = &prompt.prompt_id;
                Output::Send(json!({"kind": "response", "promptId": id, "action": action}))
            }
        };
        self.open_prompt = None;
        Some(output)
    }
}

/// The play or the declaration that this reply makes, if any.
fn attempted_action<'a>(prompt: &Prompt, reply: &'a Reply) -> Option<&'a Value> {
    if prompt.is_priority() {
        reply.intent.play.as_ref().map(|play| &play.action)
    } else {
        DECLARATIONS.contains(&prompt.kind()).then_some(&reply.output)
    }
}

impl Adapter for Seat {
    /// Forge is always behind a pipe, which never reconnects.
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
        let conversation = match &self.open_prompt {
            Some(prompt) => self.conversations.about(prompt),
            None => &mut self.conversations.others,
        };
        conversation.dialogue.answer(ticket, index);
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
        let Conversations { priority, others } = &self.conversations;
        priority.dialogue.stale_answers + others.dialogue.stale_answers
    }

    fn has_move(&self) -> bool {
        self.open_prompt.is_some()
    }
}
