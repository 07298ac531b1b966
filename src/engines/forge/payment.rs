//! Paying mana on Forge, which puts `payManaCost` again after each reply.

use serde_json::{Value, json};

use super::cost::Cost;
use super::frames::Prompt;
use super::memory::Memory;
use super::plan;
use super::purse::{Purse, Source};
use super::resources::Resources;
use crate::card_text::mana::{COLORS, GENERIC_ORDER};
use crate::card_text::oracle::symbols;
use crate::deck::Goal;
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{list, text};
use crate::protocol::ManaPool;

/// How far the payment of one cost has got.
#[derive(Clone, Default)]
pub struct Payment {
    /// The id of the card that is paid for.
    pub card: String,
    /// In mana symbols.
    pub cost: String,
    /// The ids of the creatures that are yet to be tapped for their own mana.
    pub reserved: Vec<String>,
    /// The ids of the actions taken. None is tried twice, so a payment always ends.
    tried: Vec<String>,
    resources: Resources,
    was_left_to_forge: bool,
    /// Once it has fallen short: at most this many taps are still to be undone.
    undos_left: Option<usize>,
}

pub enum Step {
    /// More prompts of this payment follow.
    Continue(Value),
    /// This reply may complete it.
    Finish(Value),
    GiveUp,
}

impl Payment {
    /// The pilot picks whatever pays in place of mana, and is not asked about the mana.
    pub fn next_step(
        &mut self,
        dialogue: &mut Dialogue,
        board: &Board,
        memory: &Memory,
        prompt: &Prompt,
    ) -> Interruptible<Step> {
        let input = &prompt.input;
        text(&input["cardId"]).clone_into(&mut self.card);
        text(&input["manaCost"]).clone_into(&mut self.cost);
        if input["canConfirmFromPool"] == true {
            return Ok(Step::Finish(json!({"type": "pay", "auto": false})));
        }
        if self.undos_left.is_some() {
            return Ok(self.undo(input));
        }
        let is_new = |action: &&Value| !self.tried.iter().any(|id| action["id"] == **id);
        let actions = list(&input["actions"]).iter().filter(is_new);
        let cost = Cost::read(&self.cost);
        let purse = Purse::at_payment(memory, actions, prompt.source_card.as_ref(), &cost);
        Ok(match self.resources.choose(dialogue, board, &purse, &cost)? {
            Some(resource) if cost.total() == 1 => Step::Finish(self.take(resource)),
            Some(resource) => Step::Continue(self.take(resource)),
            None => {
                let purse = purse.without(Source::pays_directly);
                self.pay_mana(input, &purse, &board.status.mana_pool, dialogue.deck_goal())
            }
        })
    }

    /// In a duel the adapter picks the sources, and Forge does where it finds no way. Against a
    /// goldfish, whose `goal` is given, Forge goes first.
    fn pay_mana(
        &mut self,
        input: &Value,
        purse: &Purse,
        pool: &ManaPool,
        goal: Option<Goal>,
    ) -> Step {
        if goal == Some(Goal::Tron)
            && !self.was_left_to_forge
            && let Some(tap) = tap_as_simulated(input, pool)
        {
            return Step::Continue(tap);
        }
        if (goal.is_none() || self.was_left_to_forge)
            && let Some(tap) = self.follow_plan(purse)
        {
            return Step::Continue(tap);
        }
        // Automatic payment only floats the mana. Asking for it twice would loop.
        if std::mem::replace(&mut self.was_left_to_forge, true) {
            return self.undo(input);
        }
        Step::Continue(json!({"type": "pay", "auto": true}))
    }

    /// The plan is made anew each time, because a source may give other mana than expected.
    fn follow_plan(&mut self, purse: &Purse) -> Option<Value> {
        let sources = plan::sources_for(purse, &Cost::read(&self.cost))?;
        let (next, later) = sources.split_first()?;
        let tapping = later.iter().filter(|source| source.creatures_tapped > 0);
        self.reserved = tapping.map(|source| source.card.clone()).collect();
        Some(self.take(next))
    }

    fn take(&mut self, source: &Source) -> Value {
        // Life is paid with the same action for each symbol.
        if !source.is_life() {
            self.tried.push(source.action.clone());
        }
        act(&source.action.as_str().into())
    }

    fn undo(&mut self, input: &Value) -> Step {
        let undos: Vec<&Value> =
            list(&input["actions"]).iter().filter(|action| action["type"] == "undoMana").collect();
        self.undos_left = self.undos_left.unwrap_or(usize::MAX).min(undos.len()).checked_sub(1);
        self.undos_left.map_or(Step::GiveUp, |last| Step::Continue(act(&undos[last]["id"])))
    }
}

pub fn act(id: &Value) -> Value {
    json!({"type": "act", "actionId": id})
}

/// The reply that taps the land which the simulator would tap next. Forge's own choice can
/// spend the only green source on {1}, or use up a Chromatic Star.
fn tap_as_simulated(input: &Value, pool: &ManaPool) -> Option<Value> {
    let floating = |color: &str| match pool {
        ManaPool::ByColor(amounts) => amounts.get(color).copied().unwrap_or(0) as usize,
        _ => 0,
    };
    let needed = |color| symbols(text(&input["manaCost"])).filter(|it| *it == color).count();
    let taps = list(&input["actions"])
        .iter()
        .filter(|action| action["type"] == "activateManaAbility" && action["cost"] == "{T}");
    let tap_for = |color| taps.clone().find(|action| action["producedMana"][0]["color"] == color);
    let colors = GENERIC_ORDER.map(|color| &COLORS[color..=color]);
    let tap = match colors.into_iter().find(|color| needed(*color) > floating(color)) {
        Some(lacking) => tap_for(lacking),
        None => colors.into_iter().find_map(tap_for),
    };
    Some(act(&tap?["id"]))
}
