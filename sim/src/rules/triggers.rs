//! Events, and the abilities that they trigger.

use deckpilot_cards::{DamageKind, Event, Frequency, Per, Trigger, Zones};

use super::selectors::Past;
use crate::limits::{Overflow, clamp};
use crate::pool::{AbilityData, AbilityId, Has, Limit, TriggeredData, is_about_itself};
use crate::set::{Id, Set};
use crate::state::{Context, Detail, Entry, Frame, Happening, Notice, Pending, Position, Task};

impl<'p> Position<'p> {
    /// An event whose player is the subject's controller.
    pub(crate) fn happening(&self, event: Event, subject: Id) -> Happening<'p> {
        Happening {
            event,
            subject,
            player: self.controller(subject, Past::NONE),
            ..Happening::default()
        }
    }

    /// For the players' account of the game only.
    #[inline]
    pub(crate) fn tell(&mut self, happening: Happening<'p>) {
        if let Some(notices) = &mut self.notices {
            notices.push(Notice { happening, face: self.objects[happening.subject.index()].face });
        }
    }

    #[inline]
    pub(crate) fn raise(&mut self, happening: Happening<'p>) {
        self.tell(happening);
        let (board, subject) = (&self.game.board, happening.subject);
        let is_own =
            !subject.is_player() && self.traits(subject, Past::NONE).has.contains(Has::TRIGGER);
        if is_own
            || board.watched.has(happening.event)
            || board.lurked.has(happening.event)
            || self.game.monarch.is_some()
            || self.game.initiative.is_some()
        {
            self.find_triggers(&happening, is_own);
        }
    }

    fn find_triggers(&mut self, happening: &Happening, is_own: bool) {
        let (pool, board, event) = (self.pool, &self.game.board, happening.event);
        let mut sources = if is_own { Set::of(happening.subject) } else { Set::EMPTY };
        if board.watched.has(event) {
            sources |=
                (board.watchers - board.entering).filter(|id| self[id].traits.watches.has(event));
        }
        if board.lurked.has(event) {
            let lurkers = board.afield & self.zone(Zones::GRAVEYARD | Zones::HAND | Zones::EXILE);
            sources |= lurkers.filter(|id| pool[self[id].face].lurks_for.has(event));
        }
        if self.game.monarch.is_some() || self.game.initiative.is_some() {
            sources |= Set::PLAYERS;
        }
        for source in sources {
            for ability in self.abilities(source) {
                if let AbilityData::Triggered(data) = &pool[ability]
                    && data.on.iter().any(|on| on.event == event)
                {
                    self.try_printed(source, ability, data, happening);
                }
            }
        }
        if self.game.board.watched.has(event) {
            self.find_delayed_triggers(happening);
        }
    }

    fn try_printed(
        &mut self,
        source: Id,
        ability: AbilityId,
        data: &TriggeredData,
        happening: &Happening,
    ) {
        use Event::{Cast, Cycled, Discarded, Drawn, Enters, Moves, TurnedUp};
        let is_in_place = source.is_player() || data.zone.intersects(self[source].zone);
        let travels = matches!(happening.event, Cast | Cycled | Discarded | Drawn | Moves);
        let mut entry = self.entry_of(source);
        if source == happening.subject && matches!(happening.event, Enters | Cast | TurnedUp) {
            entry.x = self[source].cast.x.into();
        }
        let works = |on: &&Trigger| is_in_place || (travels && is_about_itself(on));
        for on in data.on.iter().filter(works) {
            if self.try_trigger(entry, ability, on, happening, self.is_spent(source, data.limit)) {
                return self.spend(source, data.limit);
            }
        }
    }

    fn find_delayed_triggers(&mut self, happening: &Happening) {
        let pool = self.pool;
        for index in (0..self.ongoing.len()).rev() {
            let ongoing = self.ongoing[index];
            let AbilityData::Triggered(data) = &pool[ongoing.ability] else { continue };
            let mut entry = Self::entry_of_ongoing(&ongoing);
            // What it is about, and its source, are still those objects, or it has lost them.
            entry.time =
                if self[entry.source].since <= entry.time { self.game.clock } else { entry.time };
            let fires = |on| self.try_trigger(entry, ongoing.ability, on, happening, false);
            if data.on.iter().any(fires) && data.limit.frequency == Frequency::Once {
                self.ongoing.remove(index);
                self.touch();
            }
        }
    }

    pub(crate) fn is_spent(&self, source: Id, limit: Limit) -> bool {
        match limit.frequency {
            Frequency::Freely => false,
            Frequency::OncePerTurn => self[source].used_this_turn & limit.bit != 0,
            Frequency::Once => self[source].used_ever & limit.bit != 0,
        }
    }

    pub(crate) fn spend(&mut self, source: Id, limit: Limit) {
        match limit.frequency {
            Frequency::Freely => {}
            Frequency::OncePerTurn => self[source].used_this_turn |= limit.bit,
            Frequency::Once => self[source].used_ever |= limit.bit,
        }
    }

    /// Whether it triggered. With `only_joins`, it can only add to one that this batch triggered.
    fn try_trigger(
        &mut self,
        mut entry: Entry,
        ability: AbilityId,
        on: &Trigger,
        happening: &Happening,
        only_joins: bool,
    ) -> bool {
        let Happening { subject, other, player, .. } = *happening;
        if !self.is_awaited(on, happening) {
            return false;
        }
        let has_amount = matches!(
            on.event,
            Event::Damages
                | Event::Damaged
                | Event::GainsLife
                | Event::LosesLife
                | Event::CountersPut
        );
        let amount = if on.per != Per::Event && !has_amount { 1 } else { happening.amount };
        entry = Entry { ability: Some(ability), subject, other, player, amount, ..entry };
        let cx = Context::from(entry);
        // A creature that has just been dealt damage, or a spell's source, may have left since.
        let past = if on.event == Event::Damages { Past(0) } else { Past::NONE };
        let is_match = self.fits_as_of(&on.subject, subject, &cx, past)
            && self.fits(&on.player, player, &cx)
            && self.fits(&on.other, other, &cx)
            && self.holds(&on.when, &cx);
        if !is_match {
            return false;
        }
        // One that looks back has its condition checked as it goes on the stack, after the move.
        let looks_back = on.event == Event::Sacrificed || happening.from == Zones::BATTLEFIELD;
        if let AbilityData::Triggered(data) = &self.pool[ability]
            && !looks_back
            && !self.holds(&data.when, &cx)
        {
            return false;
        }
        if on.per == Per::Batch || (on.per == Per::Other && on.event == Event::Damages) {
            entry.kept.insert(subject);
        }
        if !self.join_batch(&entry, on.per) && !only_joins {
            self.queue(entry);
        }
        true
    }

    fn is_awaited(&self, on: &Trigger, happening: &Happening) -> bool {
        let allows = |zones: Zones, zone: Zones| zones.is_empty() || zones.intersects(zone);
        let detail = happening.detail;
        on.event == happening.event
            && allows(on.from, happening.from)
            && allows(on.to, happening.to)
            && (on.steps.is_empty() || on.steps.intersects(self.game.turn.step))
            && (on.damage == DamageKind::Any
                || (on.damage == DamageKind::Combat) == (detail == Detail::Combat))
            && on.counter.is_none_or(|kind| detail == Detail::Counter(kind))
            && (on.marks.is_empty()
                || matches!(detail, Detail::Marks(marks) if marks.intersects(on.marks)))
            && (on.action.is_empty() || detail == Detail::Action(&on.action))
            && (!on.by_spell || detail == Detail::BySpell)
    }

    fn join_batch(&mut self, entry: &Entry, per: Per) -> bool {
        let batch = self.game.batch;
        let is_same = |pending: &&mut Pending| {
            let known = &pending.entry;
            (pending.batch, known.source, known.ability) == (batch, entry.source, entry.ability)
                && match per {
                    Per::Event => false,
                    Per::Subject => known.subject == entry.subject,
                    Per::Other => known.other == entry.other,
                    Per::Batch => true,
                }
        };
        let Some(Pending { entry: known, .. }) = self.pending.iter_mut().find(is_same) else {
            return false;
        };
        known.amount = clamp(known.amount + entry.amount).into();
        known.kept |= entry.kept;
        known.time = known.time.max(entry.time);
        true
    }

    pub(crate) fn queue(&mut self, entry: Entry) {
        if self.pending.try_push(Pending { entry, batch: self.game.batch }).is_err() {
            self.game.overflow |= Overflow::STACK;
        }
    }

    /// Triggers each state trigger whose condition holds, unless it is already on its way.
    pub(crate) fn check_state_triggers(&mut self) {
        let pool = self.pool;
        for source in
            self.game.board.watchers.filter(|id| self[id].traits.watches.has(Event::State))
        {
            for ability in self.abilities(source) {
                let AbilityData::Triggered(data) = &pool[ability] else { continue };
                let mut waiting = self.stack.iter().chain(self.pending.iter().map(|it| &it.entry));
                if data.on.iter().any(|on| on.event == Event::State)
                    && !waiting.any(|it| it.source == source && it.ability == Some(ability))
                {
                    self.try_printed(source, ability, data, &self.happening(Event::State, source));
                }
            }
        }
    }

    /// Begins to put the next waiting trigger on the stack: the active player's first. Of one
    /// player's, madness goes first, so that it is decided when the most is known.
    pub(crate) fn place_trigger(&mut self) {
        let rank = |pending: &Pending| {
            let entry = &pending.entry;
            (entry.you != self.game.turn.active, self[entry.source].zone != Zones::EXILE)
        };
        let first = (0..self.pending.len()).min_by_key(|&index| rank(&self.pending[index]));
        let Some(Pending { entry, .. }) = first.map(|index| self.pending.remove(index)) else {
            return;
        };
        if self.trigger_holds(&entry.into()) {
            self.call(Frame::new(entry, Task::Offer, &[]));
        }
    }

    /// The "if" that follows a trigger's event. A state trigger's condition is not one.
    pub(crate) fn trigger_holds(&self, cx: &Context) -> bool {
        match cx.ability.map(|ability| &self.pool[ability]) {
            Some(AbilityData::Triggered(data)) => {
                data.watches.has(Event::State) || self.holds(&data.when, cx)
            }
            _ => true,
        }
    }
}
