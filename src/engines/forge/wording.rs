//! Forge's English, as a pilot gets it.

use crate::card_text::mana::{COLOR_NAMES, COLORS};

/// Such as `green`, for `G` or `Green`.
pub fn color_name(word: &str) -> Option<&'static str> {
    let names = COLOR_NAMES.into_iter().chain(["colorless"]);
    let mut colors = names.zip(COLORS.split_inclusive(|_| true));
    let found = colors.find(|(name, letter)| word == *letter || word.eq_ignore_ascii_case(name));
    found.map(|(name, _)| name)
}

/// Forge writes a card as `Ponder (14)`. The number follows the deck list, so it must not be shown.
pub fn without_ids(words: &str) -> String {
    let mut parts = words.split(" (");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(')').filter(|(inside, _)| inside.parse::<u32>().is_ok()) {
            Some((_, rest)) => plain.push_str(rest),
            None => plain.extend([" (", part]),
        }
    }
    plain
}

/// The text of a mode or of a colour.
pub fn mode_text(label: &str) -> String {
    color_name(label).map_or_else(|| without_ids(label), str::to_owned)
}
