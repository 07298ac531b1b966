//! What real engines and real users do to a game, so that training meets it first.

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::card_text::oracle::CardFacts;
use crate::card_text::printed::MOUNTAIN;
use crate::goldfish_sim::cards::{CardId, Counts, Type};
use crate::goldfish_sim::{Game, Move, Moves, Setup, SimDeck};
use crate::protocol::{Action, Kind, ManaPool, Request};

/// Either side of the table, and now and then another life total, other cards or counts, or the lands of
/// a long game.
pub fn setup(base: &Setup, rng: &mut impl Rng) -> Setup {
    let mut setup = Setup { on_the_play: rng.random_ratio(2, 3), ..base.clone() };
    if rng.random_ratio(1, 8) {
        setup.opponent_life = rng.random_range(1..=32);
    }
    setup.deck = with_guests(&base.deck, rng);
    if rng.random_ratio(1, 6) {
        let mut counts = setup.deck.counts;
        let cards: Vec<CardId> = counts.distinct().collect();
        for _ in 0..rng.random_range(1..=8) {
            let (Some(&out), Some(&into)) = (cards.choose(rng), cards.choose(rng)) else { break };
            let moved = counts[out].min(rng.random_range(1..=3));
            let into = if counts[into].saturating_add(moved) > 4 && rng.random() {
                CardId::MOUNTAIN
            } else {
                into
            };
            if counts[into].saturating_add(moved) <= if into.is(Type::Land) { 26 } else { 6 }
                && base.deck.counts[into] > 0
            {
                counts[out] -= moved;
                counts[into] += moved;
            }
        }
        setup.deck = with_the_same_goal(&setup.deck, counts);
    }
    if rng.random_ratio(1, 12) {
        setup.lands_in_play = rng.random_range(1..=6).min(setup.deck.counts[CardId::MOUNTAIN] / 2);
    }
    setup
}

/// Now and then swaps in spells that a model is taught and this list lacks.
pub fn with_guests(deck: &SimDeck, rng: &mut impl Rng) -> SimDeck {
    if !rng.random_ratio(2, 5) {
        return deck.clone();
    }
    let is_spell = |card: &CardId| !card.is_token() && !card.is(Type::Land);
    let is_absent = |card: &CardId| deck.counts.distinct().all(|held| held.stand_in() != *card);
    let mut counts = deck.counts;
    for _ in 0..[1, 1, 2][rng.random_range(0..3)] {
        let guest = CardId::taught_for(deck.goal).filter(is_spell).filter(is_absent).choose(rng);
        let (Some(guest), Some(out)) = (guest, counts.distinct().filter(is_spell).choose(rng))
        else {
            break;
        };
        let moved = counts[out].min(rng.random_range(2..=6)).min(4);
        counts[out] -= moved;
        counts[guest] += moved;
    }
    with_the_same_goal(deck, counts)
}

fn with_the_same_goal(deck: &SimDeck, counts: Counts) -> SimDeck {
    Some(SimDeck::from_counts(counts))
        .filter(|changed| changed.goal == deck.goal)
        .unwrap_or_else(|| deck.clone())
}

/// A game at the decision to keep, after this many mulligans.
pub fn deal(setup: &Setup, seed: u64, mulligans: u8) -> Game<'_> {
    let mut game = Game::new(setup, seed);
    game.next_choice();
    for _ in 0..mulligans {
        game.make(Move::Mulligan);
        game.next_choice();
    }
    game
}

/// Now and then leaves out an optional field, floats mana, or withholds, repeats and reorders options.
pub fn roughen(request: &mut Request, moves: &mut Moves, rng: &mut impl Rng) {
    if !rng.random_ratio(1, 5) {
        return;
    }
    let state = &mut request.state;
    let mut sometimes = || rng.random_ratio(1, 3);
    if sometimes() {
        state.stack.clear();
    }
    match (sometimes(), sometimes()) {
        (true, true) => state.source = None,
        (true, false) => state.pending_draws = 0,
        _ => {}
    }
    if sometimes() {
        (state.spells_cast, state.life) = (0, 7);
    }
    if sometimes() && sometimes() {
        state.cards_drawn = 0;
    }
    if sometimes() && sometimes() {
        state.turn = 1;
    }
    if sometimes() {
        state.graveyard.retain(|card| card.says("flashback") || card.says("from your graveyard"));
        state.exile.retain(|card| card.plotted.is_some());
    }
    if sometimes()
        && let Some(land) =
            state.battlefield.iter_mut().find(|card| card.is(MOUNTAIN.name) && !card.tapped)
    {
        (land.tapped, state.mana_pool) = (true, ManaPool::Amount(1));
    }
    let mut offered: Vec<_> = moves.drain(..).zip(request.options.drain(..)).collect();
    offered.shuffle(rng);
    if offered.len() > 2
        && request.kind == Kind::Main
        && offered[0].1.action != Action::Pass
        && rng.random_ratio(1, 4)
    {
        offered.remove(0);
    }
    offered.push(offered[0].clone());
    (*moves, request.options) = offered.into_iter().unzip();
}
