//! Positions that the shipped model must get right by itself.

use super::*;
use crate::protocol::By;

fn model_takes(kind: &str, options: Value, state: Value) -> Value {
    let decision = policy().choose(&request(kind, options.clone(), state));
    assert!(matches!(decision.by, By::Policy | By::Scorer), "answered by {:?}", decision.by);
    options[decision.choice].clone()
}

#[test]
fn it_discards_a_surplus_mountain_when_flooded() {
    for lands in 4..=7 {
        for (source, pending_draws) in
            [("Faithless Looting", 0), ("Blood", 1), ("Highway Robbery", 2)]
        {
            let state = json!({
                "turn": lands, "land_played": true, "source": source,
                "pending_draws": pending_draws,
                "cards_drawn": if pending_draws == 0 { 3 } else { 1 },
                "hand": ["Mountain", "Mountain", "Mountain", "Lightning Bolt", "Guttersnipe"],
                "battlefield": mountains(lands - 2, 2), "opponent": {"life": 14},
            });
            let options = json!(["choose Lightning Bolt", "choose Guttersnipe", "choose Mountain"]);
            assert_eq!(
                model_takes("discard", options, state),
                "choose Mountain",
                "{source} with {lands} lands"
            );
        }
    }
}

#[test]
fn it_takes_a_kill_that_is_on_the_board_at_once() {
    let kills = [
        ("cast Lightning Bolt", "Lightning Bolt", 3),
        ("cast Fiery Temper", "Fiery Temper", 3),
        ("cast Lava Dart", "Lava Dart", 1),
        ("cast Fireblast via alternative", "Fireblast", 4),
    ];
    for (kill, card, damage) in kills {
        for (turn, pinger) in
            [(3, None), (4, Some("Guttersnipe")), (5, None), (8, Some("Guttersnipe"))]
        {
            let battlefield = [
                mountains(3, 0),
                pinger.iter().map(|name| json!({"name": name, "summoning_sick": true})).collect(),
            ];
            let state = json!({
                "turn": turn, "cards_drawn": 1, "battlefield": battlefield.concat(),
                "hand": [card, "Mountain", "Kessig Flamebreather", "Highway Robbery"],
                "opponent": {"life": damage + if pinger.is_some() { 2 } else { 0 }},
            });
            let options = json!([
                "pass",
                "play_land Mountain",
                "cast Kessig Flamebreather",
                "plot Highway Robbery",
                kill
            ]);
            assert_eq!(model_takes("main", options, state), kill, "on turn {turn}");
        }
    }
}

#[test]
fn it_does_not_throw_lands_away_for_nothing() {
    for lands in 2..=3 {
        for life in [14, 17, 20] {
            for phase in ["main1", "main2"] {
                let state = json!({
                    "turn": lands, "phase": phase, "land_played": true, "cards_drawn": 1,
                    "opponent": {"life": life},
                    "hand": ["Fireblast", "Guttersnipe", "Grab the Prize", "Fiery Temper"],
                    "graveyard": ["Lava Dart"], "battlefield": mountains(0, lands),
                });
                let options = json!([
                    "cast Fireblast via alternative",
                    "cast Lava Dart via flashback",
                    "pass"
                ]);
                assert_eq!(
                    model_takes("main", options, state),
                    "pass",
                    "{lands} lands, at {life} life"
                );
            }
        }
    }
}

#[test]
fn it_casts_for_madness_and_attacks_with_everything() {
    let state = json!({
        "turn": 3, "source": "Fiery Temper", "exile": ["Fiery Temper"],
        "battlefield": mountains(1, 2),
    });
    assert_eq!(model_takes("madness", json!(["no", "yes"]), state), "yes");

    let all = json!({"action": "attack", "attackers": ["Guttersnipe", "Voldaren Epicure"]});
    let options = json!(["attack", {"action": "attack", "attackers": ["Guttersnipe"]}, all]);
    let state = json!({
        "turn": 4, "phase": "combat",
        "battlefield": ["Mountain", "Guttersnipe", "Voldaren Epicure"],
    });
    assert_eq!(model_takes("attack", options, state), all);
}

#[test]
fn it_keeps_a_good_seven_throws_back_a_bad_one_and_always_keeps_four() {
    let decide = |hand: &Value, mulligans| {
        model_takes(
            "mulligan",
            json!(["mulligan", "keep"]),
            json!({"hand": hand, "mulligans": mulligans}),
        )
    };
    let good = json!([
        "Mountain",
        "Mountain",
        "Mountain",
        "Kessig Flamebreather",
        "Lightning Bolt",
        "Grab the Prize",
        "Fireblast"
    ]);
    let landless = json!([
        "Fireblast",
        "Fireblast",
        "Guttersnipe",
        "Sneaky Snacker",
        "Fiery Temper",
        "Lava Dart",
        "Highway Robbery"
    ]);
    assert_eq!(
        [decide(&good, 0), decide(&landless, 0), decide(&json!(mountains(7, 0)), 0)],
        ["keep", "mulligan", "mulligan"]
    );
    assert_eq!(decide(&landless, 3), "keep");
}

#[test]
fn it_bottoms_a_spare_land_whether_or_not_the_hand_still_shows_the_first_pick() {
    let options =
        json!(["choose Kessig Flamebreather", "choose Mountain", "choose Lightning Bolt"]);
    for shown in [4, 5] {
        let hand =
            [mountains(shown, 0), vec![json!("Kessig Flamebreather"), json!("Lightning Bolt")]]
                .concat();
        let state = json!({"hand": hand, "mulligans": 2, "picked": ["Mountain"]});
        assert_eq!(model_takes("bottom", options.clone(), state), "choose Mountain");
    }
}
