//! CSV with a header row, with commas, semicolons or tabs.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::entry::{Entry, Zone, bad_line, count};
use super::headings::zone;
use super::names::tidy;
use crate::deck::error::DeckError;

/// A title or a note may stand above the header.
const HEADER_WITHIN_LINES: usize = 10;
const NAMES: [&str; 3] = ["cardname", "card", "name"];
const COUNTS: [&str; 6] = ["count", "quantity", "qty", "amount", "copies", "quantityx"];
const ZONES: [&str; 7] =
    ["sideboard", "sideboarded", "maindeck", "board", "section", "zone", "category"];

struct Columns {
    name: usize,
    count: Option<usize>,
    zone: Option<(usize, &'static str)>,
}

/// `None` if there is no header.
pub fn read(text: &str) -> Option<Result<Vec<Entry>, DeckError>> {
    let starts = text
        .split_inclusive('\n')
        .scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)));
    let (skipped, start, delimiter, columns) =
        starts.take(HEADER_WITHIN_LINES).enumerate().find_map(|(skipped, (start, line))| {
            b",;\t".iter().find_map(|&delimiter| {
                Some((
                    skipped,
                    start,
                    delimiter,
                    Columns::of(&records(line, delimiter).first()?.1)?,
                ))
            })
        })?;
    let mut rows = records(&text[start..], delimiter);
    let header = rows.remove(0).1;
    rows.retain(|(_, cells)| *cells != header && cells.iter().any(|cell| !cell.is_empty()));
    let entry = |(line, cells): &(usize, Vec<String>)| {
        columns
            .entry(cells, header.len())
            .ok_or_else(|| bad_line(skipped + line, &cells.join(", ")))
    };
    Some(
        rows.iter()
            .filter(|(_, cells)| !cells.iter().any(|cell| cell.eq_ignore_ascii_case("total")))
            .map(entry)
            .collect(),
    )
}

/// Each with the number of the line on which it ends.
fn records(text: &str, delimiter: u8) -> Vec<(usize, Vec<String>)> {
    let (mut reader, mut input) =
        (ReaderBuilder::new().delimiter(delimiter).build(), text.as_bytes());
    let (mut records, mut cells, mut cell, mut length) =
        (Vec::new(), Vec::new(), vec![0; text.len() + 1], 0);
    loop {
        let (result, read, written) = reader.read_field(input, &mut cell[length..]);
        let line = reader.line() as usize - usize::from(input[..read].ends_with(b"\n"));
        (input, length) = (&input[read..], length + written);
        match result {
            ReadFieldResult::Field { record_end } => {
                cells.push(
                    String::from_utf8_lossy(&cell[..std::mem::take(&mut length)]).trim().to_owned(),
                );
                records.extend(record_end.then(|| (line, std::mem::take(&mut cells))));
            }
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::OutputFull | ReadFieldResult::End => return records,
        }
    }
}

impl Columns {
    fn of(header: &[String]) -> Option<Self> {
        let words: Vec<String> =
            header.iter().map(|cell| cell.to_lowercase().replace([' ', '_', '-'], "")).collect();
        let find = |wanted: &[&'static str]| {
            wanted
                .iter()
                .find_map(|&word| Some((words.iter().position(|cell| cell == word)?, word)))
        };
        let columns = Self {
            name: find(&NAMES)?.0,
            count: find(&COUNTS).map(|(index, _)| index),
            zone: find(&ZONES),
        };
        (header.len() > 1).then_some(columns)
    }

    /// A row with more cells than the header has a name with an unquoted comma, and would be misread.
    fn entry(&self, cells: &[String], width: usize) -> Option<Entry> {
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return None;
        }
        let (heading, cell) = self.zone.map_or(("", String::new()), |(index, heading)| {
            (heading, cells.get(index).map_or(String::new(), |cell| cell.to_lowercase()))
        });
        let is_side_column = heading.starts_with("side");
        let zone = match cell.as_str() {
            "" | "m" => Zone::Main,
            "s" => Zone::Sideboard,
            "true" | "yes" | "y" | "1" | "x" => {
                [Zone::Main, Zone::Sideboard][usize::from(is_side_column)]
            }
            "false" | "no" | "n" | "0" => {
                [Zone::Sideboard, Zone::Main][usize::from(is_side_column)]
            }
            word if heading == "category" => zone(word)
                .filter(|_| word.contains("oard") || word == "commander")
                .unwrap_or(Zone::Main),
            word => zone(word)?,
        };
        let count = self.count.map_or(Some(1), |index| count(cells.get(index)?))?;
        Some(Entry { zone, count, name: tidy(cells.get(self.name)?)? })
    }
}
