//! A line that lists a card, such as `SB: 4x Lightning Bolt (M10) 146 [Removal]`.

use super::entry::{Zone, parse_count};
use super::headings::parse_zone;
use super::names::normalize_name;
use crate::card_store::at_hand::is_whole_name;

/// Each begins something that follows a name: a set, a tag, a foil mark or a comment.
const ANNOTATION_MARKS: [char; 6] = ['|', '[', '*', '^', '<', '#'];
const LONGEST_SET_CODE: usize = 8;
/// The limit keeps a line full of brackets from taking quadratic time.
const MOST_BRACKETS_TRIED: usize = 4;

pub struct CardLine {
    pub count: Option<u32>,
    pub name: String,
    /// The zone that the line itself names.
    pub zone: Option<Zone>,
}

/// A line with its count taken off.
struct Counted<'a> {
    count: Option<u32>,
    rest: &'a str,
}

impl CardLine {
    pub fn parse(line: &str) -> Option<Self> {
        let has_sideboard_mark =
            line.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("sb:"));
        let line = if has_sideboard_mark { &line[3..] } else { line };
        let line = without_prefix(line.trim(), &["- ", "* ", "• "]).trim_start();
        let Counted { count, rest } = split_count(line)?;
        let rest = without_leading_set(without_quotes(rest.trim()));
        let name_ends = [rest.find(ANNOTATION_MARKS), find_set_code(rest)];
        let name_end = name_ends.into_iter().flatten().min().unwrap_or(rest.len());
        let (name, annotations) = rest.split_at(name_end);
        let zone =
            if has_sideboard_mark { Some(Zone::Sideboard) } else { annotated_zone(annotations) };
        Some(Self { count, name: normalize_name(name)?, zone })
    }
}

fn without_prefix<'a>(text: &'a str, prefixes: &[&str]) -> &'a str {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text)
}

fn without_quotes(text: &str) -> &str {
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

/// XMage and Workstation put the set first: `[M10:146] Lightning Bolt`.
fn without_leading_set(text: &str) -> &str {
    text.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(text, |(_, rest)| rest)
}

/// Where a code such as `(M10)` begins. Longer words in brackets are part of a name.
fn find_set_code(text: &str) -> Option<usize> {
    let is_code = |inside: &str| {
        inside.len() <= LONGEST_SET_CODE
            && inside.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let mut brackets = text.match_indices('(').map(|(at, _)| at).take(MOST_BRACKETS_TRIED);
    brackets.find(|&at| text[at + 1..].split_once(')').is_some_and(|(inside, _)| is_code(inside)))
}

fn annotated_zone(annotations: &str) -> Option<Zone> {
    let bracketed = annotations.split('[').skip(1).flat_map(|rest| rest.split(']').next());
    let tags = bracketed.flat_map(|tags| tags.split(','));
    // Archidekt's users name their own tags, so only the boards and the commander are zones.
    let tagged = tags
        .filter(|tag| tag.contains("oard") || tag.contains("ommander"))
        .find_map(|tag| parse_zone(tag.split('{').next()?));
    let is_outside_deck = annotations.contains("{noDeck}") || annotations.contains("*CMDR*");
    tagged.or(is_outside_deck.then_some(Zone::Other))
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == ',' || letter == ';'
}

/// `None` if the line begins with a number that is not a count, such as `2.5` or `2,5`.
fn split_count(line: &str) -> Option<Counted<'_>> {
    let (first_word, rest) = line.split_once(is_separator).unwrap_or((line, ""));
    let Some(count) = parse_count(first_word) else {
        let begins_with_digit = first_word.starts_with(|first: char| first.is_ascii_digit());
        return (!begins_with_digit).then(|| split_trailing_count(line));
    };
    let rest = rest.trim_start_matches(is_separator);
    let number_follows = rest.split(is_separator).next().and_then(parse_count).is_some();
    let has_decimal_comma = number_follows && line[first_word.len()..].starts_with(',');
    let rest = without_prefix(rest, &["x ", "X ", "× "]);
    (!has_decimal_comma).then_some(Counted { count: Some(count), rest })
}

/// A name can end in a number, so a last word is a count only after a known name, or with a mark
/// that sets it off: an `x`, a tab, a comma or a semicolon.
fn split_trailing_count(line: &str) -> Counted<'_> {
    let uncounted = Counted { count: None, rest: line };
    let Some((start, last_word)) = line.rsplit_once(is_separator) else { return uncounted };
    let is_set_off = last_word.contains(['x', 'X', '×'])
        || !line[start.len()..].starts_with(' ')
        || start.ends_with([',', ';'])
        || start.ends_with(" x");
    let name = start.trim_end_matches(is_separator).trim_end_matches(" x");
    let count = parse_count(last_word.trim_matches(['(', ')']));
    if count.is_some() && (is_set_off || is_whole_name(name)) {
        Counted { count, rest: name }
    } else {
        uncounted
    }
}
