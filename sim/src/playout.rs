//! Games of random moves, and the checks that a position must always pass.

use deckpilot_cards::Zones;
use rand::{Rng, RngExt};

use crate::set::{Id, Set};
use crate::state::Position;

const ZONES: Zones = Zones::all().difference(Zones::PLAYERS);

impl Position<'_> {
    /// Plays to the end, each move as likely as any other. Gives how many it made.
    pub fn play_at_random(&mut self, random: &mut impl Rng) -> usize {
        let mut count = 0;
        while self.question().is_some() {
            self.play(self.options[random.random_range(0..self.options.len() as u32) as usize]);
            count += 1;
        }
        count
    }

    /// How many cards the player owns, if each is in just one place. Else what is wrong.
    pub fn count_cards(&self, player: Id) -> Result<usize, String> {
        let board = &self.game.board;
        let cards = board.owned[player.index()] - board.tokens - Set::PLAYERS;
        let library = &self.player(player).library;
        for id in cards {
            let (name, zone) = (self.name(id), self[id].zone);
            let places: Zones = ZONES.iter().filter(|it| self.zone(*it).has(id)).collect();
            if places != zone || zone.bits().count_ones() != 1 {
                return Err(format!("{name} says {zone:?}, and is in {places:?}"));
            }
            let times = library.iter().filter(|card| **card == id).count();
            if times != usize::from(zone == Zones::LIBRARY) {
                return Err(format!("{name} is in {zone:?}, and {times} times in the library"));
            }
            let entries = self.stack.iter().chain(self.frames.iter().map(|it| &it.cx.entry));
            let mut spells = entries.filter(|it| it.source == id && it.ability.is_none());
            if zone == Zones::STACK && spells.next().is_none() {
                return Err(format!("{name} is on the stack, and is no spell"));
            }
        }
        match library.iter().find(|id| !self.cards(player, Zones::LIBRARY).has(**id)) {
            Some(stray) => Err(format!("{} is in the wrong library", self.name(*stray))),
            None => Ok(cards.len()),
        }
    }
}
