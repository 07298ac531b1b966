//! What a player remembers of a game that Forge does not send.

use std::collections::{BTreeMap, BTreeSet};

use super::frames::{CardView, GameView, Prompt};
use crate::engines::json::{fields, list};
use crate::engines::turns::Arrivals;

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
    pub last_seen: BTreeMap<String, CardView>,
    /// The ids that the last choice of cards offered. A card that is put into the hand by a search
    /// or a look is not drawn.
    offered: Vec<String>,
}

impl Memory {
    pub fn new(on_the_play: Option<bool>) -> Self {
        Self { on_the_play, ..Self::default() }
    }

    pub fn observe(&mut self, view: GameView, prompt: &Prompt) {
        self.player.clone_from(&prompt.deciding_player_id);
        if view.turn != self.view.turn {
            self.land_played = false;
            self.cards_drawn = 0;
            self.spells_cast.clear();
        }
        if view.turn > 0 {
            self.cards_drawn += self.draws_until(&view);
        }
        if prompt.kind() == "chooseCards" {
            self.offered = fields(&prompt.input["cards"], "id");
        }
        if prompt.is_priority() {
            self.offered.clear();
            // Only at priority: while a madness card is cast, its trigger looks like a spell too.
            let own = view.stack.iter().filter(|entry| entry.controller_id == self.player);
            let spells = own.filter(|entry| view.is_spell(entry));
            self.spells_cast.extend(spells.map(|entry| entry.id.clone()));
        }
        let exiled = view.zones_named("exile").flat_map(|zone| &zone.cards);
        let plotted = exiled.filter(|card| card.is_plotted).map(|card| card.id.clone());
        self.plots.observe(plotted, view.turn);
        for card in view.cards().chain(&prompt.source_card) {
            self.last_seen.insert(card.id.clone(), card.clone());
        }
        self.view = view;
        self.observe_opening(prompt);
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
