//! Resolves the mentions of one ability, in the order of its text.

use std::any::Any;
use std::collections::BTreeMap;

use super::referents::{Prominence, Referent, Role, host};
use crate::algebra::*;
use crate::compiler::build::*;
use crate::compiler::mentions::*;
use crate::compiler::words::Words;
use crate::node::Node;

pub const UNCLEAR: &str = "it is unclear what a word refers to";

/// What the last action did, while `Selector::Done` and `Amount::Done` still say so.
#[derive(Clone)]
pub struct Outcome {
    pub verb: Option<Verb>,
    pub zones: Zones,
    pub amount: Option<Amount>,
    /// The text gave its number, so "that many" would hardly mean it.
    pub is_fixed: bool,
    pub serial: usize,
}

pub struct Scope<'a> {
    pub words: &'a Words,
    /// It is the text of an instant or sorcery, and no ability that such a one grants.
    pub is_spell: bool,
    pub referents: Vec<Referent>,
    /// The mentions that are no pronouns, and have not been reached.
    pub unread: Vec<(usize, u8)>,
    pub resolved: BTreeMap<u8, Referent>,
    pub victims: Vec<Selector>,
    pub aims: Vec<Aim>,
    /// For each target, the conditions under which it is used.
    pub uses: Vec<Vec<Condition>>,
    pub guard: Condition,
    /// Where the card must be for the ability to work, if the text says.
    pub home: Zones,
    pub event_has_amount: bool,
    pub outcome: Option<Outcome>,
    /// Where the cards of `Selector::Seen` are.
    pub seen: Option<Zones>,
    pub speaks_of_rest: bool,
    pub has_moved: bool,
    /// How far the text has been read.
    pub at: usize,
    pub serials: usize,
    /// The newest referent that a pronoun has stood for.
    pub newest_used: Option<usize>,
    /// The group for each of which the present action must be done.
    pub distributed: Option<Selector>,
    /// What a delayed ability keeps from the effect that made it.
    pub kept: Option<Selector>,
}

/// The mentions in a term, but not those in the body of another ability.
pub fn mentions_in(node: &dyn Node, found: &mut Vec<u8>) {
    let any: &dyn Any = node;
    if let Some(Selector::Mention(index)) = any.downcast_ref() {
        found.push(*index);
    } else if !any.is::<Body>() {
        node.children(&mut |child| mentions_in(child, found));
    }
}

/// Whether it means something only while the effect that has it resolves.
pub fn is_fleeting(things: &Selector) -> bool {
    use Selector::*;
    contains(things, |it| {
        matches!(it, Target(_) | Them | Done | Seen | Kept | Subject | Other | EventPlayer | Each)
            || matches!(it, All(_) | Defender | ActivePlayer | Host)
    })
}

impl<'a> Scope<'a> {
    pub fn new(words: &'a Words) -> Self {
        Self {
            words,
            is_spell: false,
            referents: Vec::new(),
            unread: Vec::new(),
            resolved: BTreeMap::new(),
            victims: Vec::new(),
            aims: Vec::new(),
            uses: Vec::new(),
            guard: Condition::Always,
            home: Zones::empty(),
            event_has_amount: false,
            outcome: None,
            seen: None,
            speaks_of_rest: false,
            has_moved: false,
            at: 0,
            serials: 1,
            newest_used: None,
            distributed: None,
            kept: None,
        }
    }

    pub fn mention(&self, index: u8) -> Parsed<Mention> {
        self.words.mentioned(index).ok_or(UNCLEAR)
    }

    /// Notes what a term names, so that a pronoun finds it even if it is linked later.
    pub fn expect(&mut self, node: &dyn Node) {
        let mut found = Vec::new();
        mentions_in(node, &mut found);
        for (index, mention) in
            found.into_iter().filter_map(|it| Some((it, self.words.mentioned(it)?)))
        {
            use Meaning::*;
            if matches!(mention.meaning, Target(_) | Known(_) | Aside(_) | Each(_) | ThisIn(_)) {
                self.unread.push((mention.end, index));
            }
            self.speaks_of_rest |= mention.meaning == Rest;
            mention.meaning.inner().inspect(|inner| self.expect(*inner));
        }
        self.unread.sort_unstable();
        walk(node, &mut |effect: &Effect| {
            if let Effect::Damage(_, _, to) = effect {
                self.victims.push(to.clone());
            }
            true
        });
    }

    pub fn read_up_to(&mut self, end: usize) -> Parsed<()> {
        while let Some(&(at, index)) = self.unread.first().filter(|(at, _)| *at <= end) {
            self.unread.retain(|it| *it != (at, index));
            self.resolve(index, Role::Any, None)?;
        }
        Ok(())
    }

    pub fn introduce(&mut self, referent: Referent, at: usize) -> Referent {
        let referent = Referent { at, serial: self.serials, ..referent };
        self.serials += 1;
        self.referents.push(referent.clone());
        referent
    }

    pub fn fill(&mut self, node: &mut dyn Node) -> Parsed<()> {
        self.fill_as(node, Role::Any, None)
    }

    /// `other` is another operand of the same action, which "it" cannot be.
    pub fn fill_as(
        &mut self,
        node: &mut dyn Node,
        role: Role,
        other: Option<&Selector>,
    ) -> Parsed<()> {
        let mut found = Vec::new();
        mentions_in(node, &mut found);
        let mut found = (found.into_iter().map(|index| Ok((self.mention(index)?, index))))
            .collect::<Parsed<Vec<_>>>()?;
        found.sort_by_key(|(mention, _)| mention.end);
        for (mention, index) in found {
            let placeholder = Selector::Mention(index);
            self.read_up_to(mention.end.saturating_sub(1))?;
            self.at = self.at.max(mention.end);
            if mention.meaning == Meaning::Much {
                replace(node, &Amount::Count(placeholder), &self.that_much()?);
                continue;
            }
            let referent = self.resolve(index, role, other)?;
            walk(&referent.selector, &mut |it: &Selector| {
                if let (Selector::Target(slot), false) = (it, referent.is_outer) {
                    self.uses[usize::from(*slot)].push(self.guard.clone());
                }
                true
            });
            let selector =
                if referent.is_outer { self.keep(referent.selector)? } else { referent.selector };
            edit(node, |group: &mut Group| {
                if group.zones == WHEREVER
                    && conjuncts(&group.filter).contains(&Filter::Is(placeholder.clone()))
                {
                    group.zones = referent.zones;
                }
            });
            replace(node, &placeholder, &selector);
        }
        Ok(())
    }

    /// How a delayed ability names something of the effect that made it.
    pub fn keep(&mut self, things: Selector) -> Parsed<Selector> {
        if !is_fleeting(&things) {
            return Ok(things);
        }
        match self.kept.get_or_insert(things.clone()) {
            kept if *kept == things => Ok(Selector::Kept),
            _ => Err("a lasting effect is about more than one thing"),
        }
    }

    pub fn resolve(&mut self, index: u8, role: Role, other: Option<&Selector>) -> Parsed<Referent> {
        if let Some(known) = self.resolved.get(&index) {
            let is_gone = |it: &Referent| {
                it.is_stale
                    && !it.is_each
                    && it.serial == known.serial
                    && it.selector == known.selector
            };
            return if self.referents.iter().any(is_gone) {
                Err(UNCLEAR)
            } else {
                Ok(known.clone())
            };
        }
        self.unread.retain(|(_, it)| *it != index);
        let Mention { end, meaning } = self.mention(index)?;
        let mut referent = match meaning {
            Meaning::Target(mut aim) => {
                self.fill(&mut aim)?;
                let target = Selector::Target(self.aims.len() as u8);
                let referent = Referent::new(target, &aim.group.filter, aim.group.zones);
                let referent = referent.counting(&aim.count);
                self.aims.push(*aim);
                self.uses.push(Vec::new());
                self.introduce(referent, end)
            }
            Meaning::Known(things) => self.named(things, Prominence::Full, end)?,
            Meaning::Aside(things) => self.named(things, Prominence::Aside, end)?,
            Meaning::Each(mut things) => {
                self.fill(&mut things)?;
                let referent = match &things {
                    Selector::All(group) => {
                        Referent::new(things.clone(), &group.filter, group.zones)
                    }
                    Selector::Players => Referent::player(things),
                    _ => Referent::new(things, &Filter::Any, Zones::all() - Zones::PLAYERS),
                };
                self.introduce(Referent { is_each: true, number: Number::Many, ..referent }, end)
            }
            Meaning::ThisIn(zones) => {
                if !self.referents.iter().any(|it| it.is_this() && it.verb.is_some()) {
                    self.home = zones;
                }
                self.introduce(Referent::new(Selector::This, &Filter::Any, zones), end)
            }
            pronoun => self.antecedent(&pronoun, end, role, other)?,
        };
        if self.victims.contains(&Selector::Mention(index))
            && referent.prominence == Prominence::Full
        {
            referent.prominence = Prominence::Victim;
            let same = self.referents.iter_mut().filter(|it| it.serial == referent.serial);
            same.filter(|it| !it.is_this()).for_each(|it| it.prominence = Prominence::Victim);
        }
        self.resolved.insert(index, referent.clone());
        Ok(referent)
    }

    fn named(
        &mut self,
        mut things: Selector,
        prominence: Prominence,
        end: usize,
    ) -> Parsed<Referent> {
        self.fill(&mut things)?;
        let earlier = self.referents.iter().rfind(|it| it.selector == things && !it.is_stale);
        let referent = match (earlier, &things) {
            (_, Selector::You) => return Ok(Referent::player(things)),
            (Some(earlier), _) if !earlier.is_outer => {
                let again = Referent { at: end, prominence, ..earlier.clone() };
                self.referents.push(again.clone());
                return Ok(again);
            }
            (_, Selector::This) if self.is_spell => {
                Referent::new(things, &Filter::Any, Zones::STACK)
            }
            (_, Selector::Host) => {
                Referent::new(things, &host(&self.words.face), Zones::BATTLEFIELD)
            }
            (_, Selector::This) => Referent::new(things, &Filter::Any, Zones::BATTLEFIELD),
            _ => Referent::player(things),
        };
        // It was there before any condition, so what refers to it depends on none.
        let referent = Referent { prominence, at: end, serial: 0, ..referent };
        self.referents.push(referent.clone());
        Ok(referent)
    }
}
