//! Game logs: a release's still open, and this build's have all of their fields.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::comparison::{Fields, ROUNDING, assert_none, changed_values};
use crate::release::{Release, deckpilot, file_name, paths_in, read_text};
use crate::support::{json_lines, run};

#[derive(Deserialize)]
struct Audit {
    log: String,
    status: i32,
    report: Value,
}

#[test]
fn a_released_log_is_audited_with_the_same_result() {
    for release in Release::all() {
        let audits: Vec<Audit> = release.records("audits.jsonl");
        let folders = paths_in(&release.folder.join("logs"));
        assert_eq!(audits.len(), folders.iter().flat_map(|folder| paths_in(folder)).count());
        let (place, mut faults) = (release.workplace(), Vec::new());
        for Audit { log, status, report } in audits {
            std::fs::write(place.path().join("game.jsonl"), release.text(&log)).unwrap();
            let now = run(deckpilot(&["audit", "--json", "game.jsonl"]).current_dir(&place));
            assert_eq!(now.status, Some(status), "{release}, {log}: {}", now.stderr);
            faults.extend(changed_values(&log, &report, &json_lines(&now.stdout)[0], ROUNDING));
        }
        assert_none(&faults, format!("the logs of {release} are read differently"));
    }
}

/// The files and fields in a release's folder of logs that this build's folder lacks.
pub fn losses(released: &Path, now: &Path) -> Vec<String> {
    let [released, now] = [released, now].map(logs_in);
    let names: Vec<String> = now.iter().map(|log| timeless_name(log)).collect();
    let unwritten = released.iter().map(|log| timeless_name(log)).filter(|it| !names.contains(it));
    let mut faults: Vec<String> = unwritten.map(|name| format!("no {name} is written")).collect();
    faults.extend(fields_of(&released).lost_in(&fields_of(&now)));
    faults
}

fn logs_in(folder: &Path) -> Vec<PathBuf> {
    paths_in(folder).into_iter().filter(|path| file_name(path).contains(".jsonl")).collect()
}

/// `serve-TIME.jsonl` for `serve-1700000000000.jsonl.gz`.
fn timeless_name(log: &Path) -> String {
    const DIGITS_OF_A_TIME: usize = 13;
    let name = file_name(log).trim_end_matches(".gz");
    let mut numbers = name.split(|letter: char| !letter.is_ascii_digit());
    let time = numbers.find(|number| number.len() == DIGITS_OF_A_TIME);
    time.map_or(name.to_owned(), |time| name.replace(time, "TIME"))
}

/// Each type of entry, each event and each direction of a frame has fields of its own.
fn fields_of(logs: &[PathBuf]) -> Fields {
    let mut fields = Fields::default();
    for mut entry in logs.iter().flat_map(|log| json_lines(&read_text(log))) {
        let words = ["type", "event", "dir"].into_iter().filter_map(|field| entry[field].as_str());
        let kind = format!("log v{} {}", entry["version"], words.collect::<Vec<_>>().join(" "));
        // What is inside a frame is the engine's business.
        if let Some(frame) = entry.get_mut("frame").and_then(Value::as_object_mut) {
            frame.clear();
        }
        fields.add(&kind, &entry);
    }
    fields
}
