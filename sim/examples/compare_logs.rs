//! Holds the simulator to the games in folders of `deckpilot match --log`.
//!
//! `cargo run -p deckpilot-sim --example compare_logs -- [CARDS.json] FOLDER...`
//!
//! The file is an array of printed cards, for those that have no written definition. Each
//! difference is a line on stdout: the log, its line, the aspect, the card and what differed.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::path::Path;

use deckpilot_cards::{Catalog, PrintedCard, name_key};
use deckpilot_protocol::{DeckChoice, Request};
use deckpilot_sim::compare::{self, Counts, Decided, Record};
use serde::Deserialize;

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Line {
    request: Option<Request>,
    choice: Option<usize>,
    event: Option<String>,
    #[serde(default)]
    detail: serde_json::Value,
}

fn catalog(path: Option<String>) -> Fallible<Catalog> {
    let Some(path) = path else { return Ok(Catalog::built_in()) };
    let cards: Vec<PrintedCard> = serde_json::from_str(&std::fs::read_to_string(path)?)?;
    let mut by_name = HashMap::new();
    for card in &cards {
        by_name.insert(name_key(&card.name()), card.clone());
        card.faces
            .iter()
            .for_each(|it| _ = by_name.entry(name_key(&it.name)).or_insert_with(|| card.clone()));
    }
    Ok(Catalog::with_store(move |name| by_name.get(&name_key(name)).cloned()))
}

/// The game, and where each of its decisions is.
fn read(logs: [&Path; 2]) -> Fallible<(Record, Vec<String>)> {
    let (mut record, mut placed) = (Record::default(), Vec::new());
    for (seat, log) in logs.into_iter().enumerate() {
        for (index, line) in std::fs::read_to_string(log)?.lines().enumerate() {
            let line: Line = serde_json::from_str(line)?;
            if line.event.as_deref() == Some("game_end")
                && line.detail["outcome"]["winner_slot"] == line.detail["slot"]
            {
                record.winner = Some(seat);
            }
            let Some((request, choice)) = line.request.zip(line.choice) else { continue };
            if let Some(DeckChoice::Counts(deck)) = &request.deck {
                record.decks[seat] = deck.clone();
            }
            let place = format!("{}:{}", log.file_name().unwrap_or_default().display(), index + 1);
            placed.push((Decided { seat, request, choice }, place));
        }
    }
    placed.sort_by_key(|(decided, _)| decided.request.sequence);
    let places;
    (record.decisions, places) = placed.into_iter().unzip();
    Ok((record, places))
}

fn main() -> Fallible<()> {
    let (mut files, folders): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|path| path.ends_with(".json"));
    let catalog = catalog(files.pop())?;
    let folders: Vec<_> = folders.iter().map(std::fs::read_dir).collect::<Result<_, _>>()?;
    let mut games = BTreeMap::new();
    for entry in folders.into_iter().flatten() {
        let path = entry?.path().display().to_string();
        games.extend(
            path.strip_suffix("-a.jsonl").map(|game| (path.clone(), format!("{game}-b.jsonl"))),
        );
    }
    let mut counts = Counts::default();
    for (first, second) in &games {
        let (record, places) = read([first, second].map(Path::new))?;
        for name in record.decks.iter().flat_map(|deck| deck.keys()) {
            if !catalog.describe(name, None).card.is_exact() {
                eprintln!("not exact: {name}");
            }
        }
        let report = compare::game(&catalog, &record);
        for it in report.differences {
            let card = it.card.unwrap_or_default();
            println!("{}\t{:?}\t{card}\t{}", places[it.decision], it.aspect, it.what);
        }
        counts += &report.counts;
    }
    eprintln!("{} games: {}", games.len(), serde_json::to_string(&counts)?);
    Ok(())
}
