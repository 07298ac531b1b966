//! Links what outlasts its effect, and so can keep just one of the things that the effect named.

use super::referents::Referent;
use super::scope::{Scope, UNCLEAR, is_fleeting, mentions_in};
use crate::algebra::*;
use crate::compiler::build::*;
use crate::compiler::mentions::{Meaning, WHEREVER};

impl Scope<'_> {
    pub fn lasting(&mut self, ability: &mut Ability, about: &mut Option<Selector>) -> Parsed<()> {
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
    pub fn nested(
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
        if on.iter().all(|it| it.event != Event::Step) {
            inner.witness(on)?;
        }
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
