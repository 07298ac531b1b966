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
}

/// A count such as `4`, `4x`, or a spreadsheet's `4.0`. One too large to hold is over the limit anyway.
pub fn count(text: &str) -> Option<u32> {
    let digits = text.trim().trim_matches(['x', 'X', '×']);
    let digits =
        [".0", ".00"].iter().find_map(|zeros| digits.strip_suffix(zeros)).unwrap_or(digits);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(u32::MAX))
}

pub fn bad_line(number: usize, line: &str) -> DeckError {
    DeckError::BadLine(number, line.trim().to_owned())
}
