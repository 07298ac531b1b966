//! Lists with a card on each line: Arena, MTGO, Forge, XMage, Apprentice, Workstation, Moxfield, Archidekt and typed ones.

use super::entry::{Entry, Zone, bad_line, count};
use super::headings::{Heading, heading, zone};
use super::names::{printed_name, tidy};
use crate::deck::error::{DeckError, MAX_CARDS};

const FIELDS: [&str; 8] =
    ["name", "deck name", "title", "author", "format", "description", "date", "source"];
const USUAL_SIDEBOARD: u64 = 15;

enum Line {
    Blank,
    Comment,
    Heading(Heading),
    Card(CardLine),
}

struct CardLine {
    count: Option<u32>,
    name: String,
    zone: Option<Zone>,
}

/// The title, if there is one, and the cards.
pub fn read(text: &str) -> Result<(Option<String>, Vec<Entry>), DeckError> {
    let mut lines: Vec<(usize, &str, Option<Line>)> =
        (1..).zip(text.lines()).map(|(number, line)| (number, line, parse(line))).collect();
    let title = title_index(&lines).map(|index| lines.remove(index).1.trim().to_owned());
    let (mut entries, mut part) = (Vec::<Entry>::new(), Heading::Zone(Zone::Main));
    // Where each group of cards begins, and whether a heading does.
    let (mut groups, mut next_group) = (Vec::new(), Some(false));
    for (number, text, line) in lines {
        let has_only_a_sideboard = entries.last().is_some_and(|last| last.zone == Zone::Sideboard)
            && entries.iter().rev().all(|entry| entry.zone != Zone::Main);
        match line {
            Some(Line::Heading(Heading::Category) | Line::Blank) => {
                let is_heading = matches!(line, Some(Line::Heading(_)));
                let leader_is_listed =
                    part == Heading::Leader && (next_group.is_none() || is_heading);
                if leader_is_listed || (has_only_a_sideboard && size(&entries) >= USUAL_SIDEBOARD) {
                    part = Heading::Zone(Zone::Main);
                }
                next_group = Some(is_heading || next_group == Some(true));
            }
            Some(Line::Heading(heading)) => (part, next_group) = (heading, Some(true)),
            Some(Line::Comment) => {}
            Some(Line::Card(card)) if part != Heading::Notes || card.count.is_some() => {
                groups.extend(next_group.take().map(|is_headed| (entries.len(), is_headed)));
                let usual = match part {
                    Heading::Zone(zone) => zone,
                    Heading::Leader => Zone::Other,
                    Heading::Notes | Heading::Category => Zone::Main,
                };
                entries.push(Entry {
                    zone: card.zone.unwrap_or(usual),
                    count: card.count.unwrap_or(1),
                    name: card.name,
                });
                if entries.len() > MAX_CARDS as usize {
                    return Err(DeckError::TooManyCards);
                }
            }
            _ if part == Heading::Notes => {}
            _ => return Err(bad_line(number, text)),
        }
    }
    find_unmarked_sideboard(&mut entries, &groups);
    Ok((title, entries))
}

fn size(entries: &[Entry]) -> u64 {
    entries
        .iter()
        .filter(|entry| entry.zone != Zone::Other)
        .map(|entry| u64::from(entry.count))
        .sum()
}

/// A first line that is no card we know, and has no count although every card has one. A year is no count.
fn title_index(lines: &[(usize, &str, Option<Line>)]) -> Option<usize> {
    let first =
        lines.iter().position(|(.., line)| !matches!(line, Some(Line::Blank | Line::Comment)))?;
    let rest = || lines[first + 1..].iter().map(|(.., line)| line);
    let is_uncounted =
        |line: &Option<Line>| matches!(line, Some(Line::Card(CardLine { count: None, .. })));
    let comes_before_a_heading = matches!(
        rest().find(|line| !matches!(line, Some(Line::Blank))),
        Some(Some(Line::Heading(Heading::Notes | Heading::Zone(Zone::Main))))
    );
    let may_be_title = match &lines[first] {
        (.., Some(Line::Card(card))) => {
            printed_name(&card.name).is_none()
                && card.count.is_none_or(|year| (1993..2100).contains(&year))
        }
        (_, text, None) => {
            !text.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '-')
        }
        _ => false,
    };
    (may_be_title
        && (comes_before_a_heading || !rest().any(is_uncounted))
        && rest().next().is_some())
    .then_some(first)
}

/// Without any other mark, a blank line sets off a sideboard where the sizes leave no doubt of it.
fn find_unmarked_sideboard(entries: &mut [Entry], groups: &[(usize, bool)]) {
    let [.., _, (start, false)] = *groups else { return };
    if entries.iter().any(|entry| entry.zone == Zone::Sideboard) {
        return;
    }
    let (before, last) = entries.split_at_mut(start);
    let sideboard = match (size(before), size(last), groups.len()) {
        (before, last, _) if before + last == 60 => return,
        (40 | 60, _, 2) | (40.., ..=USUAL_SIDEBOARD, 2) | (40 | 60.., ..=USUAL_SIDEBOARD, _) => {
            last
        }
        (..=USUAL_SIDEBOARD, 60.., 2) => before,
        _ => return,
    };
    sideboard
        .iter_mut()
        .filter(|entry| entry.zone == Zone::Main)
        .for_each(|entry| entry.zone = Zone::Sideboard);
}

/// `None` if it cannot be read.
fn parse(line: &str) -> Option<Line> {
    let line = line.trim().trim_end_matches([',', ';']).trim_end();
    if !line.chars().any(|letter| !"-=_*~ ".contains(letter)) {
        return Some(Line::Blank);
    }
    let is_comment = line.starts_with('#') || line.starts_with("//");
    let field = line
        .split_once([':', '='])
        .filter(|(field, _)| FIELDS.contains(&&*field.trim().to_lowercase()));
    let card = card(line);
    // Conspiracy is a card, and a heading only in a Forge file's brackets.
    let bracketed = line
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .filter(|inside| !inside.contains('['));
    match heading(line) {
        Some(Heading::Notes) if is_comment => Some(Line::Comment),
        Some(heading) => Some(Line::Heading(heading)),
        None if is_comment || field.is_some() || line.starts_with("LAYOUT ") => Some(Line::Comment),
        None if bracketed.is_some_and(|inside| inside.eq_ignore_ascii_case("conspiracy")) => {
            Some(Line::Heading(Heading::Zone(Zone::Other)))
        }
        None if bracketed.is_some() => Some(Line::Heading(Heading::Category)),
        None if card.as_ref().is_none_or(|card| card.count.is_none()) && is_own_category(line) => {
            Some(Line::Heading(Heading::Category))
        }
        None => card.map(Line::Card),
    }
}

/// Such as `Card draw:` or `Burn (12)`.
fn is_own_category(line: &str) -> bool {
    let counted = line.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    line.ends_with(':')
        || counted.is_some_and(|(name, number)| {
            count(number).is_some() && printed_name(name.trim()).is_none()
        })
}

fn card(line: &str) -> Option<CardLine> {
    let sideboarded =
        line.get(..3).filter(|start| start.eq_ignore_ascii_case("sb:")).map(|_| &line[3..]);
    let line = sideboarded.unwrap_or(line).trim();
    let line = ["- ", "* ", "• "]
        .iter()
        .find_map(|bullet| line.strip_prefix(bullet))
        .unwrap_or(line)
        .trim_start();
    let (copies, rest) = split_count(line)?;
    let rest = rest.trim();
    let rest = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(rest);
    // XMage and Workstation put the set first.
    let rest =
        rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(rest, |(_, rest)| rest);
    let ends = [rest.find(['|', '[', '*', '^', '<', '#']), set_code(rest)];
    let (name, marks) = rest.split_at(ends.into_iter().flatten().min().unwrap_or(rest.len()));
    let tags = marks
        .split('[')
        .skip(1)
        .flat_map(|tags| tags.split(']').next())
        .flat_map(|tags| tags.split(','));
    // Archidekt's categories are the user's own, so only its three zones count.
    let named = tags
        .filter(|tag| tag.contains("oard") || tag.contains("ommander"))
        .find_map(|tag| zone(tag.split('{').next()?));
    let unplayed = (marks.contains("{noDeck}") || marks.contains("*CMDR*")).then_some(Zone::Other);
    Some(CardLine {
        count: copies,
        name: tidy(name)?,
        zone: sideboarded.map(|_| Zone::Sideboard).or(named).or(unplayed),
    })
}

/// The count may come first, or last after an `x` or a separator. `None` for a number that is no count.
fn split_count(line: &str) -> Option<(Option<u32>, &str)> {
    let separates = |letter: char| letter.is_whitespace() || letter == ',' || letter == ';';
    let (first, rest) = line.split_once(separates).unwrap_or((line, ""));
    if let Some(copies) = count(first) {
        let rest = rest.trim_start_matches(separates);
        let is_fraction = rest.split(separates).next().is_some_and(|word| count(word).is_some())
            && line[first.len()..].starts_with(',');
        return (!is_fraction).then(|| {
            (
                Some(copies),
                ["x ", "X ", "× "]
                    .iter()
                    .find_map(|times| rest.strip_prefix(times))
                    .unwrap_or(rest),
            )
        });
    }
    if first.starts_with(|digit: char| digit.is_ascii_digit()) {
        return None;
    }
    let Some((start, last)) = line.rsplit_once(separates) else { return Some((None, line)) };
    let is_marked = last.contains(['x', 'X', '×'])
        || !line[start.len()..].starts_with(' ')
        || start.ends_with([',', ';'])
        || start.ends_with(" x");
    let name = start.trim_end_matches(separates).trim_end_matches(" x");
    Some(match count(last.trim_matches(['(', ')'])) {
        Some(copies) if is_marked || printed_name(name).is_some() => (Some(copies), name),
        _ => (None, line),
    })
}

/// Where a code such as `(M10)` begins. Longer words in brackets are part of a name.
fn set_code(text: &str) -> Option<usize> {
    let is_code = |inside: &str| {
        inside.len() <= 8
            && inside.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    text.match_indices('(')
        .map(|(at, _)| at)
        .take(4)
        .find(|&at| text[at + 1..].split_once(')').is_some_and(|(inside, _)| is_code(inside)))
}
