use super::*;
use crate::pilot::cogas::Cogas;
use crate::pilot::rules::Rules;

fn creature(name: &str, power: i32, toughness: i32) -> Value {
    json!({"name": name, "type_line": "Creature", "power": power, "toughness": toughness})
}

#[test]
fn cogas_mulligans_fewer_than_two_lands_twice_at_most() {
    let decide = |lands, mulligans| {
        let hand = [mountains(lands, 0), vec![json!("Fireblast"); 7 - lands]].concat();
        taken(
            &mut Cogas,
            "mulligan",
            json!(["keep", "mulligan"]),
            json!({"hand": hand, "mulligans": mulligans}),
        )
    };
    assert_eq!(
        [decide(1, 0), decide(1, 1), decide(1, 2), decide(2, 0), decide(7, 0)],
        ["mulligan", "mulligan", "keep", "keep", "keep"]
    );
}

#[test]
fn cogas_prefers_a_land_then_a_cast_then_an_ability_and_ties_go_to_the_first() {
    let mut options = vec![
        "concede",
        "pass",
        "activate Blood",
        "cast Lava Dart",
        "cast Fireblast",
        "play_land Mountain",
    ];
    for expected in
        ["play_land Mountain", "cast Lava Dart", "cast Fireblast", "activate Blood", "pass"]
    {
        assert_eq!(taken(&mut Cogas, "main", json!(options), json!({})), expected);
        options.retain(|option| *option != expected);
    }
}

#[test]
fn cogas_aims_only_burn_and_takes_the_largest_number() {
    let options =
        json!([{"action": "target", "player": "self"}, {"action": "target", "player": "opponent"}]);
    let aim = |spell| {
        taken(&mut Cogas, "target", options.clone(), json!({"stack": [spell]}))["player"].clone()
    };
    assert_eq!([aim("Lightning Bolt"), aim("Mind Roots")], ["opponent", "self"]);
    let numbers = json!([0, 3, 1].map(|value| json!({"action": "number", "value": value})));
    assert_eq!(taken(&mut Cogas, "number", numbers, json!({}))["value"], 3);
}

#[test]
fn rules_sacrifices_lands_only_for_the_kill_and_after_spending_their_mana() {
    let options = json!(["pass", "cast Fireblast via alternative", "cast Lightning Bolt"]);
    let state = |life, lands| {
        json!({
            "hand": ["Fireblast", "Lightning Bolt"], "battlefield": lands,
            "opponent": {"life": life},
        })
    };
    assert_eq!(
        taken(&mut Rules, "main", options, state(7, mountains(2, 0))),
        "cast Lightning Bolt"
    );
    let options = json!(["pass", "cast Fireblast via alternative"]);
    assert_eq!(
        taken(&mut Rules, "main", options.clone(), state(4, mountains(0, 2))),
        "cast Fireblast via alternative"
    );
    assert_eq!(taken(&mut Rules, "main", options, state(5, mountains(0, 2))), "pass");
}

#[test]
fn rules_counts_its_attack_towards_the_kill_only_if_nothing_can_block() {
    let against = |enemies: Value| {
        let battlefield = [mountains(0, 2), vec![json!("Voldaren Epicure")]].concat();
        let state = json!({
            "hand": ["Fireblast"], "battlefield": battlefield,
            "opponent": {"life": 5, "battlefield": enemies},
        });
        taken(&mut Rules, "main", json!(["pass", "cast Fireblast via alternative"]), state)
    };
    assert_eq!(
        [against(json!([])), against(json!([creature("Wall", 0, 4)]))],
        ["cast Fireblast via alternative", "pass"]
    );
}

#[test]
fn rules_aims_removal_at_the_best_enemy_that_it_kills() {
    let target = |card: Value, controller| {
        let mut option = json!({"action": "target", "card": card});
        option["card"]["controller"] = json!(controller);
        option
    };
    let options = json!([
        target(creature("Ours", 3, 3), "self"),
        target(creature("Giant", 6, 6), "opponent"),
        target(creature("Elf", 1, 1), "opponent"),
        target(creature("Knight", 3, 3), "opponent"),
    ]);
    let source =
        json!({"name": "Scorch", "oracle_text": "Scorch deals 4 damage to target creature."});
    assert_eq!(
        taken(&mut Rules, "target", options, json!({"source": source}))["card"]["name"],
        "Knight"
    );
}

#[test]
fn rules_chump_blocks_only_to_survive_and_does_not_attack_into_a_wall() {
    let elf = creature("Elf", 1, 3);
    let mut giant = creature("Giant", 4, 4);
    let attack = json!(["attack", {"action": "attack", "attackers": [elf]}]);
    assert_eq!(
        taken(&mut Rules, "attack", attack.clone(), json!({"opponent": {"battlefield": [giant]}})),
        "attack"
    );
    assert_eq!(taken(&mut Rules, "attack", attack.clone(), json!({})), attack[1]);

    giant["attacking"] = json!(true);
    let block =
        json!(["block", {"action": "block", "blocks": [{"blocker": elf, "attacker": giant}]}]);
    let at = |life| {
        taken(
            &mut Rules,
            "block",
            block.clone(),
            json!({"life": life, "opponent": {"battlefield": [giant]}}),
        )
    };
    assert_eq!([at(20), at(4)], [json!("block"), block[1].clone()]);
}

#[test]
fn an_unknown_question_is_declined() {
    assert_eq!(
        taken(&mut policy(), "riddle", json!(["juggle", "concede", "yes", "no"]), json!({})),
        "no"
    );
}
