use deckpilot_cards::Zones;
use deckpilot_sim::Id;
use proptest::prelude::*;

use super::*;
use crate::card_text::tron;
use crate::deck::{Deck, Goal, shipped};
use crate::protocol::{Action, Kind, Request};

fn setup(name: &str) -> Setup {
    Setup::new(&Deck::shipped(name).unwrap(), true).unwrap()
}

/// An option's action, and its card's name.
fn label(request: &Request, index: usize) -> String {
    let option = &request.options[index];
    let card = option.card.as_ref().map_or(String::new(), |card| format!(" {}", card.name));
    format!("{}{card}", option.action.as_str())
}

fn offer(game: &mut Game) -> Offer {
    let Waiting::Choice(offer) = game.waiting() else { panic!("no choice is asked") };
    *offer
}

fn labels(game: &mut Game) -> Vec<String> {
    let request = offer(game).request;
    (0..request.options.len()).map(|index| label(&request, index)).collect()
}

/// With real cards: each step is an option's label, or the name of the card that is asked for.
fn follow(game: &mut Game, steps: &[&str]) {
    for step in steps {
        if let Waiting::Card = game.waiting() {
            assert!(game.possible_cards().contains(step), "{step} cannot come next");
            game.name(step);
        } else {
            let offered = labels(game);
            let index = offered.iter().position(|it| it == step);
            let play = offer(game).plays[index.unwrap_or_else(|| panic!("{step}: {offered:?}"))];
            game.make(play);
        }
    }
}

fn kept<'a>(setup: &'a Setup, hand: [&str; 7]) -> Game<'a> {
    let mut game = Game::with_real_cards(setup);
    follow(&mut game, &hand);
    follow(&mut game, &["keep"]);
    game
}

#[test]
fn all_three_lands_are_in_seven_cards_as_often_as_arithmetic_says() {
    const HANDS: u64 = 200_000;
    let none_of = |cards: u32| {
        (0..7).map(|drawn| f64::from(60 - cards - drawn) / f64::from(60 - drawn)).product::<f64>()
    };
    let exact = 1.0 - 3.0 * none_of(4) + 3.0 * none_of(8) - none_of(12);
    assert_eq!(format!("{:.2}", 100.0 * exact), "4.71");
    let setup = setup("tron");
    let has_tron = |&seed: &u64| {
        let library = setup.shuffle(seed, 0);
        tron::LANDS.iter().all(|land| library[..7].contains(land))
    };
    let share = (0..HANDS).filter(has_tron).count() as f64 / HANDS as f64;
    assert!((share - exact).abs() < 3.0 * (exact * (1.0 - exact) / HANDS as f64).sqrt(), "{share}");
}

#[test]
fn each_hand_is_the_top_of_its_shuffle_even_in_a_deck_that_no_position_holds() {
    let large = Deck::from_counts([("Mountain", 100), ("Lightning Bolt", 90), ("Guttersnipe", 60)]);
    for setup in [setup("madness"), setup("elves"), Setup::new(&large, false).unwrap()] {
        let mut game = Game::new(&setup, 5);
        for mulligans in 0..3 {
            let Offer { request, plays } = offer(&mut game);
            let mut hand: Vec<&str> = request.state.hand.iter().map(|it| &it.name[..]).collect();
            let mut top = setup.shuffle(5, mulligans)[..7].to_vec();
            hand.sort_unstable();
            top.sort_unstable();
            assert_eq!((hand, game.library_size()), (top, setup.faces().len() - 7));
            let again = request.options.iter().position(|it| it.action == Action::Mulligan);
            game.make(plays[again.unwrap()]);
        }
    }
}

#[test]
fn only_green_tron_is_measured_by_its_lands() {
    let with_the_lands = shipped::all().filter(|it| it.deck.goal() == Goal::Tron);
    let goals: Vec<_> = with_the_lands.map(|it| (it.name, goal_of(&it.deck))).collect();
    assert!(goals.len() > 1);
    assert!(goals.iter().all(|(name, goal)| (*goal == Goal::Tron) == (*name == "tron")));
}

#[test]
fn real_cards_are_asked_for_as_they_are_drawn_and_a_forced_play_is_shown() {
    let setup = setup("madness");
    let [land, bolt, looting] = ["Mountain", "Lightning Bolt", "Faithless Looting"];
    let mut game = kept(&setup, [land, land, bolt, bolt, bolt, bolt, looting]);
    follow(&mut game, &["play_land Mountain", "cast Faithless Looting"]);
    assert!(matches!(game.waiting(), Waiting::Card) && !game.is_looking());
    assert!(!game.possible_cards().contains(&bolt));
    follow(&mut game, &["Fiery Temper", "Guttersnipe"]);
    assert_eq!((offer(&mut game).request.kind, game.library_size()), (Kind::Discard, 51));
    follow(&mut game, &["choose Fiery Temper", "choose Guttersnipe"]);
    assert_eq!(labels(&mut game), ["no"], "no mana is left for madness");
}

#[test]
fn stirrings_shows_five_cards_and_the_player_may_take_none() {
    let setup = setup("tron");
    let [mine, stirrings, wurm] = ["Urza's Mine", "Ancient Stirrings", "Wurmcoil Engine"];
    let mut game = kept(&setup, ["Forest", stirrings, mine, wurm, wurm, "Forest", "Forest"]);
    follow(&mut game, &["play_land Forest", "cast Ancient Stirrings"]);
    assert!(matches!(game.waiting(), Waiting::Card) && game.is_looking());
    follow(&mut game, &["Sylvan Scrying", mine, mine, "Expedition Map", stirrings]);
    assert_eq!(labels(&mut game), ["choose Urza's Mine", "choose Expedition Map", "done"]);
    for (step, cards) in [("done", 5), ("choose Urza's Mine", 6)] {
        let mut game = game.clone();
        follow(&mut game, &[step]);
        assert_eq!(game.state().hand.len(), cards);
    }
}

#[test]
fn the_third_land_ends_a_game_of_tron() {
    let setup = setup("tron");
    let [tower, mine, plant] = tron::LANDS;
    let mut game = kept(&setup, [tower, mine, plant, tower, mine, plant, "Forest"]);
    for land in [tower, mine] {
        follow(&mut game, &[&format!("play_land {land}")]);
        while let Waiting::Choice(offer) = game.waiting() {
            game.make(offer.plays[0]);
        }
        follow(&mut game, &["Forest"]);
    }
    assert_eq!(game.result(), None);
    follow(&mut game, &[&format!("play_land {plant}")]);
    assert_eq!(game.result(), Some(3));
}

#[test]
fn paired_lists_differ_only_where_their_cards_do() {
    let elves = Deck::shipped("elves").unwrap();
    let changed = elves.renamed(|name| if name == "Timberwatch Elf" { "Island" } else { name });
    let setups = [&elves, &changed].map(|deck| Setup::new(deck, true).unwrap());
    let [first, second] = Setup::paired(setups).unwrap();
    let pairs = first.shuffle(9, 0).into_iter().zip(second.shuffle(9, 0));
    let different: Vec<_> = pairs.filter(|(one, other)| one != other).collect();
    assert_eq!(different, [("Timberwatch Elf", "Island"); 4]);
}

fn plays_to_its_end(deck: &Deck, seed: u64, picks: &[usize]) -> Result<(), TestCaseError> {
    let setup = Setup::new(deck, seed.is_multiple_of(2)).unwrap();
    let (mut game, mut picks) = (Game::new(&setup, seed), picks.iter().cycle());
    while let Some(Offer { request, plays }) = game.next_offer() {
        prop_assert_eq!(request.options.len(), plays.len());
        let library = game.position.cards(Id::PLAYERS[0], Zones::LIBRARY).len();
        prop_assert_eq!(game.library_size(), library);
        game.make(plays[picks.next().unwrap() % plays.len()]);
    }
    prop_assert!(game.result().is_some_and(|turn| (1..=NO_RESULT).contains(&turn)));
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(150)
    })]

    #[test]
    fn any_play_of_a_mix_of_the_released_cards_ends_and_loses_no_card(
        seed: u64,
        counts in prop::collection::vec(prop_oneof![Just(0), 0_u32..4], released::names().count()),
        picks: [usize; 31],
    ) {
        let always = [("Mountain", 10), ("Faithless Looting", 10)];
        let deck = Deck::from_counts(released::names().zip(counts).chain(always));
        plays_to_its_end(&deck, seed, &picks)?;
    }

    #[test]
    fn any_play_of_a_shipped_list_ends_and_loses_no_card(
        seed: u64,
        list in 0..shipped::pauper().len(),
        picks: [usize; 31],
    ) {
        plays_to_its_end(&shipped::pauper()[list].deck, seed, &picks)?;
    }
}
