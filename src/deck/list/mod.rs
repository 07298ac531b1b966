//! Reads a deck list as any common program saves it, or as a person types it. The content tells the format.

mod entry;
mod headings;
mod names;
mod rows;
mod text;
mod xml;

use std::collections::BTreeMap;
use std::io::Read;

use encoding_rs::{UTF_8, WINDOWS_1252};
use serde::Serialize;

use self::entry::Entry;
use super::error::{DeckError, MAX_CARDS, MAX_FILE_BYTES};

/// Card name to count, in each zone.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct List {
    pub main: BTreeMap<String, u32>,
    pub sideboard: BTreeMap<String, u32>,
    /// Commanders, companions and maybeboards, which are not played.
    pub other: BTreeMap<String, u32>,
    /// A first line that was taken for the deck's name.
    #[serde(skip)]
    pub title: Option<String>,
}

impl List {
    /// `-` is standard input.
    pub fn open(path: &str) -> Result<Self, DeckError> {
        let mut bytes = Vec::new();
        let mut read =
            |source: &mut dyn Read| source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        let outcome = if path == "-" {
            read(&mut std::io::stdin())
        } else {
            std::fs::File::open(path).and_then(|mut file| read(&mut file))
        };
        outcome.map_err(|error| DeckError::Unreadable(path.to_owned(), error))?;
        let list = Self::read(&bytes)?;
        list.title.iter().for_each(|title| {
            tracing::info!(
                "`{title:.80}` is taken for the deck's name. If it is a card, give it a count"
            )
        });
        Ok(list)
    }

    pub fn read(bytes: &[u8]) -> Result<Self, DeckError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(DeckError::TooLarge);
        }
        // A byte-order mark overrides either.
        let encoding = if std::str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let text = encoding
            .decode(bytes)
            .0
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
        if text.contains('\0') {
            return Err(DeckError::NotText);
        }
        let (title, entries) = match rows::read(&text) {
            _ if text.trim_start().starts_with('<') => (None, xml::read(text.trim_start())?),
            Some(entries) => (None, entries?),
            None => text::read(&text)?,
        };
        Ok(Self { title, ..Self::of(entries)? })
    }

    fn of(entries: Vec<Entry>) -> Result<Self, DeckError> {
        if entries.iter().map(|entry| u64::from(entry.count)).sum::<u64>() > MAX_CARDS.into() {
            return Err(DeckError::TooManyCards);
        }
        let (mut list, mut spellings) = (Self::default(), BTreeMap::new());
        for Entry { zone, count, name } in entries.into_iter().filter(|entry| entry.count > 0) {
            let name = spellings.entry(name.to_lowercase()).or_insert(name).clone();
            *[&mut list.main, &mut list.sideboard, &mut list.other][zone as usize]
                .entry(name)
                .or_default() += count;
        }
        if list.main.is_empty() { Err(DeckError::Empty) } else { Ok(list) }
    }
}

#[cfg(test)]
mod tests;
