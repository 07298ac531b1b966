//! Finds sources that pay a bill: the coloured symbols by search, and then the generic mana.

use arrayvec::ArrayVec;
use deckpilot_cards::Colors;

use super::mana_sources::{Means, Source};
use crate::set::Set;
use crate::state::Bill;

/// How many sources the search tries before it gives up.
const TRIES: u32 = 2_000;
const PHYREXIAN_LIFE: i32 = 2;

/// Mana that is there to be spent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Floating {
    pub kinds: Colors,
    pub count: u8,
    /// It is no mana, or may not be kept: convoke, or mana for one purpose.
    pub is_fleeting: bool,
    pub is_mana: bool,
    /// It came from a source with a fee.
    is_filtered: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// Indexes of sources, in the order of their use.
    pub used: tinyvec::ArrayVec<[u8; 96]>,
    pub floating: tinyvec::ArrayVec<[Floating; 28]>,
    pub life: i32,
    pub mana_spent: i32,
    pub colors_spent: Colors,
    /// What is tapped or given up so far.
    pub taken: Taken,
    generic: i32,
    /// Part of the generic mana, which must not come from a source with a fee: the first fee.
    seed: i32,
    has_fee: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Taken {
    pub tapped: Set,
    pub gone: Set,
}

impl Taken {
    pub fn of(bill: &Bill) -> Self {
        Self { tapped: bill.stay_untapped, gone: bill.stay_put }
    }

    fn allows(&self, source: &Source) -> bool {
        let is_tapped = source.taps && self.tapped.has(source.id);
        !(is_tapped || (source.is_spent && self.gone.has(source.id)))
    }

    /// Takes the source and its helpers, and gives those. The `idle` ones go first.
    pub fn take(&mut self, source: &Source, idle: Set) -> Option<Set> {
        let mut helpers = Set::EMPTY;
        if source.needs > 0 {
            let free = source.helpers - self.tapped - (self.gone - idle);
            helpers =
                (free & idle).into_iter().chain(free - idle).take(source.needs.into()).collect();
            if helpers.len() < source.needs.into() {
                return None;
            }
            self.tapped |= helpers;
            self.gone |= helpers;
        }
        if source.taps {
            self.tapped.insert(source.id);
        }
        if source.is_spent {
            self.gone.insert(source.id);
        }
        Some(helpers)
    }
}

/// The things that could help a source, and are no source themselves.
pub fn idle_helpers(sources: &[Source]) -> Set {
    let helpers = sources.iter().fold(Set::EMPTY, |all, source| all | source.helpers);
    if helpers.is_empty() {
        return helpers;
    }
    helpers - sources.iter().filter(|it| it.taps || it.is_spent).map(|it| it.id).collect()
}

struct Search<'a> {
    /// The preferred come first.
    sources: &'a [Source],
    idle: Set,
    life: i32,
    tries: u32,
}

/// `pool` is the floating mana, in the order in which generic mana should use it.
pub fn plan(bill: &Bill, sources: &[Source], pool: &[(Colors, u8)], life: i32) -> Option<Plan> {
    let mut start =
        Plan { taken: Taken::of(bill), generic: bill.mana.generic.into(), ..Plan::default() };
    for &(kinds, count) in pool {
        start.floating.push(Floating { kinds, count, is_mana: true, ..Floating::default() });
    }
    // The symbol that the fewest sources can pay is settled first.
    let mut pips: ArrayVec<_, { deckpilot_cards::MOST_PIPS }> = bill.mana.pips.clone();
    if pips.iter().any(|pip| *pip != pips[0]) {
        let supply = |pip: &Colors| sources.iter().filter(|it| it.kinds().intersects(*pip)).count();
        pips.sort_by_key(|pip| (pip.contains(Colors::LIFE), supply(pip)));
    }
    let life = (life - bill.life).max(0);
    Search { sources, idle: idle_helpers(sources), life, tries: TRIES }.pay_pips(&pips, &start)
}

impl Plan {
    fn spend(&mut self, index: usize, count: u8, kinds: Colors) {
        let floating = &mut self.floating[index];
        floating.count -= count;
        if floating.is_mana && count > 0 {
            self.mana_spent += i32::from(count);
            let bits = (floating.kinds & kinds).bits();
            self.colors_spent |= Colors::from_bits_retain(bits & bits.wrapping_neg());
        }
    }

    /// Pays what generic mana it can with what is floating.
    fn drain(&mut self) {
        for index in 0..self.floating.len() {
            let Floating { count, is_filtered, is_mana, .. } = self.floating[index];
            let seeds = !is_filtered && is_mana;
            let due = if seeds { self.generic } else { self.generic - self.seed };
            let paid = due.clamp(0, count.into());
            self.spend(index, paid as u8, Colors::ANY_MANA);
            self.generic -= paid;
            self.seed -= if seeds { paid.min(self.seed) } else { 0 };
        }
        self.floating.retain(|it| it.count > 0);
    }
}

impl Search<'_> {
    fn is_available(&self, index: usize, plan: &Plan) -> bool {
        let source = &self.sources[index];
        // An ability that is listed once for each colour shares its uses among them.
        let is_same = |it: &&u8| {
            let used = &self.sources[usize::from(**it)];
            used.id == source.id && used.means == source.means
        };
        plan.taken.allows(source)
            && plan.life + i32::from(source.life) <= self.life
            && (source.taps || plan.used.iter().filter(is_same).count() < source.uses.into())
    }

    fn add(&self, index: usize, plan: &mut Plan) -> Option<()> {
        let source = &self.sources[index];
        let mut taken = plan.taken;
        taken.take(source, self.idle)?;
        plan.floating.retain(|it| it.count > 0);
        let has_room = plan.floating.len() + source.gives.len() <= plan.floating.capacity();
        if !has_room || plan.used.try_push(index as u8).is_some() {
            return None;
        }
        let is_mana = matches!(source.means, Means::Tap | Means::Ability(_));
        let (is_fleeting, is_filtered) = (!is_mana || source.is_restricted, source.fee > 0);
        for batch in source.gives {
            let (kinds, count) = (batch.kinds, batch.count);
            plan.floating.push(Floating { kinds, count, is_fleeting, is_mana, is_filtered });
        }
        let fee = i32::from(source.fee);
        plan.seed += if plan.has_fee { 0 } else { fee };
        plan.has_fee |= is_filtered;
        (plan.taken, plan.generic) = (taken, plan.generic + fee);
        plan.mana_spent -= fee;
        plan.life += i32::from(source.life);
        Some(())
    }

    fn pay_pips(&mut self, pips: &[Colors], plan: &Plan) -> Option<Plan> {
        let Some((&pip, rest)) = pips.split_first() else { return self.pay_generic(plan) };
        let fits = |it: &Floating| it.count > 0 && it.kinds.intersects(pip);
        for index in (0..plan.floating.len()).filter(|index| fits(&plan.floating[*index])) {
            let mut next = *plan;
            next.spend(index, 1, pip);
            if let Some(paid) = self.pay_pips(rest, &next) {
                return Some(paid);
            }
        }
        let sources = self.sources;
        let mut tried: ArrayVec<&Source, 16> = ArrayVec::new();
        for (index, source) in sources.iter().enumerate() {
            if !source.kinds().intersects(pip) || !self.is_available(index, plan) {
                continue;
            }
            if tried.iter().any(|it| self.are_alike(it, source)) {
                continue;
            }
            _ = tried.try_push(source);
            self.tries = self.tries.checked_sub(1)?;
            let mut next = *plan;
            if self.add(index, &mut next).is_none() {
                continue;
            }
            // The least flexible of its mana pays.
            let new = next.floating.len() - source.gives.len()..next.floating.len();
            let options = new.filter(|index| fits(&next.floating[*index]));
            let Some(best) =
                options.min_by_key(|index| next.floating[*index].kinds.bits().count_ones())
            else {
                continue;
            };
            next.spend(best, 1, pip);
            if let Some(paid) = self.pay_pips(rest, &next) {
                return Some(paid);
            }
        }
        let life = plan.life + PHYREXIAN_LIFE;
        (pip.contains(Colors::LIFE) && life <= self.life)
            .then(|| self.pay_pips(rest, &Plan { life, ..*plan }))?
    }

    /// Whether the one would fail wherever the other did.
    fn are_alike(&self, one: &Source, other: &Source) -> bool {
        let ways = |id| self.sources.iter().filter(|it| it.id == id || it.helpers.has(id)).count();
        (one.gives, one.fee, one.needs, one.life)
            == (other.gives, other.fee, other.needs, other.life)
            && ways(one.id) == ways(other.id)
    }

    fn pay_generic(&self, plan: &Plan) -> Option<Plan> {
        let mut plan = *plan;
        plan.drain();
        if plan.generic == 0 {
            return Some(plan);
        }
        self.fill(plan, false).or_else(|| self.fill(plan, true))
    }

    /// Takes sources by preference, or with `by_size` the largest first.
    fn fill(&self, mut plan: Plan, by_size: bool) -> Option<Plan> {
        let mut barred = 0_u128;
        while plan.generic > 0 {
            let net =
                |index: usize| self.sources[index].total() - i32::from(self.sources[index].fee);
            let must_seed = plan.generic == plan.seed;
            let can_seed =
                |it: &Source| it.fee == 0 && matches!(it.means, Means::Tap | Means::Ability(_));
            let mut useful = (0..self.sources.len()).filter(|&index| {
                barred >> index & 1 == 0
                    && net(index) > 0
                    && (!must_seed || can_seed(&self.sources[index]))
                    && self.is_available(index, &plan)
            });
            let index = if by_size {
                useful.min_by_key(|&index| (-net(index), self.sources[index].needs))?
            } else {
                // One that wastes nothing is better than the first, if it is no dearer in kind.
                let first = useful.next()?;
                let is_as_good = |index: &usize| {
                    self.sources[*index].rank / CLASS == self.sources[first].rank / CLASS
                };
                let exact = useful.take_while(is_as_good).find(|&index| net(index) <= plan.generic);
                exact.filter(|_| net(first) > plan.generic).unwrap_or(first)
            };
            if self.add(index, &mut plan).is_none() {
                barred |= 1 << index;
            }
            plan.drain();
        }
        Some(plan)
    }
}

/// Ranks within one multiple of this differ only in which colours they keep.
pub const CLASS: u16 = 1_000;
