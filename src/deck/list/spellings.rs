//! Makes one card of the ways in which a list writes it.

use std::collections::{BTreeMap, BTreeSet};

use deckpilot_cards::name_key;

use super::entry::Entry;
use crate::card_store::at_hand;

/// A card keeps its first spelling, unless the list has it under two names or in another language.
pub fn unify(entries: &mut [Entry]) {
    for entry in entries.iter_mut().filter(|it| at_hand::listed_name(&it.name).is_none()) {
        if let [english] = at_hand::translated(&entry.name)[..] {
            entry.name = english.into();
        }
    }
    let written: BTreeSet<String> = entries.iter().map(|it| it.name.to_lowercase()).collect();
    let card_of = |name: &str| {
        let front = name.split(" // ").next().filter(|it| written.contains(&it.to_lowercase()));
        at_hand::listed_name(name).unwrap_or_else(|| front.unwrap_or(name).to_owned())
    };
    // Two names in a script that is not Latin may be spelt out alike.
    let key = |name: &str| match name.chars().all(|letter| letter < '\u{370}') {
        true => name_key(name),
        false => name.to_lowercase(),
    };
    let cards: Vec<String> = entries.iter().map(|entry| card_of(&entry.name)).collect();
    let mut spellings = BTreeMap::<String, String>::new();
    for (entry, card) in entries.iter().zip(&cards) {
        let spelling = spellings.entry(key(card)).or_insert_with(|| entry.name.clone());
        if key(spelling) != key(&entry.name) {
            spelling.clone_from(card);
        }
    }
    entries
        .iter_mut()
        .zip(cards)
        .for_each(|(entry, card)| entry.name = spellings[&key(&card)].clone());
}
