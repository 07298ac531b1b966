//! The games of a match as they finish, so that an interrupted one can go on.
//!
//! `docs/matches.md` has the format.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::schedule::GameResult;
use crate::daemon::pilot_name::{OUTSIDE_BOT, outside_bot_name};
use crate::output::{excerpt, safe_json};

const JOURNAL_VERSION: u32 = 1;

#[derive(Default)]
pub struct Journal {
    file: Option<File>,
    games: BTreeMap<u64, GameResult>,
}

impl Journal {
    /// A file that is about another match, or is no journal, is left as it is.
    pub fn open(path: &Path, settings: &Value) -> Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        file.try_lock().context("another match is using it")?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let Some(first) = text.lines().next() else {
            write_line(&mut file, &json!({"version": JOURNAL_VERSION, "match": settings}))?;
            return Ok(Self { file: Some(file), games: BTreeMap::new() });
        };
        // The header was written without secrets, and so is compared without them.
        let settings: Value = serde_json::from_str(&safe_json(settings.to_string()))?;
        let mut header: Value = serde_json::from_str(first).unwrap_or_default();
        if header["version"] != JOURNAL_VERSION
            || !header["match"].is_object()
            || !text.contains('\n')
        {
            bail!("it is not a match journal of version {JOURNAL_VERSION}");
        }
        if header["match"]["pilots"] != settings["pilots"] {
            shorten_bot_names(&mut header["match"]["pilots"]);
        }
        // A setting at its default may be left out on either side.
        let both = [&settings, &header["match"]].into_iter().filter_map(Value::as_object);
        let mut fields = both.flat_map(|settings| settings.keys());
        if let Some(field) = fields.find(|field| header["match"][field] != settings[field]) {
            bail!("it is of a match with other {field}: {}", excerpt(&header["match"][field], 200));
        }
        // A last line without its end was cut off by the interruption.
        let whole = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
        let read = |(number, line)| {
            serde_json::from_str(line).with_context(|| format!("line {number} cannot be read"))
        };
        let games: Vec<GameResult> =
            (1..).zip(whole.lines()).skip(1).map(read).collect::<Result<_>>()?;
        file.set_len(whole.len() as u64)?;
        Ok(Self {
            file: Some(file),
            games: games.into_iter().map(|game| (game.number, game)).collect(),
        })
    }

    pub fn has(&self, number: u64) -> bool {
        self.games.contains_key(&number)
    }

    pub fn add(&mut self, game: GameResult) {
        let written = self.file.as_mut().map(|file| write_line(file, &json!(game)));
        if let Some(Err(error)) = written {
            tracing::warn!(
                "the match goes on without its journal, which cannot be written: {error}"
            );
            self.file = None;
        }
        self.games.insert(game.number, game);
    }

    /// The games from the first on, up to a gap.
    pub fn first_games(&self, most: u64) -> Vec<GameResult> {
        (0..most).map_while(|number| self.games.get(&number).cloned()).collect()
    }
}

fn write_line(file: &mut File, entry: &Value) -> std::io::Result<()> {
    file.write_all((safe_json(entry.to_string()) + "\n").as_bytes())
}

/// The first release named an outside bot by its whole command.
fn shorten_bot_names(pilots: &mut Value) {
    for pilot in pilots.as_array_mut().into_iter().flatten() {
        if let Some(command) = pilot.as_str().and_then(|name| name.strip_prefix(OUTSIDE_BOT)) {
            *pilot = outside_bot_name(command).into();
        }
    }
}
