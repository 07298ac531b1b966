//! Which of a card's abilities or modes an engine's words are about.
//!
//! Engines word things in their own ways, and often give only part of a sentence. The card is
//! understood already, so this only has to tell a few candidates apart, by the words they share.

use std::collections::BTreeSet;

use deckpilot_cards::{Ability, Effect, Label, ManaCost, glossary};

use super::wording;
use crate::pool::{AbilityData, AbilityId, FaceId, Pool};

/// The text is the simulator's own.
const CERTAIN: i32 = -1000;
/// As much as sharing half of the words.
const STRONG: i32 = 50;
/// No more of a text is read.
const LONGEST: usize = 600;

/// Its words, cut short so that their endings do not matter.
fn stems(text: &str) -> BTreeSet<String> {
    const NUMBERS: [&str; 8] = ["zero", "one", "two", "three", "four", "five", "six", "seven"];
    const EMPTY: [&str; 10] = ["a", "an", "the", "this", "that", "it", "of", "to", "and", "then"];
    let text: String = text.chars().take(LONGEST).flat_map(char::to_lowercase).collect();
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"+-".contains(letter));
    let stem = |word: &str| match NUMBERS.iter().position(|number| *number == word) {
        Some(number) => number.to_string(),
        None => word.trim_end_matches('s').chars().take(5).collect(),
    };
    words.filter(|word| !word.is_empty() && !EMPTY.contains(word)).map(stem).collect()
}

/// The lower, the likelier that an engine's `text` says what the simulator's `own` does.
pub fn distance(text: &str, own: &str) -> i32 {
    if text == own {
        return CERTAIN;
    }
    let (theirs, ours) = (stems(text), stems(own));
    -((200 * theirs.intersection(&ours).count() / (theirs.len() + ours.len()).max(1)) as i32)
}

/// For an ability that this face has or gives.
pub fn distance_to_ability(text: &str, pool: &Pool, face: FaceId, id: AbilityId) -> i32 {
    let lower = text.to_lowercase();
    let mut bonus = 0;
    if let AbilityData::Activated(it) = &pool[id] {
        let label = format!("{:?}", it.label).to_lowercase();
        bonus += STRONG * i32::from(it.label != Label::None && lower.contains(&label));
        if let Some((cost, _)) = text.split_once(':') {
            bonus += STRONG / 2 * if mana_in(cost) == it.cost.mana { 1 } else { -1 };
        }
    }
    let keyword = pool[id].script().and_then(|script| keyword_of(pool, face, &script.effect));
    bonus += STRONG * i32::from(keyword.is_some_and(|it| lower.contains(&it.replace('_', " "))));
    distance(text, wording::ability(pool, id)) - bonus
}

/// For a way to cast a card.
pub fn distance_to_way(text: &str, own: &str) -> i32 {
    let is_plain = |words: &str| words.starts_with("cast it for") || words.contains("normal");
    let is_same_cost = text.contains('{') && mana_in(text) == mana_in(own);
    distance(text, own)
        + STRONG * (i32::from(is_plain(text) != is_plain(own)) - i32::from(is_same_cost))
}

fn mana_in(cost: &str) -> ManaCost {
    let symbols = cost.split_inclusive('}').filter_map(|part| Some(&part[part.find('{')?..]));
    let mana: String = symbols.filter(|symbol| ManaCost::parse(symbol).is_some()).collect();
    ManaCost::parse(&mana).unwrap_or_default()
}

/// The keyword of the face that an ability with this effect comes from.
fn keyword_of<'p>(pool: &'p Pool, face: FaceId, effect: &Effect) -> Option<&'p str> {
    let has_it = |ability: &Ability| match ability {
        Ability::Activated(it) => it.body.effect == *effect,
        Ability::Triggered(it) => it.body.effect == *effect,
        _ => false,
    };
    pool[face].printed.abilities.iter().find_map(|ability| match ability {
        Ability::Phrase(it) if glossary::expand_ability(it).iter().any(has_it) => Some(&*it.name),
        _ => None,
    })
}
