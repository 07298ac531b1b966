//! What a duel's request tells a simulator, from the shim's frames.

use super::prompts::{cast, object, pass, spell, zones};
use super::*;

fn with(mut value: Value, more: Value) -> Value {
    value.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    value
}

fn at_priority(battlefield: &[Value], more: Value) -> Value {
    let rest = with(zones(&[spell(9, "Shock", 0, &[], "")], battlefield), more);
    state("Priority", json!({}), &[pass(), cast(9)], rest)
}

fn asked(frame: &Value) -> Value {
    json!(hearing(frame).question().request.state)
}

fn bear(id: u64, traits: Value, history: Value) -> Value {
    with(object(id, "Bear", "Creature", ""), json!({"traits": traits, "history": history}))
}

fn entry(source: Value, kind: &str, data: Value) -> Value {
    let id = &source["object_id"];
    let kind = action(kind, data);
    json!({"id": 800, "source_id": id, "controller": 1, "source": source, "kind": kind})
}

#[test]
fn a_permanent_has_its_status_its_casting_and_its_part_in_the_combat() {
    let traits = json!({
        "entered_battlefield_turn": 4, "summoning_sick": true, "color": ["Red"], "cost_x_paid": 2,
        "chosen_attributes": [{"type": "Color", "value": "Blue"}], "monstrous": true,
    });
    let attack = json!({"defender": action("Player", json!(0)), "blocked": true});
    let attacker = bear(71, traits, json!({"combat": attack, "attacked": true, "used": [0]}));
    let attacker = with(attacker, json!({"owner": 0, "ability_texts": ["{1}: ~ growls."]}));
    let blocker = bear(72, json!({}), json!({"combat": {"blocking": [71]}}));
    let blocker = with(blocker, json!({"owner": 0, "controller": 0}));
    let state = asked(&at_priority(&[attacker, blocker], json!({"history": {"passed": 0}})));

    let attacker = &state["battlefield"][0];
    let status = json!({
        "owner": "opponent", "arrived": true, "newly_controlled": true, "chosen": ["blue"],
        "marks": ["monstrous", "attacked"], "used": ["{1}: Bear growls."], "colors": ["red"],
    });
    assert_eq!(attacker["status"], status);
    assert_eq!(attacker["play"], json!({"x": 2}));
    assert_eq!(attacker["combat"], json!({"attacking": true, "blocked": true}));
    let opponent = &state["opponent"];
    assert_eq!(opponent["battlefield"][0]["combat"], json!({"blocking": [attacker["id"]]}));
    assert_eq!(opponent["passed"], true);
}

#[test]
fn a_trigger_has_its_cause_and_a_target_that_has_moved_is_null() {
    let bears = [71, 72].map(|id| bear(id, json!({"incarnation": 5}), json!({})));
    let ability = json!({
        "targets": [{"Object": 71}, {"Object": 72}], "source_incarnation": 5,
        "description": "When ~ yawns, tap two target creatures.",
        "selected_target_incarnations": [{"object_id": 72, "incarnation": 3}],
    });
    let event = action("DamageDealt", json!({"source_id": 72, "amount": 3}));
    let data = json!({"ability": ability, "trigger_event": event});
    let trigger = entry(bears[0].clone(), "TriggeredAbility", data);
    let stack = json!({"stack": [trigger], "history": {"waiting": [trigger]}});
    let expected = json!({
        "triggered": true, "text": "When Bear yawns, tap two target creatures.", "source": 1,
        "targets": [{"card": 1}, null], "cause": {"card": 2, "amount": 3},
    });
    let state = asked(&at_priority(&bears, stack));
    assert_eq!([&state["stack"][0]["play"], &state["waiting"][0]["play"]], [&expected; 2]);
}

#[test]
fn a_spell_is_in_progress_while_it_is_announced() {
    let pending = json!({
        "object_id": 9, "origin_zone": "Graveyard", "casting_variant": "Flashback",
        "ability": {"chosen_x": 4},
    });
    let targets = [0, 1].map(|seat| action("ChooseTarget", json!({"target": {"Player": seat}})));
    let rest = zones(&[spell(9, "Zap", 0, &[], "")], &[]);
    let state = asked(&state("TargetSelection", json!({"pending_cast": pending}), &targets, rest));
    let expected = json!({"stage": "announcing", "x": 4, "via": "flashback", "from": "graveyard"});
    assert_eq!(state["in_progress"]["play"], expected);
    assert_eq!(state["in_progress"]["name"], "Zap");
}

#[test]
fn an_effect_names_what_made_it_and_goes_with_what_it_was_about() {
    let effect = |id: u64| {
        json!({
            "kind": "continuous", "affects": [{"Object": id}], "until": "end_of_turn", "power": 3,
            "made_by": entry(spell(30, "Swell", 1, &[], ""), "Spell", json!({})),
        })
    };
    let history = json!({"history": {"effects": [effect(71), effect(99)]}});
    let state = asked(&at_priority(&[bear(71, json!({}), json!({}))], history));
    let [effect] = &state["effects"].as_array().unwrap()[..] else { panic!("{state}") };
    assert_eq!(effect["source"]["name"], "Swell");
    assert_eq!(json!([effect["affects"], effect["power"]]), json!([[{"card": 1}], 3]));
}

#[test]
fn nothing_is_told_of_how_a_face_down_card_was_cast_or_what_it_is() {
    let traits = json!({"color": ["Green"], "cost_x_paid": 77, "cast_variant_paid": ["Evoke"]});
    let hidden = json!({"owner": 0, "controller": 0, "face_down": true});
    let secret = with(bear(71, traits, json!({"used": [0]})), hidden);
    let secret = with(secret, json!({"name": "Secret", "ability_texts": ["Secret"]}));
    let ability = json!({"ability": {"description": "Secret"}});
    let stack = [
        entry(secret.clone(), "TriggeredAbility", ability),
        entry(
            with(secret.clone(), json!({"object_id": 72})),
            "Spell",
            json!({"ability": {"chosen_x": 77}}),
        ),
    ];
    let effect = json!({"made_by": stack[0], "source_name": "Secret"});
    let more = json!({"stack": stack, "history": {"effects": [effect]}});
    let state = asked(&at_priority(&[secret], more)).to_string();
    assert!(state.contains("face_down"), "{state}");
    assert!(["Secret", "77", "green", "evoke"].iter().all(|it| !state.contains(it)), "{state}");
}

#[test]
fn the_tallies_start_again_with_each_turn() {
    let record = json!({"name": "Bear", "controller": 1, "core_types": ["Creature"]});
    let dies = json!({"object_id": 71, "from": "Battlefield", "to": "Graveyard", "record": record});
    let cast = action("SpellCast", json!({"controller": 1}));
    let mut frame = at_priority(&[], json!({}));
    frame["events"] = json!([
        cast,
        action("PermanentSacrificed", json!({"player_id": 1})),
        action("TurnStarted", json!({"player_id": 1})),
        action("ZoneChanged", dies),
    ]);
    let expected = json!({
        "creatures_died": 1, "descents": 1, "nonlands_left": 1, "permanents_left": 1,
        "spells_last_turn": 1,
    });
    assert_eq!(asked(&frame)["this_turn"], expected);
}
