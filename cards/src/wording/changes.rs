//! Continuous effects in words: such as `target Elf gets +1/+1 and gains reach`.

use super::queries::plural;
use super::{Scene, Template, VERBS, Words, each, joined, keyword_names, listed, only_if};
use crate::algebra::*;

/// `gains` is `has` for a static ability.
pub fn changed(things: &Selector, changes: &[Change], gains: &str, scene: Scene) -> String {
    let is_plural = matches!(things, Selector::All(_) | Selector::Them);
    let subject = plural(things, scene);
    let is_everyone = matches!(things, Selector::All(_)) && !subject.contains(" control");
    let phrases = changes.iter().flat_map(|change| phrases(change, gains, scene));
    let phrases = phrases.filter(|phrase| !phrase.is_empty());
    let phrases = phrases.map(|phrase| if is_plural { for_several(&phrase) } else { phrase });
    let subject = if *things == Selector::Them { "those".into() } else { subject };
    joined([only_if(is_everyone, "all"), subject, listed(phrases.collect(), "and")], " ")
}

fn for_several(phrase: &str) -> String {
    let (verb, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let verb = match verb {
        "has" => "have",
        "is" => "are",
        "doesn't" => "don't",
        verb => verb.strip_suffix('s').unwrap_or(verb),
    };
    format!("{verb} {rest}")
}

/// Each begins with a verb.
fn phrases(change: &Change, gains: &str, scene: Scene) -> Vec<String> {
    let types = |types: &Types, subtypes: &[Subtype]| {
        joined(each(subtypes, scene).into_iter().chain([types.words(scene)]), " ")
    };
    vec![match change {
        Change::Gain(keywords) => {
            let nouns = *keywords - VERBS;
            let nouns = only_if(!nouns.is_empty(), format!("{gains} {}", nouns.words(scene)));
            return [nouns].into_iter().chain(keyword_names(*keywords & VERBS)).collect();
        }
        Change::Boost(power, toughness) => format!("gets {}", boost(power, toughness, scene)),
        Change::Size(power, None) => format!("has base power {}", power.words(scene)),
        Change::Size(None, toughness) => format!("has base toughness {}", toughness.words(scene)),
        Change::Size(..) | Change::NoManaCost => format!("has {}", change.template(scene)),
        Change::Switch => "swaps power and toughness".into(),
        Change::Lose(keywords) => format!("loses {}", keywords.words(scene)),
        Change::LoseAbilities => "loses all abilities".into(),
        Change::Grant(ability) => {
            format!("{gains} \"{}\"", ability.words(scene.of_another("this permanent")).trim())
        }
        Change::ProtectionFromChosen => format!("{gains} {}", change.template(scene)),
        Change::AddTypes(kinds, subtypes) => format!("is also a {}", types(kinds, subtypes)),
        Change::SetTypes(kinds, subtypes) => format!("is just a {}", types(kinds, subtypes)),
        Change::ChosenType(false) => format!("is also {}", change.template(scene)),
        _ => format!("is {}", change.template(scene)),
    }]
}

/// A zero takes the other side's sign, as in `-2/-0`.
fn plain_size(power: &Amount, toughness: &Amount) -> Option<String> {
    let (&Amount::Number(power), &Amount::Number(toughness)) = (power, toughness) else {
        return None;
    };
    let zero = if power < 0 || toughness < 0 { "-0" } else { "+0" };
    let side = |number: i32| if number == 0 { zero.into() } else { format!("{number:+}") };
    Some(format!("{}/{}", side(power), side(toughness)))
}

/// So much for each of these things, or else just the amount.
fn per_thing(amount: &Amount) -> (Amount, Option<&Selector>) {
    match amount {
        Amount::Count(things @ Selector::All(_)) => (Amount::Number(1), Some(things)),
        Amount::Times(each, count) if matches!(**count, Amount::Count(Selector::All(_))) => {
            ((**each).clone(), per_thing(count).1)
        }
        _ => (amount.clone(), None),
    }
}

fn boost(power: &Amount, toughness: &Amount, scene: Scene) -> String {
    if let Some(size) = plain_size(power, toughness) {
        return size;
    }
    let ((power_each, counted), (toughness_each, also)) = (per_thing(power), per_thing(toughness));
    let things = match (counted, also) {
        (Some(_), Some(_)) if counted == also => counted,
        (Some(_), None) if *toughness == Amount::Number(0) => counted,
        (None, Some(_)) if *power == Amount::Number(0) => also,
        _ => None,
    };
    if let Some((size, things)) = plain_size(&power_each, &toughness_each).zip(things) {
        return format!("{size} for {}", things.words(scene));
    }
    let mut meanings = Vec::new();
    let mut side = |amount: &Amount, letter| match amount {
        Amount::Number(number) => format!("{number:+}"),
        Amount::X => "+X".into(),
        _ if power == toughness && !meanings.is_empty() => "+N".into(),
        _ => {
            meanings.push(format!("{letter} is {}", amount.words(scene)));
            format!("+{letter}")
        }
    };
    let size = format!("{}/{}", side(power, "N"), side(toughness, "M"));
    joined([size, only_if(!meanings.is_empty(), format!("({})", meanings.join(", ")))], " ")
}

impl Words for Change {
    fn words(&self, scene: Scene) -> String {
        listed(phrases(self, "has", scene), "and")
    }
}
