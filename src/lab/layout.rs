//! What `scripts/train` must know to build a network and its manifest.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::card_text::printed;
use crate::deck::Deck;
use crate::goldfish_sim::SimDeck;
use crate::goldfish_sim::cards::CardId;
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
pub fn taught_cards(deck: &SimDeck) -> Vec<String> {
    let held = deck.counts.distinct().map(CardId::stand_in);
    let makes_tokens = held.clone().any(|card| printed::is_of_madness(card.name()));
    let tokens = CardId::all().filter(|card| card.is_token() && makes_tokens);
    let cards: BTreeSet<CardId> = CardId::taught_for(deck.goal).chain(held).chain(tokens).collect();
    cards.into_iter().map(|card| card.name().to_owned()).collect()
}
