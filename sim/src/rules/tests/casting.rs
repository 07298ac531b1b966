use super::*;

#[test]
fn a_discarded_card_with_madness_is_cast_or_buried() {
    for (answer, life) in [(Move::Yes, 17), (Move::No, 20)] {
        let mut game = Scene::new("2 Mountain; hand: Faithless Looting, Fiery Temper", "");
        game.use_("Faithless Looting").resolve().pick("Fiery Temper").pick("Wastes").resolve();
        assert_eq!((game.asking(), game.place("Fiery Temper")), (Asking::Madness, Zones::EXILE));
        if game.say(answer).asking() == Asking::Target {
            game.at("them").resolve();
        }
        assert_eq!((game.lives(), game.place("Fiery Temper")), ([20, life], Zones::GRAVEYARD));
    }
}

#[test]
fn another_cost_is_an_option_of_its_own() {
    let mut game = Scene::new("2 Mountain; hand: Fireblast", "");
    game.cast_by("Fireblast", WayName::Alternative).at("them").resolve();
    assert_eq!((game.lives(), game.place("Mountain")), ([20, 16], Zones::GRAVEYARD));
}

#[test]
fn an_evoked_creature_draws_and_dies() {
    let mut game = Scene::new("5 Island; hand: Mulldrifter", "");
    assert_eq!(game.use_("Mulldrifter").asking(), Asking::Way);
    game.say(Move::Mode(1)).resolve();
    assert_eq!((game.hand_size(), game.place("Mulldrifter")), (2, Zones::GRAVEYARD));
    assert_eq!(game.tapped("Island"), 3);
}

#[test]
fn a_kicker_is_asked_only_if_it_can_be_paid() {
    let name = "Goblin Bushwhacker";
    let mut game = Scene::new("3 Mountain; hand: 2 Goblin Bushwhacker", "");
    assert_eq!(game.use_(name).say(Move::Yes).resolve().size(name), (2, 1));
    assert_eq!(game.use_(name).asking(), Asking::Priority);
}

#[test]
fn x_is_paid_in_the_mana_that_it_must_be() {
    let mut game = Scene::new("Crypt Rats, 2 Swamp, Forest", "");
    assert_eq!(game.use_("Crypt Rats").moves(), [0, 1, 2].map(Move::Number));
    assert_eq!(game.say(Move::Number(2)).resolve().lives(), [18, 18]);
}

#[test]
fn a_bestowed_aura_outlives_its_host() {
    let mut game = Scene::new("4 Forest, Bear; hand: Nyxborn Hydra, Wrath", "");
    game.use_("Nyxborn Hydra").say(Move::Mode(1)).say(Move::Number(2)).resolve();
    assert_eq!(game.size("Bear"), (4, 4));
    game.use_("Wrath").resolve();
    assert_eq!(
        (game.place("Nyxborn Hydra"), game.size("Nyxborn Hydra")),
        (Zones::BATTLEFIELD, (2, 3))
    );
}

#[test]
fn a_plotted_card_is_free_on_a_later_turn() {
    let mut game = Scene::new("2 Mountain; hand: Highway Robbery", "");
    let plot = *game.moves().iter().find(|it| matches!(it, Move::Activate(..))).unwrap();
    assert!(!game.say(plot).offers("Highway Robbery"));
    assert!(!game.pass_round().offers("Highway Robbery"));
    assert_eq!(
        game.pass_to(Steps::MAIN1).cast_by("Highway Robbery", WayName::Plot).tapped("Mountain"),
        0
    );
}

#[test]
fn a_spell_rebounds_once() {
    let mut game = Scene::new("Plains, Thraben Inspector; hand: Ephemerate", "");
    assert_eq!(game.use_("Ephemerate").resolve().place("Ephemerate"), Zones::EXILE);
    game.pass_round().resolve().say(Move::Yes).resolve();
    assert_eq!((game.all("Clue").len(), game.place("Ephemerate")), (2, Zones::GRAVEYARD));
}

#[test]
fn storm_counts_earlier_spells_and_outlives_its_own() {
    let mut game = Scene::new("hand: 2 Heal, Tempest", "hand: Deny");
    game.use_("Heal").resolve().use_("Heal").resolve().use_("Tempest").use_("their Deny").resolve();
    assert_eq!(game.lives(), [24, 20]);
}

#[test]
fn cascade_casts_the_first_cheaper_card() {
    let mut game =
        Scene::new("7 Forest; hand: Annoyed Altisaur; library: Bear, Gurmag Angler, Swamp", "");
    game.use_("Annoyed Altisaur").resolve().say(Move::Yes).resolve();
    assert_eq!(
        ["Bear", "Gurmag Angler"].map(|it| game.place(it)),
        [Zones::BATTLEFIELD, Zones::LIBRARY]
    );
}

#[test]
fn ward_counters_unless_it_is_paid() {
    for (lands, damage) in [(1, 0), (2, 2)] {
        let mut game = Scene::new(&format!("{lands} Forest; hand: Zap"), "Tolarian Terror");
        if game.use_("Zap").resolve().asking() == Asking::Confirm {
            game.say(Move::Yes).resolve();
        }
        assert_eq!(game[game.id("their Tolarian Terror")].damage, damage);
    }
}

#[test]
fn exiled_cards_can_be_played_through_the_next_turn() {
    let mut game = Scene::new("2 Mountain; hand: Wrenn's Resolve; library: Heal, Forest", "");
    assert!(game.use_("Wrenn's Resolve").resolve().offers("Forest"));
    assert!(game.pass_round().offers("Heal"));
    assert!(!game.pass_round().offers("Heal"));
}

#[test]
fn a_morph_is_a_plain_creature_until_it_is_turned_up() {
    let mut game = Scene::new("4 Forest; hand: Shy Ox", "");
    assert_eq!(game.cast_by("Shy Ox", WayName::Morph).resolve().size("Shy Ox"), (2, 2));
    assert_eq!(game.use_("Shy Ox").size("Shy Ox"), (5, 5));
}

#[test]
fn a_planeswalker_is_used_once_a_turn() {
    let mut game = Scene::new("hand: Sage", "");
    assert_eq!(game.use_("Sage").resolve().moves().len(), 2);
    assert!(!game.use_("Sage").resolve().offers("Sage"));
    assert_eq!(game[game.id("Sage")].counters.get(Counter::LOYALTY), 4);
}

#[test]
fn damage_is_divided_as_the_spell_is_cast() {
    let mut game = Scene::new("hand: Spray", "Bear, Leech");
    game.use_("Spray").at("their Bear").at("their Leech");
    assert_eq!(game.moves(), [1, 2].map(Move::Number));
    game.say(Move::Number(2)).resolve();
    assert_eq!(game.place("their Bear") | game.place("their Leech"), Zones::GRAVEYARD);
}

#[test]
fn two_choices_of_one_cost_take_two_cards() {
    for (hand, is_offered) in [("Island, Bear", true), ("Bear, Island", true), ("Island", false)] {
        let mut game = Scene::new("hand: Heal", &format!("hand: Foil, {hand}"));
        assert_eq!(game.use_("Heal").say(Move::Pass).offers("their Foil"), is_offered, "{hand}");
    }
}
