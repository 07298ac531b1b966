//! Links an effect step by step, through its conditions, choices and loops.

use super::referents::{Prominence, Referent};
use super::scope::{Scope, UNCLEAR, mentions_in};
use crate::algebra::*;
use crate::compiler::build::*;
use crate::compiler::mentions::Number;

impl Scope<'_> {
    pub fn effect(&mut self, effect: &mut Effect) -> Parsed<()> {
        match effect {
            Effect::Nothing => Ok(()),
            Effect::Sequence(steps) => {
                *effect = self.steps(std::mem::take(steps))?;
                Ok(())
            }
            Effect::If(test, then, or) => {
                self.fill(test)?;
                self.branches(test, then, or)
            }
            Effect::May(player, inner) => {
                self.fill(player)?;
                self.effect(inner)
            }
            Effect::OneOf(player, branches) => {
                self.fill(player)?;
                let serials = self.serials;
                branches.iter_mut().try_for_each(|branch| self.effect(branch))?;
                let chosen =
                    |it: &&mut Referent| it.serial >= serials && it.selector == Selector::Them;
                self.referents.iter_mut().filter(chosen).for_each(|it| it.is_stale = true);
                self.outcome = None;
                Ok(())
            }
            Effect::Modes(fewest, most, modes) => {
                self.fill(fewest)?;
                self.fill(most)?;
                for (index, mode) in modes.iter_mut().enumerate() {
                    let referents = self.referents.clone();
                    self.guard = Condition::Mode(index as u8);
                    self.effect(mode)?;
                    (self.referents, self.outcome, self.seen) = (referents, None, None);
                }
                Ok(())
            }
            Effect::ForEach(things, inner) => self.each(things, inner),
            Effect::Repeat(times, inner) => {
                self.fill(times)?;
                self.effect(inner)?;
                self.forget(&Selector::Them);
                self.outcome = None;
                Ok(())
            }
            Effect::SetX(amount) => {
                let at = self.at;
                self.fill(amount)?;
                self.at = at;
                self.distributed.take().map_or(Ok(()), |_| Err(UNCLEAR))
            }
            Effect::Lasting(ability, _, about) => self.lasting(ability, about),
            Effect::Reflexive(body, about) => self.nested(&[], body, about),
            action => self.action(action),
        }
    }

    /// A step that refers to something which only a condition brought up is under that condition.
    fn steps(&mut self, steps: Vec<Effect>) -> Parsed<Effect> {
        let mut done: Vec<Effect> = Vec::new();
        // The first referent that the last step may have left without a meaning.
        let mut open_since = None;
        let mut used = self.newest_used.take();
        for mut step in steps {
            match &mut step {
                Effect::If(test, ..) => self.fill(test)?,
                Effect::May(player, _) => self.fill(player)?,
                _ => {}
            }
            let (serials, tested) = (self.serials, self.newest_used.take());
            self.effect(&mut step)?;
            if step == Effect::Nothing {
                continue;
            }
            let newest = self.newest_used.take().max(tested);
            used = used.max(newest);
            let depends = open_since.is_some() && newest >= open_since;
            if depends && tested >= open_since && is_another_case(done.last(), &step) {
                return Err(UNCLEAR);
            }
            let asks = asks_how_it_went(&step, tested.is_some());
            if let Some(Effect::May(_, inner) | Effect::If(_, inner, _)) = done.last_mut()
                && depends
                && !asks
            {
                **inner = sequence([std::mem::take(&mut **inner), step]);
                continue;
            }
            open_since = match &step {
                Effect::If(_, _, or) if **or != Effect::Nothing => None,
                Effect::If(Condition::Did, ..) => open_since.or(Some(serials)),
                Effect::If(..) | Effect::May(..) if !asks => Some(serials),
                _ => None,
            };
            done.push(step);
        }
        self.newest_used = used;
        Ok(sequence(done))
    }

    /// A target that only a kicked spell uses is chosen only then.
    fn branches(&mut self, test: &Condition, then: &mut Effect, or: &mut Effect) -> Parsed<()> {
        let is_kicker = matches!(test, Condition::Is(Selector::This, filter)
            if contains(filter, |it| matches!(it, Filter::Kicked(_))));
        let guard = self.guard.clone();
        let under = |test| if is_kicker { both(guard.clone(), test) } else { guard.clone() };
        let before = (self.referents.clone(), self.outcome.clone(), self.seen);
        self.guard = under(test.clone());
        let (aims, at) = (self.aims.len(), self.at);
        self.rewind_to(then);
        self.effect(then)?;
        if *or != Effect::Nothing {
            let verb = self.outcome.as_ref().map(|it| it.verb);
            let is_new = |it: &Referent| before.0.iter().all(|old| old.serial != it.serial);
            self.referents.retain(|it| is_new(it) && it.selector != Selector::Them);
            self.referents.splice(..0, before.0);
            (self.outcome, self.seen) = (before.1, before.2);
            self.guard = under(negated(test.clone()));
            let at = self.at;
            self.rewind_to(or);
            self.effect(or)?;
            self.at = self.at.max(at);
            self.outcome.take_if(|it| Some(it.verb) != verb);
            // What follows cannot speak of a target that only one of the branches has.
            for slot in (aims..self.aims.len()).map(|slot| Selector::Target(slot as u8)) {
                if holds(then, &slot) != holds(or, &slot) {
                    self.forget(&slot);
                }
            }
        }
        (self.guard, self.at) = (guard, self.at.max(at));
        Ok(())
    }

    /// A branch may stand in the text before the condition that was linked first.
    fn rewind_to(&mut self, effect: &Effect) {
        self.at = self.at.min(self.start_of(effect).unwrap_or(self.at));
    }

    /// The place just before its first mention.
    pub fn start_of(&self, effect: &Effect) -> Option<usize> {
        let mut found = Vec::new();
        mentions_in(effect, &mut found);
        found
            .iter()
            .filter_map(|it| self.mention(*it).ok())
            .map(|it| it.end.saturating_sub(1))
            .min()
    }

    fn each(&mut self, things: &mut Selector, inner: &mut Effect) -> Parsed<()> {
        self.fill(things)?;
        let group = self.referents.iter().rfind(|it| it.selector == *things).cloned();
        let one = match (group, &*things) {
            (Some(group), _) => group,
            (None, Selector::Players) => Referent::player(Selector::Each),
            (None, Selector::All(group)) => {
                Referent::new(Selector::Each, &group.filter, group.zones)
            }
            (None, _) => Referent::new(Selector::Each, &Filter::Any, Zones::all() - Zones::PLAYERS),
        };
        let one = Referent { selector: Selector::Each, number: Number::One, is_each: false, ..one };
        self.introduce(Referent { prominence: Prominence::Full, is_outer: false, ..one }, self.at);
        self.effect(inner)?;
        self.forget(&Selector::Each);
        if !matches!(inner, Effect::Damage(..) | Effect::AddCounters(..) | Effect::Apply(..)) {
            self.forget(&Selector::Them);
        }
        self.referents.iter_mut().filter(|it| it.is_each).for_each(|it| it.is_stale = true);
        self.outcome = None;
        Ok(())
    }

    pub fn forget(&mut self, selector: &Selector) {
        let affected = self.referents.iter_mut().filter(|it| holds(&it.selector, selector));
        affected.filter(|it| !it.is_outer).for_each(|it| it.is_stale = true);
    }
}

/// Whether a step has something to do even if the one before it did nothing.
fn asks_how_it_went(step: &Effect, tests_a_pronoun: bool) -> bool {
    let Effect::If(test, _, or) = step else { return false };
    let covers_failure = matches!(test, Condition::Not(_)) || **or != Effect::Nothing;
    holds(test, &Condition::Did) || (tests_a_pronoun && covers_failure)
}

/// In "If it was a land, create a token. If it was a creature", the second "it" is not the token.
fn is_another_case(before: Option<&Effect>, step: &Effect) -> bool {
    use {Condition::Is, Effect::If};
    matches!((before, step), (Some(If(Is(first, _), ..)), If(Is(Selector::Them, _), ..))
        if *first != Selector::Them)
}
