//! The options that the first release put to a list of Madness or green Tron cards, in its order.
//!
//! Its models learned on them, and its saved games hold indexes into them. Build nothing on this.

use deckpilot_cards::{WayName, Zones};
use deckpilot_sim::{Id, Move, Position};

use crate::card_text::mana::Mana;
use crate::card_text::printed::{self, *};
use crate::deck::Deck;
use crate::protocol::{Card, Choice, Kind, Request, State};

/// In the order of a deck before its shuffle.
#[rustfmt::skip]
const CARDS: [Printed; 39] = [
    MOUNTAIN, BLOOD, ROBOT, EPICURE, FLAMEBREATHER, GUTTERSNIPE, SNACKER, BOLT, TEMPER, DART,
    FIREBLAST, GRAB, ROBBERY, LOOTING, MEOWER, MOXITE, BREW, BLANK, TOWER, MINE, PLANT, FOREST,
    SANCTUM, BLAST_ZONE, BOSEIJU, MAP, STAR, SPHERE, SCRYING, STIRRINGS, KARN_LIBERATED,
    KARN_CREATOR, WURMCOIL, ULAMOG, UGIN, THRAGTUSK, BALLISTA, STONE, RELIC,
];

/// With their tokens.
pub fn all() -> impl Iterator<Item = &'static Printed> + Clone {
    CARDS.iter()
}

/// Of those that a deck can hold.
pub fn names() -> impl Iterator<Item = &'static str> {
    all().filter(|card| !card.type_line.contains("Token")).map(|card| card.name)
}

pub fn rank(name: &str) -> usize {
    all().position(|card| card.name == name).unwrap_or(CARDS.len())
}

pub fn has(name: &str) -> bool {
    names().any(|known| known == name)
}

pub fn covers(deck: &Deck) -> bool {
    deck.entries().all(|(name, _)| has(name))
}

/// Ancient Stirrings, which the simulator asks as "may" and then "which", is asked as one choice.
pub(super) fn is_asked_with_its_pick(request: &Request) -> bool {
    let source = request.state.source.as_ref();
    request.kind == Kind::Confirm && source.is_some_and(|card| card.is(STIRRINGS.name))
}

/// Shows the moment as the adapters do. `before` gives the state before the latest move.
pub(super) fn restate(
    request: &mut Request,
    bottomed: &[Card],
    before: impl FnOnce() -> Option<State>,
) {
    let state = &mut request.state;
    if state.stack.iter().any(|card| card.is(BREW.name)) {
        state.pending_draws += 2;
    }
    let is_asked_by = |card: &Printed| state.source.as_ref().is_some_and(|it| it.is(card.name));
    if request.kind == Kind::Bottom {
        state.picked = bottomed.to_vec();
    } else if is_asked_by(&MAP) || is_asked_by(&MOXITE) {
        state.stack.extend(state.in_progress.clone().filter(|card| card.ability));
    } else if request.kind == Kind::Mode
        && (is_asked_by(&STAR) || is_asked_by(&SPHERE))
        && let Some(unpaid) = before()
    {
        let source = state.source.take();
        *state = unpaid.with_source(source).with_mana_due(1).with_pending_draws(1);
    }
}

/// The indexes of the request's options that are offered. `position` is the one that asks.
pub(super) fn offered(position: &Position, request: &Request) -> Vec<usize> {
    let (moves, options) = (position.moves(), &request.options);
    let mut offered: Vec<usize> = (0..moves.len()).collect();
    offered.retain(|&index| is_offered(position, request, moves[index], &options[index]));
    offered.sort_by_key(|&index| place(position, &request.kind, moves[index], &options[index]));
    // Creatures are told apart by their ids, and other copies are not.
    let is_alike = |one: &Choice, other: &Choice| {
        let cards = one.card.as_ref().zip(other.card.as_ref());
        let is_same_card = cards.is_some_and(|(one, other)| {
            one.name == other.name && (one.keywords.is_none() || one.id == other.id)
        });
        is_same_card && (&one.action, &one.via) == (&other.action, &other.via)
    };
    let mut kept: Vec<usize> = Vec::new();
    for index in offered {
        if !kept.iter().any(|&earlier| is_alike(&options[earlier], &options[index])) {
            kept.push(index);
        }
    }
    kept
}

fn is_offered(position: &Position, request: &Request, answer: Move, option: &Choice) -> bool {
    let card = option.card.as_ref().and_then(|card| printed::find(&card.name));
    let is_played = card.is_none_or(|card| card.stand_in() == card.name);
    // A Star is cracked by the player, and never by the payment.
    let is_payable = |cost: &str| {
        let mut in_play = request.state.battlefield.iter();
        !in_play.any(|it| it.is(STAR.name) || it.is(SPHERE.name))
            || Mana::of(&request.state).covers(cost)
    };
    match answer {
        Move::Cast(_, WayName::Normal) => {
            is_played && is_payable(card.map_or("", |it| it.mana_cost))
        }
        Move::Activate(..) => is_played,
        Move::Pick(id) => id.is_player() || position[id].owner != Id::GOLDFISH,
        _ => true,
    }
}

/// A group of options, and two keys within it.
fn place(position: &Position, kind: &Kind, answer: Move, option: &Choice) -> [usize; 3] {
    let rank = option.card.as_ref().map_or(0, |card| rank(&card.name));
    let age = |id: Id| position[id].since as usize;
    match answer {
        Move::PlayLand(..) => [1, rank, 0],
        Move::Cast(_, WayName::Flashback) => [2, rank, 0],
        Move::Cast(_, WayName::Plot) => [3, rank, 0],
        Move::Cast(_, way) => [1, rank, 1 + usize::from(way != WayName::Normal)],
        Move::Activate(id, _) if position[id].zone == Zones::HAND => [1, rank, 3],
        Move::Activate(id, _) | Move::Attack(id) => [4, age(id), 0],
        Move::AttackWithAll => [5, 0, 0],
        Move::Pick(id) if id.is_player() => [0, id.index(), 0],
        Move::Pick(id) if *kind == Kind::Target => [1, age(id), 0],
        Move::Pick(id) => [1, rank, usize::from(!position.is_tapped(id))],
        Move::Done if *kind != Kind::Attack => [2, 0, 0],
        _ => [0, 0, 0],
    }
}
