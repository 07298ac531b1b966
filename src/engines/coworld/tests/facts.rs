//! What a request says of marks, targets and events.

use super::prompts::{cast, object, pass, spell, zones};
use super::*;

fn at_priority(battlefield: &[Value]) -> Value {
    let rest = zones(&[spell(9, "Shock", 0, &[], "")], battlefield);
    state("Priority", json!({}), &[pass(), cast(9)], rest)
}

fn asked(harness: &mut SeatHarness<Seat>) -> Value {
    json!(harness.question().request.state)
}

fn moved(id: u64, name: &str, from: &str, to: &str) -> Value {
    let record = json!({"name": name, "owner": 0, "controller": 0});
    action("ZoneChanged", json!({"object_id": id, "from": from, "to": to, "record": record}))
}

#[test]
fn a_full_state_gives_marks_and_the_stack_its_targets() {
    let mut frame = at_priority(&[object(71, "Bear", "Creature", ""), object(72, "Axe", "", "")]);
    frame["state"]["players"][1]["library_count"] = json!(31);
    frame["state"]["phase_client"] = json!({"state": {"objects": {
        "71": {"damage_marked": 1, "is_token": true, "keywords": ["FirstStrike", {"Ward": {}}]},
        "72": {"attached_to": {"type": "Object", "data": 71}},
    }}});
    let entry = |id: u64, targets: Value| {
        let kind = action("Spell", json!({"ability": {"targets": targets}}));
        json!({"id": id, "source_id": id, "source": spell(id, "Zap", 0, &[], ""), "kind": kind})
    };
    frame["state"]["stack"] = json!([
        entry(80, json!([{"Object": 71}, {"Player": 1}])),
        entry(81, json!([{"Object": 80}])),
    ]);
    let state = asked(&mut hearing(&frame));
    let (bear, stack) = (&state["battlefield"][0], &state["stack"]);
    assert_eq!(json!([bear["damage"], bear["token"]]), json!([1, true]));
    assert_eq!(bear["keywords"], json!(["first strike", "ward"]));
    assert_eq!(state["battlefield"][1]["attached_to"], 1);
    assert_eq!(stack[0]["targets"], json!([{"card": 1}, {"player": "self"}]));
    assert_eq!(stack[1]["targets"], json!([{"card": stack[0]["id"].as_u64().unwrap()}]));
    assert_eq!(json!([state["step"], state["library_size"]]), json!(["main1", 31]));
}

#[test]
fn events_name_only_what_was_in_the_open_and_a_repeated_state_adds_none() {
    let mut frame = at_priority(&[]);
    frame["state"]["players"][0]["library_count"] = json!(30);
    let mut harness = hearing(&frame);
    frame["state"]["players"][0]["library_count"] = json!(29);
    frame["state"]["exile"] = json!([{"object_id": 52, "name": "Hidden Card", "face_down": true}]);
    frame["events"] = json!([
        moved(50, "Opt", "Hand", "Stack"),
        action("SpellCast", json!({"controller": 0, "object_id": 50})),
        moved(51, "Put Back", "Hand", "Library"),
        moved(52, "Foretold", "Hand", "Exile"),
        action("DamageDealt", json!({"target": {"Player": 1}, "amount": 2})),
        action("MonarchChanged", json!({"player_id": 0})),
        action("SpellCast", json!({"controller": 1})),
    ]);
    harness.hear(&frame);
    harness.hear(&frame);
    let state = asked(&mut harness);
    let expected = json!([
        {"event": "cast", "player": "opponent", "card": {"name": "Opt"}},
        {"event": "move", "player": "opponent", "from": "hand", "to": "library"},
        {"event": "move", "player": "opponent", "from": "hand", "to": "exile"},
        {"event": "damage", "player": "self", "amount": 2},
        {"event": "cast", "player": "self"},
        {"event": "draw", "player": "opponent", "amount": 2},
    ]);
    let expected: Vec<crate::protocol::GameEvent> = serde_json::from_value(expected).unwrap();
    assert_eq!(state["events"], json!(expected));
    assert_eq!(json!([state["monarch"], state["spells_cast"]]), json!(["opponent", 1]));
}
