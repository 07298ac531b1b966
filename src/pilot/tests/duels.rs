//! Positions with a right answer, in cards that no pilot has met. The rules and the duel model must
//! both find it.

use super::*;
use crate::pilot::rules::Rules;
use crate::protocol::Objective;

fn creature(name: &str, power: i32, toughness: i32, text: &str) -> Value {
    json!({
        "name": name, "id": name, "type_line": "Creature", "power": power, "toughness": toughness,
        "oracle_text": text,
    })
}

fn with(mut card: Value, field: &str, value: impl Into<Value>) -> Value {
    card[field] = value.into();
    card
}

fn spell(name: &str, type_line: &str, cost: &str, text: &str) -> Value {
    json!({"name": name, "type_line": type_line, "mana_cost": cost, "oracle_text": text})
}

fn bear(name: &str, cost: &str, size: i32) -> Value {
    with(with(creature(name, size, size, ""), "mana_cost", cost), "id", Value::Null)
}

fn target(card: &Value) -> Value {
    json!({"action": "target", "card": card})
}

#[track_caller]
fn assert_takes(index: usize, kind: &str, options: Value, state: Value) {
    let request = request(kind, options, state).with_objective(Some(Objective::Duel));
    assert_eq!([Rules.choose(&request).choice, policy().choose(&request).choice], [index; 2]);
}

#[test]
fn it_spends_all_its_mana_and_plays_the_land_that_allows_that() {
    let hand = [bear("Three", "{2}{R}", 3), bear("Two", "{1}{R}", 2), bear("Deuce", "{1}{R}", 2)];
    assert_takes(
        2,
        "main",
        json!(["pass", "cast Three", "cast Two"]),
        json!({"hand": hand, "battlefield": mountains(4, 0)}),
    );
    let state = json!({
        "hand": ["Mountain", "Forest", bear("Elk", "{1}{G}", 2)], "battlefield": ["Mountain"],
    });
    assert_takes(2, "main", json!(["pass", "play_land Mountain", "play_land Forest"]), state);
}

#[test]
fn removal_waits_for_a_creature_that_is_worth_it_and_help_goes_to_our_own() {
    let doom = spell("Doom", "Sorcery", "{R}", "Destroy target creature.");
    let facing = |enemy| {
        json!({
            "hand": [doom], "battlefield": mountains(1, 0), "opponent": {"battlefield": [enemy]},
        })
    };
    assert_takes(0, "main", json!(["pass", "cast Doom"]), facing(creature("Plant", 0, 1, "")));
    assert_takes(
        1,
        "main",
        json!(["pass", "cast Doom"]),
        facing(creature("Drake", 4, 4, "Flying")),
    );

    let ours = creature("Ours", 2, 2, "");
    let theirs = creature("Theirs", 3, 3, "");
    let source = spell("Gift", "Sorcery", "{G}", "Put two +1/+1 counters on target creature.");
    let state =
        json!({"source": source, "battlefield": [ours], "opponent": {"battlefield": [theirs]}});
    assert_takes(1, "target", json!([target(&theirs), target(&ours)]), state);
}

#[test]
fn a_trick_is_kept_until_the_blocks() {
    let growth = spell("Growth", "Instant", "{R}", "Target creature gets +3/+3 until end of turn.");
    let ours = creature("Ours", 2, 2, "");
    let theirs = creature("Theirs", 4, 4, "");
    let options = json!(["pass", "cast Growth"]);
    let state = json!({
        "hand": [growth], "battlefield": ["Mountain", ours], "opponent": {"battlefield": [theirs]},
    });
    assert_takes(0, "main", options.clone(), state);
    let state = json!({
        "phase": "combat", "blocks_declared": true, "hand": [growth],
        "battlefield": ["Mountain", with(ours, "attacking", true)],
        "opponent": {"battlefield": [with(theirs, "blocking", "Ours")]},
    });
    assert_takes(1, "main", options, state);
}

#[test]
fn it_counters_only_the_opponents_spell() {
    let deny = spell("Deny", "Instant", "{R}", "Counter target spell.");
    for (controller, index) in [("opponent", 1), ("self", 0)] {
        let stack = [with(bear("Giant", "{4}{G}", 5), "controller", controller)];
        assert_takes(
            index,
            "main",
            json!(["pass", "cast Deny"]),
            json!({"hand": [deny], "battlefield": ["Mountain"], "stack": stack}),
        );
    }
}

#[test]
fn it_sees_lethal_for_both_sides_under_the_engines_block_limit() {
    let ours = ["a", "b", "c"].map(|name| creature(name, 2, 2, ""));
    let theirs = ["x", "y", "z"].map(|name| creature(name, 3, 3, ""));
    let options = json!(["attack", {"action": "attack", "attackers": ours}]);
    for (limit, index) in [(json!(1), 1), (Value::Null, 0)] {
        let state = json!({
            "phase": "combat", "block_limit": limit, "battlefield": ours,
            "opponent": {"life": 4, "battlefield": theirs},
        });
        assert_takes(index, "attack", options.clone(), state);
    }

    let guard = creature("Guard", 3, 6, "");
    let giant = with(creature("Giant", 5, 5, ""), "tapped", true);
    let state = json!({
        "phase": "combat", "life": 5, "battlefield": [guard], "opponent": {"battlefield": [giant]},
    });
    assert_takes(0, "attack", json!(["attack", {"action": "attack", "attackers": [guard]}]), state);
}

#[test]
fn on_a_large_board_it_attacks_only_when_more_than_the_blockers_stop_is_lethal() {
    let army = |side: &str, count, size| -> Vec<Value> {
        (0..count).map(|number| creature(&format!("{side}{number}"), size, size, "")).collect()
    };
    let ours = army("ours", 18, 2);
    let theirs = army("theirs", 14, 3);
    let options = json!(["attack", {"action": "attack", "attackers": ours}]);
    for (life, index) in [(8, 1), (9, 0)] {
        let state = json!({
            "phase": "combat", "battlefield": ours,
            "opponent": {"life": life, "battlefield": theirs},
        });
        assert_takes(index, "attack", options.clone(), state);
    }
}

#[test]
fn burn_goes_at_a_creature_unless_the_rest_of_it_wins() {
    let knight = creature("Knight", 3, 3, "");
    let options = json!([{"action": "target", "player": "opponent"}, target(&knight)]);
    for (life, index) in [(20, 1), (8, 0)] {
        let state = json!({
            "source": "Lightning Bolt", "stack": ["Lightning Bolt"], "mana_due": 1,
            "hand": ["Fireblast"], "graveyard": ["Lava Dart"],
            "battlefield": mountains(1, 2), "opponent": {"life": life, "battlefield": [knight]},
        });
        assert_takes(index, "target", options.clone(), state);
    }
}

#[test]
fn it_discards_for_madness_only_with_the_mana_and_otherwise_what_comes_back() {
    let options = json!(["choose Guttersnipe", "choose Fiery Temper", "choose Sneaky Snacker"]);
    let state = |lands| {
        json!({
            "source": "Faithless Looting",
            "hand": ["Guttersnipe", "Fiery Temper", "Sneaky Snacker"],
            "battlefield": lands,
        })
    };
    assert_takes(2, "discard", options.clone(), state(mountains(0, 3)));
    assert_takes(1, "discard", json!(options.as_array().unwrap()[..2]), state(mountains(1, 2)));
}

#[test]
fn a_search_finds_the_missing_colour_and_a_surveil_bins_a_spare_land() {
    let state = json!({
        "hand": [bear("Ghoul", "{1}{B}", 2), bear("Wight", "{2}{B}", 3)],
        "battlefield": ["Forest", "Forest"],
    });
    assert_takes(2, "select", json!(["done", "choose Forest", "choose Swamp"]), state);
    for (lands, index) in [(8, 1), (2, 0)] {
        assert_takes(
            index,
            "bottom",
            json!(["done", "choose Mountain"]),
            json!({"battlefield": mountains(lands, 0)}),
        );
    }
}

#[test]
fn it_mulligans_by_lands_and_curve() {
    for (lands, cost, index) in
        [(3, "{1}{R}", 0), (2, "{1}{R}", 0), (2, "{5}{R}", 1), (0, "{R}", 1), (7, "", 1)]
    {
        let hand = [mountains(lands, 0), vec![bear("Bear", cost, 2); 7 - lands]].concat();
        assert_takes(
            index,
            "mulligan",
            json!(["keep", "mulligan"]),
            json!({"phase": "upkeep", "hand": hand}),
        );
    }
}

#[test]
fn a_huge_board_still_gets_the_winning_attack() {
    let army: Vec<Value> =
        (0..300).map(|number| creature(&format!("c{number}"), 2, 2, "")).collect();
    let singles = army.iter().map(|card| json!({"action": "attack", "attackers": [card]}));
    let options: Vec<Value> =
        singles.chain([json!({"action": "attack", "attackers": army})]).collect();
    assert_takes(300, "attack", json!(options), json!({"phase": "combat", "battlefield": army}));
}

#[test]
fn removal_that_can_reach_only_our_own_creature_is_not_cast_or_else_taken_back() {
    let smite = spell(
        "Smite",
        "Sorcery",
        "{R}",
        "Destroy target creature with power or toughness 4 or greater.",
    );
    let ours = creature("Ours", 2, 4, "");
    let theirs = |toughness| creature("Theirs", 3, toughness, "Flying");
    for (toughness, index) in [(3, 0), (4, 1)] {
        let state = json!({
            "hand": [smite], "battlefield": ["Mountain", ours],
            "opponent": {"battlefield": [theirs(toughness)]},
        });
        assert_takes(index, "main", json!(["pass", "cast Smite"]), state);
    }
    assert_takes(
        1,
        "target",
        json!([target(&ours), "cancel"]),
        json!({"source": smite, "battlefield": [ours]}),
    );
}

#[test]
fn it_lets_its_own_burn_resolve_before_it_casts_more() {
    let stack = [json!({"name": "Lava Dart", "controller": "self"})];
    let state = json!({
        "hand": ["Fireblast"], "battlefield": mountains(0, 2), "stack": stack,
        "opponent": {"life": 4},
    });
    assert_takes(0, "main", json!(["pass", "cast Fireblast via alternative"]), state);
}
