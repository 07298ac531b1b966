//! A whole game, played by requests and the indices that answer them.

use std::collections::BTreeMap;
use std::sync::Arc;

use deckpilot_protocol::{DeckChoice, GameEvent, Request};

use super::cards::Cards;
use super::tell::events;
use crate::pool::FaceId;
use crate::set::Id;
use crate::state::{DealError, Position, Settings};

/// A request has only the newest this many events.
const MOST_EVENTS: usize = 500;

/// The simulator as an engine. Seat 0 plays first.
pub struct Table<'c> {
    cards: &'c Cards,
    position: Position<'c>,
    decks: [DeckChoice; 2],
    /// What each seat has seen since it last answered.
    events: [Vec<GameEvent>; 2],
    sequence: u64,
}

/// A request, and the seat that must answer it.
pub struct Asked {
    pub seat: usize,
    pub request: Request,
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

    /// Plays the option at this index, and goes on to the next request.
    pub fn answer(&mut self, choice: usize) -> Result<(), NoSuchOption> {
        let asked = self.position.question().zip(self.position.moves().get(choice).copied());
        let (question, answer) = asked.ok_or(NoSuchOption(choice))?;
        self.events[question.player.index()].clear();
        self.position.play(answer);
        self.sequence += 1;
        let notices = self.position.notices.replace(Vec::new()).unwrap_or_default();
        for (viewer, seen) in Id::PLAYERS.into_iter().zip(&mut self.events) {
            seen.extend(events(&self.position, &notices, viewer));
            seen.drain(..seen.len().saturating_sub(MOST_EVENTS));
        }
        Ok(())
    }
}
