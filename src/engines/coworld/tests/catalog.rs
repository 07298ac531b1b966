//! The catalogue against Phase's own lists, and the prompts that the first decks never raised.

use super::prompts::{cast, land, object, pass, select, spell, zones};
use super::*;
use crate::engines::coworld::catalog::{handling, reading};
use crate::protocol::{Action, Kind, Request};

/// Phase names every variant when it is given one that it lacks.
const LIST_VARIANTS: &str = r#"
import json, re, phase
land = {"name": "Plain", "layout": "normal", "manaValue": 0, "colors": [], "colorIdentity": [],
        "supertypes": [], "types": ["Land"], "subtypes": [], "identifiers": {}}
engine = phase.Engine.from_json(json.dumps({"plain": phase.build_oracle_face(land, None)}))
saved = engine.new_game(["Plain"] * 9, ["Plain"] * 9).state()
saved["state"]["waiting_for"] = {"type": "?"}
for read, value in [(engine.load_game, saved), (phase.GameAction.from_dict, {"type": "?"})]:
    try:
        read(value)
    except ValueError as error:
        print(*re.findall(r"`(\w+)`", str(error)))
"#;

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn every_prompt_and_action_of_phase_is_in_the_catalogue() {
    let mut python = std::process::Command::new(std::env::var_os("DECKPILOT_PHASE").unwrap());
    let output = python.args(["-c", LIST_VARIANTS]).output().unwrap();
    let listed = String::from_utf8(output.stdout).unwrap();
    let (prompts, actions) = listed.trim().split_once('\n').expect("two lines of names");
    assert!(prompts.split(' ').count() > 118 && actions.split(' ').count() > 120, "{listed}");
    let prompts = prompts.split(' ').filter(|prompt| handling(prompt).is_none());
    let actions = actions.split(' ').filter(|action| reading(action).is_none());
    assert_eq!(prompts.chain(actions).collect::<Vec<_>>(), [""; 0]);
}

fn creature(id: u64, name: &str, controller: u8, toughness: i32) -> Value {
    let mut creature = object(id, name, "Creature", "");
    creature["controller"] = json!(controller);
    creature["power"] = json!(3);
    creature["toughness"] = json!(toughness);
    creature
}

/// Elves 1 to 3 are ours, and 4 and 5 the opponent's.
fn table() -> Value {
    let own = ["Ash", "Birch", "Cedar"].iter().zip(1..).map(|(name, id)| creature(id, name, 1, 1));
    let opposing = [creature(4, "Dune", 0, 2), creature(5, "Esker", 0, 3)];
    let hand = [spell(9, "Shade", 3, &["Blue"], ""), land(8, "Island", false)];
    zones(&hand, &own.chain(opposing).collect::<Vec<_>>())
}

/// Each option's action, and its card, text or number.
fn summary(request: &Request) -> Vec<String> {
    let words = request.options.iter().map(|option| {
        let card = option.card.as_ref().map(|card| card.name.to_string());
        let (text, value) = (option.text.clone().map(String::from), option.value);
        let parts = [card, text, value.map(|value| value.to_string())].into_iter().flatten();
        [option.action.as_str().to_owned()].into_iter().chain(parts).collect::<Vec<_>>().join(" ")
    });
    words.collect()
}

#[test]
fn each_kind_of_action_is_a_typed_option_and_goes_back_unchanged() {
    let cases = json!([
        ["ChooseLegend", {}, "ChooseLegend", [{"keep": 2}, {"keep": 1}],
         "sacrifice", ["choose Ash", "choose Birch"]],
        ["EquipTarget", {}, "Equip", [{"target_id": 1}, {"target_id": 2}],
         "target", ["target Ash", "target Birch"]],
        ["CrewVehicle", {}, "CrewVehicle", [{"creature_ids": [1]}, {"creature_ids": [2]}],
         "select", ["choose Ash", "choose Birch"]],
        ["HarmonizeTapChoice", {}, "HarmonizeTap", [{"creature_id": null}, {"creature_id": 3}],
         "select", ["done", "choose Cedar"]],
        ["NamedChoice", {"choice_type": "Color"}, "ChooseOption",
         [{"choice": "Red"}, {"choice": "Blue"}], "mode", ["mode red", "mode blue"]],
        ["ChooseManaColor", {}, "ChooseManaColor",
         [{"choice": {"data": "Green"}}, {"choice": {"data": ["Red", "Red"]}}],
         "mode", ["mode green", "mode red red"]],
        ["CastOffer", {"kind": {"type": "Cascade"}}, "CascadeChoice",
         [{"choice": {"type": "Cast"}}, {"choice": {"type": "Decline"}}], "confirm", ["yes", "no"]],
        ["PayAmountChoice", {}, "SubmitPayAmount", [{"amount": 0}, {"amount": 1}],
         "number", ["number 0", "number 1"]],
        ["AlternativeCastChoice",
         {"keyword": {"type": "Evoke"}, "normal_cost": {"shards": ["Blue"], "generic": 4},
          "alternative_cost": {"shards": ["Blue"], "generic": 2}}, "ChooseAlternativeCast",
         [{"choice": {"type": "Normal"}}, {"choice": {"type": "Alternative"}}],
         "mode", ["mode cast it for {4}{U}", "mode evoke {2}{U}"]],
        ["ChooseDungeonRoom", {"options": [1, 2], "option_names": ["Forge", "Lost Well"]},
         "ChooseDungeonRoom", [{"room_index": 1}, {"room_index": 2}],
         "mode", ["mode Forge", "mode Lost Well"]],
    ]);
    for case in cases.as_array().unwrap() {
        let [prompt, data, name, answers, kind, options] = &case.as_array().unwrap()[..] else {
            panic!("{case}")
        };
        let listed = |data: &Value| action(name.as_str().unwrap(), data.clone());
        let actions: Vec<Value> = answers.as_array().unwrap().iter().map(listed).collect();
        let mut harness =
            hearing(&state(prompt.as_str().unwrap(), data.clone(), &actions, table()));
        let request = harness.choose(1);
        assert_eq!(json!([request.kind, summary(&request)]), json!([kind, options]));
        assert_eq!(harness.command()["action"], actions[1]);
    }
}

#[test]
fn special_plays_are_named_and_a_ninja_then_asks_for_its_attacker() {
    let ninjutsu =
        |id| action("ActivateNinjutsu", json!({"ninjutsu_object_id": 9, "creature_to_return": id}));
    let actions = [
        pass(),
        action("CastPreparedCopy", json!({"source": 1})),
        action("Foretell", json!({"object_id": 9})),
        ninjutsu(1),
        ninjutsu(2),
        cast(9),
    ];
    let mut harness = hearing(&state("Priority", json!({}), &actions, table()));
    let expected = [
        "pass",
        "cast Shade",
        "activate Ash cast its prepared spell",
        "activate Shade foretell",
        "activate Shade ninjutsu",
    ];
    assert_eq!(summary(&harness.choose(4)), expected);
    assert_eq!(summary(&harness.choose(1)), ["choose Ash", "choose Birch"]);
    assert_eq!(harness.command()["action"], ninjutsu(2));
}

#[test]
fn a_card_in_exile_does_not_fold_into_its_copy_in_the_hand() {
    let mut rest = table();
    rest["exile"] = json!([spell(7, "Shade", 3, &["Blue"], "")]);
    let frame = state("Priority", json!({}), &[pass(), cast(9), cast(7)], rest);
    let request = hearing(&frame).question().request;
    assert_eq!(summary(&request), ["pass", "cast Shade", "cast Shade from exile"]);
}

#[test]
fn convoke_asks_for_each_creature_and_can_stop_once_the_rest_is_payable() {
    let tap = |id, mana| action("TapForConvoke", json!({"object_id": id, "mana_type": mana}));
    let cancel = json!({"type": "CancelCast"});
    let actions = [tap(1, "Colorless"), tap(1, "Blue"), tap(2, "Colorless"), cancel.clone()];
    let mut harness = hearing(&state("ManaPayment", json!({}), &actions, table()));
    assert_eq!(summary(&harness.choose(0)), ["choose Ash", "choose Birch"]);
    assert_eq!(harness.acked_action(), actions[1]);
    harness.hear(&state("ManaPayment", json!({}), &[pass(), tap(2, "Colorless")], table()));
    assert_eq!(summary(&harness.choose(1)), ["choose Birch", "done"]);
    assert_eq!(harness.acked_action(), pass());
    harness.hear(&state("ManaPayment", json!({}), std::slice::from_ref(&cancel), table()));
    assert_eq!(harness.acked_action(), cancel);
}

#[test]
fn after_a_reject_the_play_can_be_given_up_even_by_a_goldfish() {
    let aim = |seat| action("ChooseTarget", json!({"target": {"Player": seat}}));
    let actions = [aim(0), aim(1), json!({"type": "CancelCast"})];
    let mut harness = seated(Objective::Goldfish);
    harness.hear(&state("TargetSelection", json!({}), &actions, table()));
    assert_eq!(harness.choose(0).options.len(), 2);
    let command = harness.command();
    harness.hear(&json!({"type": "reject", "cmd_id": command["cmd_id"]}));
    assert!(matches!(harness.event(), Event::Rejected { .. }));
    assert_eq!(harness.choose(1).options[1].action, Action::Cancel);
    assert_eq!(harness.command()["action"], actions[2]);
}

/// A seat on the shim, at this prompt.
fn free_to_build(prompt: &str, data: Value, listed: Value) -> SeatHarness<Seat> {
    let mut greeting = hello(json!([]));
    greeting["takes_unlisted"] = json!(true);
    let mut harness = hearing(&greeting);
    harness.hear(&state(prompt, data, &[listed], table()));
    harness
}

#[test]
fn without_the_hosts_limits_an_attack_grows_and_a_reject_falls_back_on_the_list() {
    let opponent = json!({"type": "Player", "data": 0});
    let prompt = json!({"valid_attacker_ids": [1, 2, 3], "valid_attack_targets": [opponent]});
    let no_attack = action("DeclareAttackers", json!({"attacks": []}));
    let mut harness = free_to_build("DeclareAttackers", prompt, no_attack.clone());
    let command = harness.sent(&[1, 2, 0]).remove(0);
    assert_eq!(harness.last_request().state.block_limit, None);
    assert_eq!(command["action"]["data"]["attacks"], json!([[1, opponent], [3, opponent]]));
    harness.hear(&json!({"type": "reject", "cmd_id": command["cmd_id"]}));
    assert_eq!(harness.sent(&[])[0]["action"], no_attack);
}

#[test]
fn the_pilot_picks_the_blocker_that_dies() {
    let slot = |id, lethal| json!({"blocker_id": id, "lethal_minimum": lethal});
    let prompt = json!({"attacker_id": 1, "total_damage": 4, "blockers": [slot(4, 2), slot(5, 3)]});
    let usual = action("AssignCombatDamage", json!({"assignments": [[4, 2], [5, 2]]}));
    let mut harness = free_to_build("AssignCombatDamage", prompt, usual);
    let request = harness.choose(1);
    assert_eq!(summary(&request), ["target Dune", "target Esker"]);
    assert_eq!(request.state.source.unwrap().name, "Ash");
    assert_eq!(harness.command()["action"]["data"]["assignments"], json!([[5, 3], [4, 1]]));
}

#[test]
fn damage_is_divided_by_a_number_for_each_target() {
    let prompt = json!({"total": 4, "targets": [{"Object": 4}, {"Player": 0}]});
    let mut harness =
        free_to_build("DistributeAmong", prompt, action("DistributeAmong", json!({})));
    let division = harness.sent(&[0]).remove(0);
    let expected = json!([[{"Object": 4}, 1], [{"Player": 0}, 3]]);
    assert_eq!(division["action"]["data"]["distribution"], expected);
}

#[test]
fn a_scry_asks_what_goes_and_then_the_order_of_what_stays() {
    let mut harness = free_to_build("ScryChoice", json!({"cards": [1, 2, 3]}), select(&[]));
    assert_eq!(harness.sent(&[0, 2, 1])[0]["action"], select(&[3, 2]));
    let kinds: Vec<&Kind> = harness.decisions.iter().map(|step| &step.request.kind).collect();
    assert_eq!(kinds, [&Kind::Bottom, &Kind::Bottom, &Kind::Select]);
}
