//! The Tron rules follow the published strategy, and the model copes with what an engine offers.

use super::*;
use crate::pilot::rules::Rules;
use crate::protocol::{By, DeckChoice};

const TOWER: &str = "Urza's Tower";
const MINE: &str = "Urza's Mine";
const MAP: &str = "Expedition Map";
const STAR: &str = "Chromatic Star";
const SCRYING: &str = "Sylvan Scrying";
const STIRRINGS: &str = "Ancient Stirrings";
const FILLER: &str = "Relic of Progenitus";

fn for_tron(kind: &str, options: &[String], state: Value) -> Request {
    request(kind, json!(options), state).with_deck(Some(DeckChoice::Name("tron".into())))
}

#[test]
fn the_rules_keep_less_after_each_mulligan() {
    let fewest_mulligans = |cards: &[&str]| {
        let hand = [cards, &[FILLER; 7][cards.len()..]].concat();
        let asked = |mulligans| {
            for_tron(
                "mulligan",
                &["keep".into(), "mulligan".into()],
                json!({"hand": hand, "mulligans": mulligans}),
            )
        };
        (0..=7).find(|&mulligans| Rules.choose(&asked(mulligans)).choice == 0).unwrap()
    };
    let hands: [(&[&str], u32); 9] = [
        (&[TOWER, MINE, "Urza's Power Plant"], 0),
        (&[TOWER, MINE, MAP], 0),
        (&[TOWER, MINE, SCRYING, STAR], 0),
        (&[TOWER, MINE, STAR, STIRRINGS], 2),
        (&[TOWER, MINE, SCRYING], 3),
        (&[TOWER, TOWER, MAP], 3),
        (&[TOWER, STAR], 3),
        (&[TOWER, MINE], 5),
        (&["Forest", MAP], 7),
    ];
    hands
        .iter()
        .for_each(|&(hand, mulligans)| assert_eq!(fewest_mulligans(hand), mulligans, "{hand:?}"));
}

#[test]
fn the_rules_bottom_in_the_published_order() {
    let order = [FILLER, TOWER, SCRYING, "Karn Liberated", STIRRINGS, STAR, MAP, TOWER];
    for first in 0..order.len() - 1 {
        let hand: Vec<&str> = order[first..].iter().rev().copied().collect();
        let options: Vec<String> = hand.iter().map(|card| format!("choose {card}")).collect();
        assert_eq!(
            hand[Rules.choose(&for_tron("bottom", &options, json!({"hand": hand}))).choice],
            order[first]
        );
    }
}

#[test]
fn the_rules_play_in_the_published_order() {
    let order = [
        ("play_land", MINE),
        ("activate", STAR),
        ("activate", MAP),
        ("cast", STIRRINGS),
        ("cast", STAR),
        ("play_land", TOWER),
    ];
    for first in 0..order.len() {
        let plays = order[first..].iter().rev().map(|(action, card)| format!("{action} {card}"));
        let options: Vec<String> = ["pass".into()].into_iter().chain(plays).collect();
        assert_eq!(
            Rules.choose(&for_tron("main", &options, json!({"battlefield": [TOWER]}))).choice,
            options.len() - 1
        );
    }
}

#[test]
fn the_model_gives_nothing_to_plays_that_the_simulator_leaves_out() {
    let options = [
        "pass".into(),
        format!("cast {FILLER}"),
        "activate Blast Zone".into(),
        format!("cast {MAP}"),
    ];
    let state = json!({
        "turn": 2, "land_played": true, "phase": "main2", "battlefield": [TOWER, "Blast Zone"],
        "hand": [FILLER, MAP],
    });
    let decision = policy().choose(&for_tron("main", &options, state));
    assert_eq!(
        (decision.choice, decision.by, &decision.scores.unwrap()[1..3]),
        (3, By::Policy, &[0.0; 2][..])
    );
}
