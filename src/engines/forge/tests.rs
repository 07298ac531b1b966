use serde_json::{Value, json};

use super::Seat;
use crate::deck::Deck;
use crate::engines::Event;
use crate::engines::bench::Bench;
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
fn table() -> Bench<Seat> {
    let zone =
        |zone, owner, cards: Vec<Value>| json!({"zone": zone, "ownerId": owner, "cards": cards});
    let own = vec![
        card("m1", "Mountain"),
        card("m2", "Mountain"),
        creature("ox", "us", 5),
        creature("cat", "us", 1),
    ];
    let view = json!({
        "turn": 5, "step": "main1", "activePlayerId": "us",
        "players": [{"id": "us", "life": 20}, {"id": "them", "life": 9}],
        "zones": [
            zone("hand", "us", vec![card("blast", "Fireblast"), card("bolt", "Lightning Bolt")]),
            zone("battlefield", "us", own),
            zone("battlefield", "them", vec![creature("bear", "them", 2), creature("rat", "them", 1)]),
        ],
    });
    let mut bench = Bench::new(Seat::new(Objective::Duel, &Deck::madness(), Some(true)));
    bench.hear(&json!({"kind": "state", "state": {"gameView": view}}));
    bench
}

fn prompt(bench: &mut Bench<Seat>, input: &Value) {
    bench.hear(&json!({"kind": "prompt", "prompt": {"promptId": 7, "decidingPlayerId": "us", "input": input}}));
}

#[track_caller]
fn reply(bench: &mut Bench<Seat>, input: &Value, choices: &[usize]) -> Value {
    prompt(bench, input);
    let [sent] = &bench.sent(choices)[..] else { panic!("not one reply to {input}") };
    assert_eq!((&sent["promptId"], &sent["action"]["type"]), (&json!(7), &input["type"]));
    sent["action"]["output"].clone()
}

fn cast(id: &str, card: &str) -> Value {
    json!({"type": "cast", "id": id, "cardId": card, "mode": {"type": "normal"}, "label": "Cast"})
}

#[test]
fn every_kind_of_prompt_has_a_legal_answer() {
    let shown = [card("top", "Guttersnipe"), card("next", "Mountain")];
    let option = |label, weight| json!({"label": label, "weight": weight, "canRepeat": false});
    let attacker = |id, must| json!({"attackerId": id, "validTargetIds": ["walker", "them"], "mustAttack": must});
    let cases = json!([
        [{"type": "diceRolled"}, [], {"type": "diceRolledAcknowledged"}],
        [{"type": "revealCards", "cards": shown}, [], {"type": "revealCardsAcknowledged"}],
        [{"type": "mulligan", "mulliganCount": 0}, [1], {"type": "mulliganDecision", "keep": false}],
        [{"type": "mulliganPutBack", "handCardIds": ["blast", "bolt"], "count": 1}, [1],
         {"type": "mulliganPutBackDecision", "cardIds": ["bolt"]}],
        [{"type": "chooseAction", "actions": [cast("a0", "bolt")]}, [1], {"type": "act", "actionId": "a0"}],
        [{"type": "payManaCost", "canConfirmFromPool": true}, [], {"type": "pay", "auto": false}],
        [{"type": "chooseAttackers", "attackers": [attacker("ox", true), attacker("cat", false)]}, [0],
         {"type": "declareAttackers", "assignments": [{"attackerId": "ox", "targetId": "them"}]}],
        [{"type": "chooseBlockers", "attackers": [{"attackerId": "bear", "validBlockerIds": ["ox", "cat"], "minBlockers": 2}]},
         [1],
         {"type": "declareBlockers",
          "assignments": [{"blockerId": "ox", "attackerId": "bear"}, {"blockerId": "cat", "attackerId": "bear"}]}],
        [{"type": "chooseBoardTargets", "minTargets": 1,
          "candidates": [{"kind": "card", "id": "rat"}, {"kind": "player", "id": "them"}]}, [1],
         {"type": "boardTargets", "chosen": [{"kind": "player", "id": "them"}]}],
        [{"type": "chooseBoolean"}, [1], {"type": "decision", "value": false}],
        [{"type": "chooseFromSelection", "minTotal": 3, "maxTotal": 3, "options": [option("a", 1), option("b", 2)]}, [1],
         {"type": "selectionDecision", "chosenIndices": [1, 0]}],
        [{"type": "chooseCards", "cards": shown, "min": 0, "max": 2}, [1, 1],
         {"type": "chooseCardsDecision", "chosenCardIds": ["next"]}],
        [{"type": "chooseNumber", "min": 2, "max": 4}, [2], {"type": "numberDecision", "chosenNumber": 4}],
        [{"type": "chooseColor", "validColors": ["Red", "Blue"], "amount": 2, "repeatAllowed": true}, [1, 1],
         {"type": "colorDecision", "chosenColors": {"Blue": 2}}],
        [{"type": "scry", "cards": shown, "zones": ["libraryTop", "libraryBottom"]}, [0, 1],
         {"type": "scryDecision", "zoneCardIds": [["next"], ["top"]]}],
        [{"type": "reorder", "items": [{"id": "t1", "oracle": "Play Madness"}, {"id": "t2"}]}, [],
         {"type": "reorderDecision", "orderedIds": ["t2", "t1"]}],
        [{"type": "chooseDamageAssignmentOrder", "attackerId": "ox", "blockerIds": ["bear", "rat"]}, [],
         {"type": "damageAssignmentOrderDecision", "orderedBlockerIds": ["rat", "bear"]}],
        [{"type": "chooseCombatDamageAssignment", "blockerIds": ["rat", "bear"], "defenderId": "them", "totalDamage": 5}, [],
         {"type": "combatDamageAssignmentDecision", "assignments": [
             {"assigneeId": "rat", "damage": 1}, {"assigneeId": "bear", "damage": 2}, {"assigneeId": "them", "damage": 2}]}],
    ]);
    for (input, choices, expected) in
        serde_json::from_value::<Vec<(Value, Vec<usize>, Value)>>(cases).unwrap()
    {
        assert_eq!(reply(&mut table(), &input, &choices), expected, "{input}");
    }
    let mut bench = table();
    prompt(&mut bench, &json!({"type": "gameOver"}));
    assert!(bench.sent(&[]).is_empty() && bench.events.is_empty());
}

#[test]
fn an_unknown_prompt_is_named_and_gets_no_invented_answer() {
    let mut bench = table();
    prompt(&mut bench, &json!({"type": "chooseHat"}));
    assert!(bench.sent(&[]).is_empty());
    assert_eq!(bench.events, [Event::NoLegalAction { prompt: "chooseHat".into() }]);
}

#[test]
fn a_lone_fireblast_without_the_mana_is_the_sacrifice() {
    let mut bench = table();
    reply(&mut bench, &json!({"type": "chooseAction", "actions": [cast("a0", "blast")]}), &[0]);
    assert_eq!(bench.last_request().options[1].via, Some(Via::Alternative));
}

#[test]
fn a_payment_that_falls_short_is_undone_and_the_play_withheld() {
    let (mut bench, priority) =
        (table(), json!({"type": "chooseAction", "actions": [cast("a0", "bolt")]}));
    let payment =
        |actions| json!({"type": "payManaCost", "canConfirmFromPool": false, "actions": actions});
    reply(&mut bench, &priority, &[1]);
    assert_eq!(reply(&mut bench, &payment(json!([])), &[]), json!({"type": "pay", "auto": true}));
    assert_eq!(
        reply(&mut bench, &payment(json!([{"type": "undoMana", "id": "u"}])), &[])["actionId"],
        "u"
    );
    assert_eq!(reply(&mut bench, &payment(json!([])), &[])["type"], "cancel");
    assert_eq!(reply(&mut bench, &priority, &[])["type"], "pass");
    assert!(matches!(bench.events[..], [Event::Rejected { .. }]));
}

#[test]
fn an_extra_cost_that_cannot_be_paid_is_not_offered() {
    let kicker = |cost| {
        let options = [json!({"label": format!("Kicker – {cost}"), "weight": 1})];
        json!({"type": "chooseFromSelection", "minTotal": 0, "maxTotal": 1, "options": options})
    };
    assert_eq!(reply(&mut table(), &kicker("{2}{R}"), &[])["chosenIndices"], json!([]));
    assert_eq!(reply(&mut table(), &kicker("{1}{R}"), &[0])["chosenIndices"], json!([0]));

    let offspring = |cost| json!({"type": "chooseNumber", "min": 0, "max": 1, "presentation": {"title": format!("Pay for Offspring? {cost}")}});
    assert_eq!(reply(&mut table(), &offspring("{3}"), &[])["chosenNumber"], 0);
    assert_eq!(reply(&mut table(), &offspring("{2}"), &[1])["chosenNumber"], 1);
}

#[test]
fn a_refused_declaration_is_not_made_again() {
    let attackers = [json!({"attackerId": "ox", "validTargetIds": ["them"]})];
    let (mut bench, input) = (table(), json!({"type": "chooseAttackers", "attackers": attackers}));
    assert_eq!(reply(&mut bench, &input, &[0])["assignments"], json!([]));
    assert_eq!(reply(&mut bench, &input, &[])["assignments"][0]["attackerId"], "ox");
}

#[test]
fn a_search_tells_neither_the_order_of_the_library_nor_its_ids() {
    let search = |names: [&str; 3]| {
        let cards: Vec<Value> =
            (1..).zip(names).map(|(place, name)| card(&format!("card-{place}"), name)).collect();
        let mut bench = table();
        reply(
            &mut bench,
            &json!({"type": "chooseCards", "cards": cards, "min": 1, "max": 1}),
            &[0],
        );
        bench.last_request().clone()
    };
    let request = search(["Mountain", "Lava Dart", "Guttersnipe"]);
    assert_eq!((&request.kind, request.options.len()), (&Kind::Select, 3));
    assert_eq!(request, search(["Guttersnipe", "Mountain", "Lava Dart"]));
}
