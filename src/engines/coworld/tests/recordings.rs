//! Matches that were recorded on the real host, a file per seat, in `../shared/coworld/recordings`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;

use super::*;
use crate::pilot::Pilot;
use crate::pilot::cogas::Cogas;
use crate::pilot::rules::Rules;
use crate::pilot::tests::policy;
use crate::protocol::{Choice, Decision};

fn recordings() -> Vec<PathBuf> {
    let shared = std::env::var_os("DECKPILOT_SHARED").expect("DECKPILOT_SHARED is set");
    let entries = std::fs::read_dir(Path::new(&shared).join("coworld/recordings")).unwrap();
    let paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}

struct Exchange {
    state: Value,
    recorded: Value,
    /// What the seat sent where the recorded player did.
    sent: Option<Value>,
}

/// The seat hears every frame, and acts whenever the recorded player did.
fn replay(
    path: &Path,
    objective: Objective,
    pilot: &mut impl Pilot,
) -> (Vec<Exchange>, Vec<Event>) {
    replay_changed(path, objective, pilot, |_| {})
}

fn replay_changed(
    path: &Path,
    objective: Objective,
    pilot: &mut impl Pilot,
    change: fn(&mut Value),
) -> (Vec<Exchange>, Vec<Event>) {
    let (mut bench, start) = (Bench::new(objective), Instant::now());
    let (mut exchanges, mut events, mut state, mut own_id) =
        (Vec::new(), Vec::new(), Value::Null, Value::Null);
    for line in BufReader::new(GzDecoder::new(std::fs::File::open(path).unwrap())).lines() {
        let mut line: Value = serde_json::from_str(&line.unwrap()).unwrap();
        bench.now = start + Duration::from_secs_f64(line["t"].as_f64().unwrap());
        let mut frame = line["frame"].take();
        change(&mut frame);
        // One recorded player sends an action that was not offered, to see it rejected. Our seat would not.
        let acting = line["dir"] == "out"
            && state["legal_actions"].as_array().unwrap().contains(&frame["action"]);
        if line["dir"] == "out" {
            own_id = json!(0);
        } else {
            if frame.get("cmd_id").is_some() {
                frame["cmd_id"] = own_id.clone();
            }
            bench.hear(&frame);
            if frame["type"] == "state" {
                state = frame["state"].take();
            }
        }
        let mut sent = None;
        while let Some(output) =
            (acting || frame["type"] == "match_end").then(|| bench.poll()).flatten()
        {
            match output {
                Output::Ask { ticket, request } => {
                    bench.seat.handle_answer(ticket, pilot.choose(&request).choice, bench.now)
                }
                Output::Send(command) => {
                    (own_id, sent) = (command["cmd_id"].clone(), Some(command["action"].clone()))
                }
                Output::Event(event) => events.push(event),
            }
        }
        if acting {
            exchanges.push(Exchange {
                state: state.clone(),
                recorded: frame["action"].take(),
                sent,
            });
        }
    }
    (exchanges, events)
}

#[test]
fn every_recording_replays_with_only_offered_actions() {
    for path in recordings() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let objective =
            if name.starts_with("madness") { Objective::Goldfish } else { Objective::Duel };
        let (exchanges, events) = replay(&path, objective, &mut policy());
        assert!(exchanges.len() > 20, "{name}");
        let late = events.iter().filter(|event| **event == Event::DroppedLateAnswer).count();
        assert!(
            exchanges.iter().filter(|exchange| exchange.sent.is_none()).count() <= late,
            "{name}: a prompt got no answer"
        );
        for Exchange { state, sent, .. } in &exchanges {
            let offered = state["legal_actions"].as_array().unwrap();
            assert!(
                sent.as_ref().is_none_or(|sent| offered.contains(sent)),
                "{name}: {sent:?} was not offered"
            );
        }
        let finished = matches!(events.last(), Some(Event::MatchEnd { .. }));
        assert_eq!(finished, !name.starts_with("sos-08"), "{name}");
        if name.starts_with("sos-06") && name.contains("slot0") {
            assert!(events.contains(&Event::TimedOut), "{name}");
        }
    }
}

/// Copies of a card are the same play.
fn by_name(action: &Value, state: &Value) -> Value {
    let players = state["players"].as_array().unwrap().iter();
    let zones: Vec<&Value> = players
        .flat_map(|player| [&player["hand"], &player["graveyard"]])
        .chain([&state["battlefield"]])
        .collect();
    let name = |id: &Value| {
        let object = zones
            .iter()
            .flat_map(|zone| zone.as_array().unwrap())
            .find(|object| object["object_id"] == *id);
        object.map_or(id.clone(), |object| object["name"].clone())
    };
    match action["data"]["cards"].as_array() {
        Some(ids) => ids.iter().map(name).collect(),
        None => action.clone(),
    }
}

#[test]
fn cogas_makes_the_recorded_baselines_every_move() {
    let is_mirror = |path: &PathBuf| {
        ["sos-01", "sos-07"].iter().any(|name| path.to_str().unwrap().contains(name))
    };
    for path in recordings().into_iter().filter(is_mirror) {
        for Exchange { state, recorded, sent } in replay(&path, Objective::Duel, &mut Cogas).0 {
            let context = format!("{}, turn {}", path.display(), state["turn"]);
            assert_eq!(
                by_name(&sent.expect(&context), &state),
                by_name(&recorded, &state),
                "{context}"
            );
        }
    }
}

/// Gives every object another id and every hidden card another face, and lists the actions in another order.
fn disguise(value: &mut Value) {
    const IDS: [&str; 10] = [
        "object_id",
        "card_id",
        "source_id",
        "Object",
        "blocking",
        "cards",
        "choices",
        "attacks",
        "assignments",
        "attacker_id",
    ];
    fn renumber(value: &mut Value) {
        match value {
            Value::Number(id) => *value = json!(5000 - id.as_u64().unwrap()),
            Value::Array(items) => items.iter_mut().for_each(renumber),
            _ => {}
        }
    }

    if value["name"] == "Hidden Card" {
        (value["type_line"], value["mana_cost"]) =
            (json!("Instant"), json!({"generic": 0, "shards": ["Blue"]}));
    }
    if let Some(fields) = value.as_object_mut() {
        for (name, field) in fields {
            match (name.as_str(), &mut *field) {
                ("legal_actions", Value::Array(actions)) => actions.reverse(),
                ("spell_costs", Value::Object(costs)) => {
                    let renumbered = |(id, cost): (String, Value)| {
                        ((5000 - id.parse::<u64>().unwrap()).to_string(), cost)
                    };
                    *costs = std::mem::take(costs).into_iter().map(renumbered).collect();
                }
                (name, field) if IDS.contains(&name) => renumber(field),
                _ => {}
            }
            disguise(field);
        }
    }
    value.as_array_mut().into_iter().flatten().for_each(disguise);
}

struct Watched<P>(P, Vec<Choice>);

impl<P: Pilot> Pilot for Watched<P> {
    fn choose(&mut self, request: &Request) -> Decision {
        let decision = self.0.choose(request);
        self.1.push(request.options[decision.choice].clone());
        decision
    }
}

#[test]
fn neither_the_opponents_hidden_cards_nor_object_ids_change_a_decision() {
    fn assert_unmoved<P: Pilot>(path: &Path, pilot: impl Fn() -> P) {
        let [plain, disguised] = [(|_| {}) as fn(&mut Value), disguise].map(|change| {
            let mut watched = Watched(pilot(), Vec::new());
            replay_changed(path, Objective::Duel, &mut watched, change);
            watched.1
        });
        assert!(plain.len() > 10 && plain.len() == disguised.len(), "{}", path.display());
        plain
            .iter()
            .zip(&disguised)
            .for_each(|(plain, disguised)| assert_eq!(plain, disguised, "{}", path.display()));
    }

    let is_duel = |path: &PathBuf| {
        ["sos-01", "sos-02", "sos-04", "sos-07"]
            .iter()
            .any(|name| path.to_str().unwrap().contains(name))
    };
    for path in recordings().into_iter().filter(is_duel) {
        assert_unmoved(&path, || Rules);
        assert_unmoved(&path, policy);
    }
}
