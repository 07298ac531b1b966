//! The host's frames, as far as a player needs them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::shown::{DeckCard, PhaseClient};

pub type ObjectId = u64;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Frame {
    Hello {
        slot: usize,
        seat: u8,
        #[serde(default)]
        decklist: DeckList,
    },
    State(Box<StateFrame>),
    Ack {
        cmd_id: u64,
    },
    Reject {
        cmd_id: u64,
        #[serde(default)]
        error: Value,
    },
    GameEnd {
        outcome: Value,
    },
    MatchEnd {
        #[serde(default)]
        scores: Vec<f64>,
    },
    #[serde(other)]
    Unknown,
}

impl Frame {
    /// A tagged enum would copy all of a state before reading it, and most of a full state is skipped.
    pub fn parse(bytes: &[u8]) -> Result<Self, serde_json::Error> {
        if bytes.starts_with(br#"{"type":"state","#) {
            serde_json::from_slice(bytes).map(Self::State)
        } else {
            serde_json::from_slice(bytes)
        }
    }
}

#[derive(Default, Deserialize)]
pub struct DeckList {
    pub cards: Vec<DeckCard>,
}

#[derive(Deserialize)]
pub struct StateFrame {
    #[serde(default)]
    pub game_number: u32,
    pub state: Snapshot,
    #[serde(default)]
    pub events: Vec<Tagged>,
    /// By slot, not by seat.
    #[serde(default)]
    pub clocks_ms: Vec<u64>,
    pub decision_cap_ms: Option<u64>,
}

/// Phase writes prompts, actions, events and stack entries all in this shape.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
pub struct Tagged {
    #[serde(rename = "type")]
    pub tag: String,
    #[serde(default)]
    pub data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub turn: u32,
    pub phase: String,
    pub active_player: u8,
    pub waiting_for: Tagged,
    pub players: Vec<PlayerView>,
    pub battlefield: Vec<Object>,
    pub stack: Vec<StackEntry>,
    pub exile: Vec<Object>,
    /// Kept as they came, to be sent back unchanged.
    pub legal_actions: Vec<Value>,
    pub spell_costs: BTreeMap<String, ManaCost>,
    pub phase_client: Option<PhaseClient>,
}

#[derive(Default, Hash, Deserialize)]
#[serde(default)]
pub struct PlayerView {
    pub id: u8,
    pub life: i32,
    pub mana_pool: Pool,
    pub hand: Vec<Object>,
    pub graveyard: Vec<Object>,
}

#[derive(Default, Hash, Deserialize)]
#[serde(default)]
pub struct Pool {
    pub mana: Vec<ManaUnit>,
}

#[derive(Default, Hash, Deserialize)]
#[serde(default)]
pub struct ManaUnit {
    pub color: String,
}

#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct Object {
    pub object_id: ObjectId,
    pub owner: u8,
    pub controller: u8,
    pub name: String,
    pub type_line: String,
    pub mana_cost: ManaCost,
    pub oracle_text: String,
    pub power: Option<i32>,
    pub toughness: Option<i32>,
    pub tapped: bool,
    pub face_down: bool,
    pub attacking: bool,
    pub blocking: Vec<ObjectId>,
    pub counters: Value,
}

#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct ManaCost {
    pub shards: Vec<String>,
    pub generic: u32,
}

#[derive(Default, Hash, Deserialize)]
#[serde(default)]
pub struct StackEntry {
    pub id: ObjectId,
    pub source_id: ObjectId,
    pub controller: u8,
    pub source: Option<Object>,
    pub kind: Tagged,
}

impl Snapshot {
    pub fn player(&self, seat: u8) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.id == seat)
    }

    /// Every object in a zone that the frame lists.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        let held =
            self.players.iter().flat_map(|player| player.hand.iter().chain(&player.graveyard));
        let stacked = self.stack.iter().flat_map(|entry| &entry.source);
        self.battlefield.iter().chain(held).chain(&self.exile).chain(stacked)
    }

    /// This seat's part of a mulligan prompt, which both seats share.
    pub fn own_mulligan(&self, seat: u8) -> Option<&Value> {
        let pending = self.waiting_for.data["pending"].as_array().filter(|_| self.is_mulligan())?;
        pending.iter().find(|entry| entry["player"] == seat)
    }

    pub fn waits_for(&self, seat: u8) -> bool {
        !self.legal_actions.is_empty() || self.waiting_for.data["player"] == seat
    }

    pub fn is_mulligan(&self) -> bool {
        self.waiting_for.tag == "MulliganDecision"
    }

    /// The cast or activation that the prompt is a step of.
    pub fn pending_play(&self) -> Option<&Value> {
        let data = &self.waiting_for.data;
        data.get("pending_cast").or_else(|| data["resume"].get("Spell"))
    }

    /// The object that asks.
    pub fn source_id(&self) -> Option<ObjectId> {
        let data = &self.waiting_for.data;
        let ids = [&data["source_id"], &data["object_id"], &data["kind"]["object_id"]];
        self.pending_play()
            .map(|play| &play["object_id"])
            .into_iter()
            .chain(ids)
            .find_map(Value::as_u64)
    }
}

impl Object {
    pub fn is_hidden(&self) -> bool {
        self.name == "Hidden Card"
    }
}

impl ManaCost {
    pub fn of(value: &Value) -> Self {
        Self::deserialize(value).unwrap_or_default()
    }

    /// As printed, such as `{X}{1}{G/U}`.
    pub fn symbols(&self) -> String {
        let (xs, others): (Vec<_>, Vec<_>) =
            self.shards.iter().map(|shard| symbol(shard)).partition(|text| text == "X");
        let generic = (self.generic > 0).then(|| self.generic.to_string());
        xs.into_iter().chain(generic).chain(others).map(|text| format!("{{{text}}}")).collect()
    }
}

/// `G/U` for Phase's `GreenBlue`.
pub fn symbol(shard: &str) -> String {
    const WORDS: [(&str, &str); 10] = [
        ("White", "W"),
        ("Blue", "U"),
        ("Black", "B"),
        ("Red", "R"),
        ("Green", "G"),
        ("Colorless", "C"),
        ("Snow", "S"),
        ("Two", "2"),
        ("Phyrexian", "P"),
        ("X", "X"),
    ];
    let mut found: Vec<_> = WORDS
        .iter()
        .filter_map(|&(word, letter)| Some((letter == "P", shard.find(word)?, letter)))
        .collect();
    found.sort_unstable();
    found.iter().map(|&(_, _, letter)| letter).collect::<Vec<_>>().join("/")
}
