//! What a player with priority is offered, and what comes of the answer.

use deckpilot_cards::{Event, Keywords, Layout, Marks, Rule, Tally, Types, WayName, Zones};

use super::casting::{Permits, offered_as};
use super::zones::Trip;
use crate::limits::{self, Overflow};
use crate::pool::AbilityId;
use crate::set::{Id, Set};
use crate::state::{Asking, Casting, Frame, Move, Position, Task};

const AWAY: Zones = Zones::GRAVEYARD.union(Zones::EXILE);

impl<'p> Position<'p> {
    pub(crate) fn give_priority(&mut self) -> Option<()> {
        if self.game.board.is_unsettled {
            return self.settle();
        }
        self.check_states();
        if !self.pending.is_empty() {
            self.place_trigger();
            return Some(());
        }
        let player = self.game.turn.priority;
        match self.ask(player, Asking::Priority, |game| game.offer_plays(player))? {
            Move::Pass => self.pass(),
            play => self.begin_play(player, play),
        }
        Some(())
    }

    fn pass(&mut self) {
        let turn = &mut self.game.turn;
        turn.refused = Set::EMPTY;
        if !turn.was_passed {
            (turn.priority, turn.was_passed) = (turn.priority.opponent(), true);
        } else if let Some(entry) = self.stack.pop() {
            self.open_priority();
            self.resolve(entry);
        } else {
            self.next_step();
        }
    }

    fn begin_play(&mut self, player: Id, play: Move) {
        let turn = &mut self.game.turn;
        (turn.was_passed, turn.plays) = (false, turn.plays + 1);
        self.game.batch += 1;
        match play {
            Move::PlayLand(id, transformed) => {
                self.count(player, Tally::LandsPlayed, 1);
                self.move_one(
                    id,
                    &Trip { transformed, under: player, ..Trip::to(Zones::BATTLEFIELD) },
                );
                self.raise(self.happening(Event::LandPlayed, id));
            }
            Move::Cast(id, name) => self.begin_cast(id, player, name),
            Move::CastPrepared(id) => {
                if let Some(copy) = self.spawn_prepared(id) {
                    self[id].marks -= Marks::PREPARED;
                    self.touch();
                    self.begin_cast(copy, player, WayName::Normal);
                }
            }
            Move::Activate(id, ability) => {
                let mut entry = self.context_for(id, player).entry;
                entry.ability = Some(ability);
                self.game.clock += 1;
                self.call(Frame::new(entry, Task::Modes, &[]));
            }
            _ => {}
        }
    }

    fn begin_cast(&mut self, id: Id, player: Id, name: WayName) {
        let mut frame = Frame::new(self.context_for(id, player).entry, Task::Way, &[]);
        frame.casting = Casting { name, ..Casting::default() };
        self.call(frame);
    }

    fn spawn_prepared(&mut self, id: Id) -> Option<Id> {
        let face = &self.pool[self[id].face];
        let spell = face.other.filter(|_| face.layout == Layout::Prepare)?;
        self.spawn_token(spell, self[id].controller)
    }

    fn offer_plays(&mut self, player: Id) {
        self.offer(Move::Pass);
        if self.game.turn.plays >= limits::PLAYS_PER_TURN {
            self.game.overflow |= Overflow::LOOP;
            return;
        }
        let (pool, board) = (self.pool, &self.game.board);
        let is_main = self.is_sorcery_time(player);
        let permits = self.permits(player);
        let grants_flash =
            |rule: &Rule| matches!(rule, Rule::SpellsHave(_, it) if it.contains(Keywords::FLASH));
        let is_open = is_main || self.any_rule(|rule, _| grants_flash(rule));
        let own = self.cards(player, Zones::HAND) | (board.afield & self.cards(player, AWAY));
        let cards = own.filter(|id| {
            let (object, face) = (&self[id], &pool[self[id].card]);
            let zones = if is_open { face.playable_in } else { face.quick_in };
            zones.intersects(object.zone) || !object.marks.is_empty()
        });
        let mut permanents = board.activators;
        if !pool.has_shared_abilities {
            permanents &= self.controlled(player);
        }
        let is_stilled = self.stack.iter().any(|it| {
            it.ability.is_none()
                && pool[self[it.source].face].traits.has_keyword(Keywords::SPLIT_SECOND)
        });
        if is_main && self.has_land_drop(player) {
            self.offer_lands(player, own, &permits);
        }
        let refused = self.game.turn.refused;
        for id in self.folded((cards | permits.paid | permits.free) - refused) {
            if !is_stilled {
                self.offer_casts(id, player, &permits);
            }
            self.offer_abilities(id, player, is_stilled);
        }
        for id in self.folded(permanents - refused) {
            self.offer_abilities(id, player, is_stilled);
            if self[id].marks.contains(Marks::PREPARED)
                && self[id].controller == player
                && !is_stilled
            {
                self.offer_prepared(id, player);
            }
        }
    }

    pub(crate) fn has_land_drop(&self, player: Id) -> bool {
        let mut drops = 1;
        self.any_rule(|rule, cx| {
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
            if front.layout == Layout::Modal
                && front.other.is_some_and(|it| pool[it].traits.is(Types::LAND))
            {
                self.offer(Move::PlayLand(id, true));
            }
        }
    }

    fn offer_casts(&mut self, id: Id, player: Id, permits: &Permits) {
        let start = self.options.len();
        for casting in self.castings(id, player, permits) {
            let option = Move::Cast(id, offered_as(casting.name));
            if !self.options[start..].contains(&option) && self.can_cast(id, player, casting) {
                self.offer(option);
            }
        }
    }

    fn offer_abilities(&mut self, id: Id, player: Id, is_stilled: bool) {
        let object = &self[id];
        let hidden: &[AbilityId] =
            if object.is_face_down() { &self.pool[object.card].abilities } else { &[] };
        let is_own = self.controller(id, super::selectors::Past::NONE) == player;
        for ability in self.abilities(id).chain(hidden.iter().copied()) {
            let Some(data) = self.activated(Some(ability)) else { continue };
            // The payer sacrifices for mana by itself. To do so for its own sake is a main phase's job.
            let is_offered =
                data.is_offered() && (!data.is_automatic || self.is_sorcery_time(player));
            if is_offered
                && (is_own || data.any_player)
                && (!is_stilled || data.is_mana || data.is_special())
                && self.can_activate(id, ability, player)
            {
                self.offer(Move::Activate(id, ability));
            }
        }
    }

    fn offer_prepared(&mut self, id: Id, player: Id) {
        let Some(copy) = self.spawn_prepared(id) else { return };
        let castings = self.castings(copy, player, &Permits::default());
        if castings.into_iter().any(|casting| self.can_cast(copy, player, casting)) {
            self.offer(Move::CastPrepared(id));
        }
        let board = &mut self.game.board;
        [&mut board.tokens, &mut board.afield, &mut board.owned[player.index()]]
            .into_iter()
            .for_each(|set| set.remove(copy));
        board.free.insert(copy);
    }
}
