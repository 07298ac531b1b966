//! What a player remembers of a game that Forge does not send.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::frames::{CardView, GameView, Prompt, PromptKind, StackObject};
use crate::engines::json::{fields, list};
use crate::engines::turns::Arrivals;
use crate::protocol::Player;

#[derive(Default)]
pub struct Memory {
    pub view: GameView,
    /// The id of the seat's own player.
    pub player: String,
    pub on_the_play: Option<bool>,
    pub mulligans: u32,
    pub land_played: bool,
    pub cards_drawn: u32,
    /// The stack ids of the player's spells this turn.
    pub spells_cast: BTreeSet<String>,
    pub plots: Arrivals,
    /// Every card seen so far, because an entry of the stack gives only its card's name.
    last_seen: BTreeMap<String, CardView>,
    /// The ids that the last choice of cards offered. A card that is put into the hand by a search
    /// or a look is not drawn.
    pub offered: Vec<String>,
    /// Those of the last priority. A play's prompts list no mana until it is time to pay.
    pub mana_abilities: Vec<Value>,
    /// Whether this game puts blockers in an order, which then binds the damage.
    pub orders_blockers: bool,
}

impl Memory {
    pub fn new(on_the_play: Option<bool>) -> Self {
        Self { on_the_play, ..Self::default() }
    }

    pub fn observe(&mut self, view: GameView, prompt: &Prompt) {
        if !prompt.deciding_player_id.is_empty() {
            self.player.clone_from(&prompt.deciding_player_id);
        }
        if view.turn != self.view.turn {
            self.land_played = false;
            self.cards_drawn = 0;
            self.spells_cast.clear();
        }
        if view.turn > 0 {
            self.cards_drawn += self.draws_until(&view);
        }
        let exiled = view.zones_named("exile").flat_map(|zone| &zone.cards);
        let plotted = exiled.filter(|card| card.is_plotted).map(|card| card.id.clone());
        self.plots.observe(plotted, view.turn);
        for card in view.cards().chain(&prompt.source_card) {
            if !self.is_own_face_down(card) {
                self.last_seen.insert(card.id.clone(), card.clone());
            }
        }
        self.view = view;
        self.observe_opening(prompt);
        match prompt.kind() {
            Some(PromptKind::ChooseAction) => self.observe_priority(prompt),
            Some(PromptKind::ChooseCards) => {
                self.offered.extend(fields(&prompt.input["cards"], "id"));
            }
            Some(PromptKind::ChooseDamageAssignmentOrder) => self.orders_blockers = true,
            _ => {}
        }
    }

    fn observe_priority(&mut self, prompt: &Prompt) {
        self.offered.clear();
        let actions = list(&prompt.input["actions"]).iter();
        self.mana_abilities = actions.filter(|it| it["isManaAbility"] == true).cloned().collect();
        // Only at priority: while a madness card is cast, its trigger looks like a spell too.
        let own = self.view.stack.iter().filter(|entry| entry.controller_id == self.player);
        let spells = own.filter(|entry| self.is_spell(entry, &self.view));
        let spells: Vec<String> = spells.map(|entry| entry.id.clone()).collect();
        self.spells_cast.extend(spells);
    }

    pub fn side_of(&self, player: &str) -> Player {
        if player == self.player { Player::Own } else { Player::Opponent }
    }

    /// Forge shows a foretold card as a blank 2/2, even to the player who has seen its face.
    pub fn is_own_face_down(&self, card: &CardView) -> bool {
        let is_known = self.card(&card.id).is_some_and(|seen| seen.name() == card.name());
        card.is_face_down && card.controller_id == self.player && is_known
    }

    /// As it was last seen.
    pub fn card(&self, id: &str) -> Option<&CardView> {
        self.last_seen.get(id)
    }

    /// The card of an entry of the stack, or else another of its name.
    pub fn card_of(&self, entry: &StackObject) -> Option<&CardView> {
        let name = entry.identity.name.as_str();
        let is_it = |card: &&CardView| !name.is_empty() && card.name() == name;
        let namesake = || self.last_seen.values().filter(|card| !card.is_face_down).find(is_it);
        self.card(&entry.source_id).filter(is_it).or_else(namesake)
    }

    /// Forge does not tell spells from abilities. But a spell's card is in no zone of the `view`.
    pub fn is_spell(&self, entry: &StackObject, view: &GameView) -> bool {
        if entry.is_permanent_spell || entry.is_casting {
            return true;
        }
        let may_be_cast = self.card_of(entry).map_or(!entry.identity.is_token, |card| {
            card.has_type("Instant") || card.has_type("Sorcery")
        });
        may_be_cast && !entry.is_trigger() && view.card(&entry.source_id).is_none()
    }

    /// On the board a spell goes by its card's id, and an ability by its own.
    pub fn board_id<'a>(&'a self, id: &'a str) -> &'a str {
        let entry = self.view.stack.iter().find(|entry| entry.id == id);
        entry.filter(|entry| self.is_spell(entry, &self.view)).map_or(id, |spell| &spell.source_id)
    }

    /// The cards in the `next` state's hand that were out of sight in the current one.
    fn draws_until(&self, next: &GameView) -> u32 {
        let is_drawn = |card: &&CardView| {
            self.view.card(&card.id).is_none()
                && !self.view.stack.iter().any(|entry| entry.source_id == card.id)
                && !self.offered.contains(&card.id)
        };
        let hand = next.zones_named("hand").filter(|zone| zone.owner_id == self.player);
        hand.flat_map(|zone| &zone.cards).filter(is_drawn).count() as u32
    }

    fn observe_opening(&mut self, prompt: &Prompt) {
        if let Some(count) = prompt.input["mulliganCount"].as_u64() {
            self.mulligans = count as u32;
        }
        let winner = list(&prompt.input["rolls"]).iter().rfind(|roll| roll["highlighted"] == true);
        if let Some(winner) = winner.filter(|_| self.view.turn == 0) {
            self.on_the_play.get_or_insert(winner["playerId"] == self.player.as_str());
        }
    }
}
