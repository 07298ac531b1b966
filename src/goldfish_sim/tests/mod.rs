mod tron;

use proptest::prelude::*;

use super::cards::{CARD_COUNT, CardId, Counts};
use super::moves::Casting;
use super::*;
use crate::card_text::printed;
use crate::deck::Deck;
use crate::protocol::Phase;

/// Any part of a card's name will do.
fn id(part: &str) -> CardId {
    CardId::all().find(|card| card.name().contains(part)).unwrap()
}

pub fn madness() -> Setup {
    Setup::new(SimDeck::new(&Deck::madness()).unwrap(), true)
}

/// The first main phase of turn 3, with one card drawn and nothing summoning sick.
pub fn position(lands: usize, battlefield: &[&str], hand: &[&str], graveyard: &[&str]) -> Position {
    let mut position = Position::new(madness().deck.counts, true, 20);
    (position.turn, position.phase, position.step, position.cards_drawn) =
        (3, Phase::Main1, Step::Main, 1);
    std::iter::repeat_n(&"Mountain", lands)
        .chain(battlefield)
        .for_each(|name| position.enter(id(name), false));
    position.battlefield.iter_mut().for_each(|permanent| permanent.summoning_sick = false);
    hand.iter().for_each(|name| position.hand[id(name)] += 1);
    graveyard.iter().for_each(|name| position.graveyard[id(name)] += 1);
    position
}

/// Makes each move, which must be legal. Burn aims at the opponent, and every draw is a Mountain.
fn play(position: &mut Position, moves: &[Move]) {
    for chosen in moves {
        assert!(
            position.moves().contains(chosen),
            "{chosen:?} is not among {:?}",
            position.moves()
        );
        position.make(*chosen);
        loop {
            match position.step {
                Step::Target
                    if position.announced.is_some_and(|(item, _)| item.card == id("Brew")) =>
                {
                    position.make(Move::Target(Target::Own))
                }
                Step::Target => position.make(Move::Target(Target::Opponent)),
                Step::Draw(_) => position.draw(Some(CardId::MOUNTAIN)),
                _ => break,
            }
        }
    }
}

fn cast(name: &str) -> Move {
    Move::Cast(id(name), Casting::FromHand)
}

fn choose(name: &str) -> Move {
    Move::Choose(id(name))
}

#[test]
fn pingers_trigger_on_spells_and_not_on_creatures() {
    let mut position = position(2, &["Flamebreather", "Guttersnipe"], &["Bolt", "Epicure"], &[]);
    play(&mut position, &[cast("Bolt")]);
    assert_eq!(position.opponent_life, 20 - 3 - 1 - 2);
    play(&mut position, &[cast("Epicure")]);
    assert_eq!(
        (position.opponent_life, position.count(CardId::BLOOD), position.spells_cast),
        (13, 1, 2)
    );
}

#[test]
fn madness_from_a_cost_is_decided_before_the_draws() {
    let mut position = position(3, &[], &["Grab", "Temper"], &[]);
    play(&mut position, &[cast("Grab"), choose("Temper")]);
    assert_eq!(
        (position.step, position.state().pending_draws, position.exile[id("Temper")]),
        (Step::Madness, 2, 1)
    );
    play(&mut position, &[Move::Yes]);
    assert_eq!((position.opponent_life, position.mana(), position.hand.total()), (15, 0, 2));
    assert_eq!((position.graveyard[id("Temper")], position.exile.total()), (1, 0));
}

#[test]
fn madness_needs_its_mana() {
    let mut position = position(2, &[], &["Grab", "Temper"], &[]);
    play(&mut position, &[cast("Grab"), choose("Temper")]);
    assert_eq!(position.moves()[..], [Move::No]);
}

#[test]
fn grab_needs_another_card_and_deals_no_damage_for_a_land() {
    assert_eq!(position(2, &[], &["Grab"], &[]).moves()[..], [Move::Pass]);
    let mut position = position(2, &[], &["Grab", "Mountain"], &[]);
    play(&mut position, &[cast("Grab"), choose("Mountain")]);
    assert_eq!(position.opponent_life, 20);
}

#[test]
fn snacker_returns_tapped_only_if_it_is_in_the_graveyard_at_the_third_draw() {
    let mut grabbed = position(2, &[], &["Grab", "Snacker"], &[]);
    play(&mut grabbed, &[cast("Grab"), choose("Snacker")]);
    assert!(grabbed.creatures().next().is_some_and(|snacker| snacker.tapped));

    let mut looted = position(1, &[], &["Looting", "Snacker"], &[]);
    play(&mut looted, &[cast("Looting"), choose("Snacker"), choose("Mountain")]);
    assert_eq!((looted.count(id("Snacker")), looted.graveyard[id("Snacker")]), (0, 1));
}

#[test]
fn flashback_takes_a_tapped_mountain_first_and_exiles_the_card() {
    let mut position = position(2, &[], &["Dart"], &[]);
    play(&mut position, &[cast("Dart"), Move::Cast(id("Dart"), Casting::Flashback)]);
    assert_eq!(
        (position.opponent_life, position.count(CardId::MOUNTAIN), position.mana()),
        (18, 1, 1)
    );
    assert_eq!((position.exile[id("Dart")], position.graveyard[id("Dart")]), (1, 0));
}

#[test]
fn fireblast_takes_two_mountains_or_six_mana() {
    let ways = |lands| position(lands, &[], &["Fireblast"], &[]).moves().len() - 1;
    assert_eq!([ways(1), ways(2), ways(6)], [0, 1, 2]);
    let mut position = position(3, &[], &["Fireblast"], &[]);
    play(&mut position, &[Move::Cast(id("Fireblast"), Casting::Alternative)]);
    assert_eq!((position.opponent_life, position.graveyard[CardId::MOUNTAIN]), (16, 2));
}

#[test]
fn a_plotted_card_is_free_on_a_later_turn_and_plotting_is_no_spell() {
    let mut position = position(2, &["Flamebreather"], &["Robbery"], &[]);
    play(&mut position, &[Move::Plot(id("Robbery"))]);
    assert_eq!((position.opponent_life, &position.moves()[..]), (20, &[Move::Pass][..]));
    play(&mut position, &[Move::Pass, Move::Attack(Attackers::None), Move::Pass]);
    play(
        &mut position,
        &[Move::Cast(id("Robbery"), Casting::Plotted), Move::Yes, Move::SacrificeMode],
    );
    assert_eq!((position.opponent_life, position.mana(), position.hand.total()), (19, 1, 3));
}

#[test]
fn blood_rummages_and_leaves_no_card_behind() {
    let mut position = position(1, &["Blood"], &["Bolt"], &[]);
    play(&mut position, &[Move::Activate(CardId::BLOOD, 0), choose("Bolt")]);
    assert_eq!(
        (position.battlefield.len(), position.graveyard.total(), position.cards_drawn),
        (1, 1, 2)
    );
}

#[test]
fn meower_attacks_at_once_and_can_then_be_given_up_for_a_card() {
    let mut position = position(2, &[], &["Meower", "Temper"], &[]);
    play(&mut position, &[cast("Meower"), Move::Pass, Move::Attack(Attackers::All)]);
    play(&mut position, &[Move::Activate(id("Meower"), 3), choose("Temper"), Move::Yes]);
    assert_eq!(
        (position.opponent_life, position.graveyard[id("Meower")], position.hand.total()),
        (16, 1, 1)
    );
}

#[test]
fn moxite_sets_off_flamebreather_alone_rummages_and_leaves_a_tapped_robot() {
    let mut position = position(5, &["Flamebreather", "Guttersnipe"], &["Moxite", "Bolt"], &[]);
    play(
        &mut position,
        &[cast("Moxite"), Move::Yes, choose("Bolt"), Move::Activate(id("Moxite"), 0)],
    );
    assert_eq!((position.opponent_life, position.hand.total(), position.mana()), (19, 2, 0));
    assert!(
        position
            .creatures()
            .any(|robot| robot.card == CardId::ROBOT && robot.tapped && robot.power() == 2)
    );
}

#[test]
fn brews_gift_needs_a_creature_and_pumps_it_for_the_turn() {
    let mut alone = position(2, &[], &["Brew", "Bolt"], &[]);
    play(&mut alone, &[cast("Brew")]);
    assert_eq!(alone.moves()[..], [Move::No]);
    let mut position = position(2, &["Epicure"], &["Brew", "Bolt"], &[]);
    play(
        &mut position,
        &[cast("Brew"), Move::Yes, Move::Target(Target::Creature { serial: 3 }), choose("Bolt")],
    );
    let whole_turn = [Move::Pass, Move::Attack(Attackers::All), Move::Pass];
    play(&mut position, &[whole_turn, whole_turn].concat());
    assert_eq!((position.opponent_life, position.hand.total()), (20 - 3 - 1, 4));
}

#[test]
fn the_table_has_every_printed_card_and_its_named_ids_are_right() {
    for card in printed::all().filter(|card| card.name != printed::ISLAND.name) {
        assert_eq!(
            CardId::find(card.name).expect(card.name).is(cards::Type::Idle),
            card.is_idle(),
            "{}",
            card.name
        );
    }
    let named = [CardId::MOUNTAIN, CardId::BLOOD, CardId::ROBOT, CardId::BLANK];
    assert_eq!(named.map(CardId::name), ["Mountain", "Blood", "Robot", "Blank"]);
    assert_eq!(CardId::TRON.map(CardId::name), crate::card_text::tron::LANDS);
}

#[test]
fn a_new_creature_attacks_only_on_the_next_turn() {
    let mut position = position(3, &[], &["Guttersnipe"], &[]);
    play(&mut position, &[cast("Guttersnipe"), Move::Pass]);
    assert_eq!((position.phase, position.step), (Phase::Main2, Step::Main));
    play(&mut position, &[Move::Pass, Move::Pass, Move::Attack(Attackers::All)]);
    assert_eq!((position.turn, position.opponent_life), (4, 18));
}

#[test]
fn discarding_to_hand_size_allows_madness() {
    let mut position = position(1, &[], &[["Snacker"; 7].as_slice(), &["Temper"]].concat(), &[]);
    play(&mut position, &[Move::Pass, Move::Pass, choose("Temper"), Move::Yes]);
    assert_eq!((position.turn, position.opponent_life), (4, 17));
}

#[test]
fn damage_to_a_creature_adds_up_within_a_turn() {
    let mut position = position(2, &["Guttersnipe"], &["Dart", "Dart"], &[]);
    let snipe = Move::Target(Target::Creature { serial: 3 });
    for alive in [1, 0] {
        position.make(cast("Dart"));
        position.make(snipe);
        assert_eq!(position.count(id("Guttersnipe")), alive);
    }
}

#[test]
fn a_bottomed_card_is_not_drawn_again() {
    let setup = madness();
    let mut game = Game::new(&setup, 1);
    for chosen in [Move::Mulligan, Move::Keep] {
        game.next_choice();
        game.make(chosen);
    }
    let pick = game.next_choice().unwrap()[0];
    game.make(pick);
    assert_eq!(
        (game.position.hand.total(), game.position.library.total(), game.position.bottom.total()),
        (6, 53, 1)
    );
}

#[test]
fn an_unknown_card_is_named_with_the_nearest_spelling() {
    let error = SimDeck::new(&Deck::parse("40 Mountain\n20 Lightnig Bolt").unwrap())
        .unwrap_err()
        .to_string();
    assert!(error.contains("Lightnig Bolt") && error.contains("Lightning Bolt"), "{error}");
}

fn every_card(position: &Position) -> Counts {
    let Position {
        library,
        bottom,
        hand,
        graveyard,
        exile,
        plotted_this_turn,
        plotted_earlier,
        picked,
        ..
    } = *position;
    let zones = [
        library,
        bottom,
        hand,
        graveyard,
        exile,
        plotted_this_turn,
        plotted_earlier,
        picked,
        position.looking,
    ];
    let spells = position.under_way().filter(|item| item.role == Role::Spell).map(|item| item.card);
    let permanents =
        position.battlefield.iter().map(|permanent| permanent.card).filter(|card| !card.is_token());
    let mut counts = Counts::default();
    zones
        .into_iter()
        .flat_map(Counts::copies)
        .chain(spells)
        .chain(permanents)
        .for_each(|card| counts[card] += 1);
    counts
}

proptest! {
    #[test]
    fn any_play_of_any_list_ends_and_loses_no_card(
        seed: u64,
        counts in prop::collection::vec(prop_oneof![Just(0), 0_u32..6], CARD_COUNT),
        picks: [usize; 31],
    ) {
        let cards = CardId::all().filter(|card| !card.is_token()).map(CardId::name);
        let always = [("Mountain", 10), ("Faithless Looting", 10)];
        let deck = Deck::from_counts(cards.zip(counts).chain(always));
        let setup = Setup::new(SimDeck::new(&deck).unwrap(), seed.is_multiple_of(2));
        let (mut game, mut picks) = (Game::new(&setup, seed), picks.iter().cycle());
        while let Some(moves) = game.next_choice() {
            prop_assert_eq!(every_card(&game.position), setup.deck.counts);
            game.make(moves[picks.next().unwrap() % moves.len()]);
        }
        prop_assert!((1..=NO_RESULT).contains(&game.result()));
    }
}
