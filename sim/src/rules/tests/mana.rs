use super::*;

#[test]
fn the_payer_keeps_the_colour_that_the_hand_needs() {
    let mut game = Scene::new("Mountain, Island, Plains; hand: Signet, Lightning Bolt", "");
    assert!(game.use_("Signet").offers("Lightning Bolt"));
}

#[test]
fn a_dual_land_goes_to_the_symbol_that_only_it_can_pay() {
    let mut game = Scene::new("Idyllic Beachfront, Island; hand: Dear", "");
    assert_eq!(game.use_("Dear").resolve().lives(), [21, 20]);
}

#[test]
fn a_filter_cannot_pay_its_own_fee() {
    assert!(!Scene::new("Signet, Island; hand: Dear", "").offers("Dear"));
    assert!(Scene::new("Signet, Island, Wastes; hand: Dear", "").offers("Dear"));
    assert!(!Scene::new("2 Prophetic Prism; hand: Bear", "").offers("Bear"));
    assert!(Scene::new("Prophetic Prism, Wastes; hand: Bear", "").offers("Bear"));
}

#[test]
fn mana_that_is_left_floats_until_the_step_ends() {
    let lands = "Urza's Mine, Urza's Tower, Urza's Power Plant";
    let mut game = Scene::new(&format!("{lands}; hand: 2 Signet, Expedition Map"), "");
    game.use_("Signet").resolve().use_("Signet").resolve().use_("Expedition Map").resolve();
    assert_eq!(game.player(game.id("me")).mana, [0, 0, 0, 0, 0, 2]);
    assert_eq!(game.pass_to(Steps::MAIN2).game.players[0].mana, [0; 6]);
}

#[test]
fn an_aura_adds_to_its_lands_mana() {
    let mut game = Scene::new("2 Forest; hand: Wild Growth, Signet", "");
    let untapped = game.all("Forest").into_iter().last().unwrap();
    game.use_("Wild Growth").say(Move::Pick(untapped));
    assert!(!game.offers("Signet"));
    assert!(game.resolve().offers("Signet"));
}

#[test]
fn a_land_comes_before_what_is_given_up() {
    let mut game = Scene::new("Lotus Petal, Forest; hand: 2 Bear", "");
    assert_eq!(game.use_("Bear").resolve().place("Lotus Petal"), Zones::BATTLEFIELD);
    assert_eq!(game.use_("Bear").resolve().place("Lotus Petal"), Zones::GRAVEYARD);
}

#[test]
fn a_new_creature_makes_no_mana_but_can_help() {
    let mut game = Scene::new("Forest; hand: Llanowar Elves, Bear", "");
    assert!(!game.use_("Llanowar Elves").resolve().offers("Bear"));
    let mut game = Scene::new("Forest, Saruli Caretaker; hand: Llanowar Elves, Knight", "");
    game.use_("Llanowar Elves").resolve().use_("Knight");
    assert_eq!(game.tapped("Llanowar Elves"), 1);
}

#[test]
fn a_wall_makes_mana_once_a_turn_and_can_then_be_tapped() {
    let mut game = Scene::new("Wall of Roots, Saruli Caretaker; hand: Signet, Bear", "");
    assert!(!game.use_("Signet").resolve().offers("Bear"));
    assert_eq!((game.size("Wall of Roots"), game.tapped("Wall of Roots")), ((0, 4), 1));
}

#[test]
fn life_pays_a_phyrexian_symbol_only_for_want_of_mana() {
    assert_eq!(Scene::new("Mountain; hand: Bloody", "").use_("Bloody").lives(), [20, 20]);
    assert_eq!(Scene::new("Island; hand: Bloody", "").use_("Bloody").lives(), [18, 20]);
}

#[test]
fn a_source_that_hurts_does_so() {
    let mut game = Scene::new("Elves of Deep Shadow; hand: Thug", "");
    assert_eq!(game.use_("Thug").lives(), [19, 20]);
}

#[test]
fn convoke_and_delve_pay_generic_mana() {
    assert!(!Scene::new("Llanowar Elves, Wall; hand: Rally", "").offers("Rally"));
    assert_eq!(Scene::new("Bear, 2 Wall; hand: Rally", "").use_("Rally").tapped("Wall"), 2);
    assert!(!Scene::new("graveyard: 9 Bear; hand: Gurmag Angler", "").offers("Gurmag Angler"));
    let mut game = Scene::new("Swamp; graveyard: 6 Bear; hand: Gurmag Angler", "");
    assert_eq!(game.use_("Gurmag Angler").place("Bear"), Zones::EXILE);
}

#[test]
fn one_thing_is_not_given_up_twice() {
    let offers = |board| {
        Scene::new(&format!("{board}; hand: Fanatical Offering"), "").offers("Fanatical Offering")
    };
    assert!(!offers("Swamp, Lotus Petal"));
    assert!(offers("Swamp, Vault of Whispers"));
    let mut game = Scene::new("Swamp, Lotus Petal, Bear; hand: Fanatical Offering", "");
    assert_eq!(game.use_("Fanatical Offering").place("Bear"), Zones::GRAVEYARD);
}
