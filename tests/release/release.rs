//! A pinned release's folder of fixtures.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::support;

/// These say where things are installed. Any other would stand for a flag.
const INSTALLATION_VARIABLES: [&str; 3] = ["DECKPILOT_PHASE", "DECKPILOT_FORGE", "DECKPILOT_NODE"];

pub struct Release {
    pub folder: PathBuf,
}

impl Release {
    pub fn all() -> Vec<Self> {
        let folders = paths_in(&support::in_checkout("tests/release")).into_iter();
        let releases: Vec<_> = folders
            .filter(|folder| folder.is_dir() && !folder.ends_with("recorder"))
            .map(|folder| Self { folder })
            .collect();
        assert!(!releases.is_empty(), "no release is pinned");
        releases
    }

    pub fn text(&self, file: &str) -> String {
        read_text(&self.folder.join(file))
    }

    /// The lines of a JSON Lines file. There is at least one, so a loop over them tests something.
    pub fn records<Record: DeserializeOwned>(&self, file: &str) -> Vec<Record> {
        let parse = |line| {
            serde_json::from_str(line).unwrap_or_else(|error| panic!("{self}, {file}: {error}"))
        };
        let text = self.text(file);
        let records: Vec<Record> = text.lines().map(parse).collect();
        assert!(!records.is_empty(), "{self}, {file} is empty");
        records
    }

    /// A folder to run in, with the inputs that the release's commands name.
    pub fn workplace(&self) -> TempDir {
        let place = tempfile::tempdir().unwrap();
        // A link, since a script that was just written may be too busy to run (ETXTBSY).
        std::os::unix::fs::symlink(self.folder.join("inputs"), place.path().join("inputs"))
            .unwrap();
        place
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "release {}", file_name(&self.folder))
    }
}

/// This build, with no settings from the environment of the tests.
pub fn deckpilot(words: &[impl AsRef<str>]) -> Command {
    let mut command = support::deckpilot(&words.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let is_setting = name.starts_with("DECKPILOT_") || name.starts_with("COGAME_");
        if is_setting && !INSTALLATION_VARIABLES.contains(&name.as_str()) {
            command.env_remove(name);
        }
    }
    command
}

/// Sorted. A folder that does not exist has none.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap()
}

/// Plain or gzipped.
pub fn read_text(path: &Path) -> String {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    if path.extension().is_some_and(|extension| extension == "gz") {
        let mut text = String::new();
        GzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
        return text;
    }
    String::from_utf8(bytes).unwrap()
}
