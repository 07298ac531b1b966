use serde_json::{Value, json};

use super::table::{Table, card, cast, creature, instant, land, on_stack, priority, titled, with};
use crate::protocol::Kind;

/// The state of the request at a priority that the pilot passes.
fn state(table: &mut Table) -> Value {
    table.reply(&priority([cast("bolt")]), &[0]);
    serde_json::to_value(&table.request().state).unwrap()
}

#[test]
fn a_request_has_the_step_the_libraries_and_the_designations() {
    let mut table = Table::main_phase();
    table.view["step"] = "combatBegin".into();
    table.view["monarchId"] = "them".into();
    table.view["initiativeHolderId"] = "us".into();
    table.zone("us", "library")["count"] = 41.into();
    table.zone("them", "library")["count"] = 37.into();
    let state = state(&mut table);
    let words = ["step", "monarch", "initiative"].map(|field| state[field].clone());
    assert_eq!(words, ["begin_combat", "opponent", "self"]);
    assert_eq!([&state["library_size"], &state["opponent"]["library_size"]], [41, 37]);
}

#[test]
fn a_card_has_its_damage_keywords_attachment_and_targets() {
    let mut table = Table::main_phase();
    table.card("bear")["damage"] = 1.into();
    table.card("bear")["identity"]["isToken"] = true.into();
    table.card("bear")["keywords"] = json!(["First Strike", "Ward:2", "ETBReplacement:Other"]);
    table.put("us", "battlefield", [with(card("aura", "Rancor"), json!({"attachedTo": "ox"}))]);
    let targets = json!({"targets": [{"id": "bear"}, {"id": "us"}]});
    table.view["stack"] = json!([with(on_stack(&card("fork", "Forked Bolt"), "them"), targets)]);

    let state = state(&mut table);
    let bear = &state["opponent"]["battlefield"][0];
    assert_eq!(bear["keywords"], json!(["first strike", "ward"]));
    assert!(bear["damage"] == 1 && bear["token"] == true, "{bear}");
    assert_eq!(state["battlefield"][4]["attached_to"], state["battlefield"][2]["id"]);
    assert_eq!(state["stack"][0]["targets"], json!([{"card": bear["id"]}, {"player": "self"}]));
}

#[test]
fn events_tell_what_happened_since_the_last_request() {
    let mut table = Table::main_phase();
    table.zone("them", "library")["count"] = 40.into();
    state(&mut table);
    table.view["turn"] = 6.into();
    table.view["activePlayerId"] = "them".into();
    table.reply(&priority([]), &[]);
    table.zone("them", "library")["count"] = 39.into();
    table.put("them", "battlefield", [land("swamp", "Swamp")]);
    let shock = instant("shock", "Shock", "{R}");
    let entry = with(on_stack(&shock, "them"), json!({"text": "Shock deals 2 damage."}));
    table.view["stack"] = json!([entry]);
    let before = json!([
        {"event": "turn", "player": "opponent"},
        {"event": "draw", "player": "opponent", "amount": 1},
        {"event": "play_land", "player": "opponent", "card": "Swamp"},
        {"event": "cast", "player": "opponent", "card": "Shock"},
    ]);
    assert_eq!(state(&mut table)["events"], before);

    table.view["stack"] = json!([]);
    table.put("them", "graveyard", [shock]);
    table.view["players"][0]["life"] = 18.into();
    let after = json!([
        {"event": "move", "player": "opponent", "card": "Shock",
         "from": "stack", "to": "graveyard"},
        {"event": "damage", "player": "self", "amount": 2},
        {"event": "life", "player": "self", "amount": -2},
    ]);
    assert_eq!(state(&mut table)["events"], after);
}

#[test]
fn the_opponents_hidden_cards_are_named_nowhere() {
    let mut table = Table::main_phase();
    state(&mut table);
    let secret = |id| with(creature(id, 2), json!({"identity": {"name": "Secret"}}));
    for zone in ["battlefield", "exile"] {
        table.put("them", zone, [with(secret(zone), json!({"isFaceDown": true}))]);
    }
    for zone in ["hand", "library"] {
        table.put("them", zone, [secret(zone)]);
    }
    let state = state(&mut table).to_string();
    assert!(state.contains("Hidden card") && !state.contains("Secret"), "{state}");
}

#[test]
fn the_players_own_foretold_card_keeps_its_face() {
    let mut table = Table::main_phase();
    table.put("us", "hand", [instant("omen", "Omen", "{3}{U}")]);
    state(&mut table);
    table.take("omen");
    table.put("us", "exile", [with(card("omen", "Omen"), json!({"isFaceDown": true}))]);
    assert_eq!(state(&mut table)["exile"][0]["mana_cost"], "{3}{U}");
}

#[test]
fn a_question_does_not_give_away_a_cards_number() {
    let mut table = Table::main_phase();
    table.reply(&titled(json!({"type": "chooseBoolean"}), "Reveal Ponder (14)?"), &[0]);
    assert_eq!(table.options(), ["yes Reveal Ponder?", "no"]);
}

#[test]
fn a_choice_that_was_ended_early_is_confirmed_without_asking_again() {
    for title in ["Cancel Search? Up to 1 more card(s) can be selected.", "Cancel Choose?"] {
        let reply =
            Table::main_phase().reply(&titled(json!({"type": "chooseBoolean"}), title), &[]);
        assert_eq!(reply, json!({"type": "decision", "value": true}));
    }
}

#[test]
fn a_search_tells_neither_the_order_of_the_library_nor_its_ids() {
    let search = |names: [&str; 3]| {
        let cards: Vec<Value> =
            (1..).zip(names).map(|(place, name)| card(&format!("card-{place}"), name)).collect();
        let mut table = Table::main_phase();
        table.reply(&json!({"type": "chooseCards", "cards": cards, "min": 1, "max": 1}), &[0]);
        table.request().clone()
    };
    let request = search(["Mountain", "Lava Dart", "Guttersnipe"]);
    assert_eq!(request.kind, Kind::Select);
    assert_eq!(request.options.len(), 3);
    assert_eq!(request, search(["Guttersnipe", "Mountain", "Lava Dart"]));
}

#[test]
fn a_simulator_is_told_of_the_combat_of_new_permanents_and_of_a_trigger() {
    let mut table = Table::main_phase();
    table.view["step"] = "combatDamage".into();
    table.view["combatAssignments"] = json!([{"blockerId": "bear", "attackerId": "ox"}]);
    table.card("ox")["isAttacking"] = true.into();
    table.card("m1")["summoningSick"] = true.into();
    let trigger = json!({"id": "top", "text": "When it roars, draw. [Card: Ox (14)]"});
    table.view["stack"] = json!([with(on_stack(table.card("ox"), "us"), trigger)]);

    let state = state(&mut table);
    let ox = &state["battlefield"][2];
    assert_eq!(ox["combat"], json!({"attacking": true, "blocked": true}));
    assert_eq!(state["opponent"]["battlefield"][0]["combat"], json!({"blocking": [ox["id"]]}));
    assert_eq!(state["battlefield"][0]["status"], json!({"newly_controlled": true}));
    let play = json!({"triggered": true, "text": "When it roars, draw.", "source": ox["id"]});
    assert_eq!(state["stack"][0]["play"], play);
}
