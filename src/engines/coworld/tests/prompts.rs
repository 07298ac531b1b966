//! Phase's prompts in the protocol's words.

use super::*;
use crate::card_text::printed::{FIREBLAST, ROBBERY};
use crate::protocol::{Action, Card, Kind, Via};

pub fn object(id: u64, name: &str, type_line: &str, text: &str) -> Value {
    json!({
        "object_id": id, "owner": 1, "controller": 1,
        "name": name, "type_line": type_line, "oracle_text": text,
    })
}

pub fn land(id: u64, name: &str, tapped: bool) -> Value {
    let mut land = object(id, name, &format!("Basic Land — {name}"), "");
    land["tapped"] = json!(tapped);
    land
}

pub fn spell(id: u64, name: &str, generic: u32, shards: &[&str], text: &str) -> Value {
    let mut spell = object(id, name, "Instant", text);
    spell["mana_cost"] = json!({"generic": generic, "shards": shards});
    spell
}

pub fn zones(hand: &[Value], battlefield: &[Value]) -> Value {
    let players = json!([{"id": 0, "life": 20}, {"id": 1, "life": 20, "hand": hand}]);
    json!({"players": players, "battlefield": battlefield})
}

pub fn cast(id: u64) -> Value {
    action("CastSpell", json!({"object_id": id, "big": u64::MAX}))
}

pub fn select(ids: &[u64]) -> Value {
    action("SelectCards", json!({"cards": ids}))
}

pub fn pass() -> Value {
    json!({"type": "PassPriority"})
}

fn names(cards: &[Card]) -> Vec<&str> {
    cards.iter().map(|card| &*card.name).collect()
}

#[test]
fn nothing_of_a_hidden_card_and_no_object_id_reaches_a_pilot() {
    let secret = json!({
        "object_id": 7771, "owner": 0, "controller": 0, "name": "Hidden Card", "face_down": true,
        "type_line": "Legendary Sorcery", "mana_cost": {"generic": 9}, "power": 88,
    });
    let mut rest =
        zones(&[spell(7772, "Shock", 0, &["Red"], "")], &[object(7773, "Bear", "Creature", "")]);
    rest["players"][0]["hand"] = json!([secret]);
    rest["stack"] = json!([{
        "id": 7771, "source_id": 7771, "controller": 0, "source": secret, "kind": {"type": "Spell"},
    }]);
    let frame = state("Priority", json!({}), &[pass(), cast(7772)], rest);
    let request = hearing(&frame).question().request;
    let sent = serde_json::to_string(&request).unwrap();
    assert!(!["Legendary", "{9}", "88", "777"].iter().any(|leak| sent.contains(leak)), "{sent}");
    assert_eq!(request.state.opponent.hand_size, 1);
    assert_eq!(names(&request.state.stack), ["Hidden card"]);
}

#[test]
fn pairs_of_discards_are_asked_one_card_at_a_time() {
    let hand = [
        land(1, "Mountain", false),
        land(2, "Mountain", false),
        spell(3, "Shock", 0, &[], ""),
        spell(4, "Opt", 0, &[], ""),
    ];
    let pairs = [[1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]].map(|pair| select(&pair));
    let mut harness = hearing(&state("DiscardChoice", json!({}), &pairs, zones(&hand, &[])));
    let first = harness.choose(2);
    assert_eq!(first.kind, Kind::Discard);
    assert_eq!(first.options.len(), 3);
    assert_eq!(first.state.picks_left, 2);
    let second = harness.choose(1).state;
    assert_eq!(names(&second.picked), ["Opt"]);
    assert_eq!(second.hand.len(), 3);
    assert_eq!(second.picks_left, 1);
    assert_eq!(harness.command()["action"], select(&[3, 4]));
}

#[test]
fn a_tapped_land_is_sacrificed_without_asking() {
    let lands = [land(1, "Mountain", false), land(2, "Mountain", true)];
    let prompt = json!({"kind": {"type": "Sacrifice"}});
    let actions = [select(&[1]), select(&[2]), json!({"type": "CancelCast"})];
    assert_eq!(
        hearing(&state("PayCost", prompt, &actions, zones(&[], &lands))).command()["action"],
        select(&[2])
    );
}

#[test]
fn fireblasts_cost_is_chosen_with_the_cast_and_played_back_later() {
    let blast = [spell(9, "Fireblast", 4, &["Red", "Red"], FIREBLAST.oracle_text)];
    let lands: Vec<Value> = (1..=6).map(|id| land(id, "Mountain", false)).collect();
    let costs = [true, false].map(|pay| action("DecideOptionalCost", json!({"pay": pay})));
    for (index, via, cost) in [(1, Some(Via::Alternative), &costs[0]), (2, None, &costs[1])] {
        let mut harness =
            hearing(&state("Priority", json!({}), &[pass(), cast(9)], zones(&blast, &lands)));
        assert_eq!(harness.choose(index).options[index].via, via);
        assert_eq!(harness.acked_action(), cast(9));
        harness.hear(&state("OptionalCostChoice", json!({}), &costs, zones(&blast, &lands)));
        assert_eq!(&harness.acked_action(), cost);
    }
}

#[test]
fn a_cast_that_needs_mana_the_host_cannot_use_is_marked() {
    let rouser =
        object(5, "Rubble Rouser", "Creature", "{T}, Exile a card from your graveyard: Add {R}.");
    let battlefield =
        [land(1, "Mountain", false), land(2, "Plains", false), land(3, "Plains", false), rouser];
    let hand = [
        spell(10, "Three", 1, &["Red", "White"], ""),
        spell(11, "Four", 3, &["White"], ""),
        spell(12, "Red", 0, &["Red", "Red"], ""),
    ];
    let actions = [pass(), cast(10), cast(11), cast(12)];
    let frame = state("Priority", json!({}), &actions, zones(&hand, &battlefield));
    let options = hearing(&frame).question().request.options;
    let unpayable: Vec<bool> = options.iter().map(|option| option.unpayable).collect();
    assert_eq!(unpayable, [false, false, true, true]);
}

#[test]
fn a_cast_that_could_only_be_cancelled_is_not_tried_again() {
    let priority = state(
        "Priority",
        json!({}),
        &[pass(), cast(9)],
        zones(&[spell(9, "Charm", 0, &[], "")], &[]),
    );
    let mut harness = hearing(&priority);
    assert_eq!(harness.choose(1).options[1].action, Action::Cast);
    harness.acked_action();
    harness.hear(&state("ModeChoice", json!({}), &[json!({"type": "CancelCast"})], json!({})));
    assert_eq!(harness.acked_action()["type"], "CancelCast");
    harness.hear(&priority);
    assert_eq!(harness.acked_action(), pass());
}

#[test]
fn a_copy_of_the_card_stands_in_for_a_rejected_cast() {
    let hand = [spell(8, "Shock", 0, &[], ""), spell(9, "Shock", 0, &[], "")];
    let actions = [pass(), cast(8), cast(9)];
    let mut harness = hearing(&state("Priority", json!({}), &actions, zones(&hand, &[])));
    for copy in [8, 9] {
        assert_eq!(harness.choose(1).options.len(), 2);
        let command = harness.command();
        assert_eq!(command["action"], cast(copy));
        harness.hear(&json!({"type": "reject", "cmd_id": command["cmd_id"]}));
        assert!(matches!(harness.event(), Event::Rejected { .. }));
    }
    assert_eq!(harness.acked_action(), pass());
}

#[test]
fn passing_is_never_blamed_for_a_cancelled_cast() {
    let priority = state("Priority", json!({}), &[pass()], json!({}));
    let mut harness = hearing(&priority);
    harness.acked_action();
    harness.hear(&state("TargetSelection", json!({}), &[json!({"type": "CancelCast"})], json!({})));
    harness.acked_action();
    harness.hear(&priority);
    assert_eq!(harness.acked_action(), pass());
}

#[test]
fn nothing_is_offered_that_the_player_does_not_have() {
    let branches = [0, 1].map(|index| action("ChooseBranch", json!({"index": index})));
    let prompt = json!({"branch_descriptions": ["discard a card", "sacrifice a land"]});
    let mountain = [land(1, "Mountain", false)];
    for (rest, possible) in [(zones(&mountain, &[]), 0), (zones(&[], &mountain), 1)] {
        assert_eq!(
            hearing(&state("ChooseOneOfBranch", prompt.clone(), &branches, rest)).acked_action(),
            branches[possible]
        );
    }
    let answers =
        [true, false].map(|accept| action("DecideOptionalEffect", json!({"accept": accept})));
    let prompt = json!({"description": ROBBERY.oracle_text});
    assert_eq!(
        hearing(&state("OptionalEffectChoice", prompt, &answers, zones(&[], &[]))).acked_action(),
        answers[1]
    );
}

#[test]
fn a_goldfish_is_asked_only_in_its_own_main_phase() {
    let mut rest = zones(&[spell(9, "Shock", 0, &[], "")], &[]);
    rest["phase"] = json!("Upkeep");
    let upkeep = state("Priority", json!({}), &[pass(), cast(9)], rest);
    assert_eq!(hearing(&upkeep).question().request.options.len(), 2);
    let mut harness = seated(Objective::Goldfish);
    harness.hear(&upkeep);
    assert_eq!(harness.command()["action"], pass());
}

#[test]
fn an_unknown_prompt_is_reported_and_keeps_every_action() {
    let actions = ["Red", "Blue"].map(|color| action("ChooseColor", json!({"color": color})));
    let mut harness = hearing(&state("ColorChoice", json!({}), &actions, json!({})));
    assert_eq!(harness.event(), Event::UnknownPrompt { prompt: "ColorChoice".into() });
    assert_eq!(harness.choose(1).kind, Kind::Other("color_choice".into()));
    assert_eq!(harness.command()["action"], actions[1]);
}

/// A prompt about library cards 30 and 31. The full state names those, and one more.
fn looking_at_the_library(prompt: &str, actions: &[Value]) -> SeatHarness<Seat> {
    let mut harness = hearing(&hello(json!([
        {"name": "Swamp", "type_line": "Basic Land"},
        {"name": "Bear", "mana_cost": "{1}{G}", "power_toughness": "2/2"},
    ])));
    let objects =
        json!({"30": {"name": "Swamp"}, "31": {"name": "Bear"}, "32": {"name": "Secret"}});
    let full_state = json!({"phase_client": {"state": {"objects": objects}}});
    harness.hear(&state(prompt, json!({"cards": [30, 31]}), actions, full_state));
    harness
}

#[test]
fn a_duels_requests_describe_each_card_of_the_list_once() {
    let mage = json!({"name": "Mage", "type_line": "Creature", "mana_cost": "{1}{GreenBlue}{U}"});
    let list = hello(json!([{"name": "Swamp", "type_line": "Basic Land"}, mage, mage]));
    let keep = |choice| action("MulliganDecision", json!({"choice": {"type": choice}}));
    let prompt = state("MulliganDecision", json!({}), &["Keep", "Mulligan"].map(keep), json!({}));
    let cards = |objective| {
        let mut harness = seated(objective);
        harness.hear(&list);
        harness.hear(&prompt);
        harness.choose(0).deck_cards
    };
    let described = cards(Objective::Duel);
    assert_eq!(names(&described), ["Mage", "Swamp"]);
    assert_eq!(described[0].mana_cost.as_deref(), Some("{1}{G/U}{U}"));
    assert!(cards(Objective::Goldfish).is_empty());
}

#[test]
fn a_search_names_and_describes_its_cards_in_no_telling_order() {
    let mut harness =
        looking_at_the_library("SearchChoice", &[select(&[]), select(&[30]), select(&[31])]);
    let request = harness.choose(1);
    let cards: Vec<Card> =
        request.options.iter().filter_map(|option| option.card.clone()).collect();
    assert_eq!(names(&cards), ["Bear", "Swamp"]);
    assert_eq!(cards[0].power, Some(2));
    assert_eq!(cards[0].mana_cost.as_deref(), Some("{1}{G}"));
    assert!(!serde_json::to_string(&request).unwrap().contains("Secret"));
    assert_eq!(harness.acked_action(), select(&[31]));
}

#[test]
fn a_surveil_asks_for_the_cards_that_go_and_tells_phase_those_that_stay() {
    let mut harness = looking_at_the_library(
        "SurveilChoice",
        &[select(&[30, 31]), select(&[31]), select(&[30]), select(&[])],
    );
    let request = harness.choose(1);
    assert_eq!(request.kind, Kind::Bottom);
    assert_eq!(request.options[1].card.as_ref().unwrap().name, "Swamp");
    assert!(harness.choose(0).options[0].declines());
    assert_eq!(harness.acked_action(), select(&[31]));
}

#[test]
fn the_move_is_ours_until_our_command_is_accepted() {
    let mut harness = hearing(&state("Priority", json!({}), &[pass()], json!({})));
    let command = harness.command();
    assert!(harness.seat.has_move());
    harness.hear(&json!({"type": "ack", "cmd_id": command["cmd_id"]}));
    assert!(!harness.seat.has_move());
}
