//! What the answer to one prompt is made from, and what it settles for those to come.

use serde_json::{Value, json};

use super::board;
use super::frames::Prompt;
use super::memory::Memory;
use super::payment::Payment;
use super::play::{Ending, Failures, Play};
use crate::card_text::oracle::mana_value;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::Dialogue;

/// What earlier replies have settled about the prompts to come.
#[derive(Clone, Default)]
pub struct Intent {
    pub play: Option<Play>,
    /// The answer to "Pay …?", which follows a choice among optional costs.
    pub pays_optional_cost: Option<bool>,
    pub payment: Option<Payment>,
}

pub struct Responder<'a> {
    pub dialogue: &'a mut Dialogue,
    pub board: Board,
    pub memory: &'a Memory,
    pub prompt: &'a Prompt,
    pub failures: &'a Failures,
    /// The reply changes it into what holds once it is sent.
    pub intent: Intent,
}

impl<'a> Responder<'a> {
    pub fn input(&self) -> &'a Value {
        &self.prompt.input
    }

    /// The payment under way, if this prompt is about one of its sources, such as a Treasure.
    pub fn payment_that_asks(&self) -> Option<&Payment> {
        let source = self.prompt.source_card.as_ref().map(|card| &card.id);
        self.intent.payment.as_ref().filter(|payment| source != Some(&payment.card))
    }

    pub fn cancel(&mut self, ending: Ending) -> Value {
        if let Some(play) = &mut self.intent.play {
            play.ending = Some(ending);
        }
        json!({"type": "cancel"})
    }
}

/// The board with the cards that the prompt reveals, and with the card that asks.
pub fn prompt_board(memory: &Memory, prompt: &Prompt, play: Option<&Play>) -> Board {
    let mut board = board::current(memory);
    if prompt.is_priority() {
        return board;
    }
    // A land is in no zone while it enters.
    let played = play.and_then(|play| memory.card(play.card()));
    for card in prompt.cards().chain(prompt.source_card.clone()).chain(played.cloned()) {
        board.reveal(&card.id, &card.to_card(&memory.player));
    }
    // Some prompts have no source. It is then the play that they name, or whatever is resolving.
    let named = played.filter(|card| card.name() == prompt.title());
    let top = board.objects_in(Zone::Stack).next_back().map(|top| top.id.clone());
    if let Some(source) = prompt.source_card.as_ref().or(named).map(|it| it.id.clone()).or(top) {
        board.set_source(&source);
    }
    board.status.mana_due = play.map_or(0, |play| mana_value(&play.unpaid_cost));
    board
}
