//! Finds what a pronoun stands for.

use super::referents::{Prominence, Referent, Role};
use super::scope::{Outcome, Scope, UNCLEAR};
use crate::algebra::*;
use crate::compiler::build::Parsed;
use crate::compiler::mentions::{Meaning, Number, Verb};

impl Scope<'_> {
    pub fn that_much(&mut self) -> Parsed<Amount> {
        let outcome = self.outcome.clone().filter(|it| !(it.is_fixed && self.event_has_amount));
        match outcome {
            Some(Outcome { amount: Some(amount), serial, .. }) => {
                self.newest_used = self.newest_used.max(Some(serial));
                Ok(amount)
            }
            _ if self.event_has_amount => Ok(Amount::Event),
            _ => Err(UNCLEAR),
        }
    }

    /// What was spoken of before a place in the text, the latest first.
    fn before(&self, end: usize) -> Vec<Referent> {
        let mut earlier: Vec<_> = self.referents.iter().filter(|it| it.at < end).cloned().collect();
        earlier.sort_by_key(|it| it.at);
        earlier.reverse();
        earlier
    }

    /// What needs no antecedent among the referents.
    fn by_the_rules(&mut self, meaning: &Meaning, earlier: &[Referent]) -> Option<Referent> {
        let lying = |things, zones| Some(Referent::new(things, &Filter::Any, zones));
        match (meaning, self.seen, &self.outcome) {
            (Meaning::Among | Meaning::Rest, Some(zones), _) => {
                let shown = earlier.iter().rfind(|it| it.selector == Selector::Them);
                self.newest_used = self.newest_used.max(shown.map(|it| it.serial));
                lying(Selector::Seen, zones)
            }
            (Meaning::ThisWay(verb), _, Some(done)) if done.verb == Some(*verb) => {
                self.newest_used = self.newest_used.max(Some(done.serial));
                lying(Selector::Done, done.zones)
            }
            (Meaning::The(Verb::Exiled, _), ..)
                if earlier.iter().all(|it| it.verb != Some(Verb::Exiled)) =>
            {
                lying(Selector::Exiled, Zones::EXILE)
            }
            (Meaning::Other(noun), ..) => {
                let kin = earlier.iter().find(|it| it.is_left_out_of(noun));
                kin.cloned().or(lying(Selector::This, Zones::BATTLEFIELD))
            }
            (Meaning::OtherPlayer, ..) if earlier.iter().all(Referent::is_object) => {
                Some(self.introduce(Referent::player(Selector::Opponent), self.at))
            }
            _ => None,
        }
    }

    /// The latest referent that fits, unless another could as well be meant.
    pub fn antecedent(
        &mut self,
        meaning: &Meaning,
        end: usize,
        role: Role,
        other: Option<&Selector>,
    ) -> Parsed<Referent> {
        let earlier = self.before(end);
        if let Some(found) = self.by_the_rules(meaning, &earlier) {
            return if found.is_stale { Err(UNCLEAR) } else { Ok(found) };
        }
        let is_excluded = |it: &Referent| {
            (matches!(meaning, Meaning::It | Meaning::That(_)) && Some(&it.selector) == other)
                || (it.is_each && other == Some(&Selector::Each))
                || (it.is_this()
                    && it.zones == Zones::STACK
                    && self.is_spell
                    && role != Role::Source)
        };
        let mut fitting: Vec<_> =
            earlier.iter().filter(|it| it.answers_to(meaning, role) && !is_excluded(it)).collect();
        if fitting.is_empty() && *meaning == Meaning::It && other == Some(&Selector::This) {
            fitting.extend(earlier.iter().filter(|it| it.selector == Selector::Other));
        }
        let is_last_resort = |it: &&Referent| {
            it.prominence == Prominence::Aside || (it.is_this() && *meaning == Meaning::Held)
        };
        let Some(found) =
            fitting.iter().copied().find(|it| !is_last_resort(it)).or(fitting.first().copied())
        else {
            return self.all_targets(meaning, &earlier);
        };
        let mut found = found.clone();
        let is_plural = matches!(meaning, Meaning::Them | Meaning::Among | Meaning::ThisWay(_))
            || matches!(meaning, Meaning::That(noun) if noun.number == Number::Many);
        let is_toss_up = found.prominence == Prominence::Rival
            && matches!(meaning, Meaning::It | Meaning::Its | Meaning::Held)
            && role != Role::Source;
        let is_misplaced = role == Role::Permanent && !found.zones.contains(Zones::BATTLEFIELD);
        let has_rival =
            fitting.iter().any(|it| it.selector != found.selector && it.is_object() && !it.is_each);
        let is_stretch = has_rival && found.is_a_stretch_for(meaning, &fitting);
        if is_stretch || found.is_stale || is_toss_up || is_misplaced {
            return Err(UNCLEAR);
        }
        self.newest_used = self.newest_used.max(Some(found.serial));
        if found.is_each && !is_plural {
            self.distributed = Some(std::mem::replace(&mut found.selector, Selector::Each));
        } else if found.is_object() {
            let prominence = match found.prominence {
                Prominence::Victim if role != Role::Source => Prominence::Victim,
                _ if matches!(meaning, Meaning::The(..)) => found.prominence,
                _ => Prominence::Full,
            };
            self.referents.push(Referent { at: end, prominence, ..found.clone() });
        }
        Ok(found)
    }

    /// "Them", after several single targets.
    fn all_targets(&self, meaning: &Meaning, earlier: &[Referent]) -> Parsed<Referent> {
        let is_plural = *meaning == Meaning::Them
            || matches!(meaning, Meaning::That(noun) if noun.number == Number::Many);
        let is_target =
            |it: &&Referent| matches!(it.selector, Selector::Target(_)) && it.is_object();
        let mut targets: Vec<_> = earlier.iter().filter(is_target).collect();
        targets.sort_by_key(|it| it.serial);
        targets.dedup_by_key(|it| it.serial);
        let [first, _, ..] = targets[..] else { return Err(UNCLEAR) };
        let both = Selector::Both(targets.iter().map(|it| it.selector.clone()).collect());
        if is_plural { Ok(Referent { selector: both, ..first.clone() }) } else { Err(UNCLEAR) }
    }
}
