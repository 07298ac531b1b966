//! Varies training games in the ways that users' lists and engines' requests vary.

use deckpilot_sim::{Id, Move};
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::layout::is_usual;
use crate::card_text::oracle::CardFacts;
use crate::card_text::printed::{self, MOUNTAIN, Printed};
use crate::deck::Deck;
use crate::goldfish::{Game, Setup, released};
use crate::protocol::{Action, Kind, ManaPool, Request, State};

const MOST_COPIES_OF_LAND: u32 = 26;
const MOST_COPIES_OF_SPELL: u32 = 6;

/// On the play or the draw, and now and then with other cards or counts.
pub fn vary_setup(base: &Setup, rng: &mut impl Rng) -> Setup {
    let mut deck = with_absent_spells(&base.deck, rng);
    if rng.random_ratio(1, 6) {
        deck = with_other_counts(deck, &base.deck, rng);
    }
    Setup::new(&deck, rng.random_ratio(2, 3)).expect("the deck keeps its size")
}

/// Now and then gives the goldfish another life total.
pub fn vary_life(game: &mut Game, rng: &mut impl Rng) {
    if rng.random_ratio(1, 8) {
        game.position.set_life(Id::GOLDFISH, rng.random_range(1..=32));
    }
}

fn is_land(name: &str) -> bool {
    printed::find(name).is_some_and(|card| card.type_line.contains("Land"))
}

/// Turns a few copies of some cards into others. Only the cards of `base` gain copies.
fn with_other_counts(mut deck: Deck, base: &Deck, rng: &mut impl Rng) -> Deck {
    let cards: Vec<String> = deck.entries().map(|(name, _)| name.into()).collect();
    for _ in 0..rng.random_range(1..=8) {
        let Some((cut, added)) = cards.choose(rng).zip(cards.choose(rng)) else { break };
        let copies = deck.copies(cut).min(rng.random_range(1..=3));
        // Real lists stop at four copies, so half of the changes beyond that add a land instead.
        let is_a_land_instead = deck.copies(added) + copies > 4 && rng.random();
        let added = if is_a_land_instead { MOUNTAIN.name } else { added };
        let most = if is_land(added) { MOST_COPIES_OF_LAND } else { MOST_COPIES_OF_SPELL };
        if deck.copies(added) + copies <= most && base.copies(added) > 0 {
            deck = swapped(&deck, cut, added, copies);
        }
    }
    deck
}

/// Now and then swaps in spells that a model is taught and this list lacks.
pub fn with_absent_spells(base: &Deck, rng: &mut impl Rng) -> Deck {
    let is_absent_spell = |card: &&Printed| {
        let stands_for_it = |name| printed::find(name).is_some_and(|it| it.stand_in() == card.name);
        released::has(card.name)
            && is_usual(card, base.goal())
            && !is_land(card.name)
            && !base.entries().any(|(name, _)| stands_for_it(name))
    };
    let swaps = if rng.random_ratio(2, 5) { [1, 1, 2][rng.random_range(0..3)] } else { 0 };
    let mut deck = base.clone();
    for _ in 0..swaps {
        let added = released::all().filter(is_absent_spell).choose(rng);
        let cut = deck.entries().filter(|(name, _)| !is_land(name)).choose(rng);
        let Some((added, (cut, held))) = added.zip(cut) else { break };
        deck = swapped(&deck, cut, added.name, held.min(rng.random_range(2..=6)).min(4));
    }
    deck
}

/// Cutting the last copy of a Tron land would change what the games are measured by, so it stays.
fn swapped(deck: &Deck, cut: &str, added: &str, copies: u32) -> Deck {
    let left = deck.entries().map(|(name, held)| (name, held - copies * u32::from(name == cut)));
    let changed = Deck::from_counts(left.chain([(added, copies)]));
    if changed.goal() == deck.goal() { changed } else { deck.clone() }
}

/// A game at the decision to keep, after this many mulligans.
pub fn deal(setup: &Setup, seed: u64, mulligans: u8) -> Game<'_> {
    let mut game = Game::new(setup, seed);
    game.next_offer();
    for _ in 0..mulligans {
        game.make(Move::No);
        game.next_offer();
    }
    game
}

/// Now and then leaves out an optional field, floats mana, or withholds, repeats and reorders
/// options.
pub fn vary_request(request: &mut Request, moves: &mut Vec<Move>, rng: &mut impl Rng) {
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
fn vary_options(request: &mut Request, moves: &mut Vec<Move>, rng: &mut impl Rng) {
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
