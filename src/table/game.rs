//! A seeded game: a position, and the order of its library.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::cards::{CardId, Counts, Type};
use super::moves::{Move, Moves};
use super::position::{Position, Step};
use crate::deck::Deck;
use crate::protocol::{DeckChoice, Request};

const MIN_CARDS: u32 = 20;
const MAX_CARDS: u32 = 250;

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(
        "the built-in table does not know {0}; the nearest card that it knows is {1}. `goldfish --engine forge` plays any card"
    )]
    UnknownCard(String, &'static str),
    #[error("the built-in table plays decks of {MIN_CARDS} to {MAX_CARDS} cards, and this one has {0}")]
    Size(u32),
}

/// A deck of cards that the table knows.
#[derive(Clone, Debug)]
pub struct TableDeck {
    pub counts: Counts,
    choice: DeckChoice,
}

impl TableDeck {
    pub fn new(deck: &Deck) -> Result<Self, TableError> {
        if !(MIN_CARDS..=MAX_CARDS).contains(&deck.size()) {
            return Err(TableError::Size(deck.size()));
        }
        let playable = || CardId::all().filter(|card| !card.is(Type::Token));
        let mut counts = Counts::default();
        for (name, count) in deck.entries() {
            let card = CardId::find(name).filter(|card| !card.is(Type::Token)).ok_or_else(|| {
                let nearest = playable().map(CardId::name).min_by_key(|known| strsim::levenshtein(known, name));
                TableError::UnknownCard(name.to_owned(), nearest.unwrap_or_default())
            })?;
            counts[card] += count as u8;
        }
        Ok(Self { counts, choice: deck.choice() })
    }

    pub fn from_counts(counts: Counts) -> Self {
        let deck = Deck::from_counts(counts.distinct().map(|card| (card.name(), counts[card].into())));
        Self { counts, choice: deck.choice() }
    }
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub deck: TableDeck,
    pub on_the_play: bool,
    pub opponent_life: i16,
    /// Mountains of the deck that begin on the battlefield.
    pub lands_in_play: u8,
    /// For a list that is compared with another: its cards, with those that both have in the same places.
    pub aligned: Option<Vec<CardId>>,
}

impl Setup {
    pub fn new(deck: TableDeck, on_the_play: bool) -> Self {
        Self { deck, on_the_play, opponent_life: 20, lands_in_play: 0, aligned: None }
    }

    /// On one seed, the two libraries differ only where the lists do.
    pub fn paired(decks: [TableDeck; 2], on_the_play: bool) -> [Self; 2] {
        let mut shared = Counts::default();
        CardId::all().for_each(|card| shared[card] = decks[0].counts[card].min(decks[1].counts[card]));
        decks.map(|deck| {
            let mut own = deck.counts;
            shared.copies().for_each(|card| own[card] -= 1);
            Self { aligned: Some(shared.copies().chain(own.copies()).collect()), ..Self::new(deck, on_the_play) }
        })
    }

    fn library(&self) -> Counts {
        let mut library = self.deck.counts;
        library[CardId::MOUNTAIN] -= self.lands_in_play;
        library
    }

    /// The library, top card first, for the hand that is dealt after this many mulligans.
    pub fn shuffle(&self, seed: u64, mulligans: u8) -> Vec<CardId> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(mulligans.into());
        if let Some(aligned) = &self.aligned {
            // A key for each place also pairs lists of different sizes.
            let mut keyed: Vec<(u64, CardId)> = aligned.iter().map(|&card| (rng.random(), card)).collect();
            keyed.sort_unstable();
            return keyed.into_iter().map(|(_, card)| card).collect();
        }
        let mut order: Vec<CardId> = self.library().copies().collect();
        order.shuffle(&mut rng);
        order
    }
}

#[derive(Clone, Debug)]
pub struct Game<'a> {
    pub position: Position,
    setup: &'a Setup,
    seed: u64,
    /// The top card is last.
    library: Vec<CardId>,
}

impl<'a> Game<'a> {
    pub fn new(setup: &'a Setup, seed: u64) -> Self {
        let mut position = Position::new(setup.library(), setup.on_the_play, setup.opponent_life);
        (0..setup.lands_in_play).for_each(|_| position.enter(CardId::MOUNTAIN, false));
        let mut game = Self { position, setup, seed, library: Vec::new() };
        game.shuffle();
        game
    }

    fn shuffle(&mut self) {
        self.library = self.setup.shuffle(self.seed, self.position.mulligans);
        self.library.reverse();
    }

    /// Gives the unseen part of the library a new order, which owes nothing to the old one.
    pub fn reshuffle(&mut self, rng: &mut impl rand::Rng) {
        let mut unseen: Vec<CardId> = self.position.library.copies().collect();
        unseen.shuffle(rng);
        self.library = self.position.bottom.copies().chain(unseen).collect();
    }

    /// Plays on to the next real choice, and gives its moves. `None` once the game is over.
    pub fn next_choice(&mut self) -> Option<Moves> {
        self.next_choice_watching(|_, _| {})
    }

    /// Like [`Self::next_choice`], and shows `on_draw` each card before it is drawn.
    pub fn next_choice_watching(&mut self, mut on_draw: impl FnMut(&Position, CardId)) -> Option<Moves> {
        loop {
            match self.position.step {
                Step::Over => return None,
                Step::Draw(_) => {
                    let top = self.library.pop().inspect(|&card| on_draw(&self.position, card));
                    self.position.draw(top);
                }
                _ => match self.position.moves() {
                    moves if moves.len() > 1 => return Some(moves),
                    only => self.make(only[0]),
                },
            }
        }
    }

    pub fn make(&mut self, chosen: Move) {
        if let (Step::Bottom(_), Move::Choose(card)) = (self.position.step, chosen) {
            self.library.insert(0, card);
        }
        self.position.make(chosen);
        if chosen == Move::Mulligan {
            self.shuffle();
        }
    }

    pub fn request(&self, moves: &[Move]) -> Request {
        Request { deck: Some(self.setup.deck.choice.clone()), ..self.position.request(moves) }
    }

    /// Plays to the end, with `choose` picking an option of each request, and gives the result.
    pub fn play(&mut self, mut choose: impl FnMut(&Request) -> usize) -> u8 {
        while let Some(moves) = self.next_choice() {
            self.make(moves[choose(&self.request(&moves))]);
        }
        self.result()
    }

    pub fn result(&self) -> u8 {
        self.position.result().expect("the game is over")
    }
}
