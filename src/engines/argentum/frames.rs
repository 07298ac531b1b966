//! The parts of Argentum's messages that the adapter reads.
//!
//! The server gives away every library: it lists the ids in order, and ids follow the deck list.
//! [`GameState::apply`] drops them. A newer server gives a card another id whenever the seat has
//! lost sight of it, so an id says nothing about a card that is not in the current state.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::engines::cards::{self, Description, face_down};
use crate::protocol::{Card, Target, Text};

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
    /// A newer server takes only actions that repeat this. An undo changes it.
    pub interaction_epoch: Option<String>,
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
    pub library_size: Option<u32>,
    pub lands_played_this_turn: u32,
    pub poison_counters: i64,
    pub energy_counters: i64,
    pub mana_pool: Value,
    /// Badges, such as the monarch's.
    pub active_effects: Value,
}

/// Opening hands and searches show cards with fewer of these fields.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CardView {
    name: String,
    mana_cost: Option<String>,
    pub type_line: Option<String>,
    pub oracle_text: Option<String>,
    pub mana_value: u32,
    pub colors: Vec<String>,
    pub power: Option<i32>,
    toughness: Option<i32>,
    damage: Option<u32>,
    pub keywords: Vec<String>,
    pub ability_flags: Vec<String>,
    /// The colours that it has protection from.
    pub protections: Vec<String>,
    attached_to: Option<Value>,
    targets: Vec<Value>,
    /// Badges, such as one for evasion that an effect grants.
    pub active_effects: Value,
    counters: BTreeMap<String, i64>,
    is_tapped: bool,
    pub has_summoning_sickness: bool,
    pub is_attacking: bool,
    pub blocking_target: Option<Value>,
    pub is_face_down: bool,
    pub is_phased_out: bool,
    pub is_plotted: bool,
    pub is_warped: bool,
    pub is_prepared: bool,
    pub is_saddled: bool,
    pub is_suspected: bool,
    pub is_solved: bool,
    pub is_transformed: bool,
    pub chosen_color: Option<String>,
    pub chosen_creature_type: Option<String>,
    pub chosen_card_name: Option<String>,
    pub chosen_x: Value,
    /// On a trigger: the card that its event was about.
    pub triggering_entity_id: Option<String>,
    pub is_token: bool,
    pub controller_id: String,
    pub owner_id: String,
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

    /// A card that the player cannot see has an empty one.
    pub fn view(&self, id: &str) -> &CardView {
        static UNSEEN: LazyLock<CardView> = LazyLock::new(CardView::default);
        self.cards.get(id).unwrap_or(&UNSEEN)
    }

    pub fn player_view(&self, id: &str) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.player_id == id)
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

/// The board tells a player's id from a card's.
fn target(chosen: &Value) -> Option<Target> {
    let fields = ["playerId", "entityId", "spellEntityId", "cardId"];
    fields.iter().find_map(|field| chosen.get(field)).cloned().map(Target::Card)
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
        card.damage = self.damage.unwrap_or(0);
        card.token = self.is_token;
        card.attached_to = self.attached_to.clone();
        card.targets = self.targets.iter().filter_map(target).collect();
        let keywords = self.current_keywords();
        card.keywords = (card.power.is_some() || !keywords.is_empty()).then_some(keywords);
        card
    }

    fn current_keywords(&self) -> Vec<Text> {
        let protections = self.protections.iter().map(|color| format!("protection from {color}"));
        cards::keywords(self.keywords.iter().cloned().chain(protections))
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
