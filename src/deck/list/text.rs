//! Lists with a card on each line: Arena, MTGO, Forge, XMage, Apprentice, Workstation, Moxfield,
//! Archidekt and typed ones.

use std::ops::Range;

use super::card_line::CardLine;
use super::entry::{Contents, Entry, Zone, bad_line};
use super::headings::Heading;
use super::line::{Line, LineKind};
use crate::card_store::at_hand::is_whole_name;
use crate::deck::error::{DeckError, MAX_CARDS};

const USUAL_SIDEBOARD: u64 = 15;
/// A title may begin with a year, which looks like a count.
const YEARS: Range<u32> = 1993..2100;

pub fn read(text: &str) -> Result<Contents, DeckError> {
    let mut lines: Vec<Line> =
        (1..).zip(text.lines()).map(|(number, text)| Line::parse(number, text)).collect();
    blank_unknown_headings(&mut lines);
    let title = title_index(&lines).map(|index| lines.remove(index).text.trim().to_owned());
    let mut reader = Reader {
        entries: Vec::new(),
        groups: Vec::new(),
        section: Heading::Zone(Zone::Main),
        place: Place::AfterBlank,
    };
    for line in lines {
        reader.read(line)?;
    }
    mark_implied_sideboard(&mut reader.entries, &reader.groups);
    Ok(Contents { title, entries: reader.entries })
}

/// Follows the headings and blank lines, to give each card its zone.
struct Reader {
    entries: Vec<Entry>,
    groups: Vec<Group>,
    /// The heading in force. It is never a category.
    section: Heading,
    place: Place,
}

/// A run of cards with no blank line or heading among them.
#[derive(Clone, Copy)]
struct Group {
    first_entry: usize,
    has_heading: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    InGroup,
    /// Between groups, with no heading since the last card.
    AfterBlank,
    AfterHeading,
}

impl Reader {
    fn read(&mut self, line: Line) -> Result<(), DeckError> {
        let is_in_notes = self.section == Heading::Notes;
        match line.kind {
            LineKind::Comment => {}
            LineKind::Blank => {
                let has_listed_cards = self.place == Place::InGroup;
                self.return_to_main_deck_if_due(has_listed_cards);
                if has_listed_cards {
                    self.place = Place::AfterBlank;
                }
            }
            LineKind::Heading(heading) => {
                match heading {
                    Heading::Category => self.return_to_main_deck_if_due(true),
                    _ => self.section = heading,
                }
                self.place = Place::AfterHeading;
            }
            // Among notes, only a count tells a card from prose.
            LineKind::Card(card) if !is_in_notes || card.count.is_some() => {
                self.add(card, line.number)?
            }
            _ if is_in_notes => {}
            _ => return Err(bad_line(line.number, line.text)),
        }
        Ok(())
    }

    /// After a commander, or a whole sideboard at the top, the main deck often has no heading.
    fn return_to_main_deck_if_due(&mut self, ends_commanders: bool) {
        let commanders_are_over = ends_commanders && self.section == Heading::Commander;
        if commanders_are_over || self.has_only_a_whole_sideboard() {
            self.section = Heading::Zone(Zone::Main);
        }
    }

    fn has_only_a_whole_sideboard(&self) -> bool {
        self.entries.last().is_some_and(|last| last.zone == Zone::Sideboard)
            && self.entries.iter().rev().all(|entry| entry.zone != Zone::Main)
            && size(&self.entries) >= USUAL_SIDEBOARD
    }

    fn add(&mut self, card: CardLine, line: usize) -> Result<(), DeckError> {
        if self.place != Place::InGroup {
            let has_heading = self.place == Place::AfterHeading;
            self.groups.push(Group { first_entry: self.entries.len(), has_heading });
            self.place = Place::InGroup;
        }
        let zone = card.zone.or(self.section.zone()).unwrap_or(Zone::Main);
        self.entries.push(Entry { zone, count: card.count.unwrap_or(1), name: card.name, line });
        if self.entries.len() > MAX_CARDS as usize { Err(DeckError::TooManyCards) } else { Ok(()) }
    }
}

/// The number of cards in the main deck and the sideboard.
fn size(entries: &[Entry]) -> u64 {
    let played = entries.iter().filter(|entry| entry.zone != Zone::Other);
    played.map(|entry| u64::from(entry.count)).sum()
}

/// Arena gives every card a count and a set. In such a list, a later line with neither that begins
/// a group is a heading in some language, and the sizes of the groups tell the zones.
fn blank_unknown_headings(lines: &mut [Line]) {
    let is_counted = |line: &Line| matches!(&line.kind, LineKind::Card(it) if it.count.is_some());
    let has_set = |line: &Line| line.text.rsplit(' ').nth(1).is_some_and(|it| it.ends_with(')'));
    if !lines.iter().filter(|line| is_counted(line)).all(has_set) {
        return;
    }
    let first_card = lines.iter().position(is_counted).unwrap_or(lines.len());
    for index in first_card + 1..lines.len().saturating_sub(1) {
        if matches!(lines[index - 1].kind, LineKind::Blank)
            && is_counted(&lines[index + 1])
            && matches!(&lines[index].kind, LineKind::Card(it) if it.count.is_none() && !is_whole_name(&it.name))
        {
            lines[index].kind = LineKind::Blank;
        }
    }
}

/// The first line is a title if it does not look like a card, and either the deck's own heading
/// follows it or every other card has a count.
fn title_index(lines: &[Line]) -> Option<usize> {
    let first =
        lines.iter().position(|line| !matches!(line.kind, LineKind::Blank | LineKind::Comment))?;
    let rest = &lines[first + 1..];
    if rest.is_empty() || !may_be_title(&lines[first], rest) {
        return None;
    }
    let kinds = || rest.iter().map(|line| &line.kind);
    let heading_follows = matches!(
        kinds().find(|kind| !matches!(kind, LineKind::Blank)),
        Some(LineKind::Heading(Heading::Notes | Heading::Zone(Zone::Main)))
    );
    let lacks_count = |kind| matches!(kind, &LineKind::Card(CardLine { count: None, .. }));
    (heading_follows || !kinds().any(lacks_count)).then_some(first)
}

fn may_be_title(line: &Line, rest: &[Line]) -> bool {
    match &line.kind {
        LineKind::Card(card) => {
            // Many a deck is named for a card, which the whole list then has with its count.
            let counted = rest.iter().filter_map(|line| match &line.kind {
                LineKind::Card(other) => Some((&other.name, other.count?)),
                _ => None,
            });
            let is_named_for_it =
                counted.clone().any(|(name, copies)| *name == card.name && copies >= 4)
                    && counted.map(|(_, copies)| u64::from(copies)).sum::<u64>() >= 60;
            (is_named_for_it || !is_whole_name(&card.name))
                && card.count.is_none_or(|count| YEARS.contains(&count))
        }
        // A line that begins like a number is a mistyped card, which the user should hear of.
        LineKind::Unreadable => !line
            .text
            .trim_start()
            .starts_with(|first: char| first.is_ascii_digit() || first == '-'),
        _ => false,
    }
}

/// In a list that marks no sideboard, a blank line before the last group sets one off, if the
/// sizes on both sides of it are those of a deck and a sideboard.
fn mark_implied_sideboard(entries: &mut [Entry], groups: &[Group]) {
    let [.., _, last_group] = *groups else { return };
    if last_group.has_heading || entries.iter().any(|entry| entry.zone == Zone::Sideboard) {
        return;
    }
    let (before, last) = entries.split_at_mut(last_group.first_entry);
    let has_two_groups = groups.len() == 2;
    let sideboard = match (size(before), size(last)) {
        (before, last) if before + last == 60 => return,
        (40 | 60.., ..=USUAL_SIDEBOARD) => last,
        (40 | 60, _) | (40.., ..=USUAL_SIDEBOARD) if has_two_groups => last,
        (..=USUAL_SIDEBOARD, 60..) if has_two_groups => before,
        _ => return,
    };
    for entry in sideboard.iter_mut().filter(|entry| entry.zone == Zone::Main) {
        entry.zone = Zone::Sideboard;
    }
}
