//! A game under way, with the lists that its players were told.

use deckpilot_sim::{Id, Position};

#[derive(Clone)]
pub struct Dealt<'a> {
    pub position: Position<'a>,
    pub deck_rows: [u32; 2],
    pub is_goldfish: bool,
}

impl Dealt<'_> {
    pub fn asked(&self) -> Id {
        self.position.question().map_or(Id::PLAYERS[0], |question| question.player)
    }

    /// Against a goldfish, the player's own.
    pub fn turn(&self) -> u16 {
        if self.is_goldfish { self.position.own_turn() } else { self.position.turn_number() }
    }

    /// That of the asked player's list.
    pub fn deck_row(&self) -> u32 {
        self.deck_rows[self.asked().index()]
    }

    /// The move with this index, and then those that are forced. A turn's first play is asked even
    /// if it is, as a search judges positions there.
    pub fn play(&mut self, option: usize) {
        self.position.play(self.position.moves()[option]);
        while let [forced] = *self.position.moves()
            && !self.position.is_at_first_play()
        {
            self.position.play(forced);
        }
    }
}
