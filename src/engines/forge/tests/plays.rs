use serde_json::{Value, json};

use super::table::{Table, ability, card, cast, instant, priority, tap, titled, with};
use crate::protocol::Via;

/// The pilot has begun to cast this spell, with two Mountains to pay for it.
fn casting(spell: Value) -> Table {
    let mut table = Table::main_phase();
    let label = format!("Cast {}", spell["identity"]["name"].as_str().unwrap());
    table.put("us", "hand", [spell]);
    let play = with(cast("spell"), json!({"label": label}));
    table.reply(&priority([tap("m1", "R"), tap("m2", "R"), play]), &[1]);
    table.begin_casting("spell");
    table
}

fn one_mana_spell() -> Table {
    casting(instant("spell", "Spell", "{R}"))
}

#[test]
fn a_lone_fireblast_without_the_mana_is_the_sacrifice() {
    let mut table = Table::main_phase();
    table.reply(&priority([with(cast("blast"), json!({"label": "Cast Fireblast"}))]), &[0]);
    assert_eq!(table.request().options[1].via, Some(Via::Alternative));
}

#[test]
fn abilities_in_any_zone_are_activations_and_several_of_one_card_are_told_apart() {
    let mut table = Table::main_phase();
    table.put("us", "hand", [card("ninja", "Ninja")]);
    table.put("us", "battlefield", [card("cart", "Cart")]);
    let abilities = [
        ability("ninja", "{1}{U}", "Ninjutsu {1}{U}"),
        ability("cart", "", "Crew 2"),
        ability("cart", "{1}", "Equip {1}"),
    ];
    assert_eq!(table.reply(&priority(abilities), &[2])["actionId"], "Crew 2");
    let expected = ["pass", "activate Ninja", "activate Cart Crew 2", "activate Cart Equip {1}"];
    assert_eq!(table.options(), expected);
}

#[test]
fn a_second_equipment_can_be_equipped_while_the_first_stays() {
    let mut table = Table::main_phase();
    let worn = with(card("worn", "Axe"), json!({"attachedTo": "ox"}));
    table.put("us", "battlefield", [worn, card("spare", "Axe")]);
    let equip = |id| with(ability(id, "{1}", "Equip {1}"), json!({"id": id}));
    assert_eq!(table.reply(&priority(["worn", "spare"].map(equip)), &[2])["actionId"], "spare");
}

#[test]
fn a_crew_is_picked_until_it_has_the_power() {
    let mut table = Table::main_phase();
    let cards = [table.card("cat").clone(), table.card("ox").clone()];
    let presentation = json!({"description": "Tap creatures with total power 2 or greater"});
    let input = json!({
        "type": "chooseCards", "cards": cards, "min": 0, "max": 2, "presentation": presentation,
    });
    assert_eq!(table.reply(&input, &[0])["chosenCardIds"], json!(["cat", "ox"]));
    assert_eq!(table.reply(&input, &[1])["chosenCardIds"], json!(["ox"]));
}

#[test]
fn an_extra_cost_that_cannot_be_paid_is_not_offered() {
    let kicker = |cost| {
        let options = [json!({"label": format!("Kicker – {cost}"), "weight": 1})];
        json!({"type": "chooseFromSelection", "minTotal": 0, "maxTotal": 1, "options": options})
    };
    assert_eq!(one_mana_spell().reply(&kicker("{1}{R}"), &[])["chosenIndices"], json!([]));
    assert_eq!(one_mana_spell().reply(&kicker("{R}"), &[0])["chosenIndices"], json!([0]));

    let offspring = |cost| {
        let input = json!({"type": "chooseNumber", "min": 0, "max": 1});
        titled(input, &format!("Pay for Offspring? {cost}"))
    };
    assert_eq!(one_mana_spell().reply(&offspring("{2}"), &[])["chosenNumber"], 0);
    assert_eq!(one_mana_spell().reply(&offspring("{1}"), &[1])["chosenNumber"], 1);
}

#[test]
fn x_goes_no_higher_than_there_are_targets() {
    let text = json!({"text": "Tap X target creatures."});
    let mut table = casting(with(instant("spell", "Spell", "{X}{R}"), text));
    let input = titled(json!({"type": "chooseNumber", "min": 0, "max": 9}), "Choose a value for X");
    assert_eq!(table.reply(&input, &[4])["chosenNumber"], 4);
    assert_eq!(table.request().options.len(), 5);
}

#[test]
fn a_target_request_says_how_many_are_still_to_come() {
    let mut table = one_mana_spell();
    let candidates = ["ox", "bear", "rat"].map(|id| json!({"kind": "card", "id": id}));
    let input = json!({
        "type": "chooseBoardTargets", "candidates": candidates,
        "minTargets": 3, "maxTargets": 3, "chosenTargets": 1,
    });
    table.reply(&input, &[0]);
    assert_eq!(table.request().state.picks_left, 2);
}
