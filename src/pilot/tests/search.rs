//! What the search must do with any weights. The cards are invented.

use deckpilot_cards::{Catalog, PrintedCard, PrintedFace};
use deckpilot_sim::{Cards, Settings, Table};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::model::GeneralModel;
use crate::pilot::search::knobs::Knobs;
use crate::pilot::search::searcher::Searcher;
use crate::protocol::{Action, By, Decision, DeckChoice, Objective, Player};

/// Name, cost, type, size and text.
const CARDS: [[&str; 5]; 11] = [
    [
        "Ember Hive",
        "{2}{R}",
        "Creature — Insect",
        "1",
        "{X}: Ember Hive deals X damage to each player.",
    ],
    [
        "Smoke Eel",
        "{2}{R}",
        "Creature — Fish",
        "2",
        "{X}: Smoke Eel deals X damage to each creature.",
    ],
    ["Warded Imp", "{2}{R}", "Creature — Imp", "2", "Ward—Pay 2 life."],
    ["Flare of Pride", "{R}", "Instant", "", "Target creature gets +3/+0 until end of turn."],
    ["Cinder Dart", "{R}", "Instant", "", "Cinder Dart deals 2 damage to any target."],
    ["Ash Runner", "{R}", "Creature — Goblin", "2", ""],
    ["Kiln Ogre", "{2}{R}", "Creature — Ogre", "3", ""],
    ["Soot Kite", "{1}{R}", "Creature — Bird", "1", "Flying"],
    ["Read the Coals", "{R}", "Sorcery", "", "Scry 2. Draw a card."],
    ["Rash Bargain", "{R}", "Sorcery", "", "You draw three cards and you lose 3 life."],
    ["Call the Ashes", "{1}{R}", "Sorcery", "", "Create two 1/1 red Goblin creature tokens."],
];

fn catalog() -> Catalog {
    Catalog::with_store(|name| {
        let [name, cost, types, size, text] = CARDS.into_iter().find(|card| card[0] == name)?;
        let size = (!size.is_empty()).then(|| size.to_owned());
        Some(PrintedCard::with_one_face(PrintedFace {
            name: name.into(),
            mana_cost: cost.into(),
            type_line: types.into(),
            oracle_text: text.into(),
            power: size.clone(),
            toughness: size,
            ..PrintedFace::default()
        }))
    })
}

fn searcher(nodes: u32) -> Searcher {
    Searcher::new(
        GeneralModel::shipped(crate::protocol::Objective::Duel).unwrap(),
        catalog().into(),
        Knobs::with_nodes(nodes),
    )
}

fn decide(searcher: &Searcher, request: &Request) -> Decision {
    searcher.think(request).unwrap().decision
}

/// Every third request of a game of random moves.
fn requests_of_a_game(seed: u64) -> Vec<Request> {
    let counts = CARDS.map(|card| (card[0].to_owned(), 4)).into_iter();
    let mut cards = Cards::default();
    let deck = cards.add_deck(&catalog(), &counts.chain([("Mountain".into(), 18)]).collect());
    let mut table = Table::deal(&cards, [&deck, &deck], seed, Settings::default()).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let next = || {
        let request = table.asked()?.request;
        table.answer(random.random_range(0..request.options.len())).unwrap();
        Some(request)
    };
    std::iter::from_fn(next).step_by(3).take(30).collect()
}

/// The simulator's ids are numbers, and these are the fields that hold one.
fn renumber(value: &mut Value, is_id: bool) {
    const FIELDS: [&str; 6] = ["id", "blocking", "card", "source", "other", "attached_to"];
    match value {
        Value::Number(id) if is_id => *value = format!("x{}", 999 - id.as_u64().unwrap()).into(),
        Value::Array(items) => items.iter_mut().for_each(|item| renumber(item, is_id)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, it)| renumber(it, FIELDS.contains(&key.as_str())));
        }
        _ => {}
    }
}

#[test]
fn one_request_gets_one_answer_within_its_budget_whatever_came_before() {
    let requests = requests_of_a_game(1 << 32);
    let (forwards, backwards) = (searcher(120), searcher(120));
    let thoughts: Vec<_> = requests.iter().map(|it| forwards.think(it).unwrap()).collect();
    assert!(thoughts.iter().all(|it| it.nodes <= 120) && thoughts.iter().any(|it| it.nodes > 60));
    for (request, thought) in requests.iter().zip(thoughts).rev() {
        assert_eq!(decide(&backwards, request), thought.decision);
    }
}

#[test]
fn ids_and_the_order_of_options_and_of_the_hand_change_nothing() {
    let (searcher, mut random) = (searcher(120), ChaCha8Rng::seed_from_u64(0));
    for request in requests_of_a_game((1 << 32) + 1) {
        let mut json = json!(request);
        renumber(&mut json, false);
        let mut changed: Request = serde_json::from_value(json).unwrap();
        let mut order: Vec<usize> = (0..request.options.len()).collect();
        order.shuffle(&mut random);
        changed.options = order.iter().map(|&index| changed.options[index].clone()).collect();
        changed.state.hand.reverse();
        let (before, after) = (decide(&searcher, &request), decide(&searcher, &changed));
        assert_eq!(order[after.choice], before.choice, "{}", json!(request));
        assert_eq!((after.win_chance, after.line), (before.win_chance, before.line));
        let in_order = |values: Vec<_>| order.iter().map(|&index| values[index]).collect();
        assert_eq!(after.values, before.values.map(in_order));
    }
}

#[test]
fn without_time_or_nodes_the_network_answers_alone() {
    let (alone, thinking) = (searcher(0), searcher(100_000));
    for request in requests_of_a_game((1 << 32) + 2).into_iter().step_by(5) {
        let expected = decide(&alone, &request);
        assert!(expected.values.is_none() && expected.win_chance.is_some());
        for hurried in [request.clone().with_clock_ms(Some(0)), request.with_deadline_ms(Some(0))] {
            assert_eq!(decide(&thinking, &hurried), expected);
        }
    }
}

/// Seven spells and no land, from a list that the searcher has no text for.
fn landless_hand_of_strangers() -> (Request, Vec<Value>) {
    let stranger = |number| {
        json!({
            "name": format!("Stranger {number}"), "type_line": "Creature — Ogre",
            "mana_cost": "{2}{R}", "power": 3, "toughness": 3,
        })
    };
    let cards: Vec<Value> = (0..23).map(stranger).collect();
    let counts = (0..23).map(|number| (format!("Stranger {number}"), 1));
    let counts = counts.chain([("Mountain".into(), 17)]).collect();
    let opening = request("mulligan", json!(["keep", "mulligan"]), json!({"hand": cards[..7]}));
    (opening.with_deck(Some(DeckChoice::Counts(Arc::new(counts)))), cards)
}

#[test]
fn a_library_is_worth_drawing_from_whether_or_not_its_cards_are_described() {
    let (bare, cards) = landless_hand_of_strangers();
    let described = bare.clone().with_deck_cards(serde_json::from_value(json!(cards)).unwrap());
    let searcher = searcher(300);
    let [guessed, told] = [bare, described].map(|request| decide(&searcher, &request));
    assert_ne!(guessed.win_chance, told.win_chance);
    for decision in [guessed, told] {
        assert!(decision.choice == 1 && decision.win_chance > Some(0.25), "{decision:?}");
    }
}

#[test]
fn a_win_of_several_steps_is_found_and_explained() {
    let options = json!(["pass", "cast Ash Runner", "cast Cinder Dart", "play_land Mountain"]);
    let state = json!({
        "turn": 5, "hand": ["Ash Runner", "Cinder Dart", "Cinder Dart", "Mountain"],
        "battlefield": ["Mountain", "Soot Kite"],
        "opponent": {"life": 5, "battlefield": ["Kiln Ogre"], "hand_size": 2},
    });
    let decision = decide(&searcher(3000), &request("main", options, state));
    assert!(decision.choice >= 2 && decision.win_chance == Some(1.0), "{decision:?}");
    assert!(decision.values.unwrap().iter().all(Option::is_some));
    let burn = json!({"player": "self", "option": {"action": "target", "player": "opponent"}});
    let line = decision.line.unwrap();
    assert_eq!(line.iter().filter(|play| json!(play) == burn).count(), 2, "{line:?}");
}

#[test]
fn a_loss_that_can_be_avoided_is_avoided() {
    let searcher = searcher(600);
    let state =
        json!({"turn": 5, "life": 3, "hand": ["Rash Bargain"], "battlefield": ["Mountain"]});
    let bargain = request("main", json!(["cast Rash Bargain", "pass"]), state);
    let decision = decide(&searcher, &bargain);
    // It does not expect to make the same mistake later in the turn.
    assert!(decision.choice == 1 && decision.win_chance > Some(0.0), "{decision:?}");

    let ogre = json!({"name": "Kiln Ogre", "attacking": true, "tapped": true});
    let block = json!([{"blocker": "Ash Runner", "attacker": "Kiln Ogre"}]);
    let options = json!([{"action": "block", "blocks": []}, {"action": "block", "blocks": block}]);
    let state = json!({
        "turn": 5, "life": 3, "active": false, "phase": "combat",
        "battlefield": ["Ash Runner"], "opponent": {"life": 20, "battlefield": [ogre]},
    });
    assert_eq!(decide(&searcher, &request("block", options, state)).choice, 1);
}

#[test]
fn a_play_that_can_only_lose_is_taken_back() {
    let options = json!([{"action": "target", "player": "self"}, "cancel"]);
    let state = json!({
        "turn": 5, "life": 2, "battlefield": ["Mountain"], "mana_due": 1,
        "source": "Cinder Dart", "stack": [{"name": "Cinder Dart", "controller": "self"}],
    });
    assert_eq!(decide(&searcher(100), &request("target", options, state)).choice, 1);
}

#[test]
fn a_declaration_of_several_creatures_is_weighed_as_it_stands() {
    let attack = |names: &[&str]| json!({"action": "attack", "attackers": names});
    let options = json!([attack(&[]), attack(&["Kiln Ogre"]), attack(&["Kiln Ogre", "Soot Kite"])]);
    let state = json!({
        "turn": 5, "battlefield": ["Kiln Ogre", "Soot Kite", "Ash Runner"], "opponent": {"life": 4},
    });
    let decision = decide(&searcher(600), &request("attack", options, state));
    assert_eq!((decision.choice, decision.win_chance), (2, Some(1.0)));
}

#[test]
fn a_request_with_no_deck_draws_cards_like_those_in_view() {
    let state = json!({
        "turn": 5, "hand": ["Rash Bargain", "Read the Coals"], "battlefield": mountains(6, 0),
        "graveyard": ["Kiln Ogre"],
    });
    let request =
        request("main", json!(["pass", "cast Rash Bargain", "cast Read the Coals"]), state);
    let searcher = searcher(600);
    let madness = request.clone().with_deck(Some(DeckChoice::Name("madness".into())));
    let decision = decide(&searcher, &request);
    assert_ne!(decision.values, decide(&searcher, &madness).values);
    let own = decision.line.unwrap().into_iter().filter(|it| it.player == Player::Own);
    for play in own.filter(|it| it.option.action == Action::Cast) {
        let name = play.option.card.unwrap().name;
        let is_in_view = CARDS.iter().any(|card| card[0] == name);
        assert!(is_in_view || name.starts_with("An unseen"), "{name}");
    }
}

#[test]
fn what_cannot_be_rebuilt_goes_to_the_network_and_failing_that_to_the_rules() {
    let models = LoadedModels::new(vec![Arc::new(searcher(100))]);
    let mut pilot = Guarded::new(Policy::new(Arc::new(models), Inline));
    let mut by = |kind, options, state| {
        let decision =
            pilot.choose(&request(kind, options, state).with_objective(Some(Objective::Duel)));
        assert_ne!(decision.choice, 0, "it conceded");
        decision.by
    };
    let strange = json!({"source": "Riddle of Smoke", "hand": ["Ash Runner"]});
    let picks = json!(["concede", "choose Ash Runner", "choose Kiln Ogre", "done"]);
    assert_eq!(by("select", picks.clone(), strange.clone()), By::Policy);
    assert_eq!(by("confirm", json!(["concede", "yes", "no"]), strange.clone()), By::Policy);
    assert_eq!(by("mulligan", json!(["concede", "keep", "mulligan"]), strange.clone()), By::Scorer);
    assert_eq!(by("dance", json!(["concede", "waltz", "tango"]), strange), By::Fallback);
    assert_eq!(by("select", picks, json!({"battlefield": mountains(300, 0)})), By::Fallback);
}

#[test]
fn a_pass_is_worth_more_than_a_play_that_is_wasted() {
    let state = json!({
        "turn": 5, "phase": "main2", "land_played": true, "hand": ["Flare of Pride"],
        "battlefield": ["Mountain", "Mountain", "Mountain", "Kiln Ogre"],
        "opponent": {"life": 20, "battlefield": ["Kiln Ogre"]},
    });
    let request = request("main", json!(["cast Flare of Pride", "pass"]), state);
    let decision = decide(&searcher(1000), &request);
    let values = decision.values.unwrap();
    assert!(decision.choice == 1 && values[1] > values[0], "{values:?}");
}

#[test]
fn a_hand_is_judged_by_its_own_player_on_the_draw_too() {
    let searcher = searcher(600);
    let deck = [("Mountain", 24), ("Ash Runner", 18), ("Kiln Ogre", 18)];
    let deck = DeckChoice::Counts(Arc::new(deck.map(|(name, count)| (name.into(), count)).into()));
    for (lands, choice) in [(0, 1), (3, 0), (7, 1)] {
        let card = |place: usize| {
            if place < lands { "Mountain" } else { ["Ash Runner", "Kiln Ogre"][place % 2] }
        };
        let state = json!({"turn": 1, "active": false, "hand": Vec::from_iter((0..7).map(card))});
        let request = request("mulligan", json!(["keep", "mulligan"]), state);
        let decision = decide(&searcher, &request.with_deck(Some(deck.clone())));
        let values = decision.values.unwrap();
        assert!(decision.choice == choice && values[choice] > values[1 - choice], "{values:?}");
    }
}

#[test]
fn an_ability_that_would_do_nothing_is_left_alone() {
    let state = json!({"turn": 5, "phase": "main2", "battlefield": ["Smoke Eel"]});
    let request = request("main", json!(["activate Smoke Eel", "pass"]), state);
    assert_eq!(decide(&searcher(600), &request).choice, 1);
}

#[test]
fn a_ward_is_weighed_even_if_the_request_does_not_say_what_set_it_off() {
    let imp = json!({"name": "Warded Imp", "id": 1, "controller": "opponent"});
    let trigger = json!({"name": "Warded Imp", "id": 1, "controller": "opponent", "ability": true});
    let state = json!({
        "turn": 5, "life": 2, "battlefield": mountains(2, 1), "source": imp,
        "stack": [{"name": "Cinder Dart", "controller": "self"}, trigger],
        "opponent": {"life": 20, "battlefield": [imp]},
    });
    let decision = decide(&searcher(300), &request("confirm", json!(["yes", "no"]), state));
    assert_eq!((decision.choice, decision.values.unwrap()[0]), (1, Some(0.0)));
}

#[test]
fn a_sound_choice_is_not_blamed_for_what_the_policy_would_do_next() {
    let hive = json!({"name": "Ember Hive", "id": 1, "controller": "self"});
    let state = json!({
        "turn": 5, "life": 2, "battlefield": ([mountains(6, 0), vec![hive.clone()]].concat()),
        "source": hive,
        "stack": [{"name": "Ember Hive", "id": 1, "controller": "self", "ability": true}],
    });
    let options = (0..=6).map(|value| json!({"action": "number", "value": value})).collect();
    let decision = decide(&searcher(3000), &request("number", options, state));
    assert!(decision.choice < 2 && decision.win_chance > Some(0.0), "{decision:?}");
}

#[test]
fn a_colour_that_changes_nothing_soon_is_one_that_the_deck_needs() {
    let colors = ["black", "blue", "green", "red", "white"];
    for (creature, wanted) in [("Kiln Ogre", "red"), ("Tolarian Terror", "blue")] {
        let deck = [("Forest", 52), ("Utopia Sprawl", 4), (creature, 4)];
        let deck = DeckChoice::Counts(Arc::new(deck.map(|(name, n)| (name.into(), n)).into()));
        let options = colors.map(|text| json!({"action": "mode", "text": text}));
        let state = json!({
            "turn": 1, "land_played": true, "source": "Utopia Sprawl",
            "battlefield": [{"name": "Forest", "id": 1, "tapped": true}],
            "stack": [{"name": "Utopia Sprawl", "controller": "self", "targets": [{"card": 1}]}],
        });
        let request = request("mode", json!(options), state).with_deck(Some(deck));
        assert_eq!(colors[decide(&searcher(600), &request).choice], wanted);
    }
}

#[test]
fn a_poor_option_does_not_raise_the_chance_of_winning() {
    let own = json!({"name": "Gurmag Angler", "id": 1, "controller": "self"});
    let theirs = json!({"name": "Gurmag Angler", "id": 2, "controller": "opponent"});
    let options = [&own, &theirs].map(|card| json!({"action": "target", "card": card}));
    let state = json!({
        "turn": 5, "life": 6, "battlefield": ["Swamp", "Swamp", own], "source": "Cast Down",
        "stack": [{"name": "Cast Down", "controller": "self"}],
        "opponent": {"life": 9, "battlefield": [theirs], "hand_size": 2},
    });
    let request = request("target", json!(options), state);
    let [unsearched, searched] = [0, 3000].map(|nodes| decide(&searcher(nodes), &request));
    let gap = searched.win_chance.unwrap() - unsearched.win_chance.unwrap();
    assert!(searched.choice == 1 && gap.abs() < 0.2, "{unsearched:?}\n{searched:?}");
}
