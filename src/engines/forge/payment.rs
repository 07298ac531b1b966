//! Paying mana on Forge.

use serde_json::{Value, json};

use crate::card_text::mana::{COLORS, GENERIC_ORDER};
use crate::card_text::oracle::symbols;
use crate::engines::json::{list, text};
use crate::protocol::ManaPool;

/// How far the payment of one cost has got. Forge puts `payManaCost` again after each reply.
#[derive(Clone, Copy, Default)]
pub enum Payment {
    /// Forge has not tapped anything by itself.
    #[default]
    Fresh,
    /// Forge has tapped for mana, and at most this many of its taps are still to be undone.
    AutoTapped { undos_left: usize },
}

impl Payment {
    /// The next reply that leaves the choice of lands to Forge.
    ///
    /// Automatic payment only floats the mana. If that falls short, asking for it again would loop,
    /// so the taps are undone and the play is cancelled.
    pub fn pay_automatically(&mut self, input: &Value) -> Value {
        let before = std::mem::take(self);
        if input["canConfirmFromPool"] == true {
            return json!({"type": "pay", "auto": false});
        }
        let Self::AutoTapped { undos_left } = before else {
            *self = Self::AutoTapped { undos_left: usize::MAX };
            return json!({"type": "pay", "auto": true});
        };
        let undos: Vec<&Value> =
            list(&input["actions"]).iter().filter(|action| action["type"] == "undoMana").collect();
        let Some(last) = undos_left.min(undos.len()).checked_sub(1) else {
            return json!({"type": "cancel"});
        };
        *self = Self::AutoTapped { undos_left: last };
        json!({"type": "act", "actionId": undos[last]["id"]})
    }
}

/// The reply that taps the land which the goldfish simulator would tap next, if more mana is
/// needed. Forge's own choice can spend the only green source on {1}, or use up a Chromatic Star.
pub fn next_tap(input: &Value, pool: &ManaPool) -> Option<Value> {
    if input["canConfirmFromPool"] == true {
        return None;
    }
    let floating = |color: &str| match pool {
        ManaPool::ByColor(amounts) => amounts.get(color).copied().unwrap_or(0) as usize,
        _ => 0,
    };
    let needed = |color| symbols(text(&input["manaCost"])).filter(|it| *it == color).count();
    let taps = list(&input["actions"])
        .iter()
        .filter(|action| action["type"] == "activateManaAbility" && action["cost"] == "{T}");
    let tap_for = |color| taps.clone().find(|action| action["producedMana"][0]["color"] == color);
    let colors = GENERIC_ORDER.map(|color| &COLORS[color..=color]);
    let tap = match colors.into_iter().find(|color| needed(*color) > floating(color)) {
        Some(lacking) => tap_for(lacking),
        None => colors.into_iter().find_map(tap_for),
    };
    Some(json!({"type": "act", "actionId": tap?["id"]}))
}
