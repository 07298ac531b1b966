//! `match --resume` on a journal that a release wrote.

use serde_json::Value;

use crate::comparison::{Fields, ROUNDING, assert_none, changed_values};
use crate::release::{Release, paths_in, read_text};
use crate::run::{Engine, Run};
use crate::support::json_lines;

struct Resumed {
    report: Value,
    journal: String,
    /// One for each of our pilots in each game that was played.
    logs: usize,
}

fn resume(run: &Run, release: &Release, journal: &str, games: usize) -> Resumed {
    let (place, mut run) = (release.workplace(), run.clone());
    let flag = run.words.iter().position(|word| word == "--games").unwrap();
    run.words[flag + 1] = games.to_string();
    run.words.extend(["--log", "logs"].map(String::from));
    let file = place.path().join("journal.jsonl");
    std::fs::write(&file, journal).unwrap();
    let report = run.perform(release, place.path()).report();
    Resumed { report, journal: read_text(&file), logs: paths_in(&place.path().join("logs")).len() }
}

fn check(engine: Option<Engine>) {
    for release in Release::all() {
        for run in Run::needing(engine, &release, "matches.jsonl") {
            let journal = release.text(&format!("journals/{}.jsonl", run.name));
            let lines = json_lines(&journal);
            let games = lines.len() - 1;
            let name = format!("the {} journal of {release}", run.name);

            let mut without_a_host = run.clone();
            without_a_host.script.clear();
            let same = resume(&without_a_host, &release, &journal, games);
            assert_eq!(same.logs, 0, "{name}: a finished game was played again");
            assert_eq!(same.journal, journal, "{name} was rewritten");
            let changes = changed_values("report", &run.reports[0], &same.report, ROUNDING);
            assert_none(&changes, format!("{name} gives another report"));

            // A scripted host plays one game, so that is how many are added.
            let longer = resume(&run, &release, &journal, games + 1);
            assert!((1..=2).contains(&longer.logs), "{name}: {} logs of one game", longer.logs);
            assert_eq!([&longer.report["games"], &longer.report["unfinished"]], [games + 1, 0]);
            let added = json_lines(longer.journal.strip_prefix(&journal).expect(&name));
            assert_eq!(added.iter().map(|line| &line["game"]).collect::<Vec<_>>(), [games]);
            let lost = Fields::of("game", &lines[1..]).lost_in(&Fields::of("game", &added));
            assert_none(&lost, format!("{name} goes on with other fields"));

            let fresh = json_lines(&resume(&run, &release, "", 1).journal);
            let changes = changed_values("header", &lines[0], &fresh[0], ROUNDING);
            assert_none(&changes, format!("a new journal begins unlike {name}"));
        }
    }
}

#[test]
fn a_coworld_journal_gives_the_same_report_and_goes_on() {
    check(None);
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn a_phase_journal_gives_the_same_report_and_goes_on() {
    check(Some(Engine::Phase));
}
