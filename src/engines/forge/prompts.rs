//! A legal answer to each of Forge's prompts.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::frames::{CardView, Prompt, StackObject};
use super::memory::Memory;
use super::payment::{self, Payment};
use super::priority::{self, Play};
use super::{board, combat};
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::deck::Goal;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption};
use crate::engines::json::{count, fields, integer, list, text, texts};
use crate::engines::optional_costs::OptionalCosts;
use crate::engines::steps::{self, Mode};
use crate::protocol::Kind;

const MAY_DISCARD: &str = "you may discard a card. if you do";

/// What earlier replies have settled about the prompts to come.
#[derive(Clone, Default)]
pub struct Intent {
    pub play: Option<Play>,
    /// The answer to "Pay …?", which follows a choice among optional costs.
    pays_optional_cost: Option<bool>,
    payment: Payment,
}

pub struct Reply {
    /// The `output` field of the response.
    pub output: Value,
    /// What holds once it is sent.
    pub intent: Intent,
}

pub fn reply(
    dialogue: &mut Dialogue,
    memory: &Memory,
    prompt: &Prompt,
    intent: &Intent,
) -> Interruptible<Reply> {
    let mut responder = Responder {
        dialogue,
        board: prompt_board(memory, prompt, intent),
        memory,
        input: &prompt.input,
        intent,
        next_intent: Intent { play: intent.play.clone(), ..Intent::default() },
    };
    let output = responder.output(prompt.kind())?;
    Ok(Reply { output, intent: responder.next_intent })
}

impl Intent {
    fn unpaid_cost(&self) -> &str {
        self.play.as_ref().map_or("", |play| &play.unpaid_cost)
    }
}

/// The board with the cards that the prompt reveals, and with the card that asks.
fn prompt_board(memory: &Memory, prompt: &Prompt, intent: &Intent) -> Board {
    let mut board = board::current(memory);
    let revealed = list(&prompt.input["cards"]).iter().flat_map(CardView::deserialize);
    for card in revealed.chain(prompt.source_card.clone()) {
        board.reveal(&card.id, &card.to_card(&memory.player));
    }
    if !prompt.is_priority() {
        // Some prompts name no source. It is then whatever is resolving.
        let top = board.objects_in(Zone::Stack).next_back().map(|top| top.id.clone());
        if let Some(source) = prompt.source_card.as_ref().map(|card| card.id.clone()).or(top) {
            board.set_source(&source);
        }
        board.status.mana_due = mana_value(intent.unpaid_cost());
    }
    board
}

struct Responder<'a> {
    dialogue: &'a mut Dialogue,
    board: Board,
    memory: &'a Memory,
    input: &'a Value,
    intent: &'a Intent,
    next_intent: Intent,
}

impl<'a> Responder<'a> {
    fn output(&mut self, kind: &str) -> Interruptible<Value> {
        let input = self.input;
        let view = &self.memory.view;
        Ok(match kind {
            "diceRolled" => json!({"type": "diceRolledAcknowledged"}),
            "revealCards" => json!({"type": "revealCardsAcknowledged"}),
            "mulligan" => {
                let keep = steps::keep_hand(self.dialogue, &self.board)?;
                json!({"type": "mulliganDecision", "keep": keep})
            }
            "mulliganPutBack" => {
                json!({"type": "mulliganPutBackDecision", "cardIds": self.cards_to_bottom()?})
            }
            "chooseAction" => self.priority()?,
            "payManaCost" => self.payment(),
            "chooseAttackers" => combat::attack(self.dialogue, &self.board, input)?,
            "chooseBlockers" => combat::block(self.dialogue, &self.board, input)?,
            "chooseDamageAssignmentOrder" => combat::order_blockers(&self.board, view, input),
            "chooseCombatDamageAssignment" => combat::assign_damage(&self.board, view, input),
            "chooseBoardTargets" => self.board_targets()?,
            "chooseBoolean" => json!({"type": "decision", "value": self.yes_or_no()?}),
            "chooseFromSelection" => {
                json!({"type": "selectionDecision", "chosenIndices": self.selection()?})
            }
            "chooseCards" => json!({"type": "chooseCardsDecision", "chosenCardIds": self.cards()?}),
            "chooseNumber" => json!({"type": "numberDecision", "chosenNumber": self.number()?}),
            "chooseColor" => json!({"type": "colorDecision", "chosenColors": self.colors()?}),
            "scry" => json!({"type": "scryDecision", "zoneCardIds": self.scry()?}),
            "reorder" => json!({"type": "reorderDecision", "orderedIds": self.order()}),
            _ => return Err(Interruption::DeadEnd),
        })
    }

    fn title(&self) -> &'a str {
        text(&self.input["presentation"]["title"])
    }

    fn cards_to_bottom(&mut self) -> Interruptible<Vec<String>> {
        let hand = texts(&self.input["handCardIds"]);
        let due = count(&self.input["count"]);
        steps::cards(self.dialogue, &self.board, &Kind::Bottom, &hand, due..=due)
    }

    fn priority(&mut self) -> Interruptible<Value> {
        let actions = list(&self.input["actions"]);
        let play = priority::choose(self.dialogue, &self.board, &self.memory.view, actions)?;
        let output = match &play {
            Some(play) => json!({"type": "act", "actionId": play.action["id"]}),
            None => json!({"type": "pass", "exhaustStack": false}),
        };
        self.next_intent.play = play;
        Ok(output)
    }

    fn payment(&mut self) -> Value {
        if let Some(play) = &mut self.next_intent.play {
            play.unpaid_cost.clear();
        }
        if self.dialogue.deck_goal() == Some(Goal::Tron)
            && matches!(self.intent.payment, Payment::Fresh)
            && let Some(tap) = payment::next_tap(self.input, &self.board.status.mana_pool)
        {
            return tap;
        }
        self.next_intent.payment = self.intent.payment;
        self.next_intent.payment.pay_automatically(self.input)
    }

    /// Targets and sacrifices. Forge takes one pick per reply, and asks again for the next.
    fn board_targets(&mut self) -> Interruptible<Value> {
        let input = self.input;
        let candidates = list(&input["candidates"]);
        let ids: Vec<String> = candidates.iter().map(|it| self.board_id(text(&it["id"]))).collect();
        let needed = usize::from(count(&input["chosenTargets"]) < count(&input["minTargets"]));
        let is_cancellable = input["cancellable"] == true;
        if ids.len() < needed && is_cancellable {
            return Ok(json!({"type": "cancel"}));
        }
        let is_sacrifice =
            input["intent"] == "sacrifice" && ids.iter().all(|id| self.board.player(id).is_none());
        let picked = if is_sacrifice {
            steps::cards(self.dialogue, &self.board, &Kind::Sacrifice, &ids, needed..=1)?
        } else {
            let allows_cancel = is_cancellable && self.intent.play.is_some();
            let count = needed.min(ids.len())..=1;
            match steps::targets(self.dialogue, &self.board, &ids, count, allows_cancel) {
                Err(Interruption::Cancelled) => return Ok(json!({"type": "cancel"})),
                picked => picked?,
            }
        };
        let chosen = (0..ids.len()).filter(|&index| picked.contains(&ids[index]));
        let chosen: Vec<&Value> = chosen.map(|index| &candidates[index]).collect();
        Ok(json!({"type": "boardTargets", "chosen": chosen}))
    }

    /// Forge names a spell by its entry on the stack, and the board by its card.
    fn board_id(&self, id: &str) -> String {
        let view = &self.memory.view;
        let spell = view.stack.iter().find(|entry| entry.id == id && view.is_spell(entry));
        spell.map_or(id, |entry| &entry.source_id).to_owned()
    }

    /// Forge's yes-or-no prompts can be told apart only by their English.
    fn yes_or_no(&mut self) -> Interruptible<bool> {
        if self.input["confirmLabel"] == "Pay"
            && let Some(pays) = self.intent.pays_optional_cost
        {
            return Ok(pays);
        }
        if self.intent.play.as_ref().is_some_and(|play| play.has_cost(self.title(), &self.board)) {
            return Ok(true);
        }
        if let Some(top) = self.memory.view.stack.last()
            && top.text.starts_with("Play Madness")
            && self.title().starts_with("Do you want to play")
        {
            return self.madness(top);
        }
        let is_impossible =
            self.board.source_text().contains(MAY_DISCARD) && self.board.state().hand.is_empty();
        Ok(!is_impossible && steps::yes_or_no(self.dialogue, &self.board, Kind::Confirm)?)
    }

    fn madness(&mut self, trigger: &StackObject) -> Interruptible<bool> {
        // The trigger is what asks, so it is not shown as waiting on the stack.
        self.board.move_to(&trigger.id, Zone::Elsewhere);
        let card = self.board.card(&trigger.source_id);
        let casts = steps::madness(self.dialogue, &self.board, &card)?;
        let unpaid_cost = symbols_after(card.text(), "Madness ").to_owned();
        self.next_intent.play = casts.then(|| Play { unpaid_cost, ..Play::default() });
        Ok(casts)
    }

    /// Modes, and costs such as a kicker or a gift.
    fn selection(&mut self) -> Interruptible<Vec<usize>> {
        let options = list(&self.input["options"]);
        let labels = options.iter().map(|option| text(&option["label"]));
        if let Some(costs) = OptionalCosts::among(labels, &self.board) {
            // Forge wants a mode even from a player who will not pay, and asks about that next.
            let chosen = costs.choose(self.dialogue, &self.board)?;
            self.next_intent.pays_optional_cost = Some(chosen.is_some());
            return Ok(vec![chosen.unwrap_or(0)]);
        }
        if let [only] = options
            && text(&only["label"]).starts_with("Promise Gift")
            && let Some(play) = &self.intent.play
        {
            return Ok(if self.promise_gift(play)? { vec![0] } else { Vec::new() });
        }
        self.modes(options)
    }

    fn promise_gift(&mut self, play: &Play) -> Interruptible<bool> {
        // The card has not left the hand yet, so its entry on the stack was taken for an ability.
        // Replace that entry with the card.
        let card = text(&play.action["cardId"]);
        for entry in self.memory.view.stack.iter().filter(|entry| entry.source_id == card) {
            self.board.move_to(&entry.id, Zone::Elsewhere);
        }
        self.board.move_to(card, Zone::Stack);
        self.board.set_source(card);
        steps::promise_gift(self.dialogue, &self.board)
    }

    /// Forge offers a kicker even to a player who cannot pay for it, so that is left out.
    fn modes(&mut self, options: &[Value]) -> Interruptible<Vec<usize>> {
        let mana = Mana::of(&self.board.state());
        let least = count(&self.input["minTotal"]);
        let is_payable = |&index: &usize| {
            let surcharge = symbols_after(text(&options[index]["label"]), "– ");
            least > 0
                || surcharge.is_empty()
                || mana.may_cover(&[self.intent.unpaid_cost(), surcharge].concat())
        };
        let payable: Vec<usize> = (0..options.len()).filter(is_payable).collect();
        let mode = |option: &Value| Mode {
            text: text(&option["label"]).to_owned(),
            weight: count(&option["weight"]),
            repeatable: option["canRepeat"] == true,
        };
        let modes: Vec<Mode> = payable.iter().map(|&index| mode(&options[index])).collect();
        let total = least..=count(&self.input["maxTotal"]);
        let picked = steps::modes(self.dialogue, &self.board, &modes, total)?;
        Ok(picked.into_iter().map(|index| payable[index]).collect())
    }

    fn cards(&mut self) -> Interruptible<Vec<String>> {
        let input = self.input;
        let words = format!("{} {}", self.title(), input["presentation"]["description"]);
        let kind = steps::selection_kind(&words);
        // The pilot has agreed to discard already, although Forge would now accept no card.
        let has_agreed = kind == Kind::Discard && self.board.source_text().contains(MAY_DISCARD);
        let range = count(&input["min"]).max(has_agreed.into())..=count(&input["max"]);
        steps::cards(self.dialogue, &self.board, &kind, &fields(&input["cards"], "id"), range)
    }

    /// Where it is how often to pay a cost, such as offspring's, Forge's maximum ignores the mana.
    fn number(&mut self) -> Interruptible<i64> {
        let least = integer(&self.input["min"]);
        let mut most = integer(&self.input["max"]);
        let price = symbols_after(self.title(), "? ");
        if !price.is_empty() {
            let mana = Mana::of(&self.board.state());
            let is_payable = |&times: &i64| {
                mana.may_cover(&[self.intent.unpaid_cost(), &price.repeat(times as usize)].concat())
            };
            most = (1..=most.min(steps::MOST_NUMBERS)).take_while(is_payable).last().unwrap_or(0);
        }
        steps::number(self.dialogue, &self.board, least..=most.max(least))
    }

    /// How often each colour is chosen.
    fn colors(&mut self) -> Interruptible<BTreeMap<String, u32>> {
        let repeatable = self.input["repeatAllowed"] == true;
        let mode = |color| Mode { repeatable, ..Mode::once(color) };
        let modes: Vec<Mode> = texts(&self.input["validColors"]).into_iter().map(mode).collect();
        let amount = count(&self.input["amount"]);
        let mut chosen = BTreeMap::new();
        for index in steps::modes(self.dialogue, &self.board, &modes, amount..=amount)? {
            *chosen.entry(modes[index].text.clone()).or_default() += 1;
        }
        Ok(chosen)
    }

    /// The pilot picks the cards for each zone after the first, and the rest go to the first.
    fn scry(&mut self) -> Interruptible<Vec<Vec<String>>> {
        let mut rest = fields(&self.input["cards"], "id");
        let mut piles = Vec::new();
        for zone in list(&self.input["zones"]).iter().skip(1) {
            let is_wanted = zone == "hand" || zone == "libraryTop";
            let kind = if is_wanted { Kind::Select } else { Kind::Bottom };
            let pile = steps::cards(self.dialogue, &self.board, &kind, &rest, 0..=rest.len())?;
            rest.retain(|id| !pile.contains(id));
            piles.push(pile);
        }
        piles.insert(0, rest);
        Ok(piles)
    }

    /// The first resolves first. Madness goes last, so that it is decided when the most is known.
    fn order(&self) -> Vec<&'a Value> {
        let mut items: Vec<&Value> = list(&self.input["items"]).iter().collect();
        items.sort_by_key(|item| text(&item["oracle"]).contains("Madness"));
        items.into_iter().map(|item| &item["id"]).collect()
    }
}
