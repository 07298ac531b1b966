//! Varies training games in the ways that users' lists and engines' requests vary.

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::card_text::oracle::CardFacts;
use crate::card_text::printed::MOUNTAIN;
use crate::goldfish_sim::cards::{CardId, Counts, Type};
use crate::goldfish_sim::{Game, Move, Moves, Setup, SimDeck};
use crate::protocol::{Action, Kind, ManaPool, Request, State};

const MOST_COPIES_OF_LAND: u8 = 26;
const MOST_COPIES_OF_SPELL: u8 = 6;

/// On the play or the draw, and now and then with another life total, other cards or counts, or the
/// lands of a long game.
pub fn vary_setup(base: &Setup, rng: &mut impl Rng) -> Setup {
    let mut setup = Setup { on_the_play: rng.random_ratio(2, 3), ..base.clone() };
    if rng.random_ratio(1, 8) {
        setup.opponent_life = rng.random_range(1..=32);
    }
    setup.deck = with_absent_spells(&base.deck, rng);
    if rng.random_ratio(1, 6) {
        setup.deck = with_other_counts(&setup.deck, &base.deck, rng);
    }
    if rng.random_ratio(1, 12) {
        setup.lands_in_play = rng.random_range(1..=6).min(setup.deck.counts[CardId::MOUNTAIN] / 2);
    }
    setup
}

/// Turns a few copies of some cards into others. Only the cards of `base` gain copies.
fn with_other_counts(deck: &SimDeck, base: &SimDeck, rng: &mut impl Rng) -> SimDeck {
    let mut counts = deck.counts;
    let cards: Vec<CardId> = counts.distinct().collect();
    for _ in 0..rng.random_range(1..=8) {
        let Some(cut) = cards.choose(rng).copied() else { break };
        let Some(mut added) = cards.choose(rng).copied() else { break };
        let copies = counts[cut].min(rng.random_range(1..=3));
        // Real lists stop at four copies, so half of the changes beyond that add a land instead.
        if counts[added].saturating_add(copies) > 4 && rng.random() {
            added = CardId::MOUNTAIN;
        }
        let most = if added.is(Type::Land) { MOST_COPIES_OF_LAND } else { MOST_COPIES_OF_SPELL };
        if counts[added].saturating_add(copies) <= most && base.counts[added] > 0 {
            counts[cut] -= copies;
            counts[added] += copies;
        }
    }
    changed_if_same_goal(deck, counts)
}

/// Now and then swaps in spells that a model is taught and this list lacks.
pub fn with_absent_spells(deck: &SimDeck, rng: &mut impl Rng) -> SimDeck {
    if !rng.random_ratio(2, 5) {
        return deck.clone();
    }
    let is_spell = |card: &CardId| !card.is_token() && !card.is(Type::Land);
    let is_absent = |card: &CardId| deck.counts.distinct().all(|held| held.stand_in() != *card);
    let mut counts = deck.counts;
    let swaps = [1, 1, 2][rng.random_range(0..3)];
    for _ in 0..swaps {
        let added = CardId::taught_for(deck.goal).filter(is_spell).filter(is_absent).choose(rng);
        let cut = counts.distinct().filter(is_spell).choose(rng);
        let Some((added, cut)) = added.zip(cut) else { break };
        let copies = counts[cut].min(rng.random_range(2..=6)).min(4);
        counts[cut] -= copies;
        counts[added] += copies;
    }
    changed_if_same_goal(deck, counts)
}

/// Cutting the last copy of a Tron land would change what the games are measured by.
fn changed_if_same_goal(deck: &SimDeck, counts: Counts) -> SimDeck {
    let changed = SimDeck::from_counts(counts);
    if changed.goal == deck.goal { changed } else { deck.clone() }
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

/// Now and then leaves out an optional field, floats mana, or withholds, repeats and reorders
/// options.
pub fn vary_request(request: &mut Request, moves: &mut Moves, rng: &mut impl Rng) {
    if rng.random_ratio(1, 5) {
        vary_state(&mut request.state, rng);
        vary_options(request, moves, rng);
    }
}

fn vary_state(state: &mut State, rng: &mut impl Rng) {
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
        state.spells_cast = 0;
        state.life = 7;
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
        land.tapped = true;
        state.mana_pool = ManaPool::Amount(1);
    }
}

/// Shuffles the options, may withhold one, and repeats one. `moves` stays in step with them.
fn vary_options(request: &mut Request, moves: &mut Moves, rng: &mut impl Rng) {
    let mut offered: Vec<_> = moves.drain(..).zip(request.options.drain(..)).collect();
    offered.shuffle(rng);
    let (_, first) = &offered[0];
    let may_withhold =
        offered.len() > 2 && request.kind == Kind::Main && first.action != Action::Pass;
    if may_withhold && rng.random_ratio(1, 4) {
        offered.remove(0);
    }
    offered.push(offered[0].clone());
    (*moves, request.options) = offered.into_iter().unzip();
}
