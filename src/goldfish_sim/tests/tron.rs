use super::*;
use crate::goldfish_sim::mana::{GREEN, RED};

fn tron() -> Setup {
    Setup::new(SimDeck::new(&Deck::shipped("tron").unwrap()).unwrap(), true)
}

fn tron_position(battlefield: &[&str], hand: &[&str]) -> Position {
    Position {
        library: tron().deck.counts,
        goal: tron().deck.goal,
        ..position(0, battlefield, hand, &[])
    }
}

#[test]
fn all_three_lands_are_in_seven_cards_as_often_as_arithmetic_says() {
    const HANDS: u64 = 200_000;
    let none_of = |cards: u32| {
        (0..7).map(|drawn| f64::from(60 - cards - drawn) / f64::from(60 - drawn)).product::<f64>()
    };
    let exact = 1.0 - 3.0 * none_of(4) + 3.0 * none_of(8) - none_of(12);
    assert_eq!(format!("{:.2}", 100.0 * exact), "4.71");
    let setup = tron();
    let has_tron = |&seed: &u64| {
        let mut game = Game::new(&setup, seed);
        game.next_choice();
        CardId::TRON.iter().all(|&land| game.position.hand[land] > 0)
    };
    let share = (0..HANDS).filter(has_tron).count() as f64 / HANDS as f64;
    println!("{share}");
    assert!((share - exact).abs() < 3.0 * (exact * (1.0 - exact) / HANDS as f64).sqrt(), "{share}");
}

#[test]
fn a_star_or_a_sphere_makes_the_chosen_colour_until_the_phase_ends_and_draws() {
    for (artifact, color, casts) in
        [("Star", GREEN, true), ("Sphere", GREEN, true), ("Star", RED, false)]
    {
        let mut position = tron_position(&["Tower", "Mine", artifact], &["Scrying"]);
        assert!(!position.moves().contains(&cast("Scrying")));
        position.make(Move::Activate(id(artifact), 0));
        position.make(Move::Color(color));
        position.draw(Some(id("Relic")));
        assert_eq!(
            (position.moves().contains(&cast("Scrying")), position.mana(), position.hand.total()),
            (casts, 2, 2)
        );
        position.make(Move::Pass);
        assert_eq!((position.mana(), position.graveyard[id(artifact)]), (1, 1));
    }
}

#[test]
fn a_generic_cost_leaves_the_forest_untapped() {
    let mut position = tron_position(&["Forest", "Tower"], &["Map", "Stirrings"]);
    play(&mut position, &[cast("Map")]);
    assert_eq!(position.moves()[..], [Move::Pass, cast("Stirrings")]);
}

#[test]
fn a_search_finds_a_land_from_the_bottom_too_and_the_third_land_ends_the_game() {
    let mut position = tron_position(&["Tower", "Mine", "Map"], &[]);
    (position.library[id("Plant")], position.bottom[id("Plant")], position.bottom[id("Relic")]) =
        (0, 1, 1);
    play(&mut position, &[Move::Activate(id("Map"), 0)]);
    assert!(!position.moves().contains(&choose("Relic")));
    play(&mut position, &[choose("Plant")]);
    assert_eq!(
        (
            position.mana(),
            position.bottom.total(),
            position.library[id("Relic")],
            position.result()
        ),
        (0, 0, 4, None)
    );
    play(&mut position, &[Move::PlayLand(id("Plant"))]);
    assert_eq!(position.result(), Some(3));
}

#[test]
fn stirrings_takes_a_colourless_card_and_puts_the_rest_on_the_bottom() {
    let mut position = tron_position(&["Forest"], &["Stirrings"]);
    position.make(cast("Stirrings"));
    ["Scrying", "Mine", "Mine", "Wurmcoil", "Stirrings"]
        .iter()
        .for_each(|name| position.draw(Some(id(name))));
    assert_eq!(position.moves()[..], [choose("Mine"), choose("Wurmcoil"), Move::Done]);
    play(&mut position, &[choose("Mine")]);
    assert_eq!(
        (
            position.hand.total(),
            position.bottom.total(),
            position.library.total(),
            position.cards_drawn
        ),
        (1, 4, 55, 1)
    );
}
