//! The main decks of a folder of plain lists.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use deckpilot_cards::{Card, definition};

pub struct List {
    pub name: String,
    pub cards: Vec<Arc<Card>>,
}

/// By name. Every card must have a written definition.
pub fn read_lists(folder: &Path) -> Vec<List> {
    let files = fs::read_dir(folder).expect("a folder of lists").flatten().map(|it| it.path());
    let mut files: Vec<_> = files.filter(|path| path.extension() == Some("txt".as_ref())).collect();
    files.sort();
    let copies = |(count, name): (&str, &str)| {
        let card = definition(name).unwrap_or_else(|| panic!("{name} has no definition"));
        vec![card; count.parse().expect("a count")]
    };
    let read = |path: &Path| {
        let text = fs::read_to_string(path).expect("a readable list");
        let cards = text.lines().map_while(|line| line.split_once(' ')).flat_map(copies).collect();
        List { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), cards }
    };
    files.iter().map(|path| read(path)).collect()
}
