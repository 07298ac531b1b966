//! Each command's exit status, the fields of its `--json` report, and those of the logs it writes.

use crate::comparison::{Fields, assert_none};
use crate::logs;
use crate::release::Release;
use crate::run::{Engine, Run};
use crate::support::json_lines;

/// A release refused these only because it lacked the feature. A refusal promises nothing.
const NOW_SUPPORTED: [&str; 1] = ["match rules cogas --engine phase"];

fn faults_of(run: &Run, release: &Release) -> Vec<String> {
    let place = release.workplace();
    let finished = run.perform(release, place.path());
    if finished.status != Some(run.status) {
        let (released, now) = (run.status, finished.status);
        return vec![format!("the status was {released}, and is {now:?}: {}", finished.stderr)];
    }
    let released_logs = release.folder.join("logs").join(&run.name);
    let mut faults = logs::losses(&released_logs, &place.path().join("logs"));
    for (name, released, printed) in
        [("report", &run.reports, &finished.stdout), ("message", &run.messages, &finished.stderr)]
    {
        if !released.is_empty() {
            let now = Fields::of(name, &json_lines(printed));
            faults.extend(Fields::of(name, released).lost_in(&now));
        }
    }
    faults
}

fn run_again(engine: Option<Engine>) {
    for release in Release::all() {
        let mut faults = Vec::new();
        for run in Run::needing(engine, &release, "runs.jsonl") {
            let command = run.words.join(" ");
            if run.status != 0 && NOW_SUPPORTED.contains(&command.as_str()) {
                continue;
            }
            let named = |fault| format!("`deckpilot {command}`: {fault}");
            faults.extend(faults_of(&run, &release).into_iter().map(named));
        }
        assert_none(&faults, format!("commands have changed since {release}"));
    }
}

#[test]
fn commands_keep_their_statuses_and_fields() {
    run_again(None);
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn commands_on_phase_keep_their_statuses_and_fields() {
    run_again(Some(Engine::Phase));
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn commands_on_forge_keep_their_statuses_and_fields() {
    run_again(Some(Engine::Forge));
}
