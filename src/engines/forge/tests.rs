use serde_json::{Value, json};

use super::Seat;
use crate::deck::Deck;
use crate::engines::adapter::Event;
use crate::engines::harness::SeatHarness;
use crate::protocol::{Kind, Objective, Via};

fn card(id: &str, name: &str) -> Value {
    json!({"id": id, "identity": {"name": name}, "controllerId": "us"})
}

fn creature(id: &str, controller: &str, size: i32) -> Value {
    let size = size.to_string();
    json!({"id": id, "identity": {"name": id}, "controllerId": controller, "types": ["Creature"],
           "power": size, "toughness": size})
}

/// Our main phase, with two Mountains and two creatures on each side.
fn main_phase() -> SeatHarness<Seat> {
    let zone =
        |zone, owner, cards: Vec<Value>| json!({"zone": zone, "ownerId": owner, "cards": cards});
    let own = vec![
        card("m1", "Mountain"),
        card("m2", "Mountain"),
        creature("ox", "us", 5),
        creature("cat", "us", 1),
    ];
    let opposing = vec![creature("bear", "them", 2), creature("rat", "them", 1)];
    let view = json!({
        "turn": 5, "step": "main1", "activePlayerId": "us",
        "players": [{"id": "us", "life": 20}, {"id": "them", "life": 9}],
        "zones": [
            zone("hand", "us", vec![card("blast", "Fireblast"), card("bolt", "Lightning Bolt")]),
            zone("battlefield", "us", own),
            zone("battlefield", "them", opposing),
        ],
    });
    let mut harness = SeatHarness::new(Seat::new(Objective::Duel, &Deck::madness(), Some(true)));
    harness.hear(&json!({"kind": "state", "state": {"gameView": view}}));
    harness
}

fn prompt(harness: &mut SeatHarness<Seat>, input: &Value) {
    let prompt = json!({"promptId": 7, "decidingPlayerId": "us", "input": input});
    harness.hear(&json!({"kind": "prompt", "prompt": prompt}));
}

#[track_caller]
fn reply(harness: &mut SeatHarness<Seat>, input: &Value, choices: &[usize]) -> Value {
    prompt(harness, input);
    let [sent] = &harness.sent(choices)[..] else { panic!("not one reply to {input}") };
    assert_eq!(sent["promptId"], 7);
    assert_eq!(sent["action"]["type"], input["type"]);
    sent["action"]["output"].clone()
}

fn cast(id: &str, card: &str) -> Value {
    json!({"type": "cast", "id": id, "cardId": card, "mode": {"type": "normal"}, "label": "Cast"})
}

#[track_caller]
fn assert_reply(input: Value, choices: &[usize], expected: Value) {
    assert_eq!(reply(&mut main_phase(), &input, choices), expected, "{input}");
}

#[test]
fn every_prompt_of_the_opening_has_a_legal_answer() {
    assert_reply(json!({"type": "diceRolled"}), &[], json!({"type": "diceRolledAcknowledged"}));
    let mulligan = json!({"type": "mulligan", "mulliganCount": 0});
    assert_reply(mulligan, &[1], json!({"type": "mulliganDecision", "keep": false}));
    let bottom = json!({"type": "mulliganPutBack", "handCardIds": ["blast", "bolt"], "count": 1});
    assert_reply(bottom, &[1], json!({"type": "mulliganPutBackDecision", "cardIds": ["bolt"]}));
}

#[test]
fn every_prompt_of_a_play_has_a_legal_answer() {
    let priority = json!({"type": "chooseAction", "actions": [cast("a0", "bolt")]});
    assert_reply(priority, &[1], json!({"type": "act", "actionId": "a0"}));
    let payment = json!({"type": "payManaCost", "canConfirmFromPool": true});
    assert_reply(payment, &[], json!({"type": "pay", "auto": false}));
    let candidates = json!([{"kind": "card", "id": "rat"}, {"kind": "player", "id": "them"}]);
    let targets = json!({"type": "chooseBoardTargets", "minTargets": 1, "candidates": candidates});
    assert_reply(targets, &[1], json!({"type": "boardTargets", "chosen": [candidates[1]]}));
    let question = json!({"type": "chooseBoolean"});
    assert_reply(question, &[1], json!({"type": "decision", "value": false}));
    let option = |label, weight| json!({"label": label, "weight": weight, "canRepeat": false});
    let modes = json!({
        "type": "chooseFromSelection",
        "minTotal": 3, "maxTotal": 3, "options": [option("a", 1), option("b", 2)],
    });
    assert_reply(modes, &[1], json!({"type": "selectionDecision", "chosenIndices": [1, 0]}));
    let number = json!({"type": "chooseNumber", "min": 2, "max": 4});
    assert_reply(number, &[2], json!({"type": "numberDecision", "chosenNumber": 4}));
    let colors = json!({
        "type": "chooseColor", "validColors": ["Red", "Blue"], "amount": 2, "repeatAllowed": true,
    });
    assert_reply(colors, &[1, 1], json!({"type": "colorDecision", "chosenColors": {"Blue": 2}}));
    let triggers = json!([{"id": "t1", "oracle": "Play Madness"}, {"id": "t2"}]);
    let order = json!({"type": "reorder", "items": triggers});
    assert_reply(order, &[], json!({"type": "reorderDecision", "orderedIds": ["t2", "t1"]}));
}

#[test]
fn every_prompt_about_library_cards_has_a_legal_answer() {
    let cards = [card("top", "Guttersnipe"), card("next", "Mountain")];
    let reveal = json!({"type": "revealCards", "cards": cards});
    assert_reply(reveal, &[], json!({"type": "revealCardsAcknowledged"}));
    let look = json!({"type": "chooseCards", "cards": cards, "min": 0, "max": 2});
    assert_reply(look, &[1, 1], json!({"type": "chooseCardsDecision", "chosenCardIds": ["next"]}));
    let scry = json!({"type": "scry", "cards": cards, "zones": ["libraryTop", "libraryBottom"]});
    let piles = json!({"type": "scryDecision", "zoneCardIds": [["next"], ["top"]]});
    assert_reply(scry, &[0, 1], piles);
}

#[test]
fn every_prompt_of_combat_has_a_legal_answer() {
    let attackers = json!([
        {"attackerId": "ox", "validTargetIds": ["walker", "them"], "mustAttack": true},
        {"attackerId": "cat", "validTargetIds": ["walker", "them"], "mustAttack": false},
    ]);
    let attacks = json!([{"attackerId": "ox", "targetId": "them"}]);
    assert_reply(
        json!({"type": "chooseAttackers", "attackers": attackers}),
        &[0],
        json!({"type": "declareAttackers", "assignments": attacks}),
    );
    let menace = json!({"attackerId": "bear", "validBlockerIds": ["ox", "cat"], "minBlockers": 2});
    let blocks = ["ox", "cat"].map(|blocker| json!({"blockerId": blocker, "attackerId": "bear"}));
    assert_reply(
        json!({"type": "chooseBlockers", "attackers": [menace]}),
        &[1],
        json!({"type": "declareBlockers", "assignments": blocks}),
    );
    assert_reply(
        json!({"type": "chooseDamageAssignmentOrder", "blockerIds": ["bear", "rat"]}),
        &[],
        json!({"type": "damageAssignmentOrderDecision", "orderedBlockerIds": ["rat", "bear"]}),
    );
    let trample = json!({
        "type": "chooseCombatDamageAssignment",
        "blockerIds": ["rat", "bear"], "defenderId": "them", "totalDamage": 5,
    });
    let share = |id, damage| json!({"assigneeId": id, "damage": damage});
    let shares = [share("rat", 1), share("bear", 2), share("them", 2)];
    let assignment = json!({"type": "combatDamageAssignmentDecision", "assignments": shares});
    assert_reply(trample, &[], assignment);
}

#[test]
fn the_end_of_the_game_gets_no_answer() {
    let mut harness = main_phase();
    prompt(&mut harness, &json!({"type": "gameOver"}));
    assert!(harness.sent(&[]).is_empty() && harness.events.is_empty());
}

#[test]
fn an_unknown_prompt_is_named_and_gets_no_invented_answer() {
    let mut harness = main_phase();
    prompt(&mut harness, &json!({"type": "chooseHat"}));
    assert!(harness.sent(&[]).is_empty());
    assert_eq!(harness.events, [Event::NoLegalAction { prompt: "chooseHat".into() }]);
}

#[test]
fn a_lone_fireblast_without_the_mana_is_the_sacrifice() {
    let mut harness = main_phase();
    reply(&mut harness, &json!({"type": "chooseAction", "actions": [cast("a0", "blast")]}), &[0]);
    assert_eq!(harness.last_request().options[1].via, Some(Via::Alternative));
}

#[test]
fn a_payment_that_falls_short_is_undone_and_the_play_withheld() {
    let mut harness = main_phase();
    let priority = json!({"type": "chooseAction", "actions": [cast("a0", "bolt")]});
    let payment =
        |actions| json!({"type": "payManaCost", "canConfirmFromPool": false, "actions": actions});
    reply(&mut harness, &priority, &[1]);
    assert_eq!(reply(&mut harness, &payment(json!([])), &[]), json!({"type": "pay", "auto": true}));
    assert_eq!(
        reply(&mut harness, &payment(json!([{"type": "undoMana", "id": "u"}])), &[])["actionId"],
        "u"
    );
    assert_eq!(reply(&mut harness, &payment(json!([])), &[])["type"], "cancel");
    assert_eq!(reply(&mut harness, &priority, &[])["type"], "pass");
    assert!(matches!(harness.events[..], [Event::Rejected { .. }]));
}

#[test]
fn an_extra_cost_that_cannot_be_paid_is_not_offered() {
    let kicker = |cost| {
        let options = [json!({"label": format!("Kicker – {cost}"), "weight": 1})];
        json!({"type": "chooseFromSelection", "minTotal": 0, "maxTotal": 1, "options": options})
    };
    assert_eq!(reply(&mut main_phase(), &kicker("{2}{R}"), &[])["chosenIndices"], json!([]));
    assert_eq!(reply(&mut main_phase(), &kicker("{1}{R}"), &[0])["chosenIndices"], json!([0]));

    let offspring = |cost| {
        let title = format!("Pay for Offspring? {cost}");
        json!({"type": "chooseNumber", "min": 0, "max": 1, "presentation": {"title": title}})
    };
    assert_eq!(reply(&mut main_phase(), &offspring("{3}"), &[])["chosenNumber"], 0);
    assert_eq!(reply(&mut main_phase(), &offspring("{2}"), &[1])["chosenNumber"], 1);
}

#[test]
fn a_refused_declaration_is_not_made_again() {
    let attackers = [json!({"attackerId": "ox", "validTargetIds": ["them"]})];
    let input = json!({"type": "chooseAttackers", "attackers": attackers});
    let mut harness = main_phase();
    assert_eq!(reply(&mut harness, &input, &[0])["assignments"], json!([]));
    assert_eq!(reply(&mut harness, &input, &[])["assignments"][0]["attackerId"], "ox");
}

#[test]
fn a_search_tells_neither_the_order_of_the_library_nor_its_ids() {
    let search = |names: [&str; 3]| {
        let cards: Vec<Value> =
            (1..).zip(names).map(|(place, name)| card(&format!("card-{place}"), name)).collect();
        let mut harness = main_phase();
        reply(
            &mut harness,
            &json!({"type": "chooseCards", "cards": cards, "min": 1, "max": 1}),
            &[0],
        );
        harness.last_request().clone()
    };
    let request = search(["Mountain", "Lava Dart", "Guttersnipe"]);
    assert_eq!(request.kind, Kind::Select);
    assert_eq!(request.options.len(), 3);
    assert_eq!(request, search(["Guttersnipe", "Mountain", "Lava Dart"]));
}
