//! A command that the release ran, and running it again with this build.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::host::{self, Step};
use crate::models::released_model;
use crate::release::{Release, deckpilot, read_text};
use crate::support::{Finished, Running, bind, run};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    Phase,
    Forge,
}

/// `Run` in `recorder/commands.py` explains the fields.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    pub name: String,
    pub words: Vec<String>,
    pub status: i32,
    pub needs: Option<Engine>,
    variables: BTreeMap<String, String>,
    input: String,
    after: Vec<String>,
    pub script: Vec<Step>,
    pub repeat: bool,
    /// What the release wrote on stdout with `--json`.
    pub reports: Vec<Value>,
    /// What it wrote on stderr with `--log-format json`.
    pub messages: Vec<Value>,
}

impl Run {
    /// Those in a file that need this engine, or none.
    pub fn needing(engine: Option<Engine>, release: &Release, file: &str) -> Vec<Self> {
        let mut runs: Vec<Self> = release.records(file);
        runs.retain(|run| run.needs == engine && run.repeat);
        assert!(!runs.is_empty(), "{release}, {file} has nothing to run");
        runs
    }

    pub fn perform(&self, release: &Release, place: &Path) -> Finished {
        if !self.after.is_empty() {
            let first = run(deckpilot(&self.after).current_dir(place));
            assert_eq!(first.status, Some(0), "{:?}: {}", self.after, first.stderr);
        }
        let (mut listener, port) = bind();
        let fill = |word: &String| {
            if word.contains("{madness}") {
                let folder = released_model(release, "madness");
                return word.replace("{madness}", folder.to_str().unwrap());
            }
            word.replace("{port}", &port.to_string())
        };
        let words: Vec<String> = self.words.iter().map(fill).collect();
        let process = Running::start(deckpilot(&words).envs(&self.variables).current_dir(place));
        if !self.script.is_empty() && !self.words.iter().any(|word| word.contains("{port}")) {
            listener = listen_for_the_host(place);
        }
        let _connection = host::play(&self.script, &listener, &place.join("logs"));
        process.finish(self.input.as_bytes())
    }
}

/// `inputs/host.sh` writes down the port that `match` gave it.
fn listen_for_the_host(place: &Path) -> TcpListener {
    let file = place.join("port");
    host::wait_until("the host is started", || file.exists());
    TcpListener::bind(format!("127.0.0.1:{}", read_text(&file).trim())).unwrap()
}
