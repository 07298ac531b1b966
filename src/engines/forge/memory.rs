//! What a player remembers of a game and Forge does not send, and the board that results.

use std::collections::{BTreeMap, BTreeSet};

use super::frames::{CardView, GameView, Prompt};
use crate::engines::board::{Board, Object, PlotTurns, Zone, described, face_down, own_turn};
use crate::engines::json::fields;
use crate::protocol::{ManaPool, Opponent, Phase, State};

#[derive(Default)]
pub struct Memory {
    pub view: GameView,
    pub player: String,
    pub on_the_play: Option<bool>,
    pub mulligans: u32,
    pub land_played: bool,
    cards_drawn: u32,
    /// Their ids on the stack.
    spells_cast: BTreeSet<String>,
    plots: PlotTurns,
    /// The ids that the last search or look offered: a card that reaches the hand that way is not drawn.
    offered: Vec<String>,
    /// The stack gives only a card's name.
    last_seen: BTreeMap<String, CardView>,
}

impl Memory {
    pub fn observe(&mut self, view: GameView, prompt: &Prompt) {
        self.player.clone_from(&prompt.deciding_player_id);
        if view.turn != self.view.turn {
            (self.land_played, self.cards_drawn) = (false, 0);
            self.spells_cast.clear();
        }
        let was_in_sight = |id: &str| {
            self.view.card(id).is_some()
                || self.view.stack.iter().any(|entry| entry.source_id == id)
        };
        if view.turn > 0 {
            let hand = view
                .cards()
                .filter(|(zone, _)| zone.zone == "hand" && zone.owner_id == self.player);
            self.cards_drawn += hand
                .filter(|(_, card)| !was_in_sight(&card.id) && !self.offered.contains(&card.id))
                .count() as u32;
        }
        match prompt.kind() {
            "chooseCards" => self.offered = fields(&prompt.input["cards"], "id"),
            "chooseAction" => self.offered.clear(),
            _ => {}
        }
        // The trigger of a madness card looks like its spell while that is cast, so only priority counts.
        if prompt.kind() == "chooseAction" {
            let cast = view
                .stack
                .iter()
                .filter(|entry| entry.controller_id == self.player && view.is_spell(entry));
            self.spells_cast.extend(cast.map(|entry| entry.id.clone()));
        }
        let exiled = view.cards().filter(|(zone, card)| zone.zone == "exile" && card.is_plotted);
        self.plots.observe(exiled.map(|(_, card)| &card.id), view.turn);
        let seen = view.cards().map(|(_, card)| card).chain(&prompt.source_card);
        self.last_seen.extend(seen.map(|card| (card.id.clone(), card.clone())));
        self.view = view;

        if let Some(count) = prompt.input["mulliganCount"].as_u64() {
            self.mulligans = count as u32;
        }
        let rolls = prompt.input["rolls"].as_array().into_iter().flatten();
        if let Some(winner) =
            rolls.rev().find(|roll| roll["highlighted"] == true).filter(|_| self.view.turn == 0)
        {
            self.on_the_play.get_or_insert(winner["playerId"] == self.player.as_str());
        }
    }

    pub fn board(&self) -> Board {
        let view = &self.view;
        let (own, other): (Vec<_>, Vec<_>) =
            view.players.iter().partition(|player| player.id == self.player);
        let is_active = view.active_player_id == self.player;
        let active = self.on_the_play.filter(|_| view.turn == 0).unwrap_or(is_active);
        let other_hands =
            view.zones.iter().filter(|zone| zone.zone == "hand" && zone.owner_id != self.player);
        let facts = State::default()
            .with_turn(if view.turn == 0 { 1 } else { own_turn(view.turn, active) })
            .with_phase(phase(&view.step))
            .with_active(active)
            .with_life(own.first().map_or(20, |player| player.life))
            .with_land_played(self.land_played)
            .with_cards_drawn(self.cards_drawn)
            .with_spells_cast(self.spells_cast.len() as u32)
            .with_mulligans(self.mulligans)
            .with_mana_pool(ManaPool::of(own.iter().flat_map(|player| player.mana_pool.clone())))
            .with_opponent(
                Opponent::default()
                    .with_life(other.first().map_or(20, |player| player.life))
                    .with_hand_size(other_hands.map(|zone| zone.count).sum()),
            );
        let players =
            [self.player.clone(), other.first().map_or(String::new(), |player| player.id.clone())];
        Board::new(facts, players, self.cards().chain(self.stack()).collect()).in_combat_step(
            view.step == "combatDeclareBlockers",
            ["combatDamage", "combatEnd"].contains(&&*view.step),
        )
    }

    fn cards(&self) -> impl Iterator<Item = Object> {
        self.view.cards().filter(|(_, card)| !card.phased_out).map(|(place, card)| {
            let zone = match place.zone.as_str() {
                "hand" => Zone::Hand,
                "battlefield" => Zone::Battlefield,
                "graveyard" => Zone::Graveyard,
                "exile" => Zone::Exile,
                _ => Zone::Elsewhere,
            };
            let holder =
                if zone == Zone::Battlefield { &card.controller_id } else { &place.owner_id };
            let plotted = self.plots.of(&card.id, self.view.turn);
            let (id, own) = (card.id.clone(), *holder == self.player);
            let block =
                self.view.combat_assignments.iter().find(|block| block["blockerId"] == card.id);
            let blocking = block.map(|block| block["attackerId"].clone());
            Object {
                id,
                zone,
                own,
                card: card.to_card(&self.player).with_plotted(plotted).with_blocking(blocking),
            }
        })
    }

    /// A spell goes by its card's id, and an ability by its own.
    fn stack(&self) -> impl Iterator<Item = Object> {
        self.view.stack.iter().map(|entry| {
            let (name, ability) = (&entry.identity.name, !self.view.is_spell(entry));
            let seen = self.last_seen.get(&entry.source_id).map(|card| card.to_card(&self.player));
            let named =
                || if name.is_empty() { face_down(false) } else { described(name, [""; 3], []) };
            Object {
                id: if ability { &entry.id } else { &entry.source_id }.clone(),
                zone: Zone::Stack,
                own: entry.controller_id == self.player,
                card: seen.filter(|_| !name.is_empty()).unwrap_or_else(named).with_ability(ability),
            }
        })
    }
}

fn phase(step: &str) -> Phase {
    match step {
        "untap" | "upkeep" => Phase::Upkeep,
        "draw" => Phase::Draw,
        "main1" => Phase::Main1,
        "main2" => Phase::Main2,
        "endOfTurn" | "cleanup" => Phase::End,
        _ => Phase::Combat,
    }
}
