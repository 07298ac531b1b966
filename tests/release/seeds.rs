//! A seed deals the same hands, and gives the same goldfish figure.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::comparison::{ROUNDING, assert_none, changed_values};
use crate::models::released_model;
use crate::release::{Release, deckpilot, read_text};
use crate::support::{in_checkout, json_lines, run};

#[derive(Deserialize)]
struct Deals {
    words: Vec<String>,
    /// For each game's log: the first seven cards, and the seven after each mulligan.
    hands: BTreeMap<String, Vec<Vec<String>>>,
}

#[derive(Deserialize)]
struct Figure {
    words: Vec<String>,
    pilot: String,
    deck: String,
    report: Value,
}

fn sorted_hand(request: &Value) -> Vec<String> {
    let name = |card: &Value| card.get("name").unwrap_or(card).as_str().unwrap().to_owned();
    let mut hand: Vec<_> = request["state"]["hand"].as_array().unwrap().iter().map(name).collect();
    hand.sort();
    hand
}

#[test]
fn a_seed_deals_the_same_hands() {
    for release in Release::all() {
        for Deals { words, hands } in release.records("hands.jsonl") {
            let place = release.workplace();
            run(deckpilot(&words).args(["--json", "--log", "logs"]).current_dir(&place)).report();
            for (log, released) in hands {
                let entries = json_lines(&read_text(&place.path().join("logs").join(&log)));
                let requests = entries.iter().map(|entry| &entry["request"]);
                let mulligans = requests.filter(|request| request["kind"] == "mulligan");
                let now: Vec<_> = mulligans.map(sorted_hand).collect();
                assert_eq!(now, released, "{log} of {words:?} is dealt unlike in {release}");
            }
        }
    }
}

#[test]
fn a_seed_gives_the_same_goldfish_figure() {
    for release in Release::all() {
        let mut changes = Vec::new();
        for Figure { words, pilot, deck, report } in release.records("figures.jsonl") {
            let mut command = deckpilot(&words);
            // Once the shipped model is retrained, the figure is that of the release's folder.
            let model = (pilot == "policy").then(|| released_model(&release, &deck));
            if let Some(copy) = model.filter(|it| !it.starts_with(in_checkout("models"))) {
                command.arg("--model").arg(copy);
            }
            let (name, now) = (format!("`{}`", words.join(" ")), run(&mut command).report());
            changes.extend(changed_values(&name, &report, &now, ROUNDING));
        }
        assert_none(&changes, format!("goldfish figures have changed since {release}"));
    }
}
