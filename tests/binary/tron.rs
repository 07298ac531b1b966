//! Tron, and the lists that people really play.

use serde_json::Value;

use crate::support::*;

fn goldfish(flags: &[&str]) -> Value {
    run(deckpilot(&["goldfish", "--json"]).args(flags)).report()
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_policy_assembles_tron_sooner_than_the_rules() {
    let [policy, rules] = ["policy", "rules"]
        .map(|pilot| goldfish(&["--deck", "tron", "--games", "4000", "--pilot", pilot]));
    assert!(
        figure(&policy["mean_turn"]) + figure(&policy["ci95"])
            < figure(&rules["mean_turn"]) - figure(&rules["ci95"]),
        "{policy} {rules}"
    );
    for report in [policy, rules] {
        assert!(
            report["goal"] == "tron" && report["by_turn"]["2"] == 0.0 && report["fallbacks"] == 0,
            "{report}"
        );
        assert!((0.5..0.95).contains(&figure(&report["payoff_share"])), "{report}");
    }
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs DECKPILOT_SHARED")]
fn real_lists_run_as_they_are_and_a_model_plays_them() {
    let folder = in_shared("decks");
    for list in [
        "madness-moxfield.dec",
        "madness-mtgo.dek",
        "madness-mtgo.txt",
        "madness-plain.txt",
        "tron-green-a.txt",
        "tron-green-b.txt",
    ] {
        let finished =
            run(deckpilot(&["goldfish", "--json", "--games", "200", "--deck"])
                .arg(folder.join(list)));
        let most = if list.starts_with("tron") { 4.1 } else { 5.1 };
        assert!(
            figure(&finished.report()["mean_turn"]) < most && finished.stderr.is_empty(),
            "{list}: {}{}",
            finished.stdout,
            finished.stderr
        );
    }
}

#[test]
fn a_blank_goes_to_the_bottom_before_a_payoff() {
    let advice = run(deckpilot(&["mulligan", "--json", "--deck", "tron", "--mulligans", "2"])
        .args(["tower", "mine", "plant", "karn l", "relic", "ulamog", "wurm"]));
    let mut bottom: Vec<String> =
        serde_json::from_value(advice.report()["bottom"].clone()).unwrap();
    bottom.sort();
    assert_eq!(bottom, ["Relic of Progenitus", "Ulamog, the Ceaseless Hunger"]);
    run(&mut deckpilot(&["compare", "tron", "madness"])).assert_fails(2, "cannot be compared");
}

#[test]
fn an_unknown_card_is_refused_with_the_ways_forward_or_played_as_a_blank() {
    let list = tempfile::NamedTempFile::new().unwrap();
    let madness = std::fs::read_to_string(in_checkout("models/madness/deck.txt")).unwrap();
    std::fs::write(&list, madness.replace("Lightning Bolt", "Lightning Blot")).unwrap();
    let on_it =
        |words: &str| run(deckpilot(&["--json", "--deck"]).arg(list.path()).args(words.split(' ')));
    for way in ["the nearest is Lightning Bolt", "--blanks"] {
        on_it("goldfish").assert_fails(2, way);
    }
    assert!(
        figure(&on_it("goldfish --blanks --games 300").report()["mean_turn"])
            > figure(&goldfish(&["--games", "300"])["mean_turn"]) + 0.15
    );
    assert_eq!(
        on_it("mulligan --blanks --mulligans 1 m m m kessig blot grab fireb").report()["bottom"][0],
        "Lightning Blot"
    );
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn forge_asks_what_the_simulator_asks_about_tron_and_the_cards_that_madness_lists_add() {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &list,
        "20 Mountain\n8 Masked Meower\n10 Melded Moxite\n\
         10 Sazacap's Brew\n6 Fiery Temper\n6 Kessig Flamebreather",
    )
    .unwrap();
    for deck in ["tron", list.path().to_str().unwrap()] {
        let report = run(&mut deckpilot(&[
            "verify",
            "--json",
            "--engine",
            "forge",
            "--games",
            "2",
            "--threads",
            "1",
            "--deck",
            deck,
        ]))
        .report();
        assert!(report["agreed"] == 2 && report["decisions"].as_u64() > Some(10), "{report}");
    }
}
