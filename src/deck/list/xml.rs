//! MTGO's .dek and Cockatrice's .cod.

use roxmltree::{Document, Node};

use super::entry::{Entry, Zone, parse_count};
use super::headings::parse_zone;
use super::names::normalize_name;
use crate::deck::error::DeckError;

const MOST_ELEMENTS: usize = 400;

pub fn read(text: &str) -> Result<Vec<Entry>, DeckError> {
    if may_be_too_deep(text) {
        return Err(DeckError::Xml(format!("it has over {MOST_ELEMENTS} elements with content")));
    }
    let document = Document::parse(text).map_err(|error| DeckError::Xml(error.to_string()))?;
    let cards = document.descendants().filter(|node| {
        ["card", "cards"].iter().any(|tag| node.tag_name().name().eq_ignore_ascii_case(tag))
    });
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let read = |node: Node| {
        let line = 1 + line_ends.partition_point(|end| *end < node.range().start);
        let row = || text[node.range()].to_owned();
        entry(node, line).map_err(|fault| DeckError::BadCell {
            line,
            fault: fault.into(),
            row: row(),
        })
    };
    cards.map(read).collect()
}

/// The parser recurses, so deep nesting would overflow the stack. A real list has only a few
/// elements with content, and their number bounds the depth.
fn may_be_too_deep(text: &str) -> bool {
    let opens_nothing = |tag: &&str| {
        (tag.trim_end().ends_with("/>") && tag.matches('>').count() == 1)
            || tag.starts_with(['/', '?', '!'])
    };
    text.split('<').skip(1).filter(|tag| !opens_nothing(tag)).count() > MOST_ELEMENTS
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
        .map(|attribute| attribute.value())
}

fn entry(card: Node, line: usize) -> Result<Entry, &'static str> {
    let count = attribute(card, "quantity").or(attribute(card, "number"));
    Ok(Entry {
        count: count.and_then(parse_count).ok_or("has a card with no number of copies")?,
        name: attribute(card, "name").and_then(normalize_name).ok_or("has a card with no name")?,
        zone: zone(card).ok_or("has a card in a zone that is not known")?,
        line,
    })
}

/// MTGO marks each card, and Cockatrice puts it inside a `zone` element.
fn zone(card: Node) -> Option<Zone> {
    if attribute(card, "sideboard").is_some_and(|flag| flag.eq_ignore_ascii_case("true")) {
        return Some(Zone::Sideboard);
    }
    match card.parent().filter(|parent| parent.has_tag_name("zone")) {
        Some(parent) => parse_zone(attribute(parent, "name")?),
        None => Some(Zone::Main),
    }
}
