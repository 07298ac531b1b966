//! CSV with a header row, with commas, semicolons or tabs.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord};

use super::entry::{Entry, Zone, parse_count};
use super::headings::parse_zone;
use super::names::normalize_name;
use crate::deck::error::DeckError;

/// A title or a note may stand above the header.
const HEADER_WITHIN_LINES: usize = 10;
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
// The titles that each column may have. If a header has several, the first in the list counts.
const NAME_TITLES: [&str; 3] = ["cardname", "card", "name"];
const COUNT_TITLES: [&str; 6] = ["count", "quantity", "qty", "amount", "copies", "quantityx"];
const ZONE_TITLES: [&str; 7] =
    ["sideboard", "sideboarded", "maindeck", "board", "section", "zone", "category"];

/// A list from its header row down.
pub struct Sheet<'a> {
    text: &'a str,
    lines_above: usize,
    delimiter: u8,
    columns: Columns,
}

struct Row {
    /// The line on which it ends, from 1. A quoted cell may span several.
    line: usize,
    cells: Vec<String>,
}

struct Columns {
    name: Column,
    count: Option<Column>,
    zone: Option<Column>,
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    title: &'static str,
}

impl<'a> Sheet<'a> {
    /// `None` if the text has no header row.
    pub fn find(mut text: &'a str) -> Option<Self> {
        for lines_above in 0..HEADER_WITHIN_LINES {
            let line = text.split_inclusive('\n').next()?;
            for delimiter in DELIMITERS {
                if let Some(row) = parse_rows(line, delimiter).first()
                    && let Some(columns) = Columns::from_header(&row.cells)
                {
                    return Some(Self { text, lines_above, delimiter, columns });
                }
            }
            text = &text[line.len()..];
        }
        None
    }

    pub fn entries(&self) -> Result<Vec<Entry>, DeckError> {
        let mut rows = parse_rows(self.text, self.delimiter);
        let header = rows.remove(0).cells;
        let entry = |row: &Row| {
            let line = self.lines_above + row.line;
            let unreadable = |fault| DeckError::BadCell { line, fault, row: row.cells.join(", ") };
            self.columns.entry(&row.cells, &header, line).map_err(unreadable)
        };
        rows.iter().filter(|row| row.lists_a_card(&header)).map(entry).collect()
    }
}

fn parse_rows(text: &str, delimiter: u8) -> Vec<Row> {
    // With a final newline, the reader is on the next line after every row, the last one too.
    let input = text.as_bytes().chain(&b"\n"[..]);
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(input);
    let mut record = StringRecord::new();
    let mut rows = Vec::new();
    // It cannot fail: the input is UTF-8 in memory, and rows may have any length.
    while let Ok(true) = reader.read_record(&mut record) {
        let cells = record.iter().map(|cell| cell.trim().to_owned()).collect();
        rows.push(Row { line: reader.position().line() as usize - 1, cells });
    }
    rows
}

impl Row {
    /// Spreadsheets also have empty rows, totals and repeats of the header.
    fn lists_a_card(&self, header: &[String]) -> bool {
        let is_empty = self.cells.iter().all(String::is_empty);
        let is_total = self.cells.iter().any(|cell| cell.eq_ignore_ascii_case("total"));
        !is_empty && !is_total && self.cells != header
    }
}

impl Columns {
    fn from_header(header: &[String]) -> Option<Self> {
        if header.len() < 2 {
            return None;
        }
        let titles: Vec<String> =
            header.iter().map(|cell| cell.to_lowercase().replace([' ', '_', '-'], "")).collect();
        let find = |wanted: &[&'static str]| {
            wanted.iter().find_map(|&title| {
                let index = titles.iter().position(|found| found == title)?;
                Some(Column { index, title })
            })
        };
        Some(Self {
            name: find(&NAME_TITLES)?,
            count: find(&COUNT_TITLES),
            zone: find(&ZONE_TITLES),
        })
    }

    /// The error ends a sentence about the row.
    fn entry(&self, cells: &[String], header: &[String], line: usize) -> Result<Entry, String> {
        // Extra cells come from an unquoted comma in a name, which would be cut short.
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err("has more cells than the header, so a name may need quotes".into());
        }
        let cell = |column: Column| cells.get(column.index).map_or("", String::as_str);
        let fault = |column: Column, wanted: &str| match (&header[column.index], cell(column)) {
            (title, "") => format!("has an empty `{title:.40}` cell, which should hold {wanted}"),
            (title, text) => {
                format!("has `{text:.40}` in its `{title:.40}` cell, and not {wanted}")
            }
        };
        let zone = self.zone.map_or(Ok(Zone::Main), |column| {
            zone_in_cell(cell(column), column.title).ok_or_else(|| fault(column, "a zone"))
        })?;
        let count = self.count.map_or(Ok(1), |column| {
            parse_count(cell(column)).ok_or_else(|| fault(column, "a number of copies"))
        })?;
        let name = normalize_name(cell(self.name));
        Ok(Entry {
            zone,
            count,
            name: name.ok_or_else(|| fault(self.name, "a card's name"))?,
            line,
        })
    }
}

fn zone_in_cell(cell: &str, column_title: &str) -> Option<Zone> {
    // A yes or a no answers the column's title: "Sideboard?", or else "Main deck?".
    let from_answer = |is_yes: bool| {
        if is_yes == column_title.starts_with("side") { Zone::Sideboard } else { Zone::Main }
    };
    match cell.to_lowercase().as_str() {
        "" | "m" => Some(Zone::Main),
        "s" => Some(Zone::Sideboard),
        "true" | "yes" | "y" | "1" | "x" => Some(from_answer(true)),
        "false" | "no" | "n" | "0" => Some(from_answer(false)),
        // Users name their own categories, so only the boards and the commander are zones.
        word if column_title == "category" => {
            let may_be_zone = word.contains("oard") || word == "commander";
            Some(parse_zone(word).filter(|_| may_be_zone).unwrap_or(Zone::Main))
        }
        word => parse_zone(word),
    }
}
