//! Reads a deck list as any common program saves it, or as a person types it.
//!
//! The format is told from the content, never from the file's name.

mod card_line;
mod entry;
mod headings;
mod line;
mod names;
mod rows;
mod spellings;
mod text;
mod xml;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{UTF_8, WINDOWS_1252};
use serde::Serialize;

use self::entry::{Contents, Entry, Zone};
pub use self::names::normalize_name;
use self::rows::Sheet;
use super::error::{DeckError, MAX_CARDS, MAX_FILE_BYTES};

/// A byte-order mark in mid-file, a zero-width space, and the end-of-file mark of DOS.
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{1a}'];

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
    #[serde(skip)]
    pub lines: Lines,
}

/// Where the main deck stands in the text. It is no part of what a list is.
#[derive(Debug, Default)]
pub struct Lines {
    pub first_of_each_card: BTreeMap<String, usize>,
    pub of_main_deck: BTreeSet<usize>,
}

impl PartialEq for Lines {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl List {
    /// `-` is standard input.
    pub fn open(path: &str) -> Result<Self, DeckError> {
        let bytes =
            read_bytes(path).map_err(|error| DeckError::Unreadable(path.to_owned(), error))?;
        let list = Self::read(&bytes)?;
        if let Some(title) = &list.title {
            tracing::info!(
                "`{title:.80}` is taken for the deck's name. If it is a card, give it a count"
            );
        }
        Ok(list)
    }

    pub fn read(bytes: &[u8]) -> Result<Self, DeckError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(DeckError::TooLarge);
        }
        let text = tidy(&decode(bytes));
        if text.contains('\0') {
            return Err(DeckError::NotText);
        }
        let contents = if text.trim_start().starts_with('<') {
            Contents { title: None, entries: xml::read(text.trim_start())? }
        } else if let Some(sheet) = Sheet::find(&text) {
            Contents { title: None, entries: sheet.entries()? }
        } else {
            text::read(&text)?
        };
        Self::from_contents(contents)
    }

    fn from_contents(Contents { title, mut entries }: Contents) -> Result<Self, DeckError> {
        let total: u64 = entries.iter().map(|entry| u64::from(entry.count)).sum();
        if total > MAX_CARDS.into() {
            return Err(DeckError::TooManyCards);
        }
        let mut list = Self { title, ..Self::default() };
        entries.retain(|entry| entry.count > 0);
        spellings::unify(&mut entries);
        for Entry { zone, count, name, line } in entries {
            if zone == Zone::Main {
                list.lines.first_of_each_card.entry(name.clone()).or_insert(line);
                list.lines.of_main_deck.insert(line);
            }
            let counts = match zone {
                Zone::Main => &mut list.main,
                Zone::Sideboard => &mut list.sideboard,
                Zone::Other => &mut list.other,
            };
            *counts.entry(name).or_default() += count;
        }
        if list.main.is_empty() { Err(DeckError::Empty) } else { Ok(list) }
    }
}

/// Stops one byte past the limit, which is enough to refuse a file that never ends.
fn read_bytes(path: &str) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A byte-order mark overrides the encoding chosen here, which is how UTF-16 is read.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = encoding.decode(bytes);
    text
}

/// Ends every line with `\n`, and drops characters that nobody sees.
fn tidy(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace(INVISIBLE, "")
}

#[cfg(test)]
mod tests;
