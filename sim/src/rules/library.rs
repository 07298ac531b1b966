//! The order of a library: by chance, by the caller's shuffles, or as real cards turn out to lie.

use deckpilot_cards::Zones;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

use crate::pool::FaceId;
use crate::set::{Id, Set};
use crate::state::{Detail, Happening, Position, Shuffle, Stacking, TopCards};

impl<'p> Position<'p> {
    /// In the middle of a game.
    pub(crate) fn shuffle(&mut self, player: Id) {
        let earlier = self.player(player).shuffles;
        self.player_mut(player).shuffles = earlier.wrapping_add(1);
        self.shuffle_for(player, Shuffle::Later { earlier });
    }

    pub(crate) fn shuffle_for(&mut self, player: Id, occasion: Shuffle) {
        let library = self.cards(player, Zones::LIBRARY);
        match &mut self.stacking {
            Some(Stacking::Shuffler(shuffler, seed)) if player == Id::PLAYERS[0] => {
                let (shuffler, seed) = (*shuffler, *seed);
                let cards = library.into_iter().map(|id| self[id].card).collect();
                self.arrange(player, &shuffler.order(seed, occasion, cards));
            }
            Some(Stacking::Named(top)) => top.uncovered -= library,
            _ => self.game.players[player.index()].library.shuffle(&mut self.random),
        }
        let happening = self.happening(deckpilot_cards::Event::Announced, player);
        self.tell(Happening { detail: Detail::Shuffle, ..happening });
    }

    /// `order` has the top first. Where it names a card that the library lacks, a spare card
    /// becomes that one, so a position can stand for the top of a deck that it cannot hold.
    fn arrange(&mut self, player: Id, order: &[FaceId]) {
        let mut spare = self.cards(player, Zones::LIBRARY);
        let order = &order[..spare.len()];
        let take = |card: &FaceId| {
            spare.into_iter().find(|id| self[*id].card == *card).inspect(|id| spare.remove(*id))
        };
        let found: Vec<Option<Id>> = order.iter().map(take).collect();
        let mut spare = spare.into_iter();
        self.player_mut(player).library.clear();
        for (&card, id) in order.iter().zip(found).rev() {
            let id = id.or_else(|| spare.next()).expect("there is a card for each place");
            self.set_card(id, card);
            self.player_mut(player).library.push(id);
        }
    }

    /// Call it before cards on top of a library are drawn, moved or looked at. `cards` is asked
    /// again after each, as what one card is may decide how many follow.
    #[inline]
    pub(crate) fn uncover(&mut self, cards: impl Fn(&Self) -> Set) {
        while let Some(Stacking::Named(top)) = &self.stacking {
            let (wanted, library) = (cards(self) - top.uncovered, &self.game.players[0].library);
            let Some(&id) = library.iter().rev().find(|id| wanted.has(**id)) else { return };
            self.name_from_the_top(id);
        }
    }

    fn name_from_the_top(&mut self, id: Id) {
        let library = self.cards(Id::PLAYERS[0], Zones::LIBRARY);
        let Some(Stacking::Named(top)) = &mut self.stacking else { return };
        let covered = library - top.uncovered;
        top.uncovered.insert(id);
        let Some(card) = top.names.pop_front() else { return top.unnamed.insert(id) };
        let copy = covered.into_iter().chain(library).find(|it| self[*it].card == card);
        if let Some(copy) = copy {
            self.set_card(copy, self[id].card);
        }
        self.set_card(id, card);
    }

    fn top_cards(&self) -> Option<&TopCards> {
        if let Some(Stacking::Named(top)) = &self.stacking { Some(top) } else { None }
    }

    /// With [`Stacking::Named`]: the name of the next card to be uncovered that has none.
    pub fn name_next(&mut self, card: FaceId) {
        if let Some(Stacking::Named(top)) = &mut self.stacking {
            top.names.push_back(card);
        }
    }

    /// The cards that were uncovered when no name was left. While there is one, the position is a
    /// guess: name it in a copy of the last position, and make the move again.
    pub fn unnamed(&self) -> Set {
        self.top_cards().map_or(Set::EMPTY, |top| top.unnamed)
    }

    /// The first player's cards that it has seen, and not shuffled away since.
    pub fn uncovered(&self) -> Set {
        self.top_cards().map_or(Set::EMPTY, |top| top.uncovered - top.unnamed)
    }

    /// The first player's cards that are known not to be in its library.
    pub fn out_of_library(&self) -> Set {
        let cards = self.cards(Id::PLAYERS[0], !(Zones::LIBRARY | Zones::PLAYERS));
        cards - self.game.board.tokens - self.unnamed()
    }

    /// The cards of a library that the effect under way has shown to its player.
    pub fn looked_at(&self) -> Set {
        self.frames.last().map_or(Set::EMPTY, |it| it.cx.memory.seen & self.zone(Zones::LIBRARY))
    }

    /// Gives the first player's library, above this many cards, a new order that owes nothing to
    /// the old one. All later chance is new too.
    pub fn reshuffle(&mut self, bottom: usize, random: &mut impl Rng) {
        let library = &mut self.game.players[0].library;
        let bottom = bottom.min(library.len());
        library[bottom..].sort_unstable_by_key(|id| self.objects[id.index()].card);
        library[bottom..].shuffle(random);
        (self.random, self.stacking) = (Xoshiro128PlusPlus::seed_from_u64(random.next_u64()), None);
    }
}
