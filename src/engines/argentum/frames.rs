//! The parts of Argentum's messages that the adapter reads.
//!
//! The server gives away every library: it lists the ids in order, and ids follow the deck list.
//! [`GameState::apply`] drops them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::engines::cards::{Description, face_down};
use crate::protocol::Card;

/// Any message, read only for its type.
#[derive(Deserialize)]
pub struct Tagged {
    #[serde(rename = "type")]
    pub tag: String,
}

/// A `stateUpdate` or a `stateDeltaUpdate`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    #[serde(alias = "delta")]
    pub state: Changes,
    #[serde(default)]
    pub events: Vec<Value>,
    #[serde(default)]
    pub legal_actions: Vec<Value>,
    pub pending_decision: Option<Value>,
    #[serde(default)]
    pub state_version: u64,
}

/// A whole state is read as the changes to an empty one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Changes {
    viewing_player_id: Option<String>,
    #[serde(alias = "cards")]
    added_cards: Option<BTreeMap<String, CardView>>,
    updated_cards: Option<BTreeMap<String, CardView>>,
    removed_card_ids: Option<Vec<String>>,
    #[serde(alias = "zones")]
    updated_zones: Option<Vec<ZoneView>>,
    players: Vec<PlayerView>,
    current_step: Option<String>,
    active_player_id: Option<String>,
    turn_number: Option<u32>,
    is_game_over: Option<bool>,
    winner_id: Option<String>,
    /// In a whole state from the server: every event so far.
    pub game_log: Vec<Value>,
}

#[derive(Clone, Default, PartialEq)]
pub struct GameState {
    /// The id of the seat's own player.
    pub player: String,
    pub cards: BTreeMap<String, CardView>,
    /// The stack's top is last.
    pub zones: BTreeMap<ZoneKey, Vec<String>>,
    pub players: Vec<PlayerView>,
    pub step: String,
    pub active_player: String,
    pub turn: u32,
    pub is_over: bool,
    pub winner: Option<String>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ZoneKey {
    pub zone_type: String,
    pub owner_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ZoneView {
    zone_id: ZoneKey,
    card_ids: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlayerView {
    pub player_id: String,
    pub life: i32,
    pub hand_size: u32,
    pub lands_played_this_turn: u32,
    pub mana_pool: Value,
}

/// Opening hands and searches show cards with fewer of these fields.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CardView {
    name: String,
    mana_cost: Option<String>,
    type_line: Option<String>,
    oracle_text: Option<String>,
    power: Option<i32>,
    toughness: Option<i32>,
    pub keywords: Vec<String>,
    pub ability_flags: Vec<String>,
    counters: BTreeMap<String, i64>,
    is_tapped: bool,
    has_summoning_sickness: bool,
    is_attacking: bool,
    blocking_target: Option<Value>,
    is_face_down: bool,
    pub is_phased_out: bool,
    pub is_plotted: bool,
    pub is_token: bool,
    pub controller_id: String,
}

/// A `mulliganDecision` or a `chooseBottomCards`.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OpeningHand {
    pub hand: Vec<String>,
    pub cards: BTreeMap<String, CardView>,
    pub mulligan_count: Option<u32>,
    pub cards_to_put_on_bottom: usize,
    pub is_on_the_play: Option<bool>,
}

impl GameState {
    pub fn apply(&mut self, changes: Changes) {
        for id in changes.removed_card_ids.unwrap_or_default() {
            self.cards.remove(&id);
        }
        self.cards.extend(changes.added_cards.into_iter().chain(changes.updated_cards).flatten());
        for zone in changes.updated_zones.unwrap_or_default() {
            if zone.zone_id.zone_type != "Library" {
                self.zones.insert(zone.zone_id, zone.card_ids);
            }
        }
        self.players = changes.players;
        self.winner = changes.winner_id.or(self.winner.take());
        replace(&mut self.player, changes.viewing_player_id);
        replace(&mut self.step, changes.current_step);
        replace(&mut self.active_player, changes.active_player_id);
        replace(&mut self.turn, changes.turn_number);
        replace(&mut self.is_over, changes.is_game_over);
    }

    pub fn zone_of(&self, id: &str) -> Option<&ZoneKey> {
        self.zones.iter().find(|(_, ids)| ids.iter().any(|other| other == id)).map(|(zone, _)| zone)
    }
}

fn replace<T>(field: &mut T, change: Option<T>) {
    if let Some(value) = change {
        *field = value;
    }
}

impl CardView {
    pub fn to_card(&self, viewer: &str) -> Card {
        let mut card = if self.is_face_down && self.controller_id != viewer {
            face_down(self.power.is_some())
        } else {
            self.description().to_card()
        };
        card.ability = self.is_ability();
        card.tapped = self.is_tapped;
        card.summoning_sick = self.has_summoning_sickness;
        card.attacking = self.is_attacking;
        card.blocking = self.blocking_target.clone();
        card.power = self.power.or(card.power);
        card.toughness = self.toughness.or(card.toughness);
        card.counters = self.counters.clone();
        card
    }

    fn is_ability(&self) -> bool {
        self.type_line.as_ref().is_some_and(|line| line.ends_with("Ability"))
    }

    fn description(&self) -> Description<'_> {
        // An ability is named after its source, as in "Guttersnipe trigger".
        let source = [" trigger", " ability"].iter().find_map(|end| self.name.strip_suffix(end));
        Description {
            name: source.filter(|_| self.is_ability()).unwrap_or(&self.name),
            type_line: self.type_line.as_deref().unwrap_or_default(),
            mana_cost: self.mana_cost.as_deref().unwrap_or_default(),
            text: self.oracle_text.as_deref().unwrap_or_default(),
            keywords: &self.keywords,
        }
    }
}
