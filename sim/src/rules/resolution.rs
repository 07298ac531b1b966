//! The start and the end of resolving a spell or an ability, and what else takes one off the stack.

use deckpilot_cards::{
    Duration, Event, Keywords, Marks, Place, Rule, Selector, Subtype, Types, WayName, Zones,
};

use super::flow::Flow;
use super::zones::Trip;
use crate::pool::{AbilityData, About, Rules, Script};
use crate::set::{Id, Set};
use crate::state::{CastRecord, Context, Entry, Frame, Position, Task};

impl<'p> Position<'p> {
    pub(crate) fn script_of(&self, entry: &Entry) -> &'p Script {
        let pool = self.pool;
        let own = entry.ability.and_then(|ability| pool[ability].script());
        own.unwrap_or(&pool[self[entry.source].face].spell)
    }

    pub(crate) fn resolve(&mut self, mut entry: Entry) {
        self.count_step();
        self.game.batch += 1;
        let (script, source) = (self.script_of(&entry), entry.source);
        let cx = Context::from(entry);
        entry.targets.retain(|target| self.is_still_legal(script, *target, &cx));
        let has_fizzled = entry.targets.is_empty() && !cx.targets.is_empty();
        if entry.ability.is_some() {
            if has_fizzled || !self.trigger_holds(&cx) {
                return;
            }
            if script.counts_resolutions {
                self[source].resolutions = self[source].resolutions.saturating_add(1);
            }
        } else if has_fizzled {
            let Some(creature) = self.pool[self[source].face].unbestowed else {
                self.move_one(source, &Trip::to(Zones::GRAVEYARD));
                return;
            };
            self[source].face = creature;
        }
        self.call(Frame::new(entry, Task::Resolve, &script.program));
    }

    pub(crate) fn finish_resolving(&mut self, frame: &mut Frame<'p>) -> Flow<'p> {
        let (pool, spell) = (self.pool, frame.cx.source);
        if frame.cx.ability.is_some() || self[spell].zone != Zones::STACK {
            return Flow::Finished;
        }
        let (traits, cast) = (&pool[self[spell].face].traits, self[spell].cast);
        let is = |subtype| traits.subtypes.contains(&subtype);
        let spliced = frame.cx.kept.filter(|id| pool[self[id].card].splice.is_some());
        if let Some(card) = spliced.first().filter(|_| is(Subtype::ARCANE)) {
            frame.cx.entry.kept.remove(card);
            (frame.program, frame.at) = (&pool[self[card].card].spell.program, 0);
            return Flow::Pause;
        }
        if traits.is(Types::PERMANENT) {
            let host = frame.cx.targets.first().filter(|_| is(Subtype::AURA));
            let sneaks = cast.way == WayName::Sneak;
            let trip = Trip {
                under: frame.cx.you,
                host: host.map_or(Id::NONE, |target| target.id),
                tapped: sneaks,
                attacking: sneaks,
                ..Trip::to(Zones::BATTLEFIELD)
            };
            self.move_one(spell, &trip);
        } else if is(Subtype::ADVENTURE) {
            self.move_one(spell, &Trip::to(Zones::EXILE));
            self.mark(spell, Marks::ON_ADVENTURE);
        } else if is(Subtype::OMEN) {
            self.send(Set::of(spell), &Place::Shuffled, &[], &mut frame.cx);
        } else if traits.has_keyword(Keywords::REBOUND) && cast.from == Zones::HAND {
            self.move_one(spell, &Trip::to(Zones::EXILE));
            let cx = &mut frame.cx;
            self.begin_lasting(pool.rebound, Duration::Forever, &About::Nothing, [0; 2], cx);
        } else {
            self.move_one(spell, &Trip::to(Zones::GRAVEYARD));
        }
        Flow::Finished
    }

    /// Whether a spell has any of these, by itself or by a rule.
    pub(crate) fn spell_keywords(&self, spell: Id) -> Keywords {
        let mut all = self.pool[self[spell].face].traits.keywords;
        self.any_rule(Rules::SPELLS_HAVE, |rule, cx| {
            if let Rule::SpellsHave(filter, keywords) = rule
                && self.fits(filter, spell, cx)
            {
                all |= *keywords;
            }
            false
        });
        all
    }

    /// Gives the spells that were countered.
    pub(crate) fn counter(&mut self, spells: &Selector, to: &Place, cx: &mut Context) -> Set {
        let mut things = self.present(spells, cx);
        if *spells == Selector::Other && self.is_about_targeting(cx) {
            // The event's amount tells that spell or ability from others of the same source.
            let Some(index) = self.stack.iter().position(|it| it.aimed == cx.amount as u32) else {
                return Set::EMPTY;
            };
            if self.stack[index].ability.is_some() {
                self.stack.remove(index);
                return Set::EMPTY;
            }
            things = Set::of(cx.other);
        }
        let mut countered = Set::EMPTY;
        for id in things {
            if let Some(&entry) = self.spell_entry(id)
                && !self.spell_keywords(id).contains(Keywords::UNCOUNTERABLE)
            {
                self.game.countered = entry;
                countered.insert(id);
            }
        }
        self.send(countered, to, &[], cx)
    }

    fn is_about_targeting(&self, cx: &Context) -> bool {
        matches!(cx.ability.map(|ability| &self.pool[ability]), Some(AbilityData::Triggered(data))
            if data.on.iter().any(|on| on.event == Event::Targeted))
    }

    /// Makes the copy, and gives the frame in which it gets its targets.
    pub(crate) fn copy_spell(
        &mut self,
        spell: &Selector,
        player: &Selector,
        cx: &Context,
    ) -> Option<Frame<'p>> {
        let (original, you) = (self.select(spell, cx).first()?, self.players(player, cx).next()?);
        let is_resolving = original == cx.source && cx.ability.is_none();
        let was_countered = self.game.countered.source == original;
        let entry = self.spell_entry(original).or(is_resolving.then_some(&cx.entry));
        let mut entry = *entry.or(was_countered.then_some(&self.game.countered))?;
        self.count_step();
        let copy = self.spawn_token(self[original].face, you)?;
        self.shift(copy, Zones::STACK);
        let CastRecord { way, x, kicked, .. } = self[original].cast;
        self[copy].cast = CastRecord { way, x, kicked, ..CastRecord::default() };
        for target in &mut entry.targets {
            if target.id.is_some() && self[target.id].since > entry.aimed {
                target.id = Id::NONE;
            }
        }
        let (time, life) = (self.game.clock.min(entry.time), self[copy].since);
        self[copy].since = life.min(time);
        let entry = Entry { source: copy, you, time, life: self[copy].since, ..entry };
        Some(Frame::new(entry, Task::Retarget(0), &[]))
    }
}
