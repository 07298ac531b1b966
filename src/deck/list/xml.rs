//! MTGO's .dek and Cockatrice's .cod.

use roxmltree::{Document, Node};

use super::entry::{Entry, Zone, bad_line, count};
use super::headings::zone;
use super::names::tidy;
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
    let bad = |node: Node| {
        bad_line(document.text_pos_at(node.range().start).row as usize, &text[node.range()])
    };
    cards.map(|node| entry(node).ok_or_else(|| bad(node))).collect()
}

/// The parser recurses into each element, and these formats have only a few that are not empty.
fn may_be_too_deep(text: &str) -> bool {
    let has_end = |tag: &&str| {
        (tag.trim_end().ends_with("/>") && tag.matches('>').count() == 1)
            || tag.starts_with(['/', '?', '!'])
    };
    text.split('<').skip(1).filter(|tag| !has_end(tag)).count() > MOST_ELEMENTS
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
        .map(|attribute| attribute.value())
}

fn entry(card: Node) -> Option<Entry> {
    let zone = match (
        attribute(card, "sideboard"),
        card.parent().filter(|parent| parent.has_tag_name("zone")),
    ) {
        (Some(flag), _) if flag.eq_ignore_ascii_case("true") => Zone::Sideboard,
        (_, Some(parent)) => zone(attribute(parent, "name")?)?,
        _ => Zone::Main,
    };
    let count = count(attribute(card, "quantity").or(attribute(card, "number"))?)?;
    Some(Entry { zone, count, name: tidy(attribute(card, "name")?)? })
}
