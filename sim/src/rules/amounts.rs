//! Amounts and conditions.

use deckpilot_cards::{
    Amount, Colors, Condition, Keywords, Layout, Selector, Stat, Subtype, Types, Variety, Zones,
};

use super::selectors::Past;
use crate::limits::clamp;
use crate::set::{Id, Set};
use crate::state::{Context, Position};

const PARTY: [&str; 4] = ["Cleric", "Rogue", "Warrior", "Wizard"];

impl Position<'_> {
    #[inline]
    pub(crate) fn amount(&self, amount: &Amount, cx: &Context) -> i32 {
        clamp(if let Amount::Number(number) = amount { *number } else { self.work_out(amount, cx) })
            .into()
    }

    fn work_out(&self, amount: &Amount, cx: &Context) -> i32 {
        let stats = |stat: &Stat, things: &Selector| {
            let (stat, past) = (*stat, Past::of(things, cx));
            self.select(things, cx).into_iter().map(move |id| self.stat(stat, id, cx, past))
        };
        match amount {
            Amount::Number(number) => *number,
            Amount::X => cx.x,
            Amount::Count(things) => self.select(things, cx).len() as i32,
            // Rule 107.1b.
            Amount::Sum(Stat::Power, things) => stats(&Stat::Power, things).sum::<i32>().max(0),
            Amount::Sum(stat, things) => stats(stat, things).sum(),
            Amount::Greatest(stat, things) => stats(stat, things).max().unwrap_or(0),
            Amount::Least(stat, things) => stats(stat, things).min().unwrap_or(0),
            Amount::Distinct(variety, things) => {
                self.distinct(*variety, self.select(things, cx), cx, Past::of(things, cx)) as i32
            }
            Amount::Devotion(colors) => {
                let permanents = self
                    .battlefield()
                    .filter(|id| self[id].controller == cx.you && !self[id].traits.has_no_cost);
                let costs =
                    permanents.into_iter().flat_map(|id| &self.pool[self[id].face].printed.cost);
                costs.flat_map(|cost| &cost.pips).filter(|pip| pip.intersects(*colors)).count()
                    as i32
            }
            Amount::Event => cx.amount,
            Amount::Done => cx.done_amount,
            Amount::Share => {
                cx.targets.iter().filter(|it| it.id == cx.each).map(|it| i32::from(it.share)).sum()
            }
            Amount::Resolutions => self[cx.source].resolutions.into(),
            Amount::Plus(parts) => parts.iter().map(|part| self.amount(part, cx)).sum(),
            Amount::Times(left, right) => self.amount(left, cx) * self.amount(right, cx),
            Amount::Half(amount) => self.amount(amount, cx).div_euclid(2),
            Amount::If(test, then, or) => {
                self.amount(if self.holds(test, cx) { then } else { or }, cx)
            }
        }
    }

    pub(crate) fn stat(&self, stat: Stat, id: Id, cx: &Context, past: Past) -> i32 {
        let (object, traits) = (&self[id], self.traits(id, past));
        let face = &self.pool[object.face];
        let size = |fixed: i16, printed: &Option<Amount>| match printed {
            Some(defined)
                if face.has_defined_size && self.is_as_printed(id, past) && !cx.is_defining =>
            {
                self.amount(defined, &Context { is_defining: true, ..self.context_of(id) })
            }
            _ => fixed.into(),
        };
        match stat {
            Stat::Power => size(traits.power, &face.printed.power),
            Stat::Toughness => size(traits.toughness, &face.printed.toughness),
            Stat::ManaValue => self.mana_value(id),
            Stat::Life if id.is_player() => self.life(id),
            Stat::Tally(kind) if id.is_player() => self.tally(id, kind),
            Stat::Life | Stat::Tally(_) => 0,
            Stat::Counters(kind) => self.counters(id, past).get(kind),
            Stat::AllCounters => {
                let real =
                    self.counters(id, past).iter().filter(|(kind, _)| !kind.is_bookkeeping());
                real.map(|(_, count)| count).sum()
            }
            Stat::ColorCount => traits.colors.bits().count_ones() as i32,
            Stat::Damage => object.damage.into(),
            Stat::SpellsBefore => object.cast.spells_before.into(),
            Stat::ManaSpent => object.cast.mana_spent.into(),
            Stat::ColorsSpent => {
                (object.cast.colors_spent & Colors::FIVE).bits().count_ones() as i32
            }
            Stat::TimesKicked => object.cast.kicked.into_iter().map(i32::from).sum(),
        }
    }

    pub(crate) fn mana_value(&self, id: Id) -> i32 {
        let (object, face) = (&self[id], &self.pool[self[id].face]);
        if object.zone == Zones::BATTLEFIELD && object.traits.has_no_cost {
            return 0;
        }
        face.mana_value
            + match (face.other, &face.printed.cost) {
                (_, Some(cost)) if object.zone == Zones::STACK => {
                    i32::from(cost.x) * i32::from(object.cast.x)
                }
                (Some(half), _) if face.layout == Layout::Split => self.pool[half].mana_value,
                _ => 0,
            }
    }

    fn distinct(&self, variety: Variety, things: Set, cx: &Context, past: Past) -> usize {
        let bits = |of: &dyn Fn(Id) -> u16| {
            things.into_iter().fold(0, |all, id| all | of(id)).count_ones() as usize
        };
        let firsts = |same: &dyn Fn(Id, Id) -> bool| {
            things.filter(|id| !things.any(|earlier| earlier < id && same(earlier, id))).len()
        };
        let by_stat = |stat| {
            firsts(&|one, two| self.stat(stat, one, cx, past) == self.stat(stat, two, cx, past))
        };
        match variety {
            Variety::CardTypes => {
                bits(&|id| (self.traits(id, past).types & Types::CARD_TYPES).bits())
            }
            Variety::Colors => bits(&|id| self.traits(id, past).colors.bits().into()),
            Variety::BasicLandTypes => bits(&|id| self.traits(id, past).basics.bits().into()),
            Variety::Names => firsts(&|one, two| self.name(one) == self.name(two)),
            Variety::Powers => by_stat(Stat::Power),
            Variety::ManaValues => by_stat(Stat::ManaValue),
            Variety::PartyRoles => self.party(things),
        }
    }

    /// Each creature fills one role at most.
    fn party(&self, creatures: Set) -> usize {
        // One bit for each set of roles that the creatures so far can fill.
        let mut possible = 1_u16;
        for id in creatures {
            let traits = &self[id].traits;
            let is_role = |name: &str| {
                traits.has_keyword(Keywords::CHANGELING)
                    || traits.subtypes.iter().any(|it| Subtype::name(*it) == name)
            };
            let before = possible;
            for role in (0..PARTY.len()).filter(|role| is_role(PARTY[*role])) {
                for filled in (0..1 << PARTY.len()).filter(|filled| before >> filled & 1 == 1) {
                    possible |= 1 << (filled | 1 << role);
                }
            }
        }
        let filled = (0_u32..1 << PARTY.len()).filter(|filled| possible >> filled & 1 == 1);
        filled.map(u32::count_ones).max().unwrap_or(0) as usize
    }

    #[inline]
    pub(crate) fn holds(&self, condition: &Condition, cx: &Context) -> bool {
        matches!(condition, Condition::Always) || self.test(condition, cx)
    }

    fn test(&self, condition: &Condition, cx: &Context) -> bool {
        match condition {
            Condition::Always => true,
            Condition::Not(inner) => !self.holds(inner, cx),
            Condition::And(parts) => parts.iter().all(|part| self.holds(part, cx)),
            Condition::Or(parts) => parts.iter().any(|part| self.holds(part, cx)),
            Condition::Compare(left, relation, right) => {
                relation.holds(self.amount(left, cx), self.amount(right, cx))
            }
            Condition::Exists(things) => !self.select(things, cx).is_empty(),
            Condition::Is(things, filter) => {
                let past = Past::of(things, cx);
                self.select(things, cx).any(|id| self.fits_as_of(filter, id, cx, past))
            }
            Condition::Did => cx.did,
            Condition::YourTurn => self.game.turn.active == cx.you,
            Condition::During(steps) => steps.intersects(self.game.turn.step),
            Condition::Mode(index) => u32::from(cx.modes) >> (*index).min(31) & 1 == 1,
            Condition::YouHaveInitiative => self.game.initiative == cx.you,
        }
    }
}
