//! Rewrites JSON text that the types would refuse, where its meaning is plain.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use crate::card::{Card, Play, Target, Text};
use crate::deck::DeckChoice;
use crate::details::{Combat, Status};
use crate::effect::LastingEffect;
use crate::event::GameEvent;
use crate::mana::ManaPool;
use crate::vocabulary::{Player, Step};

type Counts<T> = BTreeMap<String, T>;

/// Writes each whole number without a point or an exponent: `3.0` and `3e0` become `3`.
pub fn with_plain_integers(json: &str) -> Cow<'_, str> {
    let bytes = json.as_bytes();
    let mut plain = String::new();
    let mut copied = 0;
    let mut at = 0;
    let mut in_string = false;
    while let Some(&byte) = bytes.get(at) {
        let mut length = 1;
        match byte {
            b'\\' => length = 2,
            b'"' => in_string = !in_string,
            b'-' | b'0'..=b'9' if !in_string => {
                let is_part = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
                length = bytes[at..].iter().take_while(is_part).count();
                if let Some(integer) = whole_number(&json[at..at + length]) {
                    plain.extend([&json[copied..at], &integer.to_string()]);
                    copied = at + length;
                }
            }
            _ => {}
        }
        at += length;
    }
    if copied == 0 { json.into() } else { (plain + &json[copied..]).into() }
}

/// `None` for a number that has a fraction, is beyond 64 bits, or is plain already.
fn whole_number(written: &str) -> Option<i128> {
    let number: f64 = written.contains(['.', 'e', 'E']).then(|| written.parse().ok())??;
    (number.fract() == 0.0 && number.abs() < u64::MAX as f64).then_some(number as i128)
}

/// What a piece of a request is.
#[derive(Clone, Copy)]
pub enum Part {
    State,
    Opponent,
    Option,
    Block,
    Card,
}

/// What to do with a field.
enum Field {
    /// It came after the first release, which ignored unknown fields. So an engine may be using
    /// the name for something else, and that must not cost it an answer.
    Newer {
        name: &'static str,
        fits: fn(&RawValue) -> bool,
    },
    Holds(Part),
    Lists(Part),
}

impl Field {
    fn newer<T: DeserializeOwned>(name: &'static str) -> Self {
        Self::Newer { name, fits: |raw| serde_json::from_str::<T>(raw.get()).is_ok() }
    }

    fn of(part: Part, key: &str) -> Option<Self> {
        Some(match (part, key) {
            (Part::Card, "damage") => Self::newer::<u32>("card.damage"),
            (Part::Card, "token") => Self::newer::<bool>("card.token"),
            (Part::Card, "keywords") => Self::newer::<Option<Vec<Text>>>("card.keywords"),
            (Part::Card, "attached_to") => Self::newer::<serde_json::Value>("card.attached_to"),
            (Part::Card, "targets") => Self::newer::<Vec<Target>>("card.targets"),
            (Part::State, "step") => Self::newer::<Option<Step>>("state.step"),
            (Part::State, "library_size") => Self::newer::<Option<u32>>("state.library_size"),
            (Part::State, "monarch") => Self::newer::<Option<Player>>("state.monarch"),
            (Part::State, "initiative") => Self::newer::<Option<Player>>("state.initiative"),
            (Part::State, "events") => Self::newer::<Vec<GameEvent>>("state.events"),
            (Part::Opponent, "exile") => Self::newer::<Vec<Card>>("opponent.exile"),
            (Part::Opponent, "library_size") => Self::newer::<Option<u32>>("opponent.library_size"),
            (Part::Opponent, "deck") => Self::newer::<Option<DeckChoice>>("opponent.deck"),
            (Part::Card, "play") => Self::newer::<Option<Play>>("card.play"),
            (Part::Card, "status") => Self::newer::<Option<Status>>("card.status"),
            (Part::Card, "combat") => Self::newer::<Option<Combat>>("card.combat"),
            (Part::State, "counters") => Self::newer::<Counts<i64>>("state.counters"),
            (Part::State, "room") => Self::newer::<Option<Text>>("state.room"),
            (Part::State, "this_turn") => Self::newer::<Counts<u32>>("state.this_turn"),
            (Part::Opponent, "counters") => Self::newer::<Counts<i64>>("opponent.counters"),
            (Part::Opponent, "room") => Self::newer::<Option<Text>>("opponent.room"),
            (Part::Opponent, "this_turn") => Self::newer::<Counts<u32>>("opponent.this_turn"),
            (Part::State, "in_progress") => Self::newer::<Option<Card>>("state.in_progress"),
            (Part::State, "waiting") => Self::newer::<Vec<Card>>("state.waiting"),
            (Part::State, "effects") => Self::newer::<Vec<LastingEffect>>("state.effects"),
            (Part::Opponent, "mana_pool") => Self::newer::<ManaPool>("opponent.mana_pool"),
            (Part::Opponent, "passed") => Self::newer::<bool>("opponent.passed"),
            (Part::State, "opponent") => Self::Holds(Part::Opponent),
            (Part::State, "source")
            | (Part::Option, "card")
            | (Part::Block, "blocker" | "attacker") => Self::Holds(Part::Card),
            (Part::State, "hand" | "exile" | "stack" | "picked")
            | (Part::State | Part::Opponent, "battlefield" | "graveyard")
            | (Part::Option, "attackers") => Self::Lists(Part::Card),
            (Part::Option, "blocks") => Self::Lists(Part::Block),
            _ => return None,
        })
    }
}

/// The object without its newer fields of the wrong shape, whose names are added to `ignored`.
/// `None` if it is no object.
pub fn without_misfits(
    part: Part,
    json: &str,
    ignored: &mut BTreeSet<&'static str>,
) -> Option<Box<RawValue>> {
    let mut fields: BTreeMap<String, Box<RawValue>> = serde_json::from_str(json).ok()?;
    fields.retain(|key, value| {
        let rewritten = match Field::of(part, key) {
            Some(Field::Newer { name, fits }) if !fits(value) => {
                ignored.insert(name);
                return false;
            }
            Some(Field::Holds(part)) => without_misfits(part, value.get(), ignored),
            Some(Field::Lists(part)) => each_without_misfits(part, value, ignored),
            _ => None,
        };
        if let Some(rewritten) = rewritten {
            *value = rewritten;
        }
        true
    });
    to_raw_value(&fields).ok()
}

fn each_without_misfits(
    part: Part,
    list: &RawValue,
    ignored: &mut BTreeSet<&'static str>,
) -> Option<Box<RawValue>> {
    let items: Vec<Box<RawValue>> = serde_json::from_str(list.get()).ok()?;
    let rewrite = |item: Box<RawValue>| without_misfits(part, item.get(), ignored).unwrap_or(item);
    to_raw_value(&items.into_iter().map(rewrite).collect::<Vec<_>>()).ok()
}
