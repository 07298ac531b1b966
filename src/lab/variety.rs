//! What real engines and real users do to a game, so that training meets it first.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::deck::oracle::CardFacts;
use crate::protocol::{Action, Kind, ManaPool, Request};
use crate::table::cards::{CardId, Type};
use crate::table::{Game, Move, Moves, Setup, TableDeck};

/// Either side of the table, and now and then another life total, other counts of the same cards, or the lands of
/// a long game.
pub fn setup(base: &Setup, rng: &mut impl Rng) -> Setup {
    let mut setup = Setup { on_the_play: rng.random_ratio(2, 3), ..base.clone() };
    if rng.random_ratio(1, 8) {
        setup.opponent_life = rng.random_range(1..=32);
    }
    if rng.random_ratio(1, 6) {
        let mut counts = base.deck.counts;
        let cards: Vec<CardId> = counts.distinct().collect();
        for _ in 0..rng.random_range(1..=8) {
            let (Some(&out), Some(&into)) = (cards.choose(rng), cards.choose(rng)) else { break };
            let moved = counts[out].min(rng.random_range(1..=3));
            let into = if counts[into] + moved > 4 && rng.random() { CardId::MOUNTAIN } else { into };
            if counts[into] + moved <= if into.is(Type::Land) { 26 } else { 6 } && base.deck.counts[into] > 0 {
                counts[out] -= moved;
                counts[into] += moved;
            }
        }
        setup.deck = TableDeck::from_counts(counts);
    }
    if rng.random_ratio(1, 12) {
        setup.lands_in_play = rng.random_range(1..=6).min(setup.deck.counts[CardId::MOUNTAIN] / 2);
    }
    setup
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
        && let Some(land) = state.battlefield.iter_mut().find(|card| card.is_land() && !card.tapped)
    {
        (land.tapped, state.mana_pool) = (true, ManaPool::Amount(1));
    }
    let mut offered: Vec<_> = moves.drain(..).zip(request.options.drain(..)).collect();
    offered.shuffle(rng);
    if offered.len() > 2 && request.kind == Kind::Main && offered[0].1.action != Action::Pass && rng.random_ratio(1, 4)
    {
        offered.remove(0);
    }
    offered.push(offered[0].clone());
    (*moves, request.options) = offered.into_iter().unzip();
}
