//! Requests as the engines write them.

use deckpilot_cards::{Catalog, Zones};
use deckpilot_protocol::{Card, Request, State};
use deckpilot_sim::{Approximations, Cards, MenuItem, Move, RebuildError, Rebuilt, limits};
use serde_json::{Value, json};

fn read(request: Value) -> (Cards, Request) {
    let request = serde_json::from_value(request).unwrap();
    let mut cards = Cards::default();
    cards.learn(&Catalog::built_in(), &request);
    (cards, request)
}

/// Every option must have a move. Plays this one's, and then first moves until the stack is
/// empty. Gives the state there, as the asked player sees it.
fn after(request: Value, choice: usize) -> State {
    let (cards, request) = read(request);
    let rebuilt = Rebuilt::new(&cards, &request).unwrap();
    assert!(rebuilt.moves.iter().all(Option::is_some), "{:?}", rebuilt.moves);
    let mut position = rebuilt.position.clone();
    position.play(rebuilt.moves[choice].unwrap());
    loop {
        let state = position.request(&cards).unwrap().state;
        let is_own = position.question().unwrap().player == Rebuilt::VIEWER;
        if is_own && state.stack.is_empty() && state.source.is_none() {
            return state;
        }
        position.play(position.moves()[0]);
    }
}

fn names(cards: &[Card]) -> Vec<&str> {
    let mut names: Vec<&str> = cards.iter().map(|card| &*card.name).collect();
    names.sort_unstable();
    names
}

fn choose(name: &str) -> Value {
    json!({"action": "choose", "card": name})
}

fn target_player(side: &str) -> Value {
    json!({"action": "target", "player": side})
}

#[test]
fn a_request_of_bare_names_asks_for_a_spells_target() {
    let request = json!({"kind": "target",
        "options": [target_player("self"), target_player("opponent")],
        "state": {"turn": 2, "battlefield": ["Mountain"], "source": "Lightning Bolt",
            "stack": [{"name": "Lightning Bolt", "controller": "self"}]}});
    let state = after(request, 1);
    assert_eq!((state.opponent.life, names(&state.graveyard)), (17, vec!["Lightning Bolt"]));
    assert!(state.battlefield[0].tapped);
}

#[test]
fn a_card_that_is_offered_from_a_graveyard_or_from_exile_can_be_played() {
    for (zone, text) in [("graveyard", "from the graveyard"), ("exile", "from exile")] {
        let request = json!({"kind": "main",
            "options": [{"action": "pass"},
                {"action": "play_land", "card": "Swamp", "text": text},
                {"action": "cast", "card": "Llanowar Elves", "text": text}],
            "state": {"turn": 2, "battlefield": ["Forest"], zone: ["Swamp", "Llanowar Elves"]}});
        assert_eq!(names(&after(request.clone(), 1).battlefield), ["Forest", "Swamp"]);
        let state = after(request, 2);
        assert_eq!(names(&state.battlefield), ["Forest", "Llanowar Elves"]);
        assert_eq!(names(&[state.graveyard, state.exile].concat()), ["Swamp"]);
    }
}

#[test]
fn an_option_of_two_colours_makes_both_in_either_order() {
    let texts = ["white red", "white white", "red white", "red red"];
    let (cards, request) = read(json!({"kind": "mode",
        "options": texts.map(|text| json!({"action": "mode", "text": text})),
        "state": {"source": "Manamorphose", "stack": ["Manamorphose"], "library_size": 9}}));
    let rebuilt = Rebuilt::new(&cards, &request).unwrap();
    let made = |item: MenuItem| {
        let mut position = rebuilt.position.clone();
        item.play(&mut position);
        (item.options, json!(position.state_for(&cards, Rebuilt::VIEWER).mana_pool))
    };
    let items = rebuilt.menu(&cards, &request).items;
    assert_eq!(
        Vec::from_iter(items.into_iter().map(made)),
        [
            (vec![1], json!({"W": 2})),
            (vec![0, 2], json!({"R": 1, "W": 1})),
            (vec![3], json!({"R": 2}))
        ]
    );
}

#[test]
fn the_second_pick_of_a_discard_takes_the_first_with_it_and_draws_nothing_again() {
    let request = json!({"kind": "discard", "options": [choose("Island"), choose("Swamp")],
        "state": {"hand": ["Island", "Swamp"], "picked": ["Forest"], "source": "Faithless Looting",
            "stack": ["Faithless Looting"], "library_size": 9}});
    let state = after(request, 1);
    assert_eq!(names(&state.graveyard), ["Faithless Looting", "Forest", "Swamp"]);
    assert_eq!((names(&state.hand), state.library_size), (vec!["Island"], Some(9)));
}

#[test]
fn a_resolving_spell_that_is_listed_in_the_graveyard_already_goes_there_once() {
    let request = json!({"kind": "bottom",
        "options": [choose("Island"), choose("Swamp"), {"action": "done"}],
        "state": {"graveyard": ["Preordain"], "library_size": 9,
            "in_progress": {"name": "Preordain", "play": {"stage": "resolving"}}}});
    let state = after(request, 0);
    assert_eq!((names(&state.graveyard), names(&state.hand)), (vec!["Preordain"], vec!["Swamp"]));
}

#[test]
fn what_an_effects_draws_have_triggered_still_happens() {
    let request = json!({"kind": "discard", "options": [choose("Island"), choose("Swamp")],
        "state": {"hand": ["Island", "Swamp"], "source": "Faithless Looting", "cards_drawn": 3,
            "stack": ["Faithless Looting"], "graveyard": ["Sneaky Snacker"]}});
    assert_eq!(names(&after(request, 0).battlefield), ["Sneaky Snacker"]);
}

#[test]
fn an_optional_pick_can_be_declined_with_done() {
    let muse = json!({"name": "Idle Muse", "type_line": "Sorcery", "mana_cost": "{0}",
        "oracle_text": "You may discard a card. If you do, draw two cards."});
    let request = json!({"kind": "discard", "options": [choose("Island"), {"action": "done"}],
        "state": {"hand": ["Island"], "source": muse, "stack": [muse]}});
    assert_eq!(names(&after(request.clone(), 1).hand), ["Island"]);
    assert_eq!(after(request, 0).hand.len(), 2);
}

#[test]
fn an_abilitys_mana_is_not_paid_twice() {
    let blood = json!({"name": "Blood", "token": true, "ability": true, "controller": "self",
        "play": {"stage": "announcing", "activated": true, "source": 1}});
    let request = json!({"kind": "discard", "options": [choose("Island")],
        "state": {"hand": ["Island"], "in_progress": blood,
            "battlefield": [{"name": "Blood", "token": true, "id": 1}, "Swamp"]}});
    let state = after(request, 0);
    assert_eq!((names(&state.battlefield), state.hand.len()), (vec!["Swamp"], 1));
    assert!(!state.battlefield[0].tapped);
}

#[test]
fn the_caster_has_priority_after_a_target_in_the_opponents_turn() {
    let bolt =
        json!({"name": "Lightning Bolt", "controller": "self", "play": {"stage": "announcing"}});
    let (cards, request) = read(json!({"kind": "target", "options": [target_player("opponent")],
        "state": {"active": false, "battlefield": ["Mountain"],
            "stack": [bolt], "in_progress": bolt}}));
    let Rebuilt { mut position, moves, .. } = Rebuilt::new(&cards, &request).unwrap();
    position.play(moves[0].unwrap());
    assert_eq!(position.question().unwrap().player, Rebuilt::VIEWER);
}

#[test]
fn an_ability_is_told_from_its_cards_others_by_its_words() {
    let kiln = |text: &str| {
        json!({"name": "Odd Kiln", "type_line": "Artifact", "mana_cost": "{2}", "ability": true,
            "oracle_text": "{1}: You gain 2 life.\n{2}: Odd Kiln deals 1 damage to each opponent.",
            "controller": "self", "play": {"activated": true, "text": text}})
    };
    let lives = |text| {
        let state = after(
            json!({"kind": "main", "options": [{"action": "pass"}],
                "state": {"stack": [kiln(text)]}}),
            0,
        );
        [state.life, state.opponent.life]
    };
    assert_eq!(lives("{1}: You gain 2 life."), [22, 20]);
    assert_eq!(lives("Odd Kiln deals 1 damage to each opponent"), [20, 19]);
}

#[test]
fn a_trigger_that_a_dead_creature_had_been_given_is_found() {
    let text = "When it dies, return it to the battlefield tapped";
    let trigger = json!({"name": "Llanowar Elves", "ability": true, "controller": "self",
        "play": {"triggered": true, "text": text, "source": 1}});
    let request = json!({"kind": "main", "options": [{"action": "pass"}],
        "state": {"graveyard": ["Supernatural Stamina", {"name": "Llanowar Elves", "id": 1}],
            "stack": [trigger]}});
    assert_eq!(names(&after(request, 0).battlefield), ["Llanowar Elves"]);
}

#[test]
fn a_size_and_keyword_that_nothing_explains_last_for_the_turn() {
    let elf = json!({"name": "Llanowar Elves", "id": 1, "power": 4, "toughness": 4,
        "keywords": ["flying"]});
    let (cards, request) = read(json!({"kind": "main", "options": [{"action": "pass"}],
        "state": {"turn": 3, "phase": "end", "battlefield": [elf]}}));
    let Rebuilt { mut position, approximations, .. } = Rebuilt::new(&cards, &request).unwrap();
    assert_eq!(approximations, Approximations::UNEXPLAINED_TRAIT);
    let now = position.request(&cards).unwrap().state.battlefield.remove(0);
    assert_eq!((now.power, now.keywords), (Some(4), Some(vec!["flying".into()])));
    (0..2).for_each(|_| position.play(Move::Pass));
    let later = position.request(&cards).unwrap().state.opponent.battlefield.remove(0);
    assert_eq!((later.power, later.keywords), (Some(1), Some(vec![])));
}

#[test]
fn an_attacker_that_only_an_effect_makes_a_creature_deals_its_damage() {
    let land = json!({"name": "Forest", "id": 1, "type_line": "Land Creature — Forest",
        "power": 3, "toughness": 3, "attacking": true, "tapped": true});
    let (cards, request) = read(json!({"kind": "main", "options": [{"action": "pass"}],
        "state": {"phase": "combat", "blocks_declared": true, "battlefield": [land]}}));
    let mut position = Rebuilt::new(&cards, &request).unwrap().position;
    (0..2).for_each(|_| position.play(Move::Pass));
    assert_eq!(position.life(Rebuilt::VIEWER.opponent()), 17);
}

#[test]
fn crafting_returns_the_card_that_its_cost_exiled() {
    let request = json!({"kind": "main",
        "options": [{"action": "activate", "card": "Tithing Blade"}],
        "state": {"battlefield": ["Tithing Blade", "Swamp", "Swamp", "Swamp", "Swamp", "Swamp"],
            "graveyard": ["Crypt Rats"]}});
    let state = after(request, 0);
    assert!(names(&state.battlefield).contains(&"Consuming Sepulcher"));
    assert_eq!(names(&state.exile), ["Crypt Rats"]);
}

#[test]
fn reconfiguring_attaches_a_creature() {
    let text = "Equipped creature gets +2/+0.\nReconfigure {0}";
    let hare = json!({"name": "Tin Hare", "type_line": "Artifact Creature — Equipment Rabbit",
        "mana_cost": "{1}", "oracle_text": text, "power": 1, "toughness": 1});
    let request = json!({"kind": "main", "options": [{"action": "activate", "card": "Tin Hare"}],
        "state": {"battlefield": ["Llanowar Elves", hare]}});
    let [elves, hare] = after(request, 0).battlefield.try_into().unwrap();
    assert_eq!((elves.power, hare.attached_to), (Some(3), elves.id));
}

#[test]
fn an_option_that_the_simulator_lacks_has_no_move() {
    let options = json!([{"action": "pass"}, {"action": "cast", "card": "Unheard Of"}]);
    let (cards, request) =
        read(json!({"kind": "main", "options": options, "state": {"hand": ["Unheard Of"]}}));
    let rebuilt = Rebuilt::new(&cards, &request).unwrap();
    assert_eq!(rebuilt.moves, [Some(Move::Pass), None]);
    assert!(rebuilt.approximations.contains(Approximations::INEXACT_CARD));
}

#[test]
fn a_request_past_the_limits_or_of_another_kind_is_refused() {
    let error = |kind: &str, state: Value| {
        let (cards, request) =
            read(json!({"kind": kind, "options": [{"action": "pass"}], "state": state}));
        Rebuilt::new(&cards, &request).err()
    };
    let crowd = json!({"battlefield": vec!["Forest"; limits::SHOWN + 1]});
    assert_eq!(error("main", crowd), Some(RebuildError::TooManyCards(limits::SHOWN + 1)));
    assert_eq!(error("vote", json!({})), Some(RebuildError::NotAsked("vote".into())));
}

#[test]
fn a_sample_fills_the_hidden_cards_from_what_is_left_of_a_list() {
    let (mut cards, request) = read(json!({"kind": "main", "options": [{"action": "pass"}],
        "deck": {"Forest": 5, "Llanowar Elves": 5},
        "state": {"hand": ["Forest"],
            "opponent": {"hand_size": 2, "library_size": 3, "graveyard": ["Swamp"]}}}));
    let list =
        [("Swamp", 1), ("Island", 2), ("Plains", 3)].map(|(name, count)| (name.into(), count));
    let deck = cards.add_deck(&Catalog::built_in(), &list.into());
    let rebuilt = Rebuilt::new(&cards, &request).unwrap();
    let opponent = Rebuilt::VIEWER.opponent();
    assert_eq!(rebuilt.position.cards(Rebuilt::VIEWER, Zones::LIBRARY).len(), 9);
    let unseen = rebuilt.unseen(opponent, &deck);
    let hand = |seed| {
        let mut sample = rebuilt.position.clone();
        rebuilt.sample(&mut sample, [&[], &unseen], seed);
        let hand = sample.cards(opponent, Zones::HAND).into_iter();
        hand.map(|id| cards.name(sample[id].card)).collect::<Vec<_>>()
    };
    let hands: std::collections::BTreeSet<_> = (0..40).map(hand).collect();
    assert_eq!(hands.len(), 4, "two cards, each an Island or a Plains: {hands:?}");
    assert_eq!(hand(7), hand(7));
}
