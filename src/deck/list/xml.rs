//! MTGO's .dek and Cockatrice's .cod.

use roxmltree::{Document, Node};

use super::entry::{Entry, Zone, bad_line, parse_count};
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
    let unreadable = |node: Node| {
        let line = document.text_pos_at(node.range().start).row;
        bad_line(line as usize, &text[node.range()])
    };
    cards.map(|node| entry(node).ok_or_else(|| unreadable(node))).collect()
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

fn entry(card: Node) -> Option<Entry> {
    let count = attribute(card, "quantity").or(attribute(card, "number"))?;
    let name = attribute(card, "name")?;
    Some(Entry { zone: zone(card)?, count: parse_count(count)?, name: normalize_name(name)? })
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
