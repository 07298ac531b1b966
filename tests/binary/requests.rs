//! Requests that are not quite as the protocol has them, and answers that an engine rejects.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn whole_numbers_may_have_a_point() {
    let input = std::fs::read(in_checkout("tests/binary/inputs/float-life.jsonl")).unwrap();
    let finished = serve(&["--pilot", "rules"], &input);
    assert_eq!(finished.lines().iter().map(|line| &line["choice"]).collect::<Vec<_>>(), [1, 1]);
    assert!(finished.stdout.starts_with(r#"{"id":1.0,"#), "{}", finished.stdout);
}

/// The warnings that a request causes when it is sent twice. It must be answered both times.
fn warnings(flags: &[&str], request: &Value) -> Vec<String> {
    let flags = [&["--pilot", "rules"], flags].concat();
    let finished = serve(&flags, format!("{request}\n{request}\n").as_bytes());
    assert_eq!(finished.lines().iter().filter(|line| line["choice"].is_u64()).count(), 2);
    finished.stderr.lines().map(str::to_owned).collect()
}

fn request_to_block() -> Value {
    let bear = |id| json!({"name": "Bear", "id": id, "type_line": "Creature", "power": 2});
    let mut attacker = bear(2);
    attacker["attacking"] = true.into();
    json!({
        "kind": "block", "objective": "duel",
        "options": [
            {"action": "block", "blocks": []},
            {"action": "block", "blocks": [{"blocker": bear(1), "attacker": bear(2)}]},
        ],
        "state": {"battlefield": [bear(1)], "opponent": {"battlefield": [attacker]}},
    })
}

#[test]
fn an_oversight_gets_one_warning_that_names_the_field() {
    type Oversight = fn(&mut Value);
    let oversights: [(&str, Oversight); 8] = [
        ("objective", |request| request["objective"] = Value::Null),
        ("attacking", |request| {
            request["state"]["opponent"]["battlefield"][0]["attacking"] = false.into()
        }),
        ("action", |request| request["options"][1]["action"] = "blokc".into()),
        ("action", |request| request["options"][1] = json!({"acton": "block"})),
        ("kind", |request| request["kind"] = "blocks".into()),
        ("step", |request| request["state"]["step"] = "blockers".into()),
        ("state.events", |request| request["state"]["events"] = "a bear attacked".into()),
        ("card.damage", |request| request["state"]["battlefield"][0]["damage"] = "none".into()),
    ];
    for (field, commit) in oversights {
        let mut request = request_to_block();
        commit(&mut request);
        let found = warnings(&[], &request);
        assert!(found.len() == 1 && found[0].contains(&format!("`{field}`")), "{field}: {found:?}");
    }
}

#[test]
fn a_sound_request_gets_no_warning() {
    let mut leaves_it_to_the_flag = request_to_block();
    leaves_it_to_the_flag["objective"] = Value::Null;
    for (flags, request) in [
        (&[][..], request_to_block()),
        (&[], lethal_bolt(1)),
        (&["--objective", "duel"], leaves_it_to_the_flag),
    ] {
        assert_eq!(warnings(flags, &request), [""; 0], "{request}");
    }
}

#[test]
fn after_a_reject_a_harmful_spell_is_given_up_before_it_is_aimed_at_our_own_side() {
    let bear =
        |id| json!({"name": "Bear", "id": id, "type_line": "Creature", "power": 2, "toughness": 2});
    let at_player = |player| json!({"action": "target", "player": player});
    let at_bear = |id| json!({"action": "target", "card": bear(id)});
    let cancel = json!({"action": "cancel"});
    for (text, enemy, own) in [
        ("Deal 3 damage to any target.", at_player("opponent"), at_player("self")),
        ("Destroy target creature.", at_bear(2), at_bear(1)),
    ] {
        let request = json!({
            "id": 1, "kind": "target", "objective": "duel",
            "options": [enemy, own, {"action": "concede"}, cancel],
            "state": {
                "source": {"name": "Harm", "type_line": "Instant", "oracle_text": text},
                "battlefield": [bear(1)], "opponent": {"battlefield": [bear(2)]},
            },
        });
        for pilot in ["policy", "cogas"] {
            let input = format!("{request}\n{}\n", json!({"reject": 1}));
            let answers = serve(&["--acks", "--pilot", pilot], input.as_bytes()).lines();
            assert_eq!([&answers[0]["option"], &answers[1]["option"]], [&enemy, &cancel], "{text}");
            assert_eq!(answers[1]["by"], "guard");
        }
    }
}
