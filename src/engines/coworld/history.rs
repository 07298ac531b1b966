//! The parts of an object that only a simulator needs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub type ObjectId = u64;

/// Fields of Phase's own object. The shim copies them, and the host has them in a full state.
#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct Traits {
    /// Rises with each change of zone, while the id stays.
    pub incarnation: Option<u64>,
    pub entered_battlefield_turn: Option<u32>,
    pub summoning_sick: bool,
    pub color: Vec<String>,
    pub chosen_attributes: Vec<Value>,
    pub casting_permissions: Vec<Value>,
    pub is_copy: bool,
    pub cast_from_zone: Value,
    pub cast_variant_paid: Value,
    pub prototype_form: Value,
    pub cost_x_paid: Option<u32>,
    pub kickers_paid: Vec<Value>,
    pub additional_cost_payment_count: u32,
    pub colors_spent_to_cast: BTreeMap<String, u32>,
    pub mana_spent_to_cast_amount: u32,
    pub prepared: Value,
    pub monstrous: bool,
    pub is_renowned: bool,
    pub is_saddled: bool,
    pub is_suspected: bool,
    pub transformed: bool,
    pub goaded_by: Vec<u8>,
    pub case_state: Value,
}

/// What the shim has followed of one object.
#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct ObjectHistory {
    pub combat: Option<CombatPart>,
    pub attacked: bool,
    /// The index of each ability that was activated this turn.
    pub used: Vec<usize>,
    pub exiler: Option<ObjectId>,
}

#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct CombatPart {
    /// Null for a blocker.
    pub defender: Value,
    pub blocked: bool,
    pub blocking: Vec<ObjectId>,
}
