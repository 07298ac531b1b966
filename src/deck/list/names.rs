//! One spelling for a card's name.

use crate::card_text::oracle::BASIC_LANDS;
use crate::card_text::printed;

/// The longest printed name has 141.
const MOST_CHARACTERS: usize = 150;

/// `None` for text that cannot be a name.
pub fn tidy(written: &str) -> Option<String> {
    let plain =
        written.replace(['’', '‘', '`', '´', 'ʼ'], "'").replace('Æ', "Ae").replace('æ', "ae");
    let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_allowed = |letter: char| {
        letter.is_alphanumeric()
            || " ',-:/.!?&+\"()_®—–꞉".contains(letter)
            || ('\u{300}'..='\u{36f}').contains(&letter)
    };
    let begins_well =
        plain.starts_with(|first: char| first.is_alphanumeric() || "\"+_".contains(first));
    if !begins_well
        || !plain.chars().all(is_allowed)
        || !plain.chars().any(char::is_alphabetic)
        || plain.chars().count() > MOST_CHARACTERS
    {
        return None;
    }
    // `Fire/Ice` is a split card. The few names with a slash of their own also have a colon or a comma.
    let is_split = plain.contains(" /") || !plain.contains([':', ',']);
    let halves: Vec<&str> =
        plain.split('/').map(str::trim).filter(|half| !half.is_empty()).collect();
    let name = if is_split { halves.join(" // ") } else { plain };
    Some(printed_name(&name).map_or(name, str::to_owned))
}

pub fn printed_name(name: &str) -> Option<&'static str> {
    printed::find(name)
        .map(|card| card.name)
        .or_else(|| BASIC_LANDS.into_iter().find(|land| land.eq_ignore_ascii_case(name)))
}
