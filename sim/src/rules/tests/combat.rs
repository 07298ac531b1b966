use super::*;

#[test]
fn menace_is_blocked_by_pairs() {
    let mut game = Scene::new("Thug", "Bear, Wall");
    let (attacker, blocker, partner) =
        (game.id("Thug"), game.id("their Bear"), game.id("their Wall"));
    game.attack(&["Thug"]).pass_to(Steps::BLOCKERS);
    assert_eq!(
        game.moves(),
        [Move::Done, Move::Block { attacker, blocker, partner: Some(partner) }]
    );
}

#[test]
fn an_attacker_picks_which_blocker_dies() {
    let mut game = Scene::new("Giant", "Bear, Wall");
    game.attack(&["Giant"])
        .block(&["their Bear", "their Wall"])
        .pass_to(Steps::MAIN2)
        .pick("their Wall");
    assert_eq!(
        ["their Bear", "their Wall"].map(|it| game.place(it)),
        [Zones::BATTLEFIELD, Zones::GRAVEYARD]
    );
    assert_eq!(game.lives(), [20, 20]);
}

#[test]
fn on_the_host_one_creature_ends_a_declaration() {
    let mut game = Scene::new("3 Bear", "2 Wall");
    game.0.game.settings.host_limits = true;
    assert_eq!(game.pass_to(Steps::ATTACKERS).use_("Bear").asking(), Asking::Priority);
    let block = game.pass_to(Steps::BLOCKERS).moves()[1];
    assert_eq!(game.say(block).asking(), Asking::Priority);
}

#[test]
fn a_ninja_takes_an_unblocked_attackers_place() {
    let mut game = Scene::new("Bear, 2 Island; hand: Ninja of the Deep Hours", "");
    assert!(!game.attack(&["Bear"]).offers("Ninja of the Deep Hours"));
    game.block(&[]).use_("Ninja of the Deep Hours").pass_to(Steps::MAIN2).say(Move::Yes);
    assert_eq!((game.lives(), game.place("Bear"), game.hand_size()), ([20, 18], Zones::HAND, 2));
}

#[test]
fn combat_damage_takes_the_crown() {
    let mut game = Scene::new("Bear", "");
    game.0.game.monarch = game.id("them");
    game.attack(&["Bear"]).pass_to(Steps::END).resolve();
    assert_eq!((game.game.monarch, game.hand_size()), (game.id("me"), 1));
}

#[test]
fn damage_of_the_chosen_colour_is_prevented() {
    let mut game = Scene::new("Bear, Thug", "3 Plains; hand: Prismatic Strands");
    game.attack(&["Bear", "Thug"]).use_("their Prismatic Strands").resolve();
    game.say(Move::Color(deckpilot_cards::Colors::GREEN)).pass_to(Steps::MAIN2);
    assert_eq!(game.lives(), [20, 18]);
}
