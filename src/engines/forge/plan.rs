//! Which sources pay for a cost: a search over the coloured symbols, and then the cheapest sources
//! for the rest.

use std::cmp::Reverse;

use super::cost::{Colors, Cost, Symbol};
use super::purse::{Purse, Source};

/// The search gives up after trying this many ways to pay a symbol.
const MOST_TRIES: usize = 2000;

/// In the order in which to use them. `None` if the purse falls short.
pub fn sources_for<'a>(purse: &'a Purse, cost: &Cost) -> Option<Vec<&'a Source>> {
    let mut by_preference: Vec<&Source> = purse.sources.iter().collect();
    by_preference.sort_by_cached_key(|it| (it.loss, scarcity(purse, it), it.mana.len()));
    let mut search = Search { purse, by_preference, tries_left: MOST_TRIES };
    let draft = Draft { used: Vec::new(), floating: purse.pool.clone(), generic: cost.generic };
    search.pay_symbols(&cost.colored, draft)
}

pub fn covers(purse: &Purse, cost: &Cost) -> bool {
    sources_for(purse, cost).is_some()
}

/// How much the rest of the hand would miss the colours of this source's card.
fn scarcity(purse: &Purse, source: &Source) -> usize {
    let makes = |source: &Source, color: Colors| {
        source.price == 0 && source.mana.iter().any(|mana| mana & color != 0)
    };
    let of_color = |color: Colors| {
        let makers: Vec<&Source> = purse.sources.iter().filter(|it| makes(it, color)).collect();
        let is_a_maker = makers.iter().any(|maker| maker.card == source.card);
        let worth = if purse.wanted & color != 0 { 1 + 100 / makers.len().max(1) } else { 1 };
        if is_a_maker { worth } else { 0 }
    };
    (0..5).map(|index| of_color(1 << index)).sum()
}

/// A payment in the making.
#[derive(Clone)]
struct Draft<'a> {
    used: Vec<&'a Source>,
    /// Mana that is made and not yet spent.
    floating: Vec<Colors>,
    /// What is due beside the coloured symbols.
    generic: usize,
}

impl<'a> Draft<'a> {
    fn may_use(&self, source: &Source, purse: &Purse) -> bool {
        let tapped: usize = self.used.iter().map(|used| used.creatures_tapped).sum();
        self.used.iter().all(|used| used.card != source.card)
            && tapped + source.creatures_tapped <= purse.untapped_creatures
    }

    fn add(&mut self, source: &'a Source) {
        self.used.push(source);
        self.floating.extend(&source.mana);
        self.generic += source.price;
    }

    /// Spends the floating mana that fits this symbol and the fewest others.
    fn spend(mut self, symbol: Symbol) -> Option<Self> {
        let fitting = (0..self.floating.len()).filter(|&it| self.floating[it] & symbol.colors != 0);
        let index = fitting.min_by_key(|&index| self.floating[index].count_ones())?;
        self.floating.swap_remove(index);
        Some(self)
    }
}

struct Search<'a> {
    purse: &'a Purse,
    by_preference: Vec<&'a Source>,
    tries_left: usize,
}

impl<'a> Search<'a> {
    fn pay_symbols(&mut self, symbols: &[Symbol], draft: Draft<'a>) -> Option<Vec<&'a Source>> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        let Some((&symbol, rest)) = symbols.split_first() else {
            let mut by_yield = self.by_preference.clone();
            by_yield.sort_by_key(|it| Reverse(it.mana.len().saturating_sub(it.price)));
            let cheaply = self.pay_generic(draft.clone(), &self.by_preference);
            return cheaply.or_else(|| self.pay_generic(draft, &by_yield));
        };
        let ways = self.ways_to_pay(symbol, &draft);
        ways.into_iter().find_map(|draft| self.pay_symbols(rest, draft))
    }

    fn ways_to_pay(&self, symbol: Symbol, draft: &Draft<'a>) -> Vec<Draft<'a>> {
        let mut ways = Vec::from_iter(draft.clone().spend(symbol));
        let mut fitting: Vec<&Source> = self.by_preference.clone();
        fitting.retain(|it| it.mana.iter().any(|mana| mana & symbol.colors != 0));
        fitting.retain(|source| draft.may_use(source, self.purse));
        fitting.dedup_by(|one, other| self.are_alike(one, other));
        for source in fitting {
            let mut draft = draft.clone();
            draft.add(source);
            ways.extend(draft.spend(symbol));
        }
        let as_generic = |amount| Draft { generic: draft.generic + amount, ..draft.clone() };
        ways.extend(symbol.or_generic.map(as_generic));
        ways
    }

    /// Such as two Islands, of which only one needs trying.
    fn are_alike(&self, one: &Source, other: &Source) -> bool {
        let ways_of = |card: &str| {
            let ways = self.purse.sources.iter().filter(|source| source.card == card);
            ways.map(|way| (&way.mana, way.price, way.creatures_tapped)).collect::<Vec<_>>()
        };
        one.mana == other.mana && ways_of(&one.card) == ways_of(&other.card)
    }

    fn pay_generic(&self, mut draft: Draft<'a>, order: &[&'a Source]) -> Option<Vec<&'a Source>> {
        let for_symbols = draft.used.len();
        for source in order.iter().filter(|it| !it.is_life() && it.mana.len() > it.price) {
            if draft.floating.len() < draft.generic && draft.may_use(source, self.purse) {
                draft.add(source);
            }
        }
        // A large source that came last may make earlier ones needless.
        let mut surplus = draft.floating.len().checked_sub(draft.generic)?;
        let mut plan = draft.used.split_off(for_symbols);
        plan.reverse();
        plan.retain(|source| {
            let left = surplus.checked_sub(source.mana.len() - source.price);
            surplus = left.unwrap_or(surplus);
            left.is_none()
        });
        plan.reverse();
        // A source with a price takes any mana in the pool, so it comes after the mana that is
        // meant for it, and before the coloured. A guess is tested while other ways are open.
        let (priced, plain): (Vec<_>, Vec<_>) = draft.used.into_iter().partition(|it| it.price > 0);
        plan.sort_by_key(|source| source.price > 0);
        plan.extend(priced.into_iter().chain(plain));
        plan.sort_by_key(|source| !source.is_a_guess());
        Some(plan)
    }
}
