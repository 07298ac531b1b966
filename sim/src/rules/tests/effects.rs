use super::*;
use crate::Outcome;
use crate::limits::{self, Overflow};

#[test]
fn a_size_is_set_before_it_is_boosted_and_then_switched() {
    let mut game = Scene::new("Bear, 2 Island; hand: Pump, Shrink, Inside Out", "");
    game.use_("Pump").resolve().use_("Inside Out").resolve().use_("Shrink").resolve();
    assert_eq!(game.size("Bear"), (1, 3));
    assert_eq!(game.pass_round().size("Bear"), (2, 2));
}

#[test]
fn an_aura_goes_with_its_host_and_can_come_back() {
    let mut game = Scene::new("Bear, Forest; hand: Rancor, Wrath", "");
    assert_eq!(game.use_("Rancor").resolve().size("Bear"), (4, 2));
    assert_eq!(game.use_("Wrath").resolve().place("Rancor"), Zones::HAND);
}

#[test]
fn a_sacrificed_creature_is_as_it_last_was() {
    let mut game = Scene::new("Bear, 2 Mountain; hand: Pump, Fling", "");
    game.use_("Pump").resolve().use_("Fling").at("them").resolve();
    assert_eq!(game.lives(), [20, 15]);
}

#[test]
fn each_player_picks_their_own_sacrifice() {
    let mut game = Scene::new("Bear, 2 Swamp; hand: Accursed Marauder", "Bear, Wall");
    game.use_("Accursed Marauder").resolve().pick("Bear");
    assert_eq!(
        (game.question().unwrap().player, game.place("Bear")),
        (game.id("them"), Zones::BATTLEFIELD)
    );
    game.pick("their Wall");
    assert_eq!(game.place("Bear") | game.place("their Wall"), Zones::GRAVEYARD);
}

#[test]
fn the_first_card_put_back_is_on_top() {
    let mut game = Scene::new("Island; hand: Brainstorm, Bear, Wall", "");
    game.use_("Brainstorm").resolve().pick("Wall").pick("Bear");
    assert!(game.game.players[0].library.ends_with(&[game.id("Bear"), game.id("Wall")]));
}

#[test]
fn a_scry_comes_before_its_draw() {
    let mut game = Scene::new("Island; hand: Preordain; library: Bear, Wall", "");
    game.use_("Preordain").resolve().pick("Wall").say(Move::Done);
    assert_eq!(
        (game.place("Bear"), game.game.players[0].library[0]),
        (Zones::HAND, game.id("Wall"))
    );
}

#[test]
fn the_initiative_leads_through_the_undercity() {
    let mut game = Scene::new("5 Forest; hand: Avenging Hunter; library: Swamp", "");
    assert_eq!(game.use_("Avenging Hunter").resolve().pick("Swamp").place("Swamp"), Zones::HAND);
    game.pass_round().resolve().say(Move::Mode(0)).resolve();
    assert_eq!(game.size("Avenging Hunter"), (7, 6));
}

#[test]
fn a_copy_enters_as_its_model_does() {
    let mut game = Scene::new("Island; hand: Mimic", "Thraben Inspector");
    game.use_("Mimic").resolve().say(Move::Yes).resolve();
    assert_eq!((game.size("Mimic"), game.all("Clue").len()), ((1, 2), 1));
}

#[test]
fn one_of_two_legends_goes() {
    let mut game = Scene::new("Plains, Hero; hand: Hero", "Hero");
    game.use_("Hero").resolve().pick("Hero");
    assert_eq!(game.place("Hero"), Zones::BATTLEFIELD | Zones::GRAVEYARD);
    assert_eq!(game.place("their Hero"), Zones::BATTLEFIELD);
}

#[test]
fn an_endless_loop_is_a_draw() {
    let mut game = Scene::new("Echo Chamber; hand: Heal", "");
    game.use_("Heal").resolve();
    assert_eq!((game.outcome(), game.overflow()), (Some(Outcome::Draw), Overflow::LOOP));
}

#[test]
fn tokens_past_the_limit_are_not_made_and_the_game_says_so() {
    let mut game = Scene::new("hand: Horde", "");
    game.use_("Horde").resolve();
    assert_eq!((game.all("Ant").len(), game.overflow()), (limits::OBJECTS - 23, Overflow::OBJECTS));
}

#[test]
fn a_dead_creature_is_still_known_to_have_been_attacking() {
    let mut game = Scene::new("Martyr", "Bear");
    game.attack(&["Martyr"]).block(&["their Bear"]).pass_to(Steps::MAIN2);
    assert_eq!(game.lives(), [25, 20]);
    assert_eq!(Scene::new("Martyr; hand: Slay", "").use_("Slay").resolve().lives(), [20, 20]);
}

#[test]
fn an_aura_is_found_in_the_graveyard_after_its_host_dies() {
    let mut game = Scene::new("Bear; hand: Charm, Slay", "");
    assert_eq!(game.use_("Charm").resolve().use_("Slay").resolve().place("Charm"), Zones::HAND);
}

#[test]
fn an_effect_that_asks_about_power_sees_a_later_boost() {
    let mut game = Scene::new("Proud Cub; hand: Pump", "");
    assert_eq!(game.use_("Pump").resolve().size("Proud Cub"), (4, 6));
}

#[test]
fn a_scry_does_not_forget_what_was_damaged() {
    let mut game = Scene::new("Mountain, Cart; hand: Torch the Tower", "Bear");
    game.use_("Torch the Tower").say(Move::Yes).resolve().say(Move::Done);
    assert_eq!(game.place("their Bear"), Zones::EXILE);
}

#[test]
fn an_aura_stays_where_it_is_if_its_host_has_gone() {
    let mut game =
        Scene::new("7 Swamp; hand: Gurmag Angler, Slay; graveyard: Dragon Wings", "Bear");
    game.use_("Gurmag Angler").resolve_one().use_("Slay").at("Gurmag Angler").resolve();
    assert_eq!(game.say(Move::Yes).place("Dragon Wings"), Zones::GRAVEYARD);
}

#[test]
fn a_state_trigger_with_no_target_is_a_draw() {
    let game = Scene::new("Itch", "");
    assert_eq!((game.outcome(), game.overflow()), (Some(Outcome::Draw), Overflow::LOOP));
}
