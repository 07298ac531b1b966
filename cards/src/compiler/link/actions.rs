//! Links one action, and keeps track of what it leaves to be referred to.

use super::referents::{Prominence, Referent, Role};
use super::scope::{Outcome, Scope, UNCLEAR};
use crate::algebra::*;
use crate::compiler::build::*;
use crate::compiler::grammar::mentions;
use crate::compiler::mentions::*;

impl Scope<'_> {
    pub fn action(&mut self, action: &mut Effect) -> Parsed<()> {
        if let Some(zones) = self.needs_a_look(action) {
            self.seen = Some(zones);
            self.action(action)?;
            *action = sequence([Effect::Look(Selector::Them), std::mem::take(action)]);
            return Ok(());
        }
        // It only names something, as in "choose target creature".
        if let Effect::Select(things) = action
            && !is_a_choice(things)
        {
            self.fill(things)?;
            let named = self.referents.iter_mut().filter(|it| is_part(&it.selector, things));
            named.for_each(|it| it.verb = Some(Verb::Chosen));
            *action = Effect::Nothing;
            return Ok(());
        }
        self.fill_operands(action)?;
        self.fill(action)?;
        self.check(action)?;
        self.note(action);
        self.distribute(action)
    }

    /// "The rest" are kept count of only among cards that were looked at.
    fn needs_a_look(&self, action: &Effect) -> Option<Zones> {
        let is_among = mentions(self.words, action, &|it| *it == Meaning::Among);
        let is_them = |it: &&Referent| it.selector == Selector::Them && !it.is_stale;
        let them = self.referents.iter().rfind(is_them).filter(|it| !it.is_outer)?;
        (is_among && self.speaks_of_rest && self.seen.is_none()).then_some(them.zones)
    }

    /// Those whose place in the action says something of what they can be.
    fn fill_operands(&mut self, action: &mut Effect) -> Parsed<()> {
        use Effect::*;
        match action {
            Fight(pair, AS_BEFORE) => {
                self.fill(pair)?;
                let Selector::Both(parts) = pair else { return Err(UNCLEAR) };
                let [one, other] = &parts[..] else { return Err(UNCLEAR) };
                *action = Fight(one.clone(), other.clone());
            }
            Damage(source, amount, to) => {
                self.fill_as(source, Role::Source, None)?;
                self.fill(amount)?;
                self.fill_as(to, Role::Any, Some(source))?;
                // After one target has hit another, "it" could be either.
                if matches!([&source, &to], [Selector::Target(_), Selector::Target(_)]) {
                    let is_hit = |it: &&mut Referent| it.selector == *to && source != to;
                    let hit = self.referents.iter_mut().filter(is_hit);
                    hit.for_each(|it| it.prominence = Prominence::Rival);
                }
            }
            Fight(one, other) | Attach(one, Some(other)) => {
                self.fill_as(one, Role::Permanent, None)?;
                self.fill_as(other, Role::Permanent, Some(one))?;
            }
            Reveal(cards) => self.fill_as(cards, Role::Shown, None)?,
            Apply(things, ..)
            | Tap(things)
            | Untap(things)
            | Destroy(things)
            | Sacrifice(things)
            | AddCounters(things, ..)
            | Transform(things)
            | Regenerate(things)
            | Mark(things, _) => {
                let things = if let Selector::Only(inner, _) = things { inner } else { things };
                if self.words.meaning(things).is_some_and(|it| it != Meaning::Player) {
                    self.fill_as(things, Role::Permanent, None)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check(&self, action: &Effect) -> Parsed<()> {
        let is_away = |things: &Selector| match things {
            Selector::All(group) => !group.zones.is_empty(),
            _ => (self.referents.iter().rfind(|it| it.selector == *things))
                .is_some_and(|it| !it.zones.contains(Zones::BATTLEFIELD)),
        };
        match action {
            Effect::Reveal(Selector::Target(_)) => Err("it reveals a face-down permanent"),
            Effect::Apply(things, ..) if is_away(things) => {
                Err("it changes what is not on the battlefield")
            }
            Effect::Apply(_, changes, Duration::Forever) if changes.iter().any(is_brief) => {
                Err("it is unclear how long a change lasts")
            }
            _ => Ok(()),
        }
    }

    /// Where "its" or "their" stood for each of a group, the action is done for each in turn.
    fn distribute(&mut self, action: &mut Effect) -> Parsed<()> {
        self.referents.retain(|it| !it.is_each || it.selector == Selector::Players);
        self.referents.iter_mut().filter(|it| it.is_each).for_each(|it| it.is_stale = true);
        let Some(group) = self.distributed.take() else { return Ok(()) };
        if !holds(action, &group) {
            return Err(UNCLEAR);
        }
        replace(action, &group, &Selector::Each);
        *action = for_each(group, std::mem::take(action));
        self.forget(&Selector::Them);
        self.outcome = None;
        Ok(())
    }

    /// What an action leaves in `Them`, `Seen` and `Done`.
    fn note(&mut self, action: &mut Effect) {
        use Effect::*;
        let is_shown = matches!(action, Look(_) | Reveal(_));
        match action {
            Create(token, count, _) => {
                let tokens =
                    Referent::new(Selector::Them, &Filter::Type(token.types), Zones::BATTLEFIELD);
                return self.made(tokens.counting(count), Verb::Created);
            }
            CreateCopy(..) => {
                let copies = Referent::new(Selector::Them, &Filter::Any, Zones::BATTLEFIELD);
                return self.made(Referent { number: Number::Either, ..copies }, Verb::Created);
            }
            Draw(_, count) => {
                let cards =
                    Referent::new(Selector::Them, &Filter::Any, Zones::HAND).counting(count);
                return self
                    .made(Referent { prominence: Prominence::ByNoun, ..cards }, Verb::Drawn);
            }
            Scry(..) | Surveil(..) | Shuffle(_) => return self.seen = None,
            Phrase(_) => {
                self.forget(&Selector::Them);
                (self.outcome, self.seen) = (None, None);
                return;
            }
            _ => {}
        }
        let (verb, zones) = effect_on_operand(action);
        let is_amount =
            matches!(action, Damage(..) | LoseLife(..) | GainLife(..) | RemoveCounters(..));
        let mut is_fixed =
            !matches!(action, Damage(..) | LoseLife(..) | RemoveCounters(_, _, Amount::ANY));
        if let Some(things) = main_operand(action) {
            is_fixed &= !matches!(things, Selector::All(_))
                && !matches!(things, Selector::Choose(it) if it.up_to);
            self.take(things, is_shown, zones.is_some());
            let is_taken = |it: &&mut Referent| {
                let is_new = it.selector == Selector::Them && is_a_choice(things);
                !it.is_stale && (is_new || is_part(&it.selector, things))
            };
            for referent in self.referents.iter_mut().filter(is_taken) {
                referent.verb = verb.or(referent.verb);
                referent.zones = zones.unwrap_or(referent.zones);
                referent.been_in |= referent.zones;
                // What is said of it on the battlefield depends on its having been put there.
                if zones == Some(Zones::BATTLEFIELD) {
                    referent.serial = self.serials;
                }
                if verb == Some(Verb::Destroyed) {
                    referent.been_in |= Zones::GRAVEYARD;
                }
            }
            if verb == Some(Verb::Revealed) && *things == Selector::Them {
                let shown =
                    self.referents.iter().rfind(|it| it.selector == Selector::Them).cloned();
                shown.map(|it| self.introduce(it, self.at));
            }
        }
        let is_done = verb.is_some_and(|it| ![Verb::Revealed, Verb::Chosen].contains(&it));
        let count = is_done.then_some(Amount::Count(Selector::Done));
        self.outcome = Some(Outcome {
            // "Put this way" could not tell one move from another.
            verb: verb.filter(|it| is_done && (*it != Verb::Moved || !self.has_moved)),
            zones: zones.unwrap_or(match verb {
                Some(Verb::Destroyed) => Zones::GRAVEYARD,
                _ => Zones::BATTLEFIELD,
            }),
            amount: if is_amount { Some(Amount::Done) } else { count },
            is_fixed,
            serial: self.serials,
        });
        self.has_moved |= verb == Some(Verb::Moved);
        self.serials += 1;
    }

    fn made(&mut self, referent: Referent, verb: Verb) {
        self.forget(&Selector::Them);
        self.introduce(Referent { verb: Some(verb), ..referent }, self.at);
        self.outcome = None;
    }

    /// An action's main operand becomes `Them` if it is a group or a choice.
    fn take(&mut self, things: &Selector, is_shown: bool, is_moved: bool) {
        let them = |filter, zones| Referent::new(Selector::Them, filter, zones);
        let referent = match things {
            Selector::All(group) => {
                let is_hand = group.zones == Zones::HAND && is_shown;
                let number = if is_hand { Number::Either } else { Number::Many };
                Referent { number, ..them(&group.filter, group.zones) }
            }
            Selector::Choose(pick) if pick.by == Some(Selector::Players) => {
                Referent { number: Number::Many, ..them(&pick.group.filter, pick.group.zones) }
            }
            Selector::Choose(pick) => {
                them(&pick.group.filter, pick.group.zones).counting(&pick.count)
            }
            Selector::Top(_, count) => them(&Filter::Any, Zones::LIBRARY).counting(count),
            Selector::Until(..) => them(&Filter::Any, Zones::LIBRARY).counting(&Amount::ANY),
            Selector::Them => return,
            Selector::Seen if is_moved => return self.seen = None,
            _ if is_a_choice(things) || is_shown => return self.forget(&Selector::Them),
            _ => return,
        };
        if matches!(things, Selector::Top(..) | Selector::Until(..))
            || (is_shown && matches!(things, Selector::All(_)))
        {
            self.seen = Some(referent.zones).filter(|_| !is_moved);
        }
        self.forget(&Selector::Them);
        self.introduce(referent, self.at);
        if let Selector::Until(_, filter) = things {
            let last = only(Selector::Them, (**filter).clone());
            self.introduce(Referent::new(last, filter, Zones::LIBRARY), self.at);
        }
    }
}

/// What an action does to its operand, and where that then surely is.
fn effect_on_operand(action: &Effect) -> (Option<Verb>, Option<Zones>) {
    use Effect::*;
    match action {
        Move(Selector::Top(..), Place::Graveyard) => (Some(Verb::Milled), Some(Zones::GRAVEYARD)),
        Move(_, Place::Exile | Place::ExileWhileHere) => (Some(Verb::Exiled), Some(Zones::EXILE)),
        Move(_, Place::Graveyard) => (Some(Verb::Moved), Some(Zones::GRAVEYARD)),
        Move(_, Place::Hand) => (Some(Verb::Moved), Some(Zones::HAND)),
        Move(_, Place::Battlefield(_)) => (Some(Verb::Moved), Some(Zones::BATTLEFIELD)),
        Move(..) => (Some(Verb::Moved), Some(Zones::LIBRARY)),
        Destroy(_) => (Some(Verb::Destroyed), None),
        Sacrifice(_) => (Some(Verb::Sacrificed), Some(Zones::GRAVEYARD)),
        Discard(_) => (Some(Verb::Discarded), Some(Zones::GRAVEYARD)),
        Counter(..) => (Some(Verb::Countered), Some(Zones::GRAVEYARD)),
        Tap(_) => (Some(Verb::Tapped), None),
        Damage(..) => (Some(Verb::Damaged), None),
        Reveal(_) => (Some(Verb::Revealed), None),
        Select(_) => (Some(Verb::Chosen), None),
        _ => (None, None),
    }
}

fn is_a_choice(things: &Selector) -> bool {
    use Selector::*;
    match things {
        All(_) | Choose(_) | Top(..) | Until(..) => true,
        Only(things, _) => is_a_choice(things),
        Both(parts) => parts.iter().any(is_a_choice),
        _ => false,
    }
}

/// Whether what is done to `whole` is done to `part`.
fn is_part(part: &Selector, whole: &Selector) -> bool {
    match (part, whole) {
        _ if part == whole => true,
        (Selector::Only(things, _), _) if **things == Selector::Them => {
            is_a_choice(whole) || *whole == Selector::Them
        }
        (_, Selector::Only(things, filter)) => {
            matches!(**filter, Filter::ControlledBy(_)) && is_part(part, things)
        }
        (_, Selector::Both(parts)) => parts.iter().any(|it| is_part(part, it)),
        _ => false,
    }
}

/// Whether a card never makes this change for good.
fn is_brief(change: &Change) -> bool {
    matches!(change, Change::Boost(..) | Change::Gain(Keywords::CANT_REGENERATE))
}
