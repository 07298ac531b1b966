//! The parts of Forge's messages that the adapter reads. It sends no library and no hidden hand.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::engines::cards::{Description, face_down};
use crate::protocol::Card;

#[derive(Deserialize)]
pub struct Frame {
    pub state: Option<StateUpdate>,
    pub prompt: Option<Prompt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateUpdate {
    pub game_view: GameView,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GameView {
    pub turn: u32,
    pub step: String,
    pub active_player_id: String,
    pub players: Vec<PlayerView>,
    pub zones: Vec<ZoneView>,
    /// The top one last.
    pub stack: Vec<StackObject>,
    /// Each has a `blockerId` and an `attackerId`.
    pub combat_assignments: Vec<Value>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlayerView {
    pub id: String,
    pub life: i32,
    pub mana_pool: BTreeMap<String, u32>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ZoneView {
    pub zone: String,
    pub owner_id: String,
    pub cards: Vec<CardView>,
    pub count: u32,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CardView {
    pub id: String,
    /// Absent from a hidden card.
    pub identity: Option<Identity>,
    pub mana_cost: String,
    pub effective_mana_cost: Option<String>,
    pub supertypes: Vec<String>,
    pub types: Vec<String>,
    pub subtypes: Vec<String>,
    pub power: Option<String>,
    pub toughness: Option<String>,
    pub text: String,
    pub keywords: Vec<String>,
    pub counters: BTreeMap<String, i64>,
    pub damage: i32,
    pub controller_id: String,
    pub tapped: bool,
    pub summoning_sick: bool,
    pub is_attacking: bool,
    pub is_face_down: bool,
    pub is_plotted: bool,
    pub phased_out: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Identity {
    pub name: String,
    pub is_token: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StackObject {
    pub id: String,
    pub source_id: String,
    pub controller_id: String,
    pub identity: Identity,
    pub text: String,
    pub is_permanent_spell: bool,
    pub is_casting: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    pub prompt_id: Value,
    pub deciding_player_id: String,
    pub source_card: Option<CardView>,
    /// Its `type` is the prompt's kind.
    pub input: Value,
}

impl Prompt {
    pub fn kind(&self) -> &str {
        self.input["type"].as_str().unwrap_or_default()
    }

    pub fn is_priority(&self) -> bool {
        self.kind() == "chooseAction"
    }
}

impl CardView {
    pub fn to_card(&self, viewer: &str) -> Card {
        let is_visible = !self.is_face_down || self.controller_id == viewer;
        let mut card = match &self.identity {
            Some(identity) if is_visible && !identity.name.is_empty() => Description {
                name: &identity.name,
                type_line: &self.type_line(),
                mana_cost: &self.mana_cost,
                text: &self.text.replace('\r', ""),
                keywords: &self.keywords,
            }
            .to_card(),
            _ => face_down(self.types.iter().any(|kind| kind == "Creature")),
        };
        let number = |text: &Option<String>| text.as_ref().and_then(|text| text.parse().ok());
        card.tapped = self.tapped;
        card.summoning_sick = self.summoning_sick;
        card.attacking = self.is_attacking;
        card.power = number(&self.power);
        card.toughness = number(&self.toughness);
        card.counters = self.counters.clone();
        card
    }

    fn type_line(&self) -> String {
        let types = [&self.supertypes[..], &self.types].concat().join(" ");
        format!("{types} — {}", self.subtypes.join(" ")).trim_end_matches(" — ").to_owned()
    }
}

impl GameView {
    pub fn cards(&self) -> impl Iterator<Item = &CardView> {
        self.zones.iter().flat_map(|zone| &zone.cards)
    }

    pub fn zones_named(&self, name: &str) -> impl Iterator<Item = &ZoneView> {
        self.zones.iter().filter(move |zone| zone.zone == name)
    }

    pub fn card(&self, id: &str) -> Option<&CardView> {
        self.cards().find(|card| card.id == id)
    }

    /// Forge does not tell spells from abilities. But a spell's card is in no zone, and a trigger's
    /// text begins with its condition.
    pub fn is_spell(&self, entry: &StackObject) -> bool {
        let triggered = ["When", "At "].iter().any(|word| entry.text.starts_with(word));
        entry.is_permanent_spell
            || !(triggered || entry.identity.is_token || self.card(&entry.source_id).is_some())
    }
}
