//! Cases that public engines have got wrong.

use super::*;

#[test]
fn a_spell_whose_only_target_dies_does_nothing() {
    let mut game = Scene::new("hand: Zap", "Bear; hand: Wilt");
    game.use_("Zap").use_("their Wilt").resolve();
    assert_eq!((game.hand_size(), game.place("Zap")), (0, Zones::GRAVEYARD));
}

#[test]
fn a_spell_whose_only_target_gains_hexproof_does_nothing() {
    let mut game = Scene::new("hand: 2 Zap", "Bear; hand: Veil");
    game.use_("Zap").use_("their Veil").resolve();
    assert_eq!((game.hand_size(), game.place("their Bear")), (1, Zones::BATTLEFIELD));
    assert!(!game.offers("Zap"));
}

#[test]
fn a_blinked_creature_is_a_new_object() {
    let mut game = Scene::new("hand: Zap", "Bear; hand: Blink");
    game.use_("Zap").use_("their Blink").resolve();
    assert_eq!((game.hand_size(), game.place("their Bear")), (0, Zones::BATTLEFIELD));
}

#[test]
fn deathtouch_tramples_over_after_one_damage_each() {
    let mut game = Scene::new("Wurm", "2 Wall");
    game.attack(&["Wurm"]).block(&["their Wall", "their Wall"]).pass_to(Steps::MAIN2);
    assert_eq!((game.lives(), game.place("their Wall")), ([20, 17], Zones::GRAVEYARD));
}

#[test]
fn a_second_strike_goes_past_a_dead_blocker_only_with_trample() {
    for (attacker, life) in [("Champion", 18), ("Duelist", 20)] {
        let mut game = Scene::new(attacker, "Bear");
        game.attack(&[attacker]).block(&["their Bear"]).pass_to(Steps::MAIN2);
        assert_eq!((game.lives(), game.place("their Bear")), ([20, life], Zones::GRAVEYARD));
    }
}

#[test]
fn a_creature_that_loses_first_strike_does_not_strike_again() {
    let mut game = Scene::new("Knight; hand: Dull", "");
    game.attack(&["Knight"]).pass_to(Steps::FIRST_STRIKE).use_("Dull").pass_to(Steps::MAIN2);
    assert_eq!(game.lives(), [20, 18]);
}

#[test]
fn a_bite_has_the_creatures_deathtouch_and_lifelink() {
    let mut game = Scene::new("Leech; hand: Bite", "Wall");
    game.use_("Bite").resolve();
    assert_eq!((game.lives(), game.place("their Wall")), ([21, 20], Zones::GRAVEYARD));
}

#[test]
fn what_is_newly_controlled_cannot_attack() {
    let mut game = Scene::new("Bear, Knight; hand: Cart, Forest, Wake, Steal", "Giant");
    game.use_("Cart").resolve().use_("Cart").pick("Bear").resolve();
    game.use_("Forest").use_("Wake").resolve().use_("Steal").at("their Giant").resolve();
    let newcomers = ["Cart", "Forest", "their Giant"];
    assert_eq!(newcomers.map(|name| game.size(name)), [(3, 3), (3, 3), (4, 4)]);
    assert_eq!(game[game.id("their Giant")].controller, game.id("me"));
    game.pass_to(Steps::ATTACKERS);
    assert_eq!(game.moves(), [Move::Done, Move::Attack(game.id("Knight"))]);
}

#[test]
fn nothing_is_exiled_until_what_has_already_left() {
    let mut game = Scene::new("hand: Prison", "Bear; hand: Erase");
    game.use_("Prison").resolve_one().use_("their Erase").resolve();
    assert_eq!(game.place("their Bear"), Zones::BATTLEFIELD);
    assert_eq!(game[game.id("their Bear")].came_from, Zones::empty());
}

#[test]
fn what_is_exiled_until_something_leaves_comes_back() {
    let mut game = Scene::new("hand: Prison", "Bear; hand: Erase");
    assert_eq!(game.use_("Prison").resolve().place("their Bear"), Zones::EXILE);
    assert_eq!(game.use_("their Erase").resolve().place("their Bear"), Zones::BATTLEFIELD);
}

#[test]
fn two_triggers_out_of_order_exile_for_good() {
    for (is_early, place) in [(true, Zones::EXILE), (false, Zones::BATTLEFIELD)] {
        let mut game = Scene::new("2 Plains; hand: Journey to Nowhere", "Bear; hand: Erase");
        game.use_("Journey to Nowhere").resolve_one();
        if !is_early {
            game.resolve();
        }
        assert_eq!(game.use_("their Erase").resolve().place("their Bear"), place);
    }
}

#[test]
fn a_countered_flashback_spell_is_exiled() {
    let mut game = Scene::new("3 Mountain; graveyard: Faithless Looting", "hand: Deny");
    game.use_("Faithless Looting").use_("their Deny").resolve();
    assert_eq!((game.hand_size(), game.place("Faithless Looting")), (0, Zones::EXILE));
}

#[test]
fn a_watcher_of_deaths_sees_all_that_die_with_it() {
    let mut game = Scene::new("Mourner; hand: Khalni Garden, Wrath", "Bear");
    game.use_("Khalni Garden").resolve().use_("Wrath").resolve();
    assert_eq!(game.lives(), [23, 20]);
}

#[test]
fn opposite_counters_cancel_in_pairs() {
    let mut game = Scene::new("Bear; hand: Grow, Wilt", "");
    game.use_("Grow").resolve().use_("Wilt").resolve();
    assert_eq!(game[game.id("Bear")].counters.iter().collect::<Vec<_>>(), [(Counter::PLUS, 1)]);
}

#[test]
fn a_copy_is_not_cast() {
    let mut game = Scene::new("Guttersnipe; hand: Heal, Twin", "");
    game.use_("Heal").use_("Twin").resolve();
    assert_eq!(game.lives(), [22, 16]);
}
