//! Modes and targets.

use deckpilot_cards::{Aim, Keywords, Rule, Zones};

use super::selectors::Past;
use crate::limits::{self, Overflow};
use crate::pool::{Rules, Script, or_else};
use crate::set::{Id, Set};
use crate::state::{Asking, Context, Frame, Move, Position, Target};

fn chosen(cx: &Context, slot: u8) -> Set {
    cx.targets.iter().filter(|it| it.slot == slot).map(|it| it.id).collect()
}

pub fn with_target(cx: &Context, id: Id, slot: u8) -> Context {
    let mut cx = *cx;
    cx.entry.targets.try_push(Target { id, slot, share: 0 });
    cx
}

impl<'p> Position<'p> {
    fn can_be_targeted(&self, id: Id, cx: &Context) -> bool {
        let (object, past) = (&self[id], Past(cx.time));
        if id.is_player() {
            return id == cx.you
                || !self.any_rule(Rules::HEXPROOF, |rule, own| {
                    *rule == Rule::Hexproof && own.you == id
                });
        }
        if object.zone != Zones::BATTLEFIELD {
            return object.zone != Zones::STACK || id != cx.source || cx.ability.is_some();
        }
        let is_hexproof = || {
            object.traits.has_keyword(Keywords::HEXPROOF)
                || self.any_own_rule(id, |rule, own| {
                    matches!(rule, Rule::HexproofFrom(it) if self.fits_as_of(it, cx.source, own, past))
                })
        };
        !object.traits.has_keyword(Keywords::SHROUD)
            && (object.controller == cx.you || !is_hexproof())
            && !self.is_protected(id, cx.source, past)
    }

    pub(crate) fn is_still_legal(&self, script: &Script, target: Target, cx: &Context) -> bool {
        let (Target { id, slot, .. }, true) = (target, target.id.is_some()) else { return false };
        let Some(aim) = script.aims.get(usize::from(slot)) else { return false };
        let zones = or_else(aim.group.zones, Zones::BATTLEFIELD);
        self[id].since <= cx.aimed
            && zones.intersects(self[id].zone)
            && self.fits(&aim.group.filter, id, cx)
            && self.can_be_targeted(id, cx)
    }

    /// What can be the next target of this aim.
    pub(crate) fn candidates(&self, aim: &Aim, slot: u8, cx: &Context) -> Set {
        let earlier = chosen(cx, slot);
        let side =
            earlier.first().filter(|_| aim.together).map(|it| self.controller(it, Past::NONE));
        (self.group(&aim.group, cx) - earlier).filter(|id| {
            self.can_be_targeted(id, cx)
                && side.is_none_or(|it| it == self.controller(id, Past::NONE))
        })
    }

    /// How many more it must have, and may have.
    fn wanted(&self, aim: &Aim, slot: u8, cx: &Context) -> std::ops::RangeInclusive<i32> {
        if !self.holds(&aim.when, cx) {
            return 0..=0;
        }
        let have = chosen(cx, slot).len() as i32;
        let mut most = self.amount(&aim.count, cx);
        if let Some(divided) = &aim.divided {
            most = most.min(self.amount(divided, cx));
        }
        let fewest = aim.fewest.as_ref().map_or(most, |fewest| self.amount(fewest, cx).min(most));
        fewest - have..=most - have
    }

    /// Whether this aim and the later ones can get the targets that they must have.
    fn can_aim_from(&self, script: &Script, slot: u8, cx: &Context) -> bool {
        let Some(aim) = script.aims.get(usize::from(slot)) else { return true };
        let needed = *self.wanted(aim, slot, cx).start();
        if needed <= 0 {
            return self.can_aim_from(script, slot + 1, cx);
        }
        let among = self.candidates(aim, slot, cx);
        if (among.len() as i32) < needed {
            false
        } else if (script.aims_interlock && needed == 1) || (aim.together && needed == 2) {
            cx.targets.len() < limits::TARGETS
                && among.any(|id| self.can_aim_from(script, slot, &with_target(cx, id, slot)))
        } else {
            self.can_aim_from(script, slot + 1, cx)
        }
    }

    /// One bit for each further mode that has its targets.
    fn open_modes(&self, script: &Script, cx: &Context) -> u8 {
        let count = script.modes.as_ref().map_or(0, |modes| modes.effects.len().min(8));
        let is_open = |bit: &u8| {
            let mut cx = *cx;
            cx.entry.modes |= bit;
            self.can_aim_from(script, 0, &cx)
        };
        (0..count).map(|index| 1 << index).filter(|bit| cx.modes & bit == 0).filter(is_open).sum()
    }

    #[inline]
    pub(crate) fn can_aim(&self, script: &Script, cx: &Context) -> bool {
        match &script.modes {
            _ if script.aims.is_empty() => true,
            Some(modes) => {
                let open = (self.open_modes(script, cx) | cx.modes).count_ones() as i32;
                open >= self.amount(&modes.fewest, cx)
            }
            None => self.can_aim_from(script, 0, cx),
        }
    }

    pub(crate) fn choose_modes(&mut self, script: &Script, cx: &mut Context) -> Option<()> {
        let Some(modes) = &script.modes else { return Some(()) };
        loop {
            let (have, open) = (cx.modes.count_ones() as i32, self.open_modes(script, cx));
            let needed = self.amount(&modes.fewest, cx) - have;
            if have >= self.amount(&modes.most, cx) {
                return Some(());
            } else if open.count_ones() as i32 <= needed && !self.game.settings.asks_forced {
                cx.entry.modes |= open;
                return Some(());
            }
            let answer = self.ask(cx.you, Asking::Mode, |game| {
                game.options.extend((needed <= 0).then_some(Move::Done));
                game.options.extend((0..8).filter(|index| open >> index & 1 == 1).map(Move::Mode));
            })?;
            let Move::Mode(index) = answer else { return Some(()) };
            cx.entry.modes |= 1 << index;
        }
    }

    /// Gives whether the aim got enough.
    pub(crate) fn choose_targets(&mut self, slot: u8, frame: &mut Frame<'p>) -> Option<bool> {
        let script = self.script_of(&frame.cx);
        let aim = &script.aims[usize::from(slot)];
        loop {
            let cx = &frame.cx;
            let (needed, allowed) = self.wanted(aim, slot, cx).into_inner();
            if allowed <= 0 {
                return Some(true);
            } else if cx.targets.len() == limits::TARGETS {
                self.game.overflow |= Overflow::TARGETS;
                return Some(true);
            }
            let mut among = self.candidates(aim, slot, cx);
            if script.aims_interlock || aim.together {
                among =
                    among.filter(|id| self.can_aim_from(script, slot, &with_target(cx, id, slot)));
            }
            if cx.ability.is_none() && self.pool.prices_targets {
                among =
                    among.filter(|id| self.can_afford(&with_target(cx, id, slot), frame.casting));
            }
            let next = if among.len() as i32 <= needed && !self.game.settings.asks_forced {
                among.first()
            } else {
                self.ask_pick(cx.you, Asking::Target, among, needed <= 0)?
            };
            let Some(id) = next else { return Some(needed <= 0) };
            frame.cx = with_target(cx, id, slot);
        }
    }

    pub(crate) fn choose_share(&mut self, index: usize, cx: &mut Context) -> Option<()> {
        let target = cx.targets[index];
        let aim = &self.script_of(cx).aims[usize::from(target.slot)];
        let Some(divided) = &aim.divided else { return Some(()) };
        let in_slot = |it: &&Target| it.slot == target.slot;
        let given: i32 =
            cx.targets[..index].iter().filter(in_slot).map(|it| i32::from(it.share)).sum();
        let later = cx.targets[index + 1..].iter().filter(in_slot).count() as i32;
        let most = (self.amount(divided, cx) - given - later).clamp(0, u8::MAX.into());
        let fewest = if later == 0 { most } else { 1 };
        let share = self.ask_number(cx.you, Asking::Share(target.id), |_| fewest..=most)?;
        cx.entry.targets[index].share = share as u8;
        Some(())
    }

    /// The old target of a copy is among the options. If it is no longer legal, `Done` keeps it.
    pub(crate) fn retarget(&mut self, index: usize, cx: &mut Context) -> Option<()> {
        let mut others = *cx;
        let old = others.entry.targets.remove(index);
        let Some(aim) = self.script_of(cx).aims.get(usize::from(old.slot)) else { return Some(()) };
        let among = self.candidates(aim, old.slot, &others);
        let may_stop = !old.id.is_some() || !among.has(old.id);
        cx.entry.targets[index].id =
            self.ask_pick(cx.you, Asking::Target, among, may_stop)?.unwrap_or(old.id);
        Some(())
    }
}
