use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schemars::schema_for;
use serde_json::{Value, json};

use super::wire::{Answer, Message, Question, ReceivedRequest, Refusal, parse, to_line};
use super::*;

fn request_in(line: &str) -> ReceivedRequest {
    match parse(line.as_bytes()) {
        Ok(Some(Message::Request(received))) => *received,
        other => panic!("{line} gave {other:?}"),
    }
}

fn with_state(state: &str) -> String {
    format!(r#"{{"id":3,"kind":"main","options":[{{"action":"pass"}}],"state":{state}}}"#)
}

fn refusal(line: &str) -> Refusal {
    parse(line.as_bytes()).expect_err(line)
}

#[test]
fn an_empty_state_has_the_documented_defaults() {
    let state = request_in(&with_state("{}")).request.state;
    assert_eq!(
        (state.turn, state.phase, state.active, state.picks_left),
        (1, Phase::Main1, true, 1)
    );
    assert_eq!((state.life, state.opponent.life, state.library), (20, 20, None));
}

#[test]
fn the_id_and_the_option_come_back_to_the_byte() {
    let option = concat!(
        r#"{"z":1.10,"action":"cast","ref":[18446744073709551615,"#,
        r#"123456789012345678901234567890,"\u00e9"]}"#
    );
    for id in ["null", "1e400", r#"{"b":1,"a":[]}"#, "-9223372036854775808"] {
        let line = request_in(&format!(
            r#"{{"id":{id},"kind":"main","options":[{option}],"state":{{}}}}"#
        ))
        .answer(Decision::new(0, By::Forced));
        assert_eq!(line, format!(r#"{{"id":{id},"choice":0,"by":"forced","option":{option}}}"#));
    }
}

#[test]
fn a_wrong_type_is_named_by_its_path_and_keeps_the_id() {
    for (state, path) in [
        (r#"{"turn":"four"}"#, "state.turn:"),
        (r#"{"turn":-1}"#, "state.turn:"),
        (r#"{"phase":"lunch"}"#, "state.phase:"),
        (r#"{"hand":["Mountain",7]}"#, "state.hand[1]:"),
        (
            r#"{"opponent":{"battlefield":[{"name":"Bear","tapped":"yes"}]}}"#,
            "state.opponent.battlefield[0].tapped:",
        ),
        (r#"{"opponent":[6]}"#, "state.opponent:"),
        (r#"{"library":{"Mountain":"many"}}"#, "state.library.Mountain:"),
        ("[]", "state:"),
    ] {
        let Refusal { id, error } = refusal(&with_state(state));
        assert!(error.message.starts_with(path), "{state} gave {error}");
        assert_eq!((error.code, id.unwrap().get()), (ErrorCode::InvalidRequest, "3"));
    }
    let error = refusal(r#"{"kind":"main","options":[{"action":"pass"},"pass"],"state":{}}"#).error;
    assert_eq!(error.message, "options[1]: expected an object");
}

#[test]
fn an_unknown_action_may_use_our_field_names_for_anything() {
    let request = request_in(
        r#"{"kind":"vote","options":[{"action":"vote","value":"aye","card":7}],"state":{}}"#,
    )
    .request;
    assert_eq!(request.options, [Choice::new(Action::Other("vote".into()))]);
}

#[test]
fn engines_write_power_and_mana_in_several_ways() {
    let state = request_in(&with_state(r#"{"hand":[{"name":"A","power":"2","toughness":"*"}]}"#))
        .request
        .state;
    assert_eq!((state.hand[0].power, state.hand[0].toughness), (Some(2), None));
    for pool in ["2", r#""RG""#, r#""{R}{R}""#, r#"{"R":1,"G":1}"#] {
        assert_eq!(
            request_in(&with_state(&format!(r#"{{"mana_pool":{pool}}}"#)))
                .request
                .state
                .mana_pool
                .total(),
            2
        );
    }
}

#[test]
fn the_depth_limit_is_exact_and_ignores_strings() {
    let nested = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    request_in(&with_state(&format!(r#"{{"extra":{}}}"#, nested(MAX_DEPTH - 2))));
    request_in(&with_state(&format!(
        r#"{{"hand":[{{"name":"A","id":{}}}]}}"#,
        nested(MAX_DEPTH - 4)
    )));
    request_in(&with_state(&format!(r#"{{"extra":"\"{}"}}"#, "[".repeat(500))));
    for depth in [MAX_DEPTH - 1, 100_000] {
        let refused = refusal(&with_state(&format!(r#"{{"extra":{}}}"#, nested(depth))));
        assert_eq!((refused.error.code, refused.id.unwrap().get()), (ErrorCode::TooDeep, "3"));
    }
    assert_eq!(refusal(&"[".repeat(100_000)).error.code, ErrorCode::TooDeep);
}

#[test]
fn a_flood_of_values_is_refused_before_it_is_built() {
    let hand = format!(r#"{{"hand":[{}"A"]}}"#, r#""A","#.repeat(MAX_VALUES));
    assert_eq!(refusal(&with_state(&hand)).error.code, ErrorCode::TooLarge);
}

#[test]
fn a_request_survives_being_written_and_read() {
    let full = json!({
        "kind": "block", "deck": {"Mountain": 20}, "objective": "duel", "deadline_ms": 5,
        "clock_ms": 9, "game": "g", "sequence": 12, "deck_cards": [{"name": "Elk", "power": 3}],
        "options": [
            {
                "action": "block",
                "blocks": [{"blocker": "Bear", "attacker": {"name": "Elk", "id": 2}}],
            },
        ],
        "state": {
            "exile": [{"name": "Highway Robbery", "plotted": "earlier"}], "mana_pool": {"R": 1},
            "picks_left": 2, "counters": {"poison": 1}, "this_turn": {"spells": 2},
            "stack": [{"name": "Blaze", "play": {"x": 0, "targets": [null, {"card": 2}]}}],
            "battlefield": [{"name": "Bear", "combat": {}, "status": {"colors": []}}],
            "effects": [{"source": "Fog", "kind": "prevention", "until": "end_of_turn"}],
            "opponent": {"passed": true, "mana_pool": "G", "room": "Forge"},
        },
    });
    let request = request_in(&full.to_string()).request;
    assert_eq!(request_in(&to_line(&Question { id: None, request: &request })).request, request);
    assert_eq!(serde_json::from_value::<Request>(full).unwrap(), request);
}

/// `UPDATE_SCHEMAS=1 cargo test -p deckpilot-protocol schemas` writes them anew.
#[test]
fn the_published_schemas_are_those_of_the_types() {
    for (name, schema) in [
        ("request", schema_for!(Question)),
        ("answer", schema_for!(Answer)),
        ("error", schema_for!(Refusal)),
    ] {
        let path = format!("{}/schemas/{name}.json", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, format!("{:#}\n", schema.as_value())).unwrap();
        }
        let published: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(&published, schema.as_value(), "{path} is out of date");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_request_is_read_or_refused_in_one_line(
        at in 0_usize..90,
        cut in 0_usize..6,
        junk: Vec<u8>,
    ) {
        let state = r#"{"turn":4,"hand":["Mountain",{"name":"Fireblast"}]}"#;
        let mut bytes = with_state(state).into_bytes();
        bytes.splice(at..at + cut, junk.into_iter().filter(|byte| *byte != b'\n').take(4));
        if let Err(refusal) = parse(&bytes) {
            prop_assert!(!to_line(&refusal).contains('\n') && !refusal.error.message.is_empty());
        } else {
            let json = serde_json::from_slice::<serde::de::IgnoredAny>(bytes.trim_ascii());
            // Junk at the start may be a byte-order mark or other white space.
            prop_assert!(json.is_ok() || at == 0);
        }
    }
}

#[test]
fn a_declaration_of_nothing_is_written_with_its_empty_list() {
    let written = |choice| serde_json::to_string(&choice).unwrap();
    assert_eq!(written(Choice::new(Action::Attack)), r#"{"action":"attack","attackers":[]}"#);
    assert_eq!(written(Choice::new(Action::Block)), r#"{"action":"block","blocks":[]}"#);
    let attack = Choice::new(Action::Attack).with_attackers(vec![Card::named("Bear")]);
    assert_eq!(written(attack), r#"{"action":"attack","attackers":["Bear"]}"#);
}

#[test]
fn a_whole_number_may_have_a_point_in_every_field() {
    let written = |point: &str| {
        r#"{"kind":"number","deadline_ms":5#,"clock_ms":9#,"deck":{"Mountain":20#},
            "options":[{"action":"number","value":-2#,"card":{"name":"A \" 1.0","id":7#}}],
            "state":{"turn":2#,"life":-0#,"mana_pool":{"R":1#},"library":{"Mountain":3#},
              "library_size":40#,"block_limit":1#,"events":[{"event":"life","amount":-3#}],
              "opponent":{"life":3#,"hand_size":2#,"library_size":1#,"deck":{"Island":4#}},
              "battlefield":[{"name":"A","id":7#,"power":2#,"damage":1#,"counters":{"x":2#}}]}}"#
            .replace("-0#", if point.is_empty() { "0" } else { "-0#" })
            .replace('#', point)
    };
    let plain = request_in(&written("")).request;
    assert_eq!(plain.options[0].card.as_ref().unwrap().name, "A \" 1.0");
    for point in [".0", ".000", "e0", ".0E+0"] {
        let received = request_in(&written(point));
        assert_eq!((&received.request, received.ignored_fields.len()), (&plain, 0));
        let echo = format!(r#""value":-2{point},"#);
        assert!(received.answer(Decision::new(0, By::Forced)).contains(&echo));
    }
    for state in [r#"{"life":3.5}"#, r#"{"life":1e30}"#, r#"{"life":1e400}"#] {
        assert!(refusal(&with_state(state)).error.message.starts_with("state.life:"), "{state}");
    }
}

#[test]
fn a_newer_field_of_another_shape_counts_as_absent() {
    let written = |card: Value, mut state: Value, mut opponent: Value| {
        opponent["battlefield"] = json!([card]);
        opponent["life"] = 3.into();
        state["opponent"] = opponent;
        state["source"] = card.clone();
        state["stack"] = json!(["Shock", card]);
        let options = json!([
            {"action": "block", "blocks": [{"blocker": card, "attacker": card}]},
            {"action": "attack", "attackers": [card]},
            {"action": "juggle", "card": card},
        ]);
        request_in(&json!({"kind": "block", "options": options, "state": state}).to_string())
    };
    let plain = written(json!({"name": "Bear", "power": 2}), json!({}), json!({}));
    let odd = written(
        json!({
            "name": "Bear", "power": 2, "damage": null, "token": "no", "keywords": "flying",
            "targets": [4], "play": {"x": -1}, "status": "tapped", "combat": true,
        }),
        json!({
            "step": 3, "library_size": -1, "monarch": false, "initiative": 0, "events": null,
            "counters": 1, "room": 2, "this_turn": [], "effects": ["Fog"],
        }),
        json!({
            "exile": 2, "library_size": "many", "deck": ["Island"], "counters": [], "room": {},
            "this_turn": {"spells": -1}, "mana_pool": [], "passed": "yes",
        }),
    );
    assert_eq!(odd.request, plain.request);
    assert_eq!([plain.ignored_fields.len(), odd.ignored_fields.len()], [0, 24]);
    let outer = r#"{"kind":"main","options":[{}],"state":{},"sequence":"late","deck_cards":60}"#;
    assert_eq!(Vec::from_iter(request_in(outer).ignored_fields), ["deck_cards", "sequence"]);
    assert!(odd.ignored_fields.contains("opponent.deck"));

    let error = refusal(&with_state(r#"{"step":3,"turn":"four"}"#)).error;
    assert!(error.message.starts_with("state.turn:"), "{error}");
}
