//! Requests to send: those of real games, and made-up ones of any size.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::daemon::deckpilot;

/// A request of a real game, with the choice that the model made there.
pub struct Recorded {
    request: String,
    choice: Value,
}

impl Recorded {
    pub fn of_games(games: u32) -> Result<Vec<Self>> {
        let folder = tempfile::tempdir()?;
        let played = deckpilot(&["goldfish", "--games", &games.to_string(), "--log"])
            .arg(folder.path())
            .output()?;
        ensure!(played.status.success(), "{}", String::from_utf8_lossy(&played.stderr));
        let mut all = Vec::new();
        for file in std::fs::read_dir(&folder)? {
            for line in std::fs::read_to_string(file?.path())?.lines() {
                let entry: Value = serde_json::from_str(line)?;
                if entry["by"] == "policy" {
                    let request = entry["request"].to_string();
                    all.push(Self { request, choice: entry["choice"].clone() });
                }
            }
        }
        Ok(all)
    }

    /// The request with this id. It is a game of its own, so that repeats do not look like a loop.
    pub fn numbered(&self, id: usize) -> String {
        format!(r#"{{"id":{id},"game":{id},{}"#, &self.request[1..])
    }

    pub fn is_answered_by(&self, answer: &Value, id: usize) -> bool {
        answer["id"] == id && answer["choice"] == self.choice && answer["by"] == "policy"
    }
}

/// A main phase with this many permanents, and an ability to use for every fifteenth.
pub fn crowded_goldfish(permanents: usize) -> Value {
    let activate = |id| json!({"action": "activate", "card": creature(id)});
    let options = (2..permanents).step_by(15).map(activate);
    let state = crowded_state(0..permanents, 0..0);
    json!({"kind": "main", "objective": "goldfish", "options": with_pass(options), "state": state})
}

/// An attack with this many permanents in all, and an option for every fifth of the player's half.
pub fn crowded_duel(permanents: usize) -> Value {
    let own = permanents / 2;
    let attack = |id| json!({"action": "attack", "attackers": [creature(id)]});
    let options = (2..own).step_by(5).map(attack);
    let state = crowded_state(0..own, own..permanents);
    json!({"kind": "attack", "objective": "duel", "options": with_pass(options), "state": state})
}

fn with_pass(options: impl Iterator<Item = Value>) -> Vec<Value> {
    options.chain([json!({"action": "pass"})]).collect()
}

fn crowded_state(own_ids: Range<usize>, opposing_ids: Range<usize>) -> Value {
    let permanent = |id| if id % 5 < 2 { json!("Mountain") } else { creature(id) };
    json!({
        "turn": 6,
        "hand": ["Lightning Bolt", "Fiery Temper"],
        "battlefield": own_ids.map(permanent).collect::<Value>(),
        "opponent": {"battlefield": opposing_ids.map(permanent).collect::<Value>()},
    })
}

fn creature(id: usize) -> Value {
    let name = ["Guttersnipe", "Sneaky Snacker", "Masked Meower"][id % 3];
    json!({"name": name, "id": id, "power": 1 + id % 4, "toughness": 1 + id % 5})
}
