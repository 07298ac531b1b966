//! How a spell was cast, from Phase's record of it.

use serde::Deserialize;
use serde_json::Value;

use super::events::zone;
use super::history::Traits;
use super::wording::{keyword_name, spaced};
use crate::engines::details::COLORS;
use crate::protocol::{ManaPool, Play, Via};

/// What a spell, or the permanent that it became, remembers of being cast.
pub fn as_cast(traits: &Traits) -> Play {
    let mut play = Play::default().with_x(traits.cost_x_paid);
    play.kicked = traits.additional_cost_payment_count.max(traits.kickers_paid.len() as u32);
    let prototype = (!traits.prototype_form.is_null()).then(|| Via::Other("prototype".into()));
    play.via = via(&traits.cast_variant_paid[0]).or(prototype);
    play.from = zone(&traits.cast_from_zone);
    let spent = |name: &str| traits.colors_spent_to_cast.get(name).copied().unwrap_or_default();
    let colored = COLORS.map(|(name, letter)| (letter.to_string(), spent(name)));
    let left = |rest: u32, (_, amount): &(String, u32)| rest.saturating_sub(*amount);
    let colorless = colored.iter().fold(traits.mana_spent_to_cast_amount, left);
    play.mana_spent = ManaPool::of(colored.into_iter().chain([("C".into(), colorless)]));
    play
}

pub fn via(variant: &Value) -> Option<Via> {
    let name = variant["type"].as_str().map(spaced).or_else(|| keyword_name(variant))?;
    let is_usual = name == "normal" || name.ends_with(" permission");
    Via::deserialize(Value::from(name.replace(' ', "_"))).ok().filter(|_| !is_usual)
}
