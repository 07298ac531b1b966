//! The host's frames, as far as a player needs them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Deserialize;
use serde_json::Value;

pub use super::history::ObjectId;
use super::history::{ObjectHistory, Traits};
use crate::card_text::phase_cost::ManaCost;
use crate::engines::cards::non_empty;
use crate::engines::json::{list, text};
use crate::protocol::{Card, EffectKind, Player, Text, Until};

/// The parameter of a seat's URL that asks for [`FullState`]s.
pub const FULL_STATES: (&str, &str) = ("client", "phase");

/// Where one prompt or another names the object that asks.
#[rustfmt::skip]
const SOURCE_PATHS: [&str; 20] = [
    "/source_id", "/object_id", "/kind/object_id", "/kind/hit_card", "/attacker_id", "/blocker_id",
    "/attacker", "/equipment_id", "/vehicle_id", "/mount_id", "/spacecraft_id", "/spell_object",
    "/copy_id", "/card", "/merging_id", "/pending_effect/source_id", "/context/data/source_id",
    "/resume/ManaAbility/source_id", "/pending_mana_ability/source_id",
    "/source/prompt/identity/reference/object_id",
];
pub const HIDDEN: &str = "Hidden Card";

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Frame {
    Hello {
        slot: usize,
        seat: u8,
        #[serde(default)]
        decklist: DeckList,
        /// The shim's word that any legal action will do, whether it is listed or not.
        #[serde(default)]
        takes_unlisted: bool,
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
        game_number: Option<u32>,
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
    /// States take a short cut. serde copies the whole of a tagged enum before reading it, and a
    /// full state is large and mostly skipped.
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DeckCard {
    pub name: String,
    pub type_line: Option<String>,
    /// Symbols from the host, and a [`ManaCost`] from the shim.
    pub mana_cost: Value,
    pub power_toughness: Option<String>,
    pub oracle_text: Option<String>,
}

#[derive(Deserialize)]
pub struct StateFrame {
    #[serde(default)]
    pub game_number: u32,
    /// From the shim, whose every state is a new prompt even if it looks like the last.
    #[serde(default)]
    pub prompt_number: u64,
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
    pub battlefield: Vec<ObjectView>,
    pub stack: Vec<StackEntry>,
    pub exile: Vec<ObjectView>,
    /// From the shim: the cards of a library or the opponent's hand that the prompt shows.
    pub shown: Vec<ObjectView>,
    /// Kept as they came, to be sent back unchanged.
    pub legal_actions: Vec<Value>,
    pub spell_costs: BTreeMap<String, ManaCost>,
    #[serde(rename = "phase_client")]
    pub full_state: Option<FullState>,
    /// From the shim, in a duel.
    pub history: GameHistory,
}

/// Phase's own view for this player. Unlike the host's, it names the cards that a search reveals,
/// and has the marks on permanents.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FullState {
    state: FullObjects,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FullObjects {
    objects: BTreeMap<String, FullObject>,
    priority_passes: Vec<u8>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FullObject {
    pub name: String,
    damage_marked: u32,
    is_token: bool,
    keywords: Vec<Value>,
    attached_to: Value,
    /// `None` if a later Phase gives one of them another shape.
    #[serde(flatten)]
    traits: Option<Traits>,
}

/// What the shim says of a permanent beside the host's fields, and the host only in a full state.
pub struct Marks<'a> {
    pub damage: u32,
    pub is_token: bool,
    pub keywords: &'a [Value],
    pub attached_to: &'a Value,
}

#[derive(Default, Hash, Deserialize)]
#[serde(default)]
pub struct PlayerView {
    pub id: u8,
    pub life: i32,
    pub mana_pool: Pool,
    pub library_count: Option<u32>,
    /// From the shim.
    pub counters: BTreeMap<String, i64>,
    pub hand: Vec<ObjectView>,
    pub graveyard: Vec<ObjectView>,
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
pub struct ObjectView {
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
    /// The rest is from the shim alone.
    pub ability_texts: Vec<String>,
    pub loyalty: Option<i64>,
    pub traits: Option<Box<Traits>>,
    pub history: ObjectHistory,
    damage_marked: u32,
    is_token: bool,
    keywords: Option<Vec<Value>>,
    attached_to: Value,
}

#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct StackEntry {
    pub id: ObjectId,
    pub source_id: ObjectId,
    pub controller: u8,
    pub source: Option<ObjectView>,
    pub kind: Tagged,
}

impl Snapshot {
    pub fn player(&self, seat: u8) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.id == seat)
    }

    /// Every object in a zone that the frame lists.
    pub fn objects(&self) -> impl Iterator<Item = &ObjectView> {
        let held =
            self.players.iter().flat_map(|player| player.hand.iter().chain(&player.graveyard));
        let stacked = self.stack.iter().flat_map(|entry| &entry.source);
        self.battlefield.iter().chain(held).chain(&self.exile).chain(stacked)
    }

    pub fn object(&self, id: ObjectId) -> Option<&ObjectView> {
        self.objects().find(|object| object.object_id == id)
    }

    pub fn is_in_a_hand(&self, id: ObjectId) -> bool {
        self.players.iter().flat_map(|player| &player.hand).any(|card| card.object_id == id)
    }

    /// `None` from a host that was not asked for full states.
    pub fn marks<'a>(&'a self, view: &'a ObjectView) -> Option<Marks<'a>> {
        if let ObjectView { keywords: Some(keywords), attached_to, .. } = view {
            let (damage, is_token) = (view.damage_marked, view.is_token);
            return Some(Marks { damage, is_token, keywords, attached_to });
        }
        let full = self.full_state.as_ref()?.object(view.object_id)?;
        let FullObject { keywords, attached_to, .. } = full;
        Some(Marks { damage: full.damage_marked, is_token: full.is_token, keywords, attached_to })
    }

    /// `None` from a host that was not asked for full states, and from the shim against a goldfish.
    pub fn traits<'a>(&'a self, view: &'a ObjectView) -> Option<&'a Traits> {
        let in_full_state = || self.full_state.as_ref()?.object(view.object_id)?.traits.as_ref();
        view.traits.as_deref().or_else(in_full_state)
    }

    pub fn has_just_passed(&self, seat: u8) -> bool {
        let is_listed = |full: &FullState| full.state.priority_passes.contains(&seat);
        let has_passed = self.full_state.as_ref().is_some_and(is_listed);
        self.is_priority() && (has_passed || self.history.passed == Some(seat))
    }

    /// This seat's part of a mulligan prompt, which both seats share.
    pub fn own_mulligan(&self, seat: u8) -> Option<&Value> {
        let pending = self.waiting_for.data["pending"].as_array().filter(|_| self.is_mulligan())?;
        pending.iter().find(|entry| entry["player"] == seat)
    }

    pub fn waits_for(&self, seat: u8) -> bool {
        !self.legal_actions.is_empty() || self.waiting_for.data["player"] == seat
    }

    pub fn is_priority(&self) -> bool {
        self.waiting_for.tag == "Priority"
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
        let played = self.pending_play().map(|play| &play["object_id"]);
        let named = SOURCE_PATHS.iter().filter_map(|path| data.pointer(path));
        played.into_iter().chain(named).find_map(Value::as_u64)
    }

    /// Equal for two states that put the same prompt to this seat. The opponent's mulligans do not
    /// change it.
    pub fn fingerprint(&self, seat: u8) -> u64 {
        let mut hasher = DefaultHasher::new();
        if self.is_mulligan() {
            self.own_mulligan(seat).hash(&mut hasher);
        } else {
            (&self.waiting_for, &self.battlefield, &self.stack).hash(&mut hasher);
        }
        (self.turn, &self.phase, self.player(seat), &self.legal_actions).hash(&mut hasher);
        hasher.finish()
    }
}

impl FullState {
    pub fn object(&self, id: ObjectId) -> Option<&FullObject> {
        self.state.objects.get(&id.to_string())
    }
}

impl StackEntry {
    /// One that Phase does not list.
    pub fn of(id: ObjectId, kind: &str) -> Self {
        let kind = Tagged { tag: kind.into(), ..Tagged::default() };
        Self { id, source_id: id, kind, ..Self::default() }
    }

    pub fn is_spell(&self) -> bool {
        self.kind.tag == "Spell"
    }

    /// Each effect of a chain has its own.
    pub fn targets(&self) -> impl Iterator<Item = &Value> {
        self.effects().flat_map(|effect| list(&effect["targets"]))
    }

    pub fn effects(&self) -> impl Iterator<Item = &Value> {
        std::iter::successors(self.kind.data.get("ability"), |effect| effect.get("sub_ability"))
    }
}

impl ObjectView {
    /// The card as it is printed.
    pub fn face_up(&self) -> Card {
        let mut card = Card::named(self.name.clone());
        card.type_line = non_empty(&self.type_line);
        card.mana_cost = non_empty(&self.mana_cost.symbols());
        card.oracle_text = non_empty(&self.oracle_text);
        card
    }

    pub fn ability_text(&self, index: usize) -> Option<String> {
        let described = self.ability_texts.get(index).filter(|text| !text.is_empty())?;
        Some(described.replace('~', &self.name))
    }

    pub fn is_hidden_from(&self, seat: u8) -> bool {
        self.name == HIDDEN || (self.face_down && self.controller != seat)
    }
}

/// An action's type.
pub fn tag(action: &Value) -> &str {
    text(&action["type"])
}

/// The ids in a list of objects.
pub fn object_ids(ids: &Value) -> Vec<ObjectId> {
    list(ids).iter().filter_map(Value::as_u64).collect()
}

pub fn side(player: u8, seat: u8) -> Player {
    if player == seat { Player::Own } else { Player::Opponent }
}

/// A player's id on the board, where an object's is its number.
pub fn player_id(seat: u64) -> String {
    format!("player {seat}")
}

/// The board's id for a target such as `{"Player": 1}`.
pub fn target_id(target: &Value) -> Option<String> {
    let object = || Some(target.get("Object").unwrap_or(target).as_u64()?.to_string());
    target["Player"].as_u64().map(player_id).or_else(object)
}

/// The same for what is attacked or enchanted, such as `{"type": "Player", "data": 1}`.
pub fn board_id(tagged: &Value) -> Option<String> {
    let number = tagged["data"].as_u64()?;
    Some(if tag(tagged) == "Player" { player_id(number) } else { number.to_string() })
}

/// What the shim has followed of a duel.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GameHistory {
    pub resolving: Option<StackEntry>,
    /// Abilities that have triggered, and are not yet on the stack.
    pub waiting: Vec<StackEntry>,
    /// The pending play, which a prompt for its mana leaves out.
    pub being_paid_for: Option<Value>,
    /// The seat that has just passed priority.
    pub passed: Option<u8>,
    pub first_strike: bool,
    pub effects: Vec<EffectView>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EffectView {
    pub kind: Option<EffectKind>,
    pub source_id: Option<ObjectId>,
    pub source_name: String,
    pub made_by: Option<StackEntry>,
    /// The turn in which it was made.
    pub turn: u32,
    pub controller: Option<u8>,
    pub affects: Vec<Value>,
    pub until: Option<Until>,
    pub power: i32,
    pub toughness: i32,
    pub keywords: Vec<Value>,
    pub colors: Vec<Text>,
    pub amount: Option<u32>,
    pub stops_untapping: bool,
}
