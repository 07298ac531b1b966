//! The moves that are most like an option which the position does not offer.

use deckpilot_cards::Zones;
use deckpilot_protocol::{Action, Card, Choice};

use super::builder::OWN;
use crate::bridge::cards::Cards;
use crate::bridge::matching::{Ids, Matcher};
use crate::bridge::vocabulary;
use crate::pool::Purpose;
use crate::set::{Id, Set};
use crate::state::{Asking, Move, Position};

pub struct Guess {
    /// At least one.
    pub moves: Vec<Move>,
    /// A declaration of several creatures at once is as good as adding them one by one.
    pub is_playable: bool,
}

pub struct Guesser<'a, 'c> {
    pub position: &'a mut Position<'c>,
    pub cards: &'a Cards,
    pub ids: &'a Ids,
    /// How many have been guessed.
    pub modes: u8,
}

impl<'c> Guesser<'_, 'c> {
    /// `None` if nothing is like it, or it is no play.
    pub fn guess(&mut self, option: &Choice) -> Option<Guess> {
        let asking = self.position.question()?.asking;
        let card = option.card.as_ref();
        let playable = [Zones::HAND, Zones::GRAVEYARD, Zones::EXILE];
        let answer = match option.action {
            _ if option.unpayable => return None,
            Action::Attack => return self.attack(option),
            Action::Block => return self.block(option),
            Action::Pass => Move::Pass,
            Action::Done => Move::Done,
            Action::Keep | Action::Yes => Move::Yes,
            Action::Mulligan | Action::No => Move::No,
            Action::Number => Move::Number(option.value?.clamp(0, u8::MAX.into()) as u8),
            // A way is looked up by its index, which a guess may not have.
            Action::Mode if asking != Asking::Way => {
                self.modes += 1;
                Move::Mode(self.modes - 1)
            }
            Action::PlayLand => Move::PlayLand(self.find(card?, &playable)?, false),
            Action::Cast => {
                Move::Cast(self.find(card?, &playable)?, vocabulary::way(option.via.as_ref()))
            }
            Action::Activate => self.activation(option)?,
            Action::Choose | Action::Target => Move::Pick(match &option.player {
                Some(side) => vocabulary::player(side, OWN),
                None => self.picked(card?, asking)?,
            }),
            _ => return None,
        };
        Some(Guess { moves: vec![answer], is_playable: false })
    }

    fn matcher(&self) -> Matcher<'_, 'c> {
        Matcher { position: self.position, cards: self.cards, ids: self.ids, viewer: OWN }
    }

    fn find(&self, card: &Card, zones: &[Zones]) -> Option<Id> {
        let matcher = self.matcher();
        let named = |zone: &Zones| self.position.zone(*zone).filter(|id| matcher.names(card, id));
        zones.iter().find_map(|zone| named(zone).first())
    }

    /// A card that is nowhere in view is taken to be in the library.
    fn picked(&mut self, card: &Card, asking: Asking) -> Option<Id> {
        let is_held = matches!(asking, Asking::Pick(Purpose::Discard | Purpose::Bottom));
        let first = if is_held { Zones::HAND } else { Zones::BATTLEFIELD };
        let zones = [first, Zones::STACK, Zones::GRAVEYARD, !Zones::PLAYERS];
        let face = self.cards.identify(card).card;
        self.find(card, &zones).or_else(|| self.position.put(face, OWN, Zones::LIBRARY))
    }

    fn activation(&self, option: &Choice) -> Option<Move> {
        let zones = [Zones::BATTLEFIELD, Zones::HAND, Zones::GRAVEYARD];
        let id = self.find(option.card.as_ref()?, &zones)?;
        let abilities = self.matcher().abilities_meant(option, id).into_iter();
        abilities.map(|it| Move::Activate(id, it)).find(|it| !self.position.makes_mana(*it))
    }

    fn attack(&self, option: &Choice) -> Option<Guess> {
        let position = &*self.position;
        let all = self.matcher().all(option.attackers.iter().chain(&option.card), OWN)?;
        let added = all - position.attack_after(Move::Done);
        let are_able = (added - position.able_attackers()).is_empty();
        Some(self.declaration(added.into_iter().map(Move::Attack).collect(), are_able))
    }

    fn block(&self, option: &Choice) -> Option<Guess> {
        let position = &*self.position;
        let mut added = self.matcher().blocks(option)?;
        added.retain(|(blocker, _)| !position.game.turn.handled.has(*blocker));
        added.sort_by_key(|(blocker, _)| blocker.index());
        let blockers: Set = added.iter().map(|(blocker, _)| *blocker).collect();
        let are_able = (blockers - position.able_blockers()).is_empty()
            && added.iter().all(|&(blocker, attacker)| {
                position.game.board.attacking.has(attacker) && position.can_block(blocker, attacker)
            });
        let block = |(blocker, attacker)| Move::Block { attacker, blocker, partner: None };
        Some(self.declaration(added.into_iter().map(block).collect(), are_able))
    }

    fn declaration(&self, moves: Vec<Move>, are_able: bool) -> Guess {
        let asking = self.position.question().map(|question| question.asking);
        let is_asked = match moves.first() {
            None => return Guess { moves: vec![Move::Done], is_playable: false },
            Some(Move::Attack(_)) => asking == Some(Asking::Attack),
            Some(_) => asking == Some(Asking::Block),
        };
        let can_grow = moves.len() > 1 && !self.position.game.settings.host_limits;
        Guess { moves, is_playable: is_asked && are_able && can_grow }
    }
}
