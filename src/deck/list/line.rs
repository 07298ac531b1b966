//! What one line of a text list is: a card, a heading, a comment or nothing.

use super::card_line::CardLine;
use super::entry::{Zone, parse_count};
use super::headings::{Heading, parse_heading};
use crate::card_store::at_hand::is_whole_name;

/// Lines such as `Author: …` or `Name=…` describe the deck.
const METADATA_FIELDS: [&str; 8] =
    ["name", "deck name", "title", "author", "format", "description", "date", "source"];

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    pub kind: LineKind,
}

pub enum LineKind {
    /// Empty, or a rule such as `-----`.
    Blank,
    Comment,
    Heading(Heading),
    Card(CardLine),
    Unreadable,
}

impl<'a> Line<'a> {
    pub fn parse(number: usize, text: &'a str) -> Self {
        // A spreadsheet leaves a separator for each empty cell.
        let trimmed = text.trim().trim_end_matches([',', ';']).trim_end();
        Self { number, text, kind: classify(trimmed) }
    }
}

fn classify(line: &str) -> LineKind {
    if line.chars().all(|letter| "-=_*~ ".contains(letter)) {
        return LineKind::Blank;
    }
    let is_comment = line.starts_with('#') || line.starts_with("//");
    match parse_heading(line) {
        Some(Heading::Notes) if is_comment => return LineKind::Comment,
        Some(heading) => return LineKind::Heading(heading),
        None => {}
    }
    if is_comment || is_metadata(line) {
        return LineKind::Comment;
    }
    if let Some(heading) = bracketed_heading(line) {
        return LineKind::Heading(heading);
    }
    match CardLine::parse(line) {
        Some(card) if card.count.is_some() => LineKind::Card(card),
        _ if is_custom_category(line) => LineKind::Heading(Heading::Category),
        Some(card) => LineKind::Card(card),
        None => LineKind::Unreadable,
    }
}

fn is_metadata(line: &str) -> bool {
    let is_field = |word: &str| METADATA_FIELDS.contains(&word.trim().to_lowercase().as_str());
    let is_xmage_layout = line.starts_with("LAYOUT ");
    is_xmage_layout || line.split_once([':', '=']).is_some_and(|(field, _)| is_field(field))
}

/// A section of a Forge file, such as `[Conspiracy]`. Without the brackets, that is a card.
fn bracketed_heading(line: &str) -> Option<Heading> {
    let inside = line.strip_prefix('[')?.strip_suffix(']')?;
    if inside.contains('[') {
        None
    } else if inside.eq_ignore_ascii_case("conspiracy") {
        Some(Heading::Zone(Zone::Other))
    } else {
        Some(Heading::Category)
    }
}

/// A heading in the user's own words, such as `Card draw:` or `Burn (12)`.
fn is_custom_category(line: &str) -> bool {
    let name_and_count = line.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    line.ends_with(':')
        || name_and_count.is_some_and(|(name, count)| {
            parse_count(count).is_some() && !is_whole_name(name.trim())
        })
}
