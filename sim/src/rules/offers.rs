//! What a player with priority is offered. The cheapest tests come first.

use deckpilot_cards::{Keywords, Layout, Marks, Rule, Tally, Types, Zones};

use super::casting::{Permits, offered_as};
use super::purse::Purse;
use super::selectors::Past;
use crate::limits::{self, Overflow};
use crate::pool::{AbilityId, Has, Rules};
use crate::set::{Id, Set};
use crate::state::{Move, Position};

const AWAY: Zones = Zones::GRAVEYARD.union(Zones::EXILE);

struct Occasion {
    player: Id,
    is_main: bool,
    /// A spell with split second is on the stack.
    is_stilled: bool,
    permits: Permits,
    purse: Purse,
    /// What has been tested in full, so that its like need not be.
    tested: Set,
}

impl<'p> Position<'p> {
    /// From one quiet step to the next, a player has the same plays.
    pub(crate) fn offer_plays(&mut self, player: Id) {
        let known = self.game.turn.known_plays[player.index() & 1];
        if self.is_sorcery_time(player) {
            self.find_plays(player);
        } else if known.is_empty() || cfg!(debug_assertions) {
            self.find_plays(player);
            debug_assert!(known.is_empty() || known[..] == self.options[..], "{known:?}");
            self.game.turn.known_plays[player.index() & 1] =
                self.options[..].try_into().unwrap_or_default();
        } else {
            self.options.extend(known);
        }
    }

    /// Says that something has happened which could change what either player can play.
    #[inline]
    pub(crate) fn forget_plays(&mut self) {
        self.game.turn.known_plays.iter_mut().for_each(|plays| plays.clear());
    }

    fn find_plays(&mut self, player: Id) {
        self.offer(Move::Pass);
        if self.game.turn.plays >= limits::PLAYS_PER_TURN {
            self.game.overflow |= Overflow::LOOP;
            return;
        }
        let (pool, board) = (self.pool, &self.game.board);
        let is_main = self.is_sorcery_time(player);
        let permits = self.permits(player);
        let is_open = is_main || board.rules.contains(Rules::SPELLS_HAVE);
        let own = self.cards(player, Zones::HAND) | (board.afield & self.cards(player, AWAY));
        let cards = own.filter(|id| {
            let (object, face) = (&self[id], &pool[self[id].card]);
            let zones = if is_open { face.playable_in } else { face.quick_in };
            zones.intersects(object.zone) || !object.marks.is_empty()
        });
        let cards = (cards | permits.paid | permits.free) - self.game.turn.refused;
        let mut permanents = if is_main { board.activators } else { board.quick_activators };
        permanents -= self.game.turn.refused;
        if !pool.has_shared_abilities {
            permanents &= self.controlled(player);
        }
        if is_main && self.has_land_drop(player) {
            self.offer_lands(player, own, &permits);
        }
        if (cards | permanents).is_empty() {
            return;
        }
        let is_stilled = self.stack.iter().any(|it| {
            it.ability.is_none()
                && pool[self[it.source].face].traits.has_keyword(Keywords::SPLIT_SECOND)
        });
        let (purse, tested) = (self.purse(player), Set::EMPTY);
        let occasion = &mut Occasion { player, is_main, is_stilled, permits, purse, tested };
        for id in cards {
            self.offer_casts(id, occasion);
            self.offer_abilities(id, occasion);
        }
        for id in permanents {
            self.offer_abilities(id, occasion);
            if self[id].marks.contains(Marks::PREPARED) && self[id].controller == player {
                self.offer_prepared(id, occasion);
            }
        }
    }

    fn is_first_of_kind(&self, id: Id, occasion: &mut Occasion) -> bool {
        let is_first = self.game.settings.unfolded
            || occasion.tested.has(id)
            || !self.has_like_among(id, occasion.tested);
        if is_first {
            occasion.tested.insert(id);
        }
        is_first
    }

    pub(crate) fn has_land_drop(&self, player: Id) -> bool {
        let mut drops = 1;
        self.any_rule(Rules::EXTRA_LANDS, |rule, cx| {
            if let Rule::ExtraLands(count) = rule
                && cx.you == player
            {
                drops += count;
            }
            false
        });
        self.tally(player, Tally::LandsPlayed) < drops
    }

    fn offer_lands(&mut self, player: Id, own: Set, permits: &Permits) {
        let pool = self.pool;
        let adventurers = own.filter(|id| self[id].marks.contains(Marks::ON_ADVENTURE));
        let cards = self.cards(player, Zones::HAND) | adventurers | permits.paid | permits.free;
        let has_land = |id: Id| {
            let front = &pool[self[id].card];
            front.traits.is(Types::LAND) || front.layout == Layout::Modal
        };
        for id in self.folded(cards.filter(has_land)) {
            let front = &pool[self[id].card];
            if front.traits.is(Types::LAND) {
                self.offer(Move::PlayLand(id, false));
            }
            let back = front.other.filter(|_| front.layout == Layout::Modal);
            if back.is_some_and(|it| pool[it].traits.is(Types::LAND)) {
                self.offer(Move::PlayLand(id, true));
            }
        }
    }

    /// False only if no way to cast it could be paid for.
    fn might_cast(&self, id: Id, occasion: &Occasion) -> bool {
        let (pool, object, permits) = (self.pool, &self[id], &occasion.permits);
        let rules = self.game.board.rules;
        let is_unusual = !object.marks.is_empty() || (permits.paid | permits.free).has(id);
        if is_unusual || rules.contains(Rules::SPELLS_HAVE) {
            return true;
        }
        pool[object.card].ways.iter().any(|way| {
            let (Some(cost), traits) = (&way.cost, &pool[way.face].traits) else { return false };
            let may_be_cheaper = way.may_be_cheaper || rules.contains(Rules::COST_CHANGE);
            way.zone.intersects(object.zone)
                && (occasion.is_main || way.is_quick || traits.has.contains(Has::OWN_RULE))
                && (traits.has_keyword(Keywords::CONVOKE)
                    || occasion.purse.might_pay(&cost.mana, may_be_cheaper))
        })
    }

    fn can_cast_somehow(&mut self, id: Id, player: Id, permits: &Permits) -> bool {
        self.castings(id, player, permits).into_iter().any(|it| self.can_cast(id, player, it))
    }

    fn offer_casts(&mut self, id: Id, occasion: &mut Occasion) {
        if occasion.is_stilled || !self.might_cast(id, occasion) {
            debug_assert!(
                occasion.is_stilled
                    || !self.can_cast_somehow(id, occasion.player, &occasion.permits)
            );
            return;
        } else if !self.is_first_of_kind(id, occasion) {
            return;
        }
        let (start, player) = (self.options.len(), occasion.player);
        for &casting in &self.castings(id, player, &occasion.permits) {
            let option = Move::Cast(id, offered_as(casting.name));
            if !self.options[start..].contains(&option) && self.can_cast(id, player, casting) {
                self.offer(option);
            }
        }
    }

    fn offer_abilities(&mut self, id: Id, occasion: &mut Occasion) {
        let (pool, object) = (self.pool, &self[id]);
        let traits = self.traits(id, Past::NONE);
        let face = if object.is_face_down() { object.card } else { object.face };
        let printed = if traits.is_blank { &[] } else { &pool[face].plays[..] };
        let granted = traits.granted;
        printed.iter().for_each(|ability| self.offer_ability(id, *ability, occasion));
        granted.iter().for_each(|ability| self.offer_ability(id, *ability, occasion));
    }

    #[inline]
    fn offer_ability(&mut self, id: Id, ability: AbilityId, occasion: &mut Occasion) {
        let Some(data) = self.activated(Some(ability)) else { return };
        if data.is_offered()
            && data.zone.intersects(self[id].zone)
            && (occasion.is_main || data.is_quick())
            && !(data.cost.taps_source && self.game.board.tapped.has(id))
            && occasion.purse.might_pay(&data.cost.mana, data.discount.is_some())
            && (data.any_player || self.controller(id, Past::NONE) == occasion.player)
            && (!occasion.is_stilled || data.is_mana || data.is_special())
            && self.is_first_of_kind(id, occasion)
            && self.can_activate(id, ability, occasion.player)
        {
            self.offer(Move::Activate(id, ability));
        }
    }

    fn offer_prepared(&mut self, id: Id, occasion: &mut Occasion) {
        if occasion.is_stilled || !self.is_first_of_kind(id, occasion) {
            return;
        }
        let (Some(copy), player) = (self.spawn_prepared(id), occasion.player) else { return };
        if self.can_cast_somehow(copy, player, &Permits::default()) {
            self.offer(Move::CastPrepared(id));
        }
        let board = &mut self.game.board;
        [&mut board.tokens, &mut board.afield, &mut board.owned[player.index()]]
            .into_iter()
            .for_each(|set| set.remove(copy));
        board.free.insert(copy);
    }
}
