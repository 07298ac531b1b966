use serde_json::{Value, json};

use super::table::{Table, card, cast, creature, instant, land, priority, tap, with};
use crate::engines::adapter::Event;
use crate::protocol::Kind;

fn payment(cost: &str, actions: impl IntoIterator<Item = Value>) -> Value {
    let listed = |action: Value| match action["type"].as_str() {
        Some("activateAbility") => with(action, json!({"type": "activateManaAbility"})),
        _ => action,
    };
    let actions: Value = actions.into_iter().map(listed).collect();
    json!({"type": "payManaCost", "cardId": "spell", "manaCost": cost, "actions": actions})
}

fn resource(kind: &str, card: &str) -> Value {
    json!({"type": "useResource", "id": format!("{kind} {card}"), "cardId": card, "resource": kind})
}

/// A spell with this keyword is being cast.
fn casting(keyword: &str) -> Table {
    let mut table = Table::main_phase();
    let spell = with(card("spell", "Spell"), json!({"keywords": [keyword], "text": keyword}));
    table.put("us", "hand", [spell]);
    table.begin_casting("spell");
    table
}

#[test]
fn the_pilot_picks_the_cards_to_delve_and_may_stop_once_mana_covers_the_rest() {
    let mut table = casting("Delve");
    table.put("us", "graveyard", [card("g1", "Ponder"), card("g2", "Brainstorm")]);
    let lands = || [tap("m1", "R"), tap("m2", "R")];
    let both = lands().into_iter().chain([resource("delve", "g1"), resource("delve", "g2")]);
    assert_eq!(table.reply(&payment("{2}{R}", both), &[1])["actionId"], "delve g1");
    assert_eq!(table.options(), ["choose Brainstorm delve", "choose Ponder delve"]);

    let rest = || lands().into_iter().chain([resource("delve", "g2")]);
    assert_eq!(table.reply(&payment("{1}{R}", rest()), &[1])["actionId"], "m2 for R");
    assert_eq!(table.options(), ["choose Brainstorm delve", "done"]);
    assert_eq!(table.request().state.picked[0].name, "Ponder");

    table.view["players"][0]["manaPool"] = json!({"R": 1});
    let last = [tap("m1", "R"), resource("delve", "g2")];
    assert_eq!(table.reply(&payment("{1}{R}", last), &[])["actionId"], "m1 for R");
}

#[test]
fn only_a_creature_that_leaves_a_way_to_finish_may_convoke() {
    let mut table = casting("Convoke");
    table.put("us", "battlefield", [creature("elf", 1), creature("wolf", 2)]);
    for id in ["elf", "wolf"] {
        table.card(id)["color"] = "G".into();
    }
    let helpers = ["cat", "elf", "wolf"].map(|id| resource("convoke", id));
    assert_eq!(table.reply(&payment("{G}", helpers), &[1])["actionId"], "convoke wolf");
    assert_eq!(table.options(), ["choose elf convoke", "choose wolf convoke"]);
}

#[test]
fn an_artifact_may_improvise() {
    let mut table = casting("Improvise");
    table.put("us", "battlefield", [with(card("clue", "Clue"), json!({"types": ["Artifact"]}))]);
    let input = payment("{1}", [tap("m1", "R"), resource("improvise", "clue")]);
    assert_eq!(table.reply(&input, &[0])["actionId"], "improvise clue");
    assert_eq!(table.options(), ["choose Clue improvise", "done"]);
}

#[test]
fn the_pilot_chooses_between_mana_and_life_where_both_would_do() {
    let life = json!({"type": "payLife", "id": "life", "amount": 2});
    let paid = |cost, life_total: i32, choices: &[usize]| {
        let mut table = casting("");
        table.view["players"][0]["life"] = life_total.into();
        let output = table.reply(&payment(cost, [tap("m1", "R"), life.clone()]), choices);
        assert!(choices.is_empty() || table.request().kind == Kind::Mode);
        output["actionId"].clone()
    };
    assert_eq!(paid("{R/P}", 20, &[0]), "m1 for R");
    assert_eq!(paid("{R/P}", 20, &[1]), "life");
    assert_eq!(paid("{G/P}", 20, &[]), "life");
    assert_eq!(paid("{R/P}", 2, &[]), "m1 for R");
}

#[test]
fn generic_mana_spares_the_colour_that_the_hand_needs() {
    let mut table = casting("");
    table.put("us", "battlefield", [land("island", "Island")]);
    let input = payment("{1}", [tap("m1", "R"), tap("island", "U")]);
    assert_eq!(table.reply(&input, &[])["actionId"], "island for U");
}

#[test]
fn a_play_that_needs_a_filter_to_make_mana_is_marked_unpayable() {
    let mut table = Table::main_phase();
    let spells = [instant("one", "One", "{U}"), instant("two", "Two", "{1}{U}")];
    table.put("us", "hand", spells);
    let filter = with(tap("prism", "U"), json!({"cost": "{1}, {T}"}));
    let casts = [("one", "Cast One"), ("two", "Cast Two")]
        .map(|(id, label)| with(cast(id), json!({"label": label})));
    table.reply(&priority([tap("m1", "R"), filter].into_iter().chain(casts)), &[0]);
    let marks: Vec<bool> = table.request().options.iter().map(|it| it.unpayable).collect();
    assert_eq!(marks, [false, false, true]);
}

#[test]
fn a_payment_that_falls_short_is_undone_and_the_play_withheld() {
    let mut table = Table::main_phase();
    let offer = priority([cast("bolt")]);
    table.reply(&offer, &[1]);
    assert_eq!(table.reply(&payment("{R}", []), &[]), json!({"type": "pay", "auto": true}));
    let undo = json!({"type": "undoMana", "id": "undo"});
    assert_eq!(table.reply(&payment("{R}", [undo]), &[])["actionId"], "undo");
    assert_eq!(table.reply(&payment("{R}", []), &[])["type"], "cancel");
    assert_eq!(table.reply(&offer, &[])["type"], "pass");
    assert!(matches!(table.harness.events[..], [Event::Rejected { .. }]));
}
