//! Paying mana on Forge.

use serde_json::{Value, json};

use crate::card_text::mana::{COLORS, GENERIC_ORDER};
use crate::card_text::oracle::symbols;
use crate::engines::json::{list, text};
use crate::protocol::ManaPool;

/// The reply to `payManaCost`, and how many taps may still be undone.
///
/// Automatic payment only floats the mana. If that falls short, asking again would loop: the taps are undone, and
/// the play is cancelled.
pub fn automatic(input: &Value, undoable_taps: Option<usize>) -> (Value, Option<usize>) {
    let undos: Vec<&Value> =
        list(&input["actions"]).iter().filter(|action| action["type"] == "undoMana").collect();
    match undoable_taps.map(|left| left.min(undos.len())) {
        _ if input["canConfirmFromPool"] == true => (json!({"type": "pay", "auto": false}), None),
        None => (json!({"type": "pay", "auto": true}), Some(usize::MAX)),
        Some(0) => (json!({"type": "cancel"}), None),
        Some(left) => (json!({"type": "act", "actionId": undos[left - 1]["id"]}), Some(left - 1)),
    }
}

/// The land that the built-in table would tap next. Forge's own choice can spend the only green source on {1}, or
/// crack a Star.
pub fn next_tap(input: &Value, pool: &ManaPool) -> Option<Value> {
    let floating = |color: &str| {
        if let ManaPool::ByColor(pool) = pool { pool.get(color).copied().unwrap_or(0) } else { 0 }
    };
    let cost = text(&input["manaCost"]);
    let is_short = |color: &&str| {
        symbols(cost).filter(|symbol| symbol == color).count() > floating(color) as usize
    };
    let colors = GENERIC_ORDER.map(|color| &COLORS[color..=color]);
    let lacking = colors.iter().copied().find(is_short);
    let taps = list(&input["actions"])
        .iter()
        .filter(|action| action["type"] == "activateManaAbility" && action["cost"] == "{T}");
    let tap = |color| taps.clone().find(|action| action["producedMana"][0]["color"] == color);
    let chosen = lacking.map_or_else(|| colors.into_iter().find_map(tap), tap)?;
    (input["canConfirmFromPool"] != true).then(|| json!({"type": "act", "actionId": chosen["id"]}))
}
