//! What a request says about the game, and what it must not.

use super::*;

fn seen_state(frame: &Value) -> Value {
    json!(request_after(frame, &[]).state)
}

fn table(cards: &[PlacedCard]) -> Value {
    state(1, cards, &[cast("unseen")])
}

#[test]
fn a_request_has_damage_keywords_attachments_targets_and_the_players_standing() {
    let mut frame =
        table(&[card("imp", "Battlefield", "Imp"), card("aura", "Battlefield", "Aura")]);
    let imp = json!({
        "typeLine": "Creature", "power": 2, "damage": 1, "isToken": true,
        "keywords": ["FIRST_STRIKE"], "protections": ["RED"],
    });
    mark(&mut frame, "imp", imp);
    mark(&mut frame, "aura", json!({"attachedTo": "imp"}));
    let targets =
        json!([{"type": "Permanent", "entityId": "imp"}, {"type": "Player", "playerId": "us"}]);
    frame["state"]["cards"]["arc"] =
        json!({"name": "Arc", "controllerId": "them", "targets": targets});
    frame["state"]["zones"][0] = json!({"zoneId": {"zoneType": "Stack"}, "cardIds": ["arc"]});
    frame["state"]["currentStep"] = "BEGIN_COMBAT".into();
    frame["state"]["players"] = json!([
        {"playerId": "us", "librarySize": 40, "activeEffects": [{"effectId": "monarch"}]},
        {"playerId": "them", "librarySize": 41, "activeEffects": [{"effectId": "initiative"}]},
    ]);

    let state = seen_state(&frame);
    let [imp, aura] = [0, 1].map(|index| &state["battlefield"][index]);
    assert!(imp["damage"] == 1 && imp["token"] == true, "{imp}");
    assert_eq!(imp["keywords"], json!(["first strike", "protection from red"]));
    assert_eq!(aura["attached_to"], imp["id"]);
    assert_eq!(state["stack"][0]["targets"], json!([{"card": imp["id"]}, {"player": "self"}]));
    assert_eq!(state["step"], "begin_combat");
    assert_eq!([&state["library_size"], &state["opponent"]["library_size"]], [40, 41]);
    assert_eq!([&state["monarch"], &state["initiative"]], ["self", "opponent"]);
}

/// The events of the request that follows `after`, when the pilot has been asked about `before`.
fn events_between(before: &Value, after: &Value) -> Value {
    let mut harness = seat(Objective::Duel);
    harness.hear(before);
    message(&mut harness, &[0]);
    harness.hear(after);
    harness.hear(&pong());
    json!(harness.question().request.state.events)
}

fn left(id: &str, name: &str, owner: &str, destination: &str) -> Value {
    json!({
        "type": "permanentLeft",
        "cardId": id, "cardName": name, "ownerId": owner, "destination": destination,
    })
}

#[test]
fn events_say_where_each_card_came_from() {
    let before = table(&[
        card("bolt", "Hand", "Lightning Bolt"),
        card("dart", "Hand", "Lava Dart"),
        card("land", "Hand", "Mountain"),
    ]);
    let mut after = table(&[
        card("bolt", "Graveyard", "Lightning Bolt"),
        card("dart", "Graveyard", "Lava Dart"),
        card("land", "Battlefield", "Mountain"),
        card("milled", "Graveyard", "Fireblast"),
    ]);
    after["state"]["players"][0]["landsPlayedThisTurn"] = 1.into();
    after["events"] = json!([
        {"type": "permanentEntered", "cardId": "land", "controllerId": "us"},
        {"type": "spellCast", "spellId": "bolt", "casterId": "us"},
        {"type": "damageDealt", "targetId": "them", "amount": 3},
        left("bolt", "Lightning Bolt", "us", "graveyard"),
        left("dart", "Lava Dart", "us", "graveyard"),
        {"type": "cardDiscarded", "playerId": "us", "description": "You discarded Lava Dart"},
        left("milled", "Fireblast", "us", "graveyard"),
        left("scried", "Island", "them", "library"),
        {"type": "cardDrawn", "playerId": "them", "description": "Opponent drew 12 cards"},
    ]);
    let moved = |card, from| {
        let event = json!({"event": "move", "player": "self", "to": "graveyard"});
        with(event, json!({"card": card, "from": from}))
    };
    let expected = json!([
        {"event": "play_land", "player": "self", "card": "Mountain"},
        {"event": "cast", "player": "self", "card": "Lightning Bolt"},
        {"event": "damage", "player": "opponent", "amount": 3},
        moved("Lightning Bolt", "stack"),
        {"event": "discard", "player": "self", "card": "Lava Dart"},
        moved("Fireblast", "library"),
        {"event": "draw", "player": "opponent", "amount": 12},
    ]);
    assert_eq!(events_between(&before, &after), expected);
}

#[test]
fn an_event_names_no_card_that_the_player_cannot_see() {
    let before = table(&[card("morph", "Hand", "Secret")]);
    let mut after = table(&[card("morph", "Battlefield", "Secret")]);
    mark(&mut after, "morph", json!({"isFaceDown": true, "controllerId": "them"}));
    after["events"] = json!([
        left("tutored", "Secret", "them", "hand"),
        {"type": "cardDrawn", "playerId": "them", "cardId": "drawn", "cardName": "Secret"},
        {"type": "spellCast", "spellId": "morph", "spellName": "Secret", "casterId": "them"},
        {"type": "permanentEntered", "cardId": "morph", "cardName": "Secret"},
    ]);
    let events = events_between(&before, &after);
    assert_eq!(events.as_array().unwrap().len(), 4);
    assert!(!events.to_string().contains("Secret"), "{events}");
}

#[test]
fn a_whole_state_gives_only_the_part_of_its_log_that_is_new() {
    let life = |change| json!({"type": "lifeChanged", "playerId": "us", "change": change});
    let before = with(table(&[]), json!({"events": [{"type": "permanentTapped"}, life(-1)]}));
    let mut after = table(&[]);
    after["state"]["gameLog"] = json!([life(-1), life(-2)]);
    let expected = json!([{"event": "life", "player": "self", "amount": -2}]);
    assert_eq!(events_between(&before, &after), expected);
}

#[test]
fn a_simulator_is_told_of_marks_choices_counters_and_a_triggers_cause() {
    let mut frame = table(&[card("imp", "Battlefield", "Imp")]);
    let imp = json!({"isSuspected": true, "chosenColor": "RED", "isAttacking": true});
    mark(&mut frame, "imp", imp);
    frame["state"]["cards"]["top"] = json!({
        "name": "Imp trigger", "typeLine": "Triggered Ability", "oracleText": "Scry 1.",
        "triggeringEntityId": "imp",
    });
    frame["state"]["zones"][0] = json!({"zoneId": {"zoneType": "Stack"}, "cardIds": ["top"]});
    frame["state"]["players"] =
        json!([{"playerId": "us"}, {"playerId": "them", "poisonCounters": 2}]);

    let state = seen_state(&frame);
    let imp = &state["battlefield"][0];
    assert_eq!(imp["status"], json!({"chosen": ["red"], "marks": ["suspected"]}));
    assert_eq!(imp["combat"], json!({"attacking": true}));
    let play = json!({"triggered": true, "text": "Scry 1.", "cause": {"card": imp["id"]}});
    assert_eq!(state["stack"][0]["play"], play);
    assert_eq!(state["opponent"]["counters"], json!({"poison": 2}));
}
