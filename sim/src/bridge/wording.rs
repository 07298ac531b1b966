//! Abilities, modes and ways to cast, as the text of an option.

use deckpilot_cards::{
    Ability, Activated, Aim, Body, Effect, Label, Layout, ManaCost, Triggered, WayName,
};

use super::cards::Cards;
use super::vocabulary::{WAYS, word};
use crate::pool::{AbilityData, AbilityId, Cost, FaceId, Pool, Script, WayData};

fn cost(cost: &Cost) -> Effect {
    let is_said = cost.mana != ManaCost::default() || cost.parts.is_empty();
    let mana = is_said.then(|| Effect::Pay(cost.mana.clone()));
    Effect::Sequence(mana.into_iter().chain(cost.parts.iter().cloned()).collect())
}

pub fn ability(pool: &Pool, id: AbilityId) -> &str {
    pool.ability_words[usize::from(id.0)].get_or_init(|| in_words(pool, id))
}

fn in_words(pool: &Pool, id: AbilityId) -> String {
    let body = |it: &Script| Body { effect: it.effect.clone(), targets: it.aims.clone() };
    let ability = match &pool[id] {
        AbilityData::Activated(it) if it.label == Label::Ninjutsu => return "ninjutsu".into(),
        AbilityData::Activated(it) => {
            let (cost, body) = (cost(&it.cost), body(&it.script));
            Ability::Activated(
                Activated { cost, body, label: it.label, ..Default::default() }.into(),
            )
        }
        AbilityData::Triggered(it) => {
            let (on, body, when) = (it.on.clone(), body(&it.script), it.when.clone());
            Ability::Triggered(Triggered { on, body, when, ..Default::default() }.into())
        }
        AbilityData::Static(it) => {
            let changes = it.edits.iter().map(|edit| edit.change.clone()).collect();
            Ability::Static(it.affects.clone(), changes, it.when.clone())
        }
        AbilityData::Rule { rule, when, .. } => Ability::Rule(rule.clone(), when.clone()),
        AbilityData::Enters(_) => return "as it enters".into(),
    };
    ability.in_words()
}

/// The lines of a modal text, without their bullets.
pub fn bullets(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.trim().strip_prefix('•')).map(str::trim).collect()
}

pub fn modes(cards: &Cards, face: FaceId, script: &Script) -> Vec<String> {
    let modes = script.modes.as_ref().map_or(&[][..], |modes| &modes.effects);
    let printed = bullets(cards.text(face));
    if printed.len() == modes.len() {
        return printed.into_iter().map(String::from).collect();
    }
    modes.iter().map(|mode| mode.in_words(&script.aims)).collect()
}

/// Such as `discard a card`.
pub fn branch(branch: &Effect, aims: &[Aim]) -> String {
    let mut words = branch.in_words(aims).trim_end_matches('.').to_owned();
    words.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    words
}

pub fn way(pool: &Pool, card: FaceId, way: &WayData) -> String {
    let mana = way.cost.as_ref().map(|cost| cost.mana.to_string()).unwrap_or_default();
    let is_back = pool[card].other == Some(way.face);
    match (way.name, pool[card].layout) {
        (WayName::Normal, Layout::Adventure) if is_back => "cast its adventure".into(),
        (WayName::Normal, Layout::Adventure) => "cast its main face".into(),
        (WayName::Normal, Layout::Modal | Layout::Split) if is_back => "play its back face".into(),
        (WayName::Normal, Layout::Modal | Layout::Split) => "play its front face".into(),
        (WayName::Normal, _) => format!("cast it for {mana}"),
        (name, _) => format!("{} {mana}", word(&WAYS, name).unwrap_or_default().replace('_', " ")),
    }
}
