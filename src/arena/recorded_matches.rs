//! Pilots in the Coworld seat, on matches that were recorded on the real host, a file per seat.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::engines::harness::{Question, Recording, SeatHarness, recordings_in};
use crate::engines::{Event, Output, coworld};
use crate::pilot::Pilot;
use crate::pilot::cogas::Cogas;
use crate::pilot::rules::Rules;
use crate::pilot::tests::{policy, searching};
use crate::protocol::{Choice, Objective};

fn recordings(prefix: &str) -> impl Iterator<Item = Recording> + use<> {
    let shared = std::env::var_os("DECKPILOT_SHARED").expect("DECKPILOT_SHARED is set");
    recordings_in(&Path::new(&shared).join("coworld/recordings"), prefix)
}

/// One action of the recorded player.
struct Exchange<'a> {
    state: &'a Value,
    recorded: &'a Value,
    /// What the seat sent in its place.
    sent: Option<Value>,
}

#[derive(Default)]
struct Replay<'a> {
    exchanges: Vec<Exchange<'a>>,
    choices: Vec<Choice>,
    events: Vec<Event>,
}

fn is_legal(action: &Value, state: &Value) -> bool {
    state["legal_actions"].as_array().unwrap().contains(action)
}

/// The seat hears every frame, and acts whenever the recorded player did.
fn replay<'a>(log: &'a [Value], objective: Objective, pilot: &mut impl Pilot) -> Replay<'a> {
    let mut harness = SeatHarness::new(coworld::Seat::new(objective, Instant::now()));
    let start = harness.now;
    let mut replay = Replay::default();
    let mut state = &Value::Null;
    // The host's acks and rejects are passed on as answers to this command of the seat's.
    let mut command = None;
    for line in log {
        harness.now = start + Duration::from_secs_f64(line["t"].as_f64().unwrap());
        let frame = &line["frame"];
        if line["dir"] == "out" {
            // One recorded player sends an action that was not offered, to see it rejected.
            command = None;
            if is_legal(&frame["action"], state) {
                command = act(&mut harness, pilot, &mut replay);
                let sent = command.as_ref().map(|command| command["action"].clone());
                replay.exchanges.push(Exchange { state, recorded: &frame["action"], sent });
            }
        } else if frame.get("cmd_id").is_some() {
            let mut verdict = frame.clone();
            verdict["cmd_id"] = command.as_ref().map_or(json!(0), |sent| sent["cmd_id"].clone());
            harness.hear(&verdict);
        } else {
            harness.hear(frame);
            if frame["type"] == "state" {
                state = &frame["state"];
            } else if frame["type"] == "match_end" {
                act(&mut harness, pilot, &mut replay);
            }
        }
    }
    assert!(replay.exchanges.len() > 20, "the recorded player hardly acts");
    replay
}

/// Lets the pilot answer until the seat has nothing more to do. Gives the command that was sent.
fn act(
    harness: &mut SeatHarness<coworld::Seat>,
    pilot: &mut impl Pilot,
    replay: &mut Replay,
) -> Option<Value> {
    let mut sent = None;
    while let Some(output) = harness.poll() {
        match output {
            Output::Ask { ticket, request } => {
                let choice = pilot.choose(&request).choice;
                replay.choices.push(request.options[choice].clone());
                harness.answer(Question { ticket, request: *request }, choice);
            }
            Output::Send(command) => sent = Some(command),
            Output::Event(event) => replay.events.push(event),
        }
    }
    sent
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn every_recording_replays_with_only_offered_actions() {
    for Recording { name, log } in recordings("") {
        let objective =
            if name.starts_with("madness") { Objective::Goldfish } else { Objective::Duel };
        let Replay { exchanges, events, .. } = replay(&log, objective, &mut policy());
        let late = events.iter().filter(|event| **event == Event::DroppedLateAnswer).count();
        let unanswered = exchanges.iter().filter(|exchange| exchange.sent.is_none()).count();
        assert!(unanswered <= late, "{name}: a prompt got no answer");
        for Exchange { state, sent, .. } in &exchanges {
            let was_offered = sent.as_ref().is_none_or(|sent| is_legal(sent, state));
            assert!(was_offered, "{name}: {sent:?} was not offered");
        }
        let is_finished = matches!(events.last(), Some(Event::MatchEnd { .. }));
        assert_eq!(is_finished, !name.starts_with("sos-08"), "{name}");
    }
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn a_prompt_that_the_host_answered_is_reported_as_a_timeout() {
    for Recording { name, log } in recordings("sos-06-timeouts.slot0") {
        let events = replay(&log, Objective::Duel, &mut policy()).events;
        assert!(events.contains(&Event::TimedOut), "{name}");
    }
}

/// A choice of cards by their names, because copies of a card are the same play.
fn by_name(action: &Value, state: &Value) -> Value {
    let Some(ids) = action["data"]["cards"].as_array() else { return action.clone() };
    let players = state["players"].as_array().unwrap().iter();
    let held = players.flat_map(|player| [&player["hand"], &player["graveyard"]]);
    let objects = held.chain([&state["battlefield"]]).flat_map(|zone| zone.as_array().unwrap());
    let name = |id: &Value| {
        let object = objects.clone().find(|object| object["object_id"] == *id);
        object.map_or(id, |object| &object["name"]).clone()
    };
    ids.iter().map(name).collect()
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn cogas_makes_the_recorded_baselines_every_move() {
    for Recording { name, log } in ["sos-01", "sos-07"].into_iter().flat_map(recordings) {
        let exchanges = replay(&log, Objective::Duel, &mut Cogas).exchanges;
        for Exchange { state, recorded, sent } in exchanges {
            let context = format!("{name}, turn {}", state["turn"]);
            let sent = sent.expect(&context);
            assert_eq!(by_name(&sent, state), by_name(recorded, state), "{context}");
        }
    }
}

/// The fields that hold an object's id, or lists of them.
const ID_FIELDS: [&str; 10] = [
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

fn other_id(id: u64) -> u64 {
    5000 - id
}

fn renumber(ids: &mut Value) {
    match ids {
        Value::Number(id) => *ids = other_id(id.as_u64().unwrap()).into(),
        Value::Array(items) => items.iter_mut().for_each(renumber),
        _ => {}
    }
}

/// Gives every object another id and every hidden card another face, and reverses the actions.
fn disguise(value: &mut Value) {
    if value["name"] == "Hidden Card" {
        value["type_line"] = json!("Instant");
        value["mana_cost"] = json!({"generic": 0, "shards": ["Blue"]});
    }
    for (name, field) in value.as_object_mut().into_iter().flatten() {
        match &mut *field {
            Value::Array(actions) if name == "legal_actions" => actions.reverse(),
            Value::Object(costs) if name == "spell_costs" => {
                for (id, cost) in std::mem::take(costs) {
                    costs.insert(other_id(id.parse().unwrap()).to_string(), cost);
                }
            }
            ids if ID_FIELDS.contains(&name.as_str()) => renumber(ids),
            _ => {}
        }
        disguise(field);
    }
    value.as_array_mut().into_iter().flatten().for_each(disguise);
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn neither_the_opponents_hidden_cards_nor_object_ids_change_a_decision() {
    fn assert_same_choices<P: Pilot>(plain: &Recording, disguised: &[Value], pilot: fn() -> P) {
        let expected = replay(&plain.log, Objective::Duel, &mut pilot()).choices;
        let actual = replay(disguised, Objective::Duel, &mut pilot()).choices;
        assert!(expected.len() > 10 && expected.len() == actual.len(), "{}", plain.name);
        for (expected, actual) in expected.iter().zip(&actual) {
            assert_eq!(expected, actual, "{}", plain.name);
        }
    }

    for plain in ["sos-01", "sos-02", "sos-04", "sos-07"].into_iter().flat_map(recordings) {
        let mut disguised = plain.log.clone();
        disguised.iter_mut().for_each(disguise);
        assert_same_choices(&plain, &disguised, || Rules);
        assert_same_choices(&plain, &disguised, policy);
        assert_same_choices(&plain, &disguised, searching);
    }
}
