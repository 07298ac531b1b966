use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::table::{Table, card, cast, priority};
use crate::engines::adapter::Event;

/// A prompt, the pilot's choices, and the reply that they make.
struct Example {
    input: Value,
    choices: &'static [usize],
    output: Value,
}

fn example(input: Value, choices: &'static [usize], output: Value) -> Example {
    Example { input, choices, output }
}

fn of_the_opening() -> Vec<Example> {
    vec![
        example(json!({"type": "diceRolled"}), &[], json!({"type": "diceRolledAcknowledged"})),
        example(
            json!({"type": "mulligan", "mulliganCount": 0}),
            &[1],
            json!({"type": "mulliganDecision", "keep": false}),
        ),
        example(
            json!({"type": "mulliganPutBack", "handCardIds": ["blast", "bolt"], "count": 1}),
            &[1],
            json!({"type": "mulliganPutBackDecision", "cardIds": ["bolt"]}),
        ),
    ]
}

fn of_a_play() -> Vec<Example> {
    let candidates = json!([{"kind": "card", "id": "rat"}, {"kind": "player", "id": "them"}]);
    let modes = json!([{"label": "a", "weight": 1}, {"label": "b", "weight": 2}]);
    let colors = ["Red", "Blue"];
    let triggers = json!([{"id": "t1", "oracle": "Play Madness"}, {"id": "t2"}]);
    vec![
        example(priority([cast("bolt")]), &[1], json!({"type": "act", "actionId": "cast bolt"})),
        example(
            json!({"type": "payManaCost", "canConfirmFromPool": true}),
            &[],
            json!({"type": "pay", "auto": false}),
        ),
        example(
            json!({"type": "chooseBoardTargets", "minTargets": 1, "candidates": candidates}),
            &[1],
            json!({"type": "boardTargets", "chosen": [candidates[1]]}),
        ),
        example(
            json!({"type": "chooseBoolean"}),
            &[1],
            json!({"type": "decision", "value": false}),
        ),
        example(
            json!({"type": "chooseFromSelection", "minTotal": 3, "maxTotal": 3, "options": modes}),
            &[1],
            json!({"type": "selectionDecision", "chosenIndices": [1, 0]}),
        ),
        example(
            json!({"type": "chooseNumber", "min": 2, "max": 4}),
            &[2],
            json!({"type": "numberDecision", "chosenNumber": 4}),
        ),
        example(
            json!({
                "type": "chooseColor", "validColors": colors, "amount": 2, "repeatAllowed": true,
            }),
            &[1, 1],
            json!({"type": "colorDecision", "chosenColors": {"Blue": 2}}),
        ),
        example(
            json!({"type": "reorder", "items": triggers}),
            &[],
            json!({"type": "reorderDecision", "orderedIds": ["t2", "t1"]}),
        ),
    ]
}

fn of_the_library() -> Vec<Example> {
    let cards = [card("top", "Guttersnipe"), card("next", "Mountain")];
    vec![
        example(
            json!({"type": "revealCards", "cards": cards}),
            &[],
            json!({"type": "revealCardsAcknowledged"}),
        ),
        example(
            json!({"type": "chooseCards", "cards": cards, "min": 0, "max": 2}),
            &[1, 1],
            json!({"type": "chooseCardsDecision", "chosenCardIds": ["next"]}),
        ),
        example(
            json!({"type": "scry", "cards": cards, "zones": ["libraryTop", "libraryBottom"]}),
            &[0, 1],
            json!({"type": "scryDecision", "zoneCardIds": [["next"], ["top"]]}),
        ),
    ]
}

fn of_combat() -> Vec<Example> {
    let attackers = json!([
        {"attackerId": "ox", "validTargetIds": ["walker", "them"], "mustAttack": true},
        {"attackerId": "cat", "validTargetIds": ["walker", "them"], "mustAttack": false},
    ]);
    let attacks = json!([{"attackerId": "ox", "targetId": "them"}]);
    let menace = json!({"attackerId": "bear", "validBlockerIds": ["ox", "cat"], "minBlockers": 2});
    let blocks = ["ox", "cat"].map(|blocker| json!({"blockerId": blocker, "attackerId": "bear"}));
    let shares = [("rat", 1), ("bear", 2), ("them", 2)]
        .map(|(id, damage)| json!({"assigneeId": id, "damage": damage}));
    let blockers = ["bear", "rat"];
    vec![
        example(
            json!({"type": "chooseAttackers", "attackers": attackers}),
            &[0],
            json!({"type": "declareAttackers", "assignments": attacks}),
        ),
        example(
            json!({"type": "chooseBlockers", "attackers": [menace]}),
            &[1],
            json!({"type": "declareBlockers", "assignments": blocks}),
        ),
        example(
            json!({
                "type": "chooseDamageAssignmentOrder", "attackerId": "ox", "blockerIds": blockers,
            }),
            &[],
            json!({"type": "damageAssignmentOrderDecision", "orderedBlockerIds": ["rat", "bear"]}),
        ),
        example(
            json!({
                "type": "chooseCombatDamageAssignment", "attackerId": "ox",
                "blockerIds": blockers, "defenderId": "them", "totalDamage": 5,
            }),
            &[],
            json!({"type": "combatDamageAssignmentDecision", "assignments": shares}),
        ),
    ]
}

fn examples() -> impl Iterator<Item = Example> {
    [of_the_opening(), of_a_play(), of_the_library(), of_combat()].into_iter().flatten()
}

/// The one kind that has no reply: the shim reports the result.
const GAME_OVER: &str = "gameOver";

#[test]
fn every_kind_of_prompt_has_a_legal_answer() {
    for Example { input, choices, output } in examples() {
        let mut table = Table::main_phase();
        assert_eq!(table.reply(&input, choices), output, "{input}");
        assert_eq!(table.harness.events, [], "{input}");
    }
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn the_examples_cover_every_kind_in_forges_own_types() {
    let folder = PathBuf::from(std::env::var_os("DECKPILOT_FORGE").unwrap());
    let file = folder.join("node_modules/@manabrew/protocol/dist/prompts/promptInput.d.ts");
    let types = std::fs::read_to_string(file).unwrap();
    let variants = types.split(r#""type": ""#).skip(1);
    let listed: BTreeSet<String> =
        variants.map(|variant| variant.split('"').next().unwrap().to_owned()).collect();
    let answered = examples().map(|example| example.input["type"].as_str().unwrap().to_owned());
    assert_eq!(listed, answered.chain([GAME_OVER.to_owned()]).collect::<BTreeSet<_>>());
}

#[test]
fn the_end_of_the_game_gets_no_answer_however_often_it_comes() {
    let mut table = Table::main_phase();
    for _ in 0..2 {
        table.prompt(&json!({"type": GAME_OVER}));
        assert!(table.harness.sent(&[]).is_empty() && table.harness.events.is_empty());
    }
}

#[test]
fn a_repeated_state_and_prompt_are_answered_once() {
    let mut table = Table::main_phase();
    let input = priority([cast("bolt")]);
    table.prompt(&input);
    let question = table.harness.question();
    table.repeat(&input);
    table.harness.answer(question, 1);
    assert_eq!(table.harness.sent(&[]).len(), 1);
    table.repeat(&input);
    assert!(table.harness.sent(&[]).is_empty() && table.harness.events.is_empty());
}

#[test]
fn an_unknown_prompt_is_named_and_passed() {
    let mut table = Table::main_phase();
    table.prompt(&json!({"type": "chooseHat"}));
    assert_eq!(table.harness.sent(&[])[0]["action"]["output"]["type"], "pass");
    assert_eq!(table.harness.events, [Event::UnknownPrompt { prompt: "chooseHat".into() }]);
}

#[test]
fn a_prompt_that_cannot_be_read_is_answered_under_its_id() {
    let mut harness = Table::main_phase().harness;
    harness.hear(&json!({"kind": "prompt", "prompt": {"promptId": 3, "sourceCard": 7}}));
    assert_eq!(harness.sent(&[])[0]["promptId"], 3);
    assert!(matches!(harness.events[..], [Event::UnknownPrompt { .. }]));
}

#[test]
fn an_unknown_message_is_named_and_leaves_the_prompt_open() {
    let mut table = Table::main_phase();
    table.prompt(&priority([cast("bolt")]));
    table.harness.hear(&json!({"kind": "chat"}));
    assert_eq!(table.harness.sent(&[0]).len(), 1);
    assert_eq!(table.harness.events, [Event::UnknownPrompt { prompt: "chat".into() }]);
}
