//! A seeded game: a position, and the order of its library.

use rand::seq::SliceRandom;

use super::cards::CardId;
use super::deck::Setup;
use super::moves::{Move, Moves};
use super::position::{Position, Step};
use crate::protocol::Request;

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

    /// Gives the unseen part of the library a new order, independent of the old one.
    pub fn reshuffle(&mut self, rng: &mut impl rand::Rng) {
        let mut unseen: Vec<CardId> = self.position.library.copies().collect();
        unseen.shuffle(rng);
        self.library = self.position.bottom.copies().chain(unseen).collect();
        self.seed = rng.next_u64();
    }

    /// Plays on to the next real choice, and gives its moves. `None` once the game is over.
    pub fn next_choice(&mut self) -> Option<Moves> {
        self.next_choice_watching(|_, _| {})
    }

    /// Like [`Self::next_choice`], and shows `on_draw` each card before it is drawn.
    pub fn next_choice_watching(
        &mut self,
        mut on_draw: impl FnMut(&Position, CardId),
    ) -> Option<Moves> {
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
        let (step, bottom, shuffles) =
            (self.position.step, self.position.bottom, self.position.shuffles);
        self.position.make(chosen);
        if chosen == Move::Mulligan {
            self.shuffle();
        } else if self.position.shuffles > shuffles {
            self.library = self.setup.reshuffle(self.position.library, self.seed, shuffles);
            self.library.reverse();
        } else if matches!(step, Step::Bottom(_) | Step::Select) {
            self.library.splice(..0, self.position.bottom.beyond(bottom).copies());
        }
    }

    pub fn request(&self, moves: &[Move]) -> Request {
        self.position.request(moves).with_deck(Some(self.setup.deck.choice.clone()))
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
