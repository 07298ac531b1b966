//! One spelling for a card's name.

use std::ops::RangeInclusive;

use crate::card_text::oracle::BASIC_LANDS;
use crate::card_text::printed;

/// The longest printed name has 141.
const MOST_CHARACTERS: usize = 150;
const APOSTROPHES: [char; 5] = ['’', '‘', '`', '´', 'ʼ'];
const PUNCTUATION: &str = " ',-:/.!?&+\"()_®—–꞉¡¿«»„“”·・･、。，：！？（）「」『』〈〉《》＝～…";
const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// `None` for text that cannot be a name.
pub fn normalize_name(written: &str) -> Option<String> {
    let plain = written.replace(APOSTROPHES, "'").replace('Æ', "Ae").replace('æ', "ae");
    let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    if !could_be_name(&plain) {
        return None;
    }
    let name = with_double_slash(plain);
    Some(printed_name(&name).map_or(name, str::to_owned))
}

fn could_be_name(text: &str) -> bool {
    let is_allowed = |letter: char| {
        letter.is_alphanumeric()
            || PUNCTUATION.contains(letter)
            || COMBINING_ACCENTS.contains(&letter)
    };
    text.starts_with(|first: char| first.is_alphanumeric() || "\"+_¡¿«„“「『".contains(first))
        && text.chars().all(is_allowed)
        && text.chars().any(char::is_alphabetic)
        && text.chars().count() <= MOST_CHARACTERS
}

/// Writes a split card such as `Fire/Ice` as `Fire // Ice`.
fn with_double_slash(name: String) -> String {
    // The few other names with a slash have a colon or a comma too: `Summon: Choco/Mog`.
    if name.contains([':', ',']) && !name.contains(" /") {
        return name;
    }
    let halves: Vec<&str> =
        name.split('/').map(str::trim).filter(|half| !half.is_empty()).collect();
    halves.join(" // ")
}

/// The printed spelling of a built-in card or a basic land, whatever the case of `name`.
fn printed_name(name: &str) -> Option<&'static str> {
    printed::find(name)
        .map(|card| card.name)
        .or_else(|| BASIC_LANDS.into_iter().find(|land| land.eq_ignore_ascii_case(name)))
}
