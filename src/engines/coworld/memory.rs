//! What a player remembers of a game that one state does not say.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::frames::{DeckCard, HIDDEN, ObjectId, ObjectView, Snapshot, StateFrame, Tagged, side};
use super::library;
use crate::engines::json::{count, list, text};
use crate::engines::tallies::Tallies;
use crate::engines::turns::Arrivals;
use crate::protocol::{Card, Player};

#[derive(Default)]
pub struct Memory {
    /// 0 before the first state.
    turn: u32,
    pub mulligans: u32,
    pub land_played: bool,
    pub cards_drawn: u32,
    pub spells_cast: u32,
    pub monarch: Option<Player>,
    pub initiative: Option<Player>,
    /// The name of each seat's room in a dungeon.
    pub rooms: BTreeMap<u8, String>,
    /// The tallies that need more than the protocol's events say.
    pub tallies: Tallies,
    /// The attackers that were blocked in the last combat.
    pub blocked: BTreeSet<ObjectId>,
    pub on_battlefield: Arrivals,
    pub in_exile: Arrivals,
    /// Every permanent so far, as it was first seen. The ability of a sacrificed token comes with
    /// no source.
    pub permanents_seen: BTreeMap<ObjectId, ObjectView>,
    /// The library cards that the current prompt reveals.
    pub revealed: BTreeMap<ObjectId, Card>,
}

impl Memory {
    pub fn observe(&mut self, frame: &StateFrame, seat: u8, deck: &[DeckCard]) {
        let state = &frame.state;
        self.revealed = library::revealed_cards(state, deck);
        // A player who joins in mid-game takes all that is there to have come long ago.
        let arrival = if self.turn == 0 { 0 } else { state.turn };
        if state.turn != self.turn {
            self.begin_turn();
            self.turn = state.turn;
        }
        for event in &frame.events {
            self.observe_event(event, seat);
        }
        let mulligans = state.own_mulligan(seat).and_then(|own| own["mulligan_count"].as_u64());
        if let Some(count) = mulligans {
            self.mulligans = count as u32;
            // An opening hand does not count as drawn.
            self.begin_turn();
        }
        let id = |object: &ObjectView| object.object_id.to_string();
        self.on_battlefield.observe(state.battlefield.iter().map(id), arrival);
        self.in_exile.observe(state.exile.iter().map(id), arrival);
        for permanent in &state.battlefield {
            self.permanents_seen.entry(permanent.object_id).or_insert_with(|| permanent.clone());
        }
    }

    /// Whether it was first seen after its controller's last turn began.
    pub fn is_new(&self, view: &ObjectView, snapshot: &Snapshot) -> bool {
        let is_controllers_turn = snapshot.active_player == view.controller;
        let controllers_last_turn = snapshot.turn.saturating_sub((!is_controllers_turn).into());
        let arrival = self.on_battlefield.turn_of(&view.object_id.to_string());
        arrival.is_some_and(|turn| turn >= controllers_last_turn.max(1))
    }

    fn observe_event(&mut self, event: &Tagged, seat: u8) {
        let player = || event.data["player_id"].as_u64().map(|player| side(player as u8, seat));
        let data = &event.data;
        let actor = count(&data["player_id"]) as u8;
        match event.tag.as_str() {
            "RoomEntered" => drop(self.rooms.insert(actor, text(&data["room_name"]).into())),
            "DungeonCompleted" => drop(self.rooms.remove(&actor)),
            "AttackersDeclared" => self.blocked.clear(),
            "BlockersDeclared" => {
                let pairs = list(&data["assignments"]).iter();
                self.blocked.extend(pairs.filter_map(|pair| pair[1].as_u64()));
            }
            "ZoneChanged" => self.count_move(data, seat),
            "PermanentSacrificed" => self.tallies.add(&side(actor, seat), "sacrificed", 1),
            "CrimeCommitted" => self.tallies.add(&side(actor, seat), "crimes", 1),
            "ManaExpended" => {
                let amount = count(&data["amount_spent"]) as u32;
                self.tallies.add(&side(actor, seat), "mana_spent_on_spells", amount);
            }
            "MonarchChanged" => self.monarch = player(),
            "InitiativeTaken" => self.initiative = player(),
            "TurnStarted" => self.begin_turn(),
            "LandPlayed" if event.data["player_id"] == seat => self.land_played = true,
            "SpellCast" if event.data["controller"] == seat => self.spells_cast += 1,
            "CardDrawn" if event.data["player_id"] == seat => {
                let nth = event.data["nth_in_turn"].as_u64();
                self.cards_drawn = nth.map_or(self.cards_drawn + 1, |nth| nth as u32);
            }
            _ => {}
        }
    }

    fn count_move(&mut self, change: &Value, seat: u8) {
        let (from, to, record) = (text(&change["from"]), text(&change["to"]), &change["record"]);
        // The host tells the types of a face-down card.
        let types = if record["name"] == HIDDEN { &[] } else { list(&record["core_types"]) };
        let is = |kind: &str| types.iter().any(|it| it == kind);
        let (enters, leaves) = (to == "Battlefield", from == "Battlefield");
        let is_spell_card = is("Instant") || is("Sorcery");
        let is_permanent_card = !is_spell_card && record["is_token"] != true;
        let tallies = [
            ("creature_spells", to == "Stack" && is("Creature")),
            ("instants_and_sorceries", to == "Stack" && is_spell_card),
            ("lands_entered", enters && is("Land")),
            ("creatures_entered", enters && is("Creature")),
            ("artifacts_entered", enters && is("Artifact")),
            ("nonlands_entered", enters && !is("Land")),
            ("creatures_died", leaves && to == "Graveyard" && is("Creature")),
            ("nonlands_left", leaves && !is("Land")),
            ("left_graveyard", from == "Graveyard" && record["is_token"] != true),
            ("descents", to == "Graveyard" && is_permanent_card),
        ];
        let player = side(count(&record["controller"]) as u8, seat);
        for (name, _) in tallies.into_iter().filter(|(_, counts)| *counts) {
            self.tallies.add(&player, name, 1);
        }
    }

    fn begin_turn(&mut self) {
        self.tallies = Tallies::default();
        self.land_played = false;
        self.cards_drawn = 0;
        self.spells_cast = 0;
    }
}
