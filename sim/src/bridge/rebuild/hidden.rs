//! The cards that the player cannot see, and filling them in.

use deckpilot_cards::Zones;
use deckpilot_protocol::{Card, DeckChoice};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro128PlusPlus;

use super::builder::{Builder, OPPONENT, OWN};
use super::{Approximations, Rebuilt};
use crate::limits;
use crate::pool::FaceId;
use crate::set::{Id, Set};
use crate::state::{Position, Settings};

/// Of a deck of which nothing is known.
const USUAL_DECK: usize = 60;
/// Ids that are left over for tokens, and for the play under way.
const SPARE_OBJECTS: usize = 16;

impl Builder<'_, '_> {
    pub fn add_hidden_cards(&mut self) {
        let (state, opponent) = (self.state, &self.state.opponent);
        let hand = (opponent.hand_size as usize).min(limits::DECK).min(self.room() / 2);
        self.add_unknown(OPPONENT, Zones::HAND, hand);
        let mut known = self.own_library();
        let size = |player: Id, stated: Option<u32>, known: usize| match stated {
            Some(stated) => stated as usize,
            None if known > 0 => known,
            None => {
                USUAL_DECK.saturating_sub(self.position.cards(player, Zones::all()).len()).max(1)
            }
        };
        let wanted =
            [size(OWN, state.library_size, known.len()), size(OPPONENT, opponent.library_size, 0)];
        let own = wanted[0].min(limits::DECK).min(self.room() - wanted[1].min(self.room() / 2));
        let theirs = wanted[1].min(limits::DECK).min(self.room() - own);
        if [own, theirs] != wanted || hand != opponent.hand_size as usize {
            self.approximations |= Approximations::CUT;
        }
        known.shuffle(&mut self.position.random);
        known.truncate(own);
        self.add_unknown(OWN, Zones::LIBRARY, own - known.len());
        known.into_iter().for_each(|card| _ = self.position.put(card, OWN, Zones::LIBRARY));
        self.add_unknown(OPPONENT, Zones::LIBRARY, theirs);
    }

    fn room(&self) -> usize {
        (limits::OBJECTS - SPARE_OBJECTS).saturating_sub(self.position.objects.len())
    }

    fn add_unknown(&mut self, owner: Id, zone: Zones, count: usize) {
        for _ in 0..count {
            self.hidden.extend(self.position.put(FaceId::UNKNOWN, owner, zone));
        }
    }

    /// Empty if the request has no list.
    fn own_library(&self) -> Vec<FaceId> {
        let (state, cards) = (self.state, self.cards);
        let list = |counts: &std::collections::BTreeMap<String, u32>| -> Vec<FaceId> {
            let copies = |(name, count): (&String, &u32)| {
                std::iter::repeat_n(cards.find(name).unwrap_or_default(), *count as usize)
            };
            counts.iter().flat_map(copies).take(limits::OBJECTS).collect()
        };
        let deck = match (&state.library, &self.request.deck) {
            (Some(library), _) => return list(library),
            (None, Some(DeckChoice::Counts(deck))) => list(deck),
            _ => return Vec::new(),
        };
        let mut rest = unseen(&self.position, OWN, self.hidden, &deck);
        // These are put in their zones with the question. One that was picked from the library is
        // still counted in its size.
        let is_own_spell = |it: &&Card| {
            !it.ability && !it.token && Self::player(it.controller.as_ref(), OWN) == OWN
        };
        let under_way = self.asking_place().map(|place| &state.stack[place]).filter(is_own_spell);
        let is_too_many =
            |rest: &[FaceId]| state.library_size.is_some_and(|it| rest.len() > it as usize);
        for card in under_way.into_iter().chain(&state.picked) {
            if state.library_size.is_none() || is_too_many(&rest) {
                remove_one(&mut rest, cards.identify(card).card);
            }
        }
        rest
    }

    /// Makes a card of the player's library or hand this one, unless it is among `taken`. Of the
    /// own library it takes a real copy, if there is one.
    pub fn unveil(&mut self, card: FaceId, owner: Id, zone: Zones, taken: Set) -> Option<Id> {
        let position = &self.position;
        let free = position.cards(owner, zone) - taken;
        let copy = free.filter(|id| position[id].card == card).first();
        let id = copy
            .or((free & self.hidden).first())
            .or(free.first().filter(|_| zone == Zones::LIBRARY));
        let id = id.or_else(|| self.position.put(card, owner, zone))?;
        self.position.set_card(id, card);
        self.hidden.remove(id);
        Some(id)
    }
}

fn remove_one(cards: &mut Vec<FaceId>, card: FaceId) {
    if let Some(index) = cards.iter().position(|it| *it == card) {
        cards.swap_remove(index);
    }
}

fn unseen(position: &Position, player: Id, hidden: Set, deck: &[FaceId]) -> Vec<FaceId> {
    let mut rest = deck.to_vec();
    let known = position.cards(player, !Zones::PLAYERS) - position.game.board.tokens - hidden;
    known.into_iter().for_each(|id| remove_one(&mut rest, position[id].card));
    rest
}

impl<'c> Rebuilt<'c> {
    /// Those of a player's deck that the position has not placed: what its unknown cards can be.
    pub fn unseen(&self, player: Id, deck: &[FaceId]) -> Vec<FaceId> {
        unseen(&self.position, player, self.hidden, deck)
    }

    /// Makes `sample` one way in which the game might stand: each player's unknown cards are drawn
    /// from their `unseen`, and the libraries are shuffled. One seed gives one sample, in which
    /// [`Self::moves`] can be played. Where there are too few cards, the library's stay unknown.
    pub fn sample(&self, sample: &mut Position<'c>, unseen: [&[FaceId]; 2], seed: u64) {
        sample.clone_from(&self.position);
        let Settings { host_limits, goldfish, assembly, .. } = sample.game.settings;
        sample.game.settings = Settings { host_limits, goldfish, assembly, ..Settings::default() };
        let mut random = Xoshiro128PlusPlus::seed_from_u64(seed);
        for (player, unseen) in Id::PLAYERS.into_iter().zip(unseen) {
            let mut faces: arrayvec::ArrayVec<FaceId, { limits::OBJECTS }> =
                unseen.iter().copied().take(limits::OBJECTS).collect();
            faces.shuffle(&mut random);
            let zones = [Zones::HAND | Zones::EXILE, Zones::LIBRARY];
            let unknown = zones.map(|zones| sample.cards(player, zones) & self.hidden);
            unknown
                .into_iter()
                .flatten()
                .zip(faces)
                .for_each(|(id, face)| sample.set_card(id, face));
            let library = &mut sample.player_mut(player).library;
            let pinned = library.iter().rev().take_while(|id| self.pinned.has(**id)).count();
            let loose = library.len() - pinned;
            library[..loose].shuffle(&mut random);
        }
        sample.random = random;
        sample.forget_plays();
    }

    /// As [`Self::sample`], with [`Settings::asks_each_turn`].
    pub fn sample_by_turns(&self, sample: &mut Position<'c>, unseen: [&[FaceId]; 2], seed: u64) {
        self.sample(sample, unseen, seed);
        sample.game.settings.asks_each_turn = true;
    }

    /// A sample in which every card that the player cannot see does nothing, those of their own
    /// library too. What happens there does not depend on a draw.
    pub fn blind_sample(&self) -> Position<'c> {
        let mut sample = self.position.clone();
        self.sample(&mut sample, [&[], &[]], 0);
        for id in sample.cards(OWN, Zones::LIBRARY) - self.pinned {
            sample.set_card(id, FaceId::UNKNOWN);
        }
        sample.game.chance_mattered = false;
        sample
    }
}
