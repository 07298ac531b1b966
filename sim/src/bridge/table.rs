//! A whole game, played by requests and the indices that answer them.

use std::collections::BTreeMap;
use std::sync::Arc;

use deckpilot_protocol::{DeckChoice, GameEvent, Player, Request, State, Zone};

use super::cards::Cards;
use super::tell::{View, events};
use super::vocabulary::{ZONES, side, word};
use crate::pool::FaceId;
use crate::rules::Past;
use crate::set::Id;
use crate::state::{DealError, Move, Position, Settings};

/// A request has only the newest this many events.
const MOST_EVENTS: usize = 500;

/// The simulator as an engine. Seat 0 plays first.
#[derive(Clone)]
pub struct Table<'c> {
    cards: &'c Cards,
    position: Position<'c>,
    decks: [DeckChoice; 2],
    /// What each seat has seen since it last answered.
    events: [Vec<GameEvent>; 2],
    /// How many of those came of the last answer.
    fresh_events: [usize; 2],
    sequence: u64,
}

/// A request, and the seat that must answer it.
pub struct Asked {
    pub seat: usize,
    pub request: Request,
}

/// Where the card of an option is, as the player who is asked sees it.
pub struct Place {
    pub zone: Zone,
    pub side: Player,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no option {0}")]
pub struct NoSuchOption(pub usize);

impl<'c> Table<'c> {
    /// One seed gives one game.
    pub fn deal(
        cards: &'c Cards,
        decks: [&[FaceId]; 2],
        seed: u64,
        settings: Settings,
    ) -> Result<Self, DealError> {
        let mut position = Position::deal(cards.pool(), decks, seed, settings)?;
        position.notices = Some(Vec::new());
        let list = |deck: &[FaceId]| {
            let mut counts = BTreeMap::new();
            deck.iter().for_each(|card| *counts.entry(cards.name(*card).into()).or_default() += 1);
            DeckChoice::Counts(Arc::new(counts))
        };
        Ok(Self {
            cards,
            position,
            decks: decks.map(list),
            events: Default::default(),
            fresh_events: [0; 2],
            sequence: 0,
        })
    }

    /// For the outcome, the lives, the turn and the limits that were met.
    pub fn position(&self) -> &Position<'c> {
        &self.position
    }

    /// `None` once the game is over.
    pub fn asked(&self) -> Option<Asked> {
        let seat = self.position.question()?.player.index();
        let mut request = self.position.request(self.cards)?;
        request.state.events = self.events[seat].clone();
        request.deck = Some(self.decks[seat].clone());
        Some(Asked { seat, request: request.with_sequence(Some(self.sequence)) })
    }

    /// What a seat can see, whether or not it is asked.
    pub fn seen_by(&self, seat: usize) -> State {
        View::new(&self.position, self.cards, Id::PLAYERS[seat]).state()
    }

    /// What a seat has seen since it last answered.
    pub fn untold_events(&self, seat: usize) -> &[GameEvent] {
        &self.events[seat]
    }

    /// What a seat saw come of the last answer.
    pub fn latest_events(&self, seat: usize) -> &[GameEvent] {
        let seen = &self.events[seat];
        &seen[seen.len().saturating_sub(self.fresh_events[seat])..]
    }

    /// One for each option. It is `None` for one that is not about a card.
    pub fn places(&self) -> Vec<Option<Place>> {
        let position = &self.position;
        let place = |answer: &Move| {
            let (Move::PlayLand(id, _)
            | Move::Cast(id, _)
            | Move::Activate(id, _)
            | Move::CastPrepared(id)
            | Move::Pick(id)) = *answer
            else {
                return None;
            };
            let zone = word(&ZONES, position[id].zone)?;
            let side = side(position.controller(id, Past::NONE), position.question()?.player);
            Some(Place { zone, side })
        };
        position.moves().iter().map(place).collect()
    }

    /// Plays the option at this index, and goes on to the next request.
    pub fn answer(&mut self, choice: usize) -> Result<(), NoSuchOption> {
        let question = self.position.question().filter(|_| choice < self.position.moves().len());
        self.events[question.ok_or(NoSuchOption(choice))?.player.index()].clear();
        self.answer_unasked(choice)
    }

    /// Likewise, for a seat that was not shown the request. Its events wait for the next one.
    pub fn answer_unasked(&mut self, choice: usize) -> Result<(), NoSuchOption> {
        let answer = self.position.question().and(self.position.moves().get(choice).copied());
        self.position.play(answer.ok_or(NoSuchOption(choice))?);
        self.sequence += 1;
        let notices = self.position.notices.replace(Vec::new()).unwrap_or_default();
        for (viewer, seen) in Id::PLAYERS.into_iter().zip(&mut self.events) {
            let fresh = events(&self.position, &notices, viewer);
            self.fresh_events[viewer.index()] = fresh.len();
            seen.extend(fresh);
            seen.drain(..seen.len().saturating_sub(MOST_EVENTS));
        }
        Ok(())
    }
}
