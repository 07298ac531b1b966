//! What `scripts/train` must know to build a network and its manifest.

use serde_json::{Value, json};

use crate::card_text::printed::{self, Printed};
use crate::deck::{Deck, Goal};
use crate::goldfish::released;
use crate::model::manifest::FORMAT_VERSION;
use crate::model::released_features::duel::DUEL_FEATURE_VERSION;
use crate::model::released_features::goldfish::{FEATURE_VERSION, Featurizer};

pub fn goldfish(deck: &Deck, cards: &[String], featurizer: &Featurizer) -> Value {
    let blank = featurizer.blank_inputs();
    json!({
        "format_version": FORMAT_VERSION,
        "feature_version": FEATURE_VERSION,
        "deck": deck.choice(),
        "goal": deck.goal(),
        "cards": cards,
        "widths": {
            "global": blank.global.width(),
            "cards": blank.cards.width(),
            "options": blank.options.width(),
            "keeps": featurizer.keeps(&[featurizer.blank_keep()], true).width(),
        },
    })
}

pub fn duel() -> Value {
    json!({"format_version": FORMAT_VERSION, "feature_version": DUEL_FEATURE_VERSION})
}

/// The cards that a model for this list will know: its own, their tokens, and the usual ones of its
/// goal, so that the model also plays similar lists.
pub fn taught_cards(deck: &Deck) -> Vec<String> {
    let stand_in = |(name, _)| printed::find(name).map(Printed::stand_in);
    let held: Vec<&str> = deck.entries().filter_map(stand_in).collect();
    let makes_tokens = held.iter().any(|name| printed::is_of_madness(name));
    let is_taught = |card: &&Printed| {
        held.contains(&card.name)
            || is_usual(card, deck.goal())
            || (makes_tokens && !released::has(card.name))
    };
    released::all().filter(is_taught).map(|card| card.name.to_owned()).collect()
}

/// Whether every model for this goal is taught the card, whichever its list holds.
pub fn is_usual(card: &Printed, goal: Goal) -> bool {
    let is_kin = printed::is_of_madness(card.name) == (goal == Goal::Kill);
    card.stand_in() == card.name && (is_kin || card.name == printed::BLANK.name)
}
