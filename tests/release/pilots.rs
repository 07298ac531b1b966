//! `rules` and `cogas` are the yardsticks of other pilots, so their answers must never drift.

use std::collections::HashMap;
use std::process::Command;

use serde_json::Value;

use crate::comparison::{ROUNDING, assert_none, changed_values};
use crate::release::{Release, deckpilot};
use crate::support::Running;

/// With a deadline that no busy machine misses.
pub fn serve() -> Command {
    deckpilot(&["serve", "--deadline-ms", "600000"])
}

/// Asks `server` the requests that the release answered in `answers/NAME.jsonl`.
pub fn assert_same_answers(release: &Release, name: &str, server: &mut Command, tolerance: f64) {
    let id_of = |message: &Value| message["id"].as_str().unwrap().to_owned();
    let requests: Vec<Value> = release.records("requests.jsonl.gz");
    let requests: HashMap<_, _> = requests.iter().map(|it| (id_of(it), it)).collect();
    let released: Vec<Value> = release.records(&format!("answers/{name}.jsonl"));
    let lines: String = released.iter().map(|it| format!("{}\n", requests[&id_of(it)])).collect();
    let answers = Running::start(server).finish(lines.as_bytes()).lines();
    assert_eq!(answers.len(), released.len());
    let changes: Vec<String> = (released.iter().zip(&answers))
        .flat_map(|(released, now)| changed_values(&id_of(released), released, now, tolerance))
        .collect();
    assert_none(&changes, format!("{name} answers unlike {release}"));
}

fn check(pilot: &str) {
    for release in Release::all() {
        assert_same_answers(&release, pilot, serve().args(["--pilot", pilot]), ROUNDING);
    }
}

#[test]
fn rules_gives_the_same_answers() {
    check("rules");
}

#[test]
fn cogas_gives_the_same_answers() {
    check("cogas");
}
