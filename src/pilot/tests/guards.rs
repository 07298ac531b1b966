use proptest::prelude::*;

use super::*;
use crate::pilot::cogas::Cogas;
use crate::pilot::guard::{MAX_DECISIONS_PER_TURN, MAX_REPEATS};
use crate::pilot::random::Random;
use crate::pilot::rules::Rules;
use crate::protocol::{Action, By, Decision};

/// Takes the first option, whatever it is.
struct Reckless;

impl Pilot for Reckless {
    fn choose(&mut self, _: &Request) -> Decision {
        Decision::new(0, By::Policy)
    }
}

#[test]
fn it_never_concedes_or_takes_what_it_cannot_pay_for() {
    let options =
        json!(["concede", {"action": "cast", "card": "Shock", "unpayable": true}, "pass"]);
    let decision = Guarded::new(Reckless).choose(&request("main", options, json!({})));
    assert_eq!((decision.choice, decision.by), (2, By::Guard));
}

#[test]
fn damage_is_not_aimed_at_its_own_side_while_the_opponent_is_on_offer() {
    let own = json!({"action": "target", "player": "self"});
    let opponent = json!({"action": "target", "player": "opponent"});
    let options = json!([own, "target Guttersnipe", opponent]);
    for source in [json!("Lightning Bolt"), json!("A Card Never Seen"), Value::Null] {
        let state = json!({"source": source, "battlefield": ["Guttersnipe"]});
        assert_eq!(taken(&mut Guarded::new(Reckless), "target", options.clone(), state), opponent);
    }
    let kindly =
        json!({"source": {"name": "Insight", "oracle_text": "Target player draws two cards."}});
    assert_eq!(taken(&mut Guarded::new(Reckless), "target", options, kindly), own);
}

#[test]
fn when_the_same_prompt_returns_it_chooses_something_else_and_in_the_end_passes() {
    let attack = |name: &str| json!({"action": "attack", "attackers": [name]});
    let prompt = request(
        "attack",
        json!([attack("Bear"), attack("Elk"), "attack"]),
        json!({"phase": "combat"}),
    );
    let mut pilot = Guarded::new(Reckless);
    let choices: Vec<usize> = (0..5 * MAX_REPEATS).map(|_| pilot.choose(&prompt).choice).collect();
    let repeats = MAX_REPEATS as usize;
    assert_eq!(choices, [vec![0; repeats], vec![1; repeats], vec![2; 3 * repeats]].concat());
}

#[test]
fn fresh_ids_do_not_hide_a_loop() {
    let mut pilot = Guarded::new(Reckless);
    let mut accepts = |id| {
        taken(
            &mut pilot,
            "confirm",
            json!(["yes", "no"]),
            json!({"source": {"name": "Imp", "id": id}}),
        ) == "yes"
    };
    assert_eq!((0..1000).filter(|&id| accepts(id)).count(), MAX_REPEATS as usize);
}

#[test]
fn a_cap_on_decisions_ends_a_loop_that_changes_the_state_until_the_next_turn() {
    let mut pilot = Guarded::new(Reckless);
    let mut accepts = |turn, life| {
        taken(&mut pilot, "confirm", json!(["yes", "no"]), json!({"turn": turn, "life": life}))
            == "yes"
    };
    assert_eq!((0..1000).filter(|&life| accepts(3, life)).count(), MAX_DECISIONS_PER_TURN as usize);
    assert!(accepts(4, 20));
}

#[test]
fn games_that_share_a_connection_do_not_look_like_a_loop() {
    let mut pilot = Guarded::new(Reckless);
    let prompt = request("confirm", json!(["yes", "no"]), json!({}));
    assert!(
        (0..2000)
            .all(|game| pilot.choose(&prompt.clone().with_game(Some(game.into()))).choice == 0)
    );
}

fn any_card() -> impl Strategy<Value = Value> {
    let names = [
        "Mountain",
        "Fireblast",
        "Fiery Temper",
        "Highway Robbery",
        "Guttersnipe",
        "Blood",
        "Unheard Of",
        "",
    ];
    let extreme =
        prop::sample::select(vec![Value::Null, json!(i32::MAX), json!(i32::MIN), json!(2)]);
    (prop::sample::select(names.to_vec()), any::<bool>(), extreme)
        .prop_map(|(name, tapped, size)| json!({
            "name": name, "tapped": tapped, "attacking": tapped, "power": size, "toughness": size,
        }))
}

fn any_request() -> impl Strategy<Value = Request> {
    let words = |words: &'static str| prop::sample::select(words.split(' ').collect::<Vec<_>>());
    let cards = || prop::collection::vec(any_card(), 0..9);
    let number = || prop::sample::select(vec![0, 1, 3, 7, 200, u32::MAX]);
    let actions = words(
        "keep mulligan choose done pass play_land cast plot activate target yes no mode attack \
         block concede juggle",
    );
    let option = (actions, prop::option::of(any_card()), cards()).prop_map(
        |(action, card, attackers)| json!({"action": action, "card": card, "attackers": attackers}),
    );
    let zones = [cards(), cards(), cards(), cards()];
    let state = (zones, [number(), number(), number()], any::<i32>()).prop_map(
        |([hand, battlefield, enemies, picked], [mulligans, picks_left, amount], life)| {
            json!({
                "hand": hand, "battlefield": battlefield, "picked": picked, "turn": amount,
                "mulligans": mulligans, "picks_left": picks_left, "mana_pool": amount,
                "life": life, "opponent": {"life": life, "battlefield": enemies},
            })
        },
    );
    let kinds = words(
        "mulligan bottom discard sacrifice select main target madness confirm mode attack block \
         riddle",
    );
    (kinds, prop::collection::vec(option, 1..5), state)
        .prop_map(|(kind, options, state)| request(kind, options.into(), state))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_pilot_answers_any_request_with_an_offered_option(request in any_request()) {
        let plays_on = |option: &Choice| option.action != Action::Concede;
        let can_play_on = request.options.iter().any(plays_on);
        let pilots: [&mut dyn Pilot; _] =
            [&mut policy(), &mut Rules, &mut Cogas, &mut Random::new(1)];
        for pilot in pilots {
            let decision = pilot.choose(&request);
            prop_assert!(!can_play_on || plays_on(&request.options[decision.choice]));
            prop_assert_ne!(decision.by, By::Fallback);
            if let Some(scores) = decision.scores {
                prop_assert_eq!(scores.len(), request.options.len());
                prop_assert!((scores.iter().sum::<f32>() - 1.0).abs() < 1e-3);
            }
        }
    }
}
