//! The start of a game.

use deckpilot_cards::{Steps, Zones};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro128PlusPlus;

use super::zones::Trip;
use crate::limits;
use crate::pool::{FaceId, Pool, Purpose};
use crate::set::Id;
use crate::state::{Asking, DealError, Position, Settings, Shuffle, Stacking, Stage};

pub const HAND_SIZE: usize = 7;
const STARTING_LIFE: i32 = 20;

impl<'p> Position<'p> {
    /// Shuffles and deals. The first deck plays first, and one seed gives one game.
    pub fn deal(
        pool: &'p Pool,
        decks: [&[FaceId]; 2],
        seed: u64,
        settings: Settings,
    ) -> Result<Self, DealError> {
        Self::deal_with(pool, decks, seed, settings, Id::PLAYERS[0], None)
    }

    /// As [`Self::deal`], but `first` plays first.
    pub fn deal_with(
        pool: &'p Pool,
        decks: [&[FaceId]; 2],
        seed: u64,
        settings: Settings,
        first: Id,
        stacking: Option<Stacking<'p>>,
    ) -> Result<Self, DealError> {
        let mut position = Self { stacking, ..Self::empty(pool, seed, settings) };
        for (player, deck) in Id::PLAYERS.into_iter().zip(decks) {
            if deck.len() > limits::DECK {
                return Err(DealError(deck.len()));
            }
            deck.iter().for_each(|card| _ = position.put(*card, player, Zones::LIBRARY));
            position.deal_hand(player);
        }
        (position.game.turn.active, position.game.turn.stage) = (first, Stage::Mulligan(first));
        position.advance();
        Ok(position)
    }

    /// The first player's first main phase, with no card anywhere and nobody asked yet.
    pub(crate) fn empty(pool: &'p Pool, seed: u64, settings: Settings) -> Self {
        let mut position = Self::blank(pool, Xoshiro128PlusPlus::seed_from_u64(seed));
        for player in Id::PLAYERS {
            position.put(FaceId::PLAYER, player, Zones::PLAYERS);
            position.player_mut(player).life = STARTING_LIFE;
        }
        let game = &mut position.game;
        (game.settings, game.clock, game.players[0].turns) = (settings, 1, 1);
        (game.turn.number, game.turn.step) = (1, Steps::MAIN1);
        (game.turn.active, game.turn.priority) = (Id::PLAYERS[0], Id::PLAYERS[0]);
        position
    }

    /// Puts a card straight into a zone, or on top of a library. Nothing triggers.
    pub(crate) fn put(&mut self, card: FaceId, owner: Id, zone: Zones) -> Option<Id> {
        if zone == Zones::LIBRARY && self.player(owner).library.len() >= limits::DECK {
            self.game.overflow |= limits::Overflow::OBJECTS;
            return None;
        }
        let id = self.spawn(card, owner)?;
        self.shift(id, zone);
        if zone == Zones::LIBRARY {
            self.player_mut(owner).library.push(id);
        }
        self.touch();
        Some(id)
    }

    fn deal_hand(&mut self, player: Id) {
        for id in self.cards(player, Zones::HAND) {
            self.shift(id, Zones::LIBRARY);
            self.player_mut(player).library.push(id);
        }
        self.shuffle_for(player, Shuffle::Deal { mulligans: self.player(player).mulligans });
        for _ in 0..HAND_SIZE {
            self.uncover(|game| game.top_card(player));
            if let Some(id) = self.player_mut(player).library.pop() {
                self.shift(id, Zones::HAND);
            }
        }
    }

    pub(crate) fn mulligan(&mut self, player: Id) -> Option<()> {
        let has_cards_left = usize::from(self.player(player).mulligans) < HAND_SIZE;
        if has_cards_left && !self.confirm(player, Asking::Mulligan)? {
            self.player_mut(player).mulligans += 1;
            self.deal_hand(player);
        } else {
            self.game.turn.stage = Stage::Bottom(player);
        }
        Some(())
    }

    pub(crate) fn bottom(&mut self, player: Id) -> Option<()> {
        let hand = self.cards(player, Zones::HAND);
        if hand.len() + usize::from(self.player(player).mulligans) > HAND_SIZE {
            let card = self.ask_pick(player, Asking::Pick(Purpose::Bottom), hand, false)??;
            self.relocate(card, &Trip { depth: Trip::BOTTOM, ..Trip::to(Zones::LIBRARY) });
        } else if player == self.game.turn.active {
            self.game.turn.stage = Stage::Mulligan(player.opponent());
        } else {
            self.game.turn.number = 0;
            self.game.players.iter_mut().for_each(|player| player.turns = 0);
            self.begin_turn(self.game.turn.active);
        }
        Some(())
    }
}
