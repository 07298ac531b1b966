//! The comparison finds what an engine does otherwise, and says when it cannot tell.

use deckpilot_cards::Catalog;
use deckpilot_sim::compare::{self, Aspect, Decided, Record, Report, Unpredicted};
use serde_json::{Value, json};

/// Seat 0 takes the last option of each request.
fn report(requests: &[Value]) -> Report {
    let decided = |request: &Value| Decided {
        seat: 0,
        request: serde_json::from_value(request.clone()).unwrap(),
        choice: request["options"].as_array().unwrap().len() - 1,
    };
    let decisions = requests.iter().map(decided).collect();
    compare::game(&Catalog::built_in(), &Record { decisions, ..Record::default() })
}

fn priority(plays: &[Value], mut state: Value) -> Value {
    state["step"] = json!("main1");
    state["library_size"] = json!(20);
    let options = [&[json!({"action": "pass"})], plays].concat();
    json!({"kind": "main", "options": options, "state": state})
}

/// A Bolt is cast at the opponent, who then has this life.
fn bolt(life: i32) -> Vec<Value> {
    let land = json!({"action": "play_land", "card": "Forest"});
    let spell =
        json!({"name": "Lightning Bolt", "controller": "self", "play": {"stage": "announcing"}});
    let players = ["self", "opponent"].map(|side| json!({"action": "target", "player": side}));
    vec![
        priority(
            &[land.clone(), json!({"action": "cast", "card": "Lightning Bolt"})],
            json!({"hand": ["Forest", "Lightning Bolt"], "battlefield": ["Mountain"]}),
        ),
        json!({"kind": "target", "options": players, "state": {"step": "main1", "library_size": 20,
            "hand": ["Forest"], "battlefield": ["Mountain"],
            "stack": [spell], "in_progress": spell}}),
        priority(
            &[land],
            json!({"hand": ["Forest"], "battlefield": [{"name": "Mountain", "tapped": true}],
                "graveyard": ["Lightning Bolt"], "opponent": {"life": life}}),
        ),
    ]
}

#[test]
fn a_play_that_goes_as_predicted_is_the_same() {
    let Report { counts, differences } = report(&bolt(17));
    assert_eq!(differences, []);
    assert_eq!(
        [counts.decisions, counts.same_options, counts.predicted, counts.same_outcome],
        [3, 3, 2, 2]
    );
    assert_eq!(counts.unpredicted, [(Unpredicted::NoSequel, 1)].into());
}

#[test]
fn another_outcome_is_blamed_on_the_card() {
    let Report { counts, differences } = report(&bolt(18));
    assert_eq!([counts.predicted, counts.same_outcome], [2, 0]);
    assert_eq!(
        (differences[0].aspect, differences[0].card.as_deref()),
        (Aspect::Outcome, Some("Lightning Bolt"))
    );
    assert_eq!(differences[0].what, "the opposing life: 17 in the simulator, 18 in the engine");
}

#[test]
fn a_target_that_the_engine_was_not_given_is_not_searched_for() {
    let mut requests = bolt(20);
    requests[2]["state"]["life"] = json!(17);
    assert_eq!(report(&requests).counts.same_outcome, 0);
}

#[test]
fn an_option_of_only_one_side_is_a_difference() {
    let cast = json!({"action": "cast", "card": "Lightning Bolt"});
    let what = |plays: &[Value], land: &str| {
        let request = priority(plays, json!({"hand": ["Lightning Bolt"], "battlefield": [land]}));
        let Report { counts, mut differences } = report(&[request]);
        assert_eq!(counts.same_options, 0);
        differences.remove(0).what
    };
    assert_eq!(what(&[cast], "Island"), "only the engine offers cast Lightning Bolt");
    assert_eq!(what(&[], "Mountain"), "only the simulator offers cast Lightning Bolt");
}

#[test]
fn a_coin_flip_is_not_predicted() {
    let toss = json!({"name": "Lucky Toss", "type_line": "Sorcery", "mana_cost": "{0}",
        "oracle_text": "Flip a coin. If you win the flip, you gain 5 life."});
    let before = priority(&[json!({"action": "cast", "card": toss})], json!({"hand": [toss]}));
    let counts = report(&[before, priority(&[], json!({"graveyard": [toss]}))]).counts;
    assert_eq!(
        counts.unpredicted,
        [(Unpredicted::HiddenCard, 1), (Unpredicted::NoSequel, 1)].into()
    );
}
