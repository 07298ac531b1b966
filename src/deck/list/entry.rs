//! One line or row of a list, whatever its format.

use crate::deck::error::DeckError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Main,
    Sideboard,
    /// Such as a commander, or a maybeboard.
    Other,
}

pub struct Entry {
    pub zone: Zone,
    pub count: u32,
    pub name: String,
    /// From 1.
    pub line: usize,
}

/// What a format's reader finds in a file.
pub struct Contents {
    pub title: Option<String>,
    pub entries: Vec<Entry>,
}

/// A count such as `4`, `4x`, or a spreadsheet's `4.0`.
pub fn parse_count(text: &str) -> Option<u32> {
    let number = text.trim().trim_matches(['x', 'X', '×']);
    let digits = number.strip_suffix(".0").or(number.strip_suffix(".00")).unwrap_or(number);
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    // A count that overflows is refused later, as too many cards.
    is_whole.then(|| digits.parse().unwrap_or(u32::MAX))
}

pub fn bad_line(number: usize, line: &str) -> DeckError {
    DeckError::BadLine(number, line.trim().to_owned())
}
