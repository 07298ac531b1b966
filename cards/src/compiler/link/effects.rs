//! Links an effect step by step, and keeps track of what each step leaves to be referred to.

use super::referents::{Prominence, Referent, Role};
use super::scope::{Outcome, Scope, UNCLEAR, is_fleeting, mentions_in};
use crate::algebra::*;
use crate::compiler::build::*;
use crate::compiler::grammar::mentions;
use crate::compiler::mentions::*;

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
        let mut open_since = None;
        let outer_used = self.newest_used;
        let mut used = None;
        for mut step in steps {
            match &mut step {
                Effect::If(test, ..) => self.fill(test)?,
                Effect::May(player, _) => self.fill(player)?,
                _ => {}
            }
            let (serials, tested) = (self.serials, self.newest_used.take());
            self.effect(&mut step)?;
            let newest = self.newest_used.take().max(tested.filter(|_| !done.is_empty()));
            if step == Effect::Nothing {
                self.newest_used = newest;
                continue;
            }
            used = used.max(newest).max(tested);
            let is_negative = |it: &Condition| matches!(it, Condition::Not(_));
            let is_another_case = matches!((done.last(), &step), (Some(Effect::If(first, ..)), Effect::If(Condition::Is(it, _), ..))
                if matches!(first, Condition::Is(other, _) if other != it) && *it == Selector::Them);
            if is_another_case && tested >= open_since && open_since.is_some() {
                return Err(UNCLEAR);
            }
            let asks = matches!(&step, Effect::If(test, _, or)
                if holds(test, &Condition::Did) || (tested.is_some() && (is_negative(test) || **or != Effect::Nothing)));
            match (done.last_mut(), open_since) {
                (Some(Effect::May(_, inner) | Effect::If(_, inner, _)), Some(since))
                    if !asks && newest >= Some(since) =>
                {
                    **inner = sequence([std::mem::take(&mut **inner), step]);
                    continue;
                }
                _ => {}
            }
            open_since = match &step {
                Effect::If(Condition::Did, _, or) if **or == Effect::Nothing => {
                    open_since.or(Some(serials))
                }
                Effect::If(_, _, or) if **or == Effect::Nothing && !asks => Some(serials),
                Effect::May(..) => Some(serials),
                _ => None,
            };
            done.push(step);
        }
        self.newest_used = outer_used.max(used);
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
    fn start_of(&self, effect: &Effect) -> Option<usize> {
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

    fn forget(&mut self, selector: &Selector) {
        let affected = self.referents.iter_mut().filter(|it| holds(&it.selector, selector));
        affected.filter(|it| !it.is_outer).for_each(|it| it.is_stale = true);
    }

    /// "The rest" are kept count of only among cards that were looked at.
    fn needs_a_look(&self, action: &Effect) -> Option<Zones> {
        let is_among = mentions(self.words, action, &|it| *it == Meaning::Among);
        let them =
            self.referents.iter().rfind(|it| it.selector == Selector::Them && !it.is_stale)?;
        (is_among && self.speaks_of_rest && self.seen.is_none() && !them.is_outer)
            .then_some(them.zones)
    }

    fn action(&mut self, action: &mut Effect) -> Parsed<()> {
        use Effect::*;
        if let Some(zones) = self.needs_a_look(action) {
            self.seen = Some(zones);
            self.action(action)?;
            *action = sequence([Look(Selector::Them), std::mem::take(action)]);
            return Ok(());
        }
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
                let is_hit = |it: &&mut Referent| it.selector == *to && it.is_object();
                if matches!((&*source, &*to), (Selector::Target(one), Selector::Target(other)) if one != other)
                {
                    self.referents
                        .iter_mut()
                        .filter(is_hit)
                        .for_each(|it| it.prominence = Prominence::Rival);
                }
            }
            Fight(one, other) | Attach(one, Some(other)) => {
                self.fill_as(one, Role::Permanent, None)?;
                self.fill_as(other, Role::Permanent, Some(one))?;
            }
            // It only names something, as in "choose target creature".
            Select(things) if !is_a_choice(things) => {
                self.fill(things)?;
                let named = self.referents.iter_mut().filter(|it| is_part(&it.selector, things));
                named.for_each(|it| it.verb = Some(Verb::Chosen));
                *action = Nothing;
                return Ok(());
            }
            Reveal(cards) => {
                self.fill_as(cards, Role::Shown, None)?;
                if matches!(cards, Selector::Target(_)) {
                    return Err("it reveals a face-down permanent");
                }
            }
            _ => {}
        }
        let needs_permanent =
            matches!(action, Apply(..) | Tap(_) | Untap(_) | Destroy(_) | Sacrifice(_))
                || matches!(action, AddCounters(..) | Transform(_) | Regenerate(_) | Mark(..));
        let operand = main_operand(action).filter(|_| needs_permanent).map(|it| match it {
            Selector::Only(things, _) => &mut **things,
            things => things,
        });
        if let Some(things @ Selector::Mention(_)) = operand {
            let is_player = matches!(self.words.meaning(things), Some(Meaning::Player));
            self.fill_as(things, if is_player { Role::Any } else { Role::Permanent }, None)?;
        }
        if let Apply(things, changes, duration) = action {
            let is_away =
                |it: &Referent| it.selector == *things && !it.zones.contains(Zones::BATTLEFIELD);
            if self.referents.iter().rfind(|it| it.selector == *things).is_some_and(is_away)
                || matches!(things, Selector::All(group) if !group.zones.is_empty())
            {
                return Err("it changes what is not on the battlefield");
            } else if *duration == Duration::Forever && changes.iter().any(is_brief) {
                return Err("it is unclear how long a change lasts");
            }
        }
        self.fill(action)?;
        self.note(action);
        self.referents.retain(|it| !it.is_each || it.selector == Selector::Players);
        self.referents.iter_mut().filter(|it| it.is_each).for_each(|it| it.is_stale = true);
        if let Some(group) = self.distributed.take() {
            if !holds(action, &group) {
                return Err(UNCLEAR);
            }
            replace(action, &group, &Selector::Each);
            *action = for_each(group, std::mem::take(action));
            self.forget(&Selector::Them);
            self.outcome = None;
        }
        Ok(())
    }

    /// What an action leaves in `Them`, `Seen` and `Done`.
    fn note(&mut self, action: &mut Effect) {
        use Effect::*;
        let is_shown = matches!(action, Look(_) | Reveal(_));
        let (verb, zones) = match action {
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
            Move(Selector::Top(..), Place::Graveyard) => {
                (Some(Verb::Milled), Some(Zones::GRAVEYARD))
            }
            Move(_, Place::Exile | Place::ExileWhileHere) => {
                (Some(Verb::Exiled), Some(Zones::EXILE))
            }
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
        };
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

    fn lasting(&mut self, ability: &mut Ability, about: &mut Option<Selector>) -> Parsed<()> {
        let mut found = Vec::new();
        let mut kept = Scope::new(self.words);
        mentions_in(ability, &mut found);
        for index in found {
            let mut things = Selector::Mention(index);
            let mut group = Group { filter: Filter::Is(things.clone()), zones: WHEREVER };
            if self.mention(index)?.meaning == Meaning::Much {
                return Err(UNCLEAR);
            }
            self.fill(&mut group)?;
            self.fill(&mut things)?;
            edit(ability, |rule: &mut Rule| match rule {
                Rule::MayPlay(cards, _) if cards.zones == WHEREVER => cards.zones = group.zones,
                _ => {}
            });
            match &things {
                Selector::All(group) if contains(group, is_fleeting) => return Err(UNCLEAR),
                Selector::All(_) => {}
                _ => things = kept.keep(things)?,
            }
            replace(ability, &Selector::Mention(index), &things);
        }
        *about = kept.kept;
        let is_hidden = |it: &Rule| {
            matches!(it, Rule::MayPlay(cards, _)
            if !(Zones::EXILE | Zones::GRAVEYARD).contains(cards.zones))
        };
        if self.distributed.is_some() || contains(ability, is_hidden) {
            return Err(UNCLEAR);
        }
        match ability {
            Ability::Triggered(it)
                if contains(&it.body, |it| matches!(it, Selector::Mention(_))) =>
            {
                self.nested(&it.on, &mut it.body, about)
            }
            _ => Ok(()),
        }
    }

    /// Links the body of a delayed or reflexive trigger. A step's targets are this effect's.
    fn nested(
        &mut self,
        on: &[Trigger],
        body: &mut Body,
        about: &mut Option<Selector>,
    ) -> Parsed<()> {
        let mut inner = Scope { is_spell: self.is_spell, ..Scope::new(self.words) };
        inner.expect(&body.effect);
        self.read_up_to(self.start_of(&body.effect).unwrap_or(0))?;
        if on.iter().any(|it| it.event == Event::Step) {
            for (_, index) in inner.unread.clone() {
                if matches!(self.mention(index)?.meaning, Meaning::Target(_)) {
                    self.fill(&mut Selector::Mention(index))?;
                }
            }
        }
        let outer = |it: &Referent| Referent { is_outer: true, ..it.clone() };
        inner.referents = self.referents.iter().map(outer).collect();
        inner.resolved = self.resolved.iter().map(|(index, it)| (*index, outer(it))).collect();
        (inner.serials, inner.at, inner.kept) = (self.serials, self.at, about.take());
        inner.witness(on)?;
        inner.effect(&mut body.effect)?;
        self.newest_used = self.newest_used.max(inner.newest_used.filter(|it| *it < self.serials));
        *about = inner.kept.take();
        self.home |= inner.home;
        if about.is_some() && on.iter().any(|it| it.per == Per::Batch) {
            return Err("a lasting effect is about more than one thing");
        }
        let mut moves_this = false;
        edit_actions(&mut body.effect, &mut |action| {
            if let Effect::Move(this @ Selector::This, _) = action
                && !on.is_empty()
            {
                (*this, moves_this) = (Selector::Kept, true);
            }
        });
        if moves_this && about.replace(Selector::This).is_some() {
            return Err("a lasting effect is about more than one thing");
        }
        inner.finish(body)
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
