//! What single words mean. Each function is a rule that reads one word, or two.

use peg::{ParseElem, RuleResult};

use super::prelude::*;

const NUMBERS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const ORDINALS: [&str; 7] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"];
const CHAPTERS: [&str; 6] = ["I", "II", "III", "IV", "V", "VI"];
const COLORS: [&str; 5] = ["white", "blue", "black", "red", "green"];

/// A plural's ending, and the singular's.
const PLURALS: [(&str, &str); 10] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("i", "us"),
    ("ice", "ouse"),
    ("en", ""),
    ("es", "s"),
    ("men", "man"),
    ("ae", "a"),
];
const OWN_PLURALS: [&str; 26] = [
    "aetherborn",
    "astartes",
    "aurochs",
    "djinn",
    "efreet",
    "eldrazi",
    "elk",
    "equipment",
    "fish",
    "jellyfish",
    "kavu",
    "kithkin",
    "kor",
    "merfolk",
    "moonfolk",
    "myr",
    "plains",
    "samurai",
    "sheep",
    "spacecraft",
    "spawn",
    "squid",
    "thalakos",
    "treefolk",
    "vedalken",
    "zubera",
];

/// The keywords that are printed as the flag is named.
const NAMED_KEYWORDS: Keywords = Keywords::from_bits_retain((1 << 30) - 1);

fn read<T>(words: &Words, at: usize, meaning: impl Fn(&Word) -> Option<T>) -> RuleResult<T> {
    match words.parse_elem(at) {
        RuleResult::Matched(end, word) => {
            meaning(word).map_or(RuleResult::Failed, |value| RuleResult::Matched(end, value))
        }
        RuleResult::Failed => RuleResult::Failed,
    }
}

/// Reads a name of two words if there is one, and else of one.
fn read_name<T>(words: &Words, at: usize, meaning: impl Fn(&str) -> Option<T>) -> RuleResult<T> {
    if let RuleResult::Matched(_, first) = words.parse_elem(at)
        && ["first", "double", "split", "umbra"].contains(&&*first.text)
    {
        return read(words, at + 1, |second| meaning(&format!("{} {}", first.text, second.text)));
    }
    read(words, at, |word| meaning(&word.text))
}

fn index_in(list: &[&str], word: &str) -> Option<i32> {
    list.iter().position(|known| *known == word).map(|index| index as i32)
}

fn digits(text: &str) -> Option<i32> {
    let is_plain = text.len() <= 3 && text.bytes().all(|digit| digit.is_ascii_digit());
    text.parse().ok().filter(|number| is_plain && Amount::Number(*number) != Amount::ANY)
}

pub fn integer(words: &Words, at: usize) -> RuleResult<i32> {
    read(words, at, |word| digits(&word.text).or_else(|| index_in(&NUMBERS, &word.text)))
}

pub fn ordinal(words: &Words, at: usize) -> RuleResult<i32> {
    read(words, at, |word| Some(index_in(&ORDINALS, &word.text)? + 1))
}

pub fn chapter(words: &Words, at: usize) -> RuleResult<i32> {
    read(words, at, |word| Some(index_in(&CHAPTERS, &word.printed)? + 1))
}

fn color_named(text: &str) -> Option<Colors> {
    Colors::from_bits(1 << index_in(&COLORS, text)?)
}

pub fn color(words: &Words, at: usize) -> RuleResult<Colors> {
    read(words, at, |word| color_named(&word.text))
}

fn type_named(text: &str) -> Option<Types> {
    Some(match text {
        "artifact" => Types::ARTIFACT,
        "creature" => Types::CREATURE,
        "enchantment" => Types::ENCHANTMENT,
        "land" => Types::LAND,
        "planeswalker" => Types::PLANESWALKER,
        "battle" => Types::BATTLE,
        "instant" => Types::INSTANT,
        "sorcery" | "sorcerie" => Types::SORCERY,
        "kindred" | "tribal" => Types::KINDRED,
        "basic" => Types::BASIC,
        "legendary" => Types::LEGENDARY,
        "snow" => Types::SNOW,
        _ => return None,
    })
}

pub fn supertype(words: &Words, at: usize) -> RuleResult<Types> {
    read(words, at, |word| type_named(&word.text).filter(|it| !Types::CARD_TYPES.contains(*it)))
}

fn subtype_named(word: &Word) -> Option<(Subtype, Number)> {
    if !word.is_capitalized() {
        return None;
    } else if let Some(subtype) = Subtype::named(&word.text) {
        let is_own_plural = OWN_PLURALS.contains(&&*word.text);
        return Some((subtype, if is_own_plural { Number::Either } else { Number::One }));
    }
    PLURALS.iter().find_map(|(plural, singular)| {
        let stem = word.text.strip_suffix(plural)?;
        Some((Subtype::named(&format!("{stem}{singular}"))?, Number::Many))
    })
}

/// A card type or a subtype.
pub fn kind(words: &Words, at: usize) -> RuleResult<(Filter, Number)> {
    read(words, at, |word| {
        let plural = word.text.strip_suffix('s');
        match type_named(plural.unwrap_or(&word.text)).filter(|it| Types::CARD_TYPES.contains(*it))
        {
            Some(types) => {
                Some((Filter::Type(types), plural.map_or(Number::One, |_| Number::Many)))
            }
            None => subtype_named(word).map(|(subtype, number)| (Filter::Subtype(subtype), number)),
        }
    })
}

/// Such as "nonland" or "non-Human".
pub fn exclusion(words: &Words, at: usize) -> RuleResult<Filter> {
    read(words, at, |word| {
        let excluded = word.text.strip_prefix("non")?;
        Some(not(match excluded.strip_prefix('-') {
            Some(name) => Filter::Subtype(Subtype::named(name)?),
            None if excluded == "token" => Filter::Token,
            None if excluded == "attacking" => Filter::Attacking,
            None if excluded == "blocking" => Filter::Blocking,
            None => (type_named(excluded).map(Filter::Type))
                .or_else(|| color_named(excluded).map(Filter::Color))?,
        }))
    })
}

pub fn keyword(words: &Words, at: usize) -> RuleResult<Keywords> {
    read_name(words, at, |name| {
        let flag = Keywords::from_name(&name.to_ascii_uppercase().replace(' ', "_"))?;
        NAMED_KEYWORDS.contains(flag).then_some(flag)
    })
}

pub fn counter(words: &Words, at: usize) -> RuleResult<Counter> {
    read_name(words, at, |name| Counter::named(name).filter(|kind| !kind.is_bookkeeping()))
}

fn unsigned(text: &str) -> Option<Amount> {
    if text == "x" { Some(Amount::X) } else { digits(text).map(Amount::Number) }
}

fn signed(text: &str) -> Option<Amount> {
    match text.split_at_checked(1)? {
        ("+", amount) => unsigned(amount),
        ("-", amount) => unsigned(amount).map(negative),
        _ => None,
    }
}

/// Such as "+1" or "-3".
pub fn loyalty(words: &Words, at: usize) -> RuleResult<i32> {
    read(words, at, |word| match signed(&word.text).or_else(|| unsigned(&word.text))? {
        Amount::Number(change) => Some(change),
        _ => None,
    })
}

/// Such as "+2/-X".
pub fn boost(words: &Words, at: usize) -> RuleResult<(Amount, Amount)> {
    read(words, at, |word| {
        let (power, toughness) = word.text.split_once('/')?;
        signed(power).zip(signed(toughness))
    })
}

/// Such as "2/2" or "X/X".
pub fn size(words: &Words, at: usize) -> RuleResult<(Amount, Amount)> {
    read(words, at, |word| {
        let (power, toughness) = word.text.split_once('/')?;
        unsigned(power).zip(unsigned(toughness))
    })
}

/// One or more symbols of mana.
pub fn mana(words: &Words, at: usize) -> RuleResult<ManaCost> {
    let mut symbols = String::new();
    let mut end = at;
    while let RuleResult::Matched(next, word) = words.parse_elem(end)
        && word.text.starts_with('{')
        && ManaCost::parse(&word.text).is_some()
    {
        symbols += &word.text;
        end = next;
    }
    let cost = ManaCost::parse(&symbols).filter(|_| end > at);
    cost.map_or(RuleResult::Failed, |cost| RuleResult::Matched(end, cost))
}

/// The land type of a word such as "swampwalk" or "forestcycling".
pub fn subtype_before(ending: &str) -> impl Fn(&Words, usize) -> RuleResult<Filter> {
    move |words, at| {
        read(words, at, |word| match word.text.strip_suffix(ending)? {
            "land" => Some(Filter::Type(Types::LAND)),
            name => Subtype::named(name).map(Filter::Subtype),
        })
    }
}
