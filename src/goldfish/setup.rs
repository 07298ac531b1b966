//! A list, ready to be dealt.

use std::sync::{Arc, LazyLock};

use deckpilot_cards::Catalog;
use deckpilot_sim::{Cards, FaceId, Id, Position, Settings, Shuffle, Shuffler, Stacking, limits};

use super::released;
use super::shuffles::Shuffles;
use crate::card_store::{Collection, at_hand, catalog_of, load_lists};
use crate::card_text::{printed, tron};
use crate::deck::{Deck, Goal};

const MIN_CARDS: u32 = 20;
const MAX_CARDS: u32 = 250;

/// They owe nothing to the user's store, so a seed gives everyone the same game.
static RELEASED_CARDS: LazyLock<Arc<Cards>> = LazyLock::new(|| {
    let texts: Arc<Collection> = Arc::new(printed::of_decks().map(Into::into).collect());
    load(released::names(), &catalog_of(Arc::clone(&texts)), &texts)
});

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error(
        "the built-in simulator plays decks of {MIN_CARDS} to {MAX_CARDS} cards, and this one has \
         {0}"
    )]
    Size(u32),
    #[error(
        "one list is measured by its winning turn and the other by its Tron turn, so they cannot \
         be compared"
    )]
    OtherGoals,
}

#[derive(Clone)]
pub struct Setup {
    pub deck: Deck,
    pub goal: Goal,
    pub on_the_play: bool,
    pub cards: Arc<Cards>,
    /// Whether its options are those of [`released`].
    pub(super) is_released: bool,
    shuffles: Shuffles,
}

/// Only green Tron is measured by its Tron turn. Any other list has a way to win of its own.
pub fn goal_of(deck: &Deck) -> Goal {
    if deck.goal() == Goal::Tron && released::covers(deck) { Goal::Tron } else { Goal::Kill }
}

/// What ends a game when it is all in play, besides a win.
pub fn tron_pieces(goal: Goal, find: impl FnMut(&str) -> Option<FaceId>) -> Option<[FaceId; 3]> {
    let [tower, mine, plant] = (goal == Goal::Tron).then(|| tron::LANDS.map(find))?;
    Some([tower?, mine?, plant?])
}

fn load<'a>(
    names: impl Iterator<Item = &'a str>,
    catalog: &Catalog,
    texts: &Collection,
) -> Arc<Cards> {
    let (cards, _) = load_lists([&Vec::from_iter(names), &[printed::ISLAND.name]], catalog, texts);
    Arc::new(cards)
}

impl Setup {
    /// A card with no text does nothing.
    pub fn new(deck: &Deck, on_the_play: bool) -> Result<Self, SetupError> {
        if !(MIN_CARDS..=MAX_CARDS).contains(&deck.size()) {
            return Err(SetupError::Size(deck.size()));
        }
        let is_released = released::covers(deck);
        let cards = match is_released {
            true => RELEASED_CARDS.clone(),
            false => load(deck.entries().map(|it| it.0), at_hand::catalog(), at_hand::texts()),
        };
        let shuffles = Shuffles { cards: faces(&cards, &deck.names()), is_by_place: false };
        let (deck, goal) = (deck.clone(), goal_of(deck));
        Ok(Self { deck, goal, on_the_play, cards, is_released, shuffles })
    }

    /// On one seed, the two libraries differ only where the lists do.
    pub fn paired(mut setups: [Self; 2]) -> Result<[Self; 2], SetupError> {
        if setups[0].goal != setups[1].goal {
            return Err(SetupError::OtherGoals);
        }
        let decks = setups.each_ref().map(|setup| setup.deck.clone());
        let aligned = Deck::aligned(decks.each_ref(), released::rank);
        for (setup, names) in setups.iter_mut().zip(aligned) {
            setup.shuffles = Shuffles { cards: faces(&setup.cards, &names), is_by_place: true };
        }
        Ok(setups)
    }

    /// One for each copy.
    pub fn faces(&self) -> &[FaceId] {
        &self.shuffles.cards
    }

    /// The library, top card first, for the hand that is dealt after this many mulligans.
    pub fn shuffle(&self, seed: u64, mulligans: u8) -> Vec<&str> {
        let order = self.shuffles.order(seed, Shuffle::Deal { mulligans }, Vec::new());
        order.into_iter().map(|card| self.cards.name(card)).collect()
    }

    pub(super) fn deal(&self, seed: u64) -> Position<'_> {
        self.deal_stacked(seed, Stacking::Shuffler(&self.shuffles, seed))
    }

    /// Of a deck that is more than a position holds, only the top is dealt.
    pub(super) fn deal_stacked<'a>(&'a self, seed: u64, stacking: Stacking<'a>) -> Position<'a> {
        let settings = Settings {
            goldfish: true,
            host_limits: true,
            asks_always: true,
            asks_forced: self.is_released || matches!(stacking, Stacking::Named(_)),
            unfolded: self.is_released,
            assembly: tron_pieces(self.goal, |name| self.cards.find(name)),
            ..Settings::default()
        };
        let own = &self.faces()[..self.faces().len().min(limits::DECK)];
        let island = self.cards.find(printed::ISLAND.name).unwrap_or_default();
        let first = Id::PLAYERS[usize::from(!self.on_the_play)];
        let decks = [own, &[island; 60]];
        Position::deal_with(self.cards.pool(), decks, seed, settings, first, Some(stacking))
            .expect("no deck is too long")
    }
}

fn faces(cards: &Cards, names: &[&str]) -> Vec<FaceId> {
    names.iter().map(|name| cards.find(name).unwrap_or_default()).collect()
}
