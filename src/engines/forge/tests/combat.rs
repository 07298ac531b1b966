use serde_json::{Value, json};

use super::table::{Table, with};

/// What the rat and the bear are dealt.
fn division(table: &mut Table, fields: Value, choices: &[usize]) -> [Value; 2] {
    let input = json!({
        "type": "chooseCombatDamageAssignment", "attackerId": "ox", "blockerIds": ["bear", "rat"],
    });
    let output = table.reply(&with(input, fields), choices);
    let shares = output["assignments"].as_array().unwrap();
    ["rat", "bear"]
        .map(|id| shares.iter().find(|it| it["assigneeId"] == id).unwrap()["damage"].clone())
}

#[test]
fn the_pilot_picks_the_blocker_that_dies_when_not_all_can() {
    let mut table = Table::main_phase();
    assert_eq!(division(&mut table, json!({"totalDamage": 2}), &[1]), [0, 2]);
    assert_eq!(table.options(), ["target rat", "target bear"]);
    assert_eq!(division(&mut table, json!({"totalDamage": 2}), &[0]), [1, 1]);
}

#[test]
fn deathtouch_and_earlier_damage_lower_what_is_lethal() {
    let mut table = Table::main_phase();
    let deadly = json!({"totalDamage": 2, "attackerHasDeathtouch": true});
    assert_eq!(division(&mut table, deadly, &[]), [1, 1]);
    table.card("bear")["damage"] = 1.into();
    assert_eq!(division(&mut table, json!({"totalDamage": 2}), &[]), [1, 1]);
}
