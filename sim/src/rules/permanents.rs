//! What is done to permanents where they stand.

use deckpilot_cards::{
    Change, Condition, Counter, Event, Keywords, Layout, Marks, Rule, Selector, Subtype, Types,
    Zones,
};

use super::selectors::Past;
use super::zones::Trip;
use crate::limits::Overflow;
use crate::pool::{AbilityData, FaceId, Rules, or_else};
use crate::set::{Id, Set};
use crate::state::{Context, Counters, Detail, Entry, Happening, Position, Status};

impl Position<'_> {
    /// Gives those that were untapped.
    pub(crate) fn tap(&mut self, things: Set) -> Set {
        let tapped = (things & self.battlefield()) - self.game.board.tapped;
        self.game.board.tapped |= tapped;
        for id in tapped - self.game.board.entering {
            self.raise(self.happening(Event::Tapped, id));
        }
        self.stir();
        tapped
    }

    pub(crate) fn untap(&mut self, things: Set) -> Set {
        let tapped = things & self.game.board.tapped;
        let stunned = (tapped & self.game.board.delicate)
            .filter(|id| self[id].counters.get(Counter::STUN) > 0);
        stunned.into_iter().for_each(|id| _ = self.remove_counters(id, Counter::STUN, 1));
        let untapped = tapped - stunned;
        self.game.board.tapped -= untapped;
        for id in untapped - self.game.board.entering {
            self.raise(self.happening(Event::Untapped, id));
        }
        // Some effects last only while their source is tapped.
        self.game.board.is_stale |= self.ongoing.iter().any(|it| untapped.has(it.source));
        self.stir();
        untapped
    }

    pub(crate) fn destroy(&mut self, things: Set) -> Set {
        let fragile = (things & self.battlefield())
            .filter(|id| !self[id].traits.has_keyword(Keywords::INDESTRUCTIBLE));
        let doomed = self.unsaved(fragile, true);
        self.move_all(doomed, &Trip::to(Zones::GRAVEYARD), &[])
    }

    /// Uses up whatever saves these from being destroyed. Gives what is destroyed after all.
    pub(crate) fn unsaved(&mut self, things: Set, is_by_effect: bool) -> Set {
        let mut doomed = Set::EMPTY;
        for id in things {
            let is_armor = |it: &Id| {
                self[*it].host == id && self[*it].traits.has_keyword(Keywords::UMBRA_ARMOR)
            };
            let armor = self.game.board.delicate.into_iter().find(is_armor);
            if is_by_effect && self.remove_counters(id, Counter::SHIELD, 1) > 0 {
                continue;
            } else if self[id].regenerations > 0
                && !self[id].traits.has_keyword(Keywords::CANT_REGENERATE)
            {
                self[id].regenerations -= 1;
                self.tap(Set::of(id));
                self.leave_combat(Set::of(id));
            } else if let Some(armor) = armor {
                doomed.insert(armor);
            } else {
                doomed.insert(id);
                continue;
            }
            self[id].damage = 0;
            self[id].status -= Status::DEATHTOUCHED;
        }
        doomed
    }

    pub(crate) fn leave_combat(&mut self, things: Set) {
        self.game.board.attacking -= things;
        self.game.board.blocking -= things;
        self.stir();
    }

    /// Gives how many were put on.
    pub(crate) fn add_counters(&mut self, id: Id, kind: Counter, mut count: i32) -> i32 {
        if count <= 0 {
            return 0;
        }
        self.any_rule(Rules::CHANGE_COUNTERS, |rule, cx| {
            if let Rule::ChangeCounters(on, changed, amount) = rule
                && *changed == kind
                && self.fits(on, id, cx)
            {
                count = self.amount(amount, &with_amount(cx, count)).max(0);
            }
            false
        });
        let object = &mut self[id];
        if object.came_from == Zones::BATTLEFIELD {
            (object.came_from, object.counters) = (Zones::empty(), Counters::NONE);
        }
        if !object.counters.add(kind, count) {
            self.game.overflow |= Overflow::COUNTER_KINDS;
            return 0;
        }
        self.touch_one(id);
        if !self.game.board.entering.has(id) {
            self.announce_counters(id, kind, count);
        }
        count
    }

    pub(crate) fn announce_counters(&mut self, id: Id, kind: Counter, count: i32) {
        let detail = Detail::Counter(kind);
        self.raise(Happening { amount: count, detail, ..self.happening(Event::CountersPut, id) });
        if kind == Counter::LORE {
            let now = self[id].counters.get(kind);
            for amount in now - count + 1..=now.min(self.pool[self[id].face].last_chapter) {
                self.raise(Happening { amount, ..self.happening(Event::Chapter, id) });
            }
        }
    }

    /// Gives how many came off.
    pub(crate) fn remove_counters(&mut self, id: Id, kind: Counter, count: i32) -> i32 {
        let amount = self.counters(id, Past::NONE).get(kind).min(count).max(0);
        if amount > 0 {
            self[id].counters.add(kind, -amount);
            self.touch_one(id);
            let detail = Detail::Counter(kind);
            self.raise(Happening { amount, detail, ..self.happening(Event::CountersRemoved, id) });
        }
        amount
    }

    pub(crate) fn mark(&mut self, id: Id, marks: Marks) {
        let new = marks - self[id].marks;
        self[id].marks |= marks;
        if self[id].zone == Zones::EXILE {
            self.game.board.afield.insert(id);
        }
        self.touch_one(id);
        if !new.is_empty() {
            self.raise(Happening {
                detail: Detail::Marks(new),
                ..self.happening(Event::Marked, id)
            });
        }
    }

    pub(crate) fn can_attach(&self, id: Id, host: Id) -> bool {
        let is_barred = self[id].traits.is(Types::CREATURE) && !self.is_reconfigurable(id);
        if !host.is_some() || host == id || is_barred {
            return false;
        }
        let is_fit = if self[id].traits.subtypes.contains(&Subtype::AURA) {
            !self.any_own_rule(id, |rule, cx| {
                let Rule::Enchant(group) = rule else { return false };
                let zones = or_else(group.zones, Zones::BATTLEFIELD);
                !zones.intersects(self[host].zone) || !self.fits(&group.filter, host, cx)
            })
        } else {
            self[id].traits.subtypes.contains(&Subtype::EQUIPMENT)
                && self.game.board.creatures.has(host)
        };
        is_fit && !self.is_protected(host, id, Past::NONE)
    }

    /// Whether it stops being a creature once it is attached (702.151b).
    fn is_reconfigurable(&self, id: Id) -> bool {
        let while_attached = Condition::Exists(Selector::Host);
        self.abilities(id).any(|ability| {
            matches!(&self.pool[ability], AbilityData::Static(it)
            if it.when == while_attached
                && it.edits.iter().any(|edit| edit.change == Change::RemoveTypes(Types::CREATURE)))
        })
    }

    /// Whether a permanent has protection from the source.
    pub(crate) fn is_protected(&self, id: Id, source: Id, past: Past) -> bool {
        self[id].zone == Zones::BATTLEFIELD
            && (self[id].traits.has_keyword(Keywords::protection_from(self.traits(source, past).colors))
                || self.any_own_rule(id, |rule, cx| {
                    matches!(rule, Rule::Protection(from) if self.fits_as_of(from, source, cx, past))
                }))
    }

    pub(crate) fn transform(&mut self, id: Id) -> bool {
        let face = &self.pool[self[id].face];
        let has_back = matches!(self.pool[self[id].card].layout, Layout::Transform | Layout::Modal);
        let is_permanent = |it: &FaceId| has_back && self.pool[*it].traits.is(Types::PERMANENT);
        let Some(other) = face.other.filter(is_permanent) else { return false };
        self.show_face(id, other, Event::Transformed);
        true
    }

    pub(crate) fn turn_up(&mut self, id: Id) -> bool {
        let card = self[id].card;
        let can_turn = self[id].is_face_down() && self.pool[card].traits.is(Types::PERMANENT);
        if can_turn {
            self.show_face(id, card, Event::TurnedUp);
        }
        can_turn
    }

    fn show_face(&mut self, id: Id, face: FaceId, event: Event) {
        self[id].face = face;
        self.touch_one(id);
        self.refresh();
        self.raise(self.happening(event, id));
    }
}

/// For a replacement's amount, which is worked out from what it would have been.
pub fn with_amount(cx: &Context, amount: i32) -> Context {
    Context { entry: Entry { amount, ..cx.entry }, ..*cx }
}
