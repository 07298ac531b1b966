//! Quick answers about mana. They spare the payer its search in all but a few cases.

use arrayvec::ArrayVec;
use deckpilot_cards::{Colors, Keywords, ManaCost, Zones};

use crate::pool::{Has, Rules, Traits};
use crate::set::Id;
use crate::state::{Bill, Position};

/// With more kinds of symbol in a cost, the search is the quicker.
const SYMBOL_KINDS: usize = 3;
/// A card in hand counts for this many in the library.
const WEIGHT_OF_THE_HAND: f32 = 5.0;

/// No less than the mana that a player could get.
#[derive(Clone, Copy)]
pub struct Purse {
    most: i32,
    kinds: Colors,
}

impl Purse {
    /// False only if it cannot. With `may_be_cheaper`, the generic mana does not count.
    #[inline]
    pub fn might_pay(self, cost: &ManaCost, may_be_cheaper: bool) -> bool {
        let mut needed = if may_be_cheaper { 0 } else { cost.generic.into() };
        for pip in cost.pips.iter().filter(|pip| !pip.contains(Colors::LIFE)) {
            if !pip.intersects(self.kinds) {
                return false;
            }
            needed += 1;
        }
        needed <= self.most
    }
}

/// Each kind of mana, in the order of a player's pool.
pub fn mana_kinds() -> impl Iterator<Item = Colors> {
    (0..6).map(|index| Colors::from_bits_retain(1 << index))
}

impl Position<'_> {
    /// The player's cards of this colour that are still to be played, for each source of it that
    /// they have or may draw.
    pub fn want_of(&self, player: Id, color: Colors) -> f32 {
        let count = |zones, kinds: fn(&Traits) -> Colors| {
            let has_it = |id: Id| kinds(&self.pool[self[id].card].traits).intersects(color);
            self.cards(player, zones).filter(has_it).len() as f32
        };
        let [in_hand, to_draw] = [Zones::HAND, Zones::LIBRARY].map(|it| count(it, |it| it.colors));
        let anywhere = Zones::HAND | Zones::LIBRARY | Zones::BATTLEFIELD;
        (WEIGHT_OF_THE_HAND * in_hand + to_draw)
            / (1.0 + count(anywhere, |it| it.basics | it.plain_mana))
    }

    /// What it makes by just tapping, if it can tap.
    #[inline]
    pub(crate) fn plain_mana(&self, id: Id) -> Colors {
        let traits = &self[id].traits;
        let is_ready = !self.is_summoning_sick(id) && !traits.has_keyword(Keywords::CANT_ACTIVATE);
        if is_ready { traits.basics | traits.plain_mana } else { Colors::empty() }
    }

    pub(crate) fn purse(&self, player: Id) -> Purse {
        let board = &self.game.board;
        let mut purse = Purse { most: 0, kinds: Colors::empty() };
        let mut add = |most: i32, kinds| {
            purse.most += most;
            purse.kinds |= kinds;
        };
        if self.player(player).mana != [0; 6] {
            let floating = mana_kinds().zip(self.player(player).mana).filter(|it| it.1 > 0);
            floating.for_each(|(kind, count)| add(count.into(), kind));
        }
        let own = board.producers & self.controlled(player);
        let away = board.afield & self.cards(player, Zones::HAND | Zones::GRAVEYARD);
        for id in own {
            let is_tapped = board.tapped.has(id);
            if !is_tapped {
                let kinds = self.plain_mana(id);
                add((!kinds.is_empty()).into(), kinds);
            }
            if self[id].traits.has.contains(Has::MANA) {
                let abilities = self.abilities(id).filter_map(|it| self.activated(Some(it)));
                let usable = abilities.filter(|it| !(is_tapped && it.cost.taps_source));
                usable.for_each(|it| add(it.most_mana, it.mana_kinds));
            }
        }
        let has_more = board.rules.contains(Rules::EXTRA_MANA) && !(own - board.tapped).is_empty();
        if has_more || away.any(|id| !self.pool[self[id].card].mana_in.is_empty()) {
            add(crate::limits::AMOUNT, Colors::ANY_MANA);
        }
        purse
    }

    /// True only if it can be paid, by floating mana and sources that just tap for one. It is so
    /// if every set of the symbols has enough sources that can pay one of them.
    pub(crate) fn is_plainly_payable(&self, bill: &Bill) -> bool {
        let mut symbols: ArrayVec<(Colors, i32), SYMBOL_KINDS> = ArrayVec::new();
        for pip in &bill.mana.pips {
            if let Some((_, count)) = symbols.iter_mut().find(|(known, _)| known == pip) {
                *count += 1;
            } else if symbols.try_push((*pip, 1)).is_err() {
                return false;
            }
        }
        // By the set of the symbols that they can pay.
        let mut supply = [0; 1 << SYMBOL_KINDS];
        let mut add = |kinds: Colors, count: i32| {
            let payable = symbols.iter().enumerate().filter(|(_, it)| it.0.intersects(kinds));
            supply[payable.map(|(index, _)| 1 << index).sum::<usize>()] += count;
        };
        let board = &self.game.board;
        let busy = board.tapped | board.entering | bill.stay_untapped;
        for id in (board.producers & self.controlled(bill.payer)) - busy {
            let kinds = self.plain_mana(id);
            add(kinds, (!kinds.is_empty()).into());
        }
        if self.player(bill.payer).mana != [0; 6] {
            mana_kinds().zip(self.player(bill.payer).mana).for_each(|it| add(it.0, it.1.into()));
        }
        let is_covered = |set: usize| {
            let needed = symbols.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1);
            let able = supply.iter().enumerate().filter(|(payable, _)| payable & set != 0);
            needed.map(|(_, it)| it.1).sum::<i32>() <= able.map(|(_, count)| count).sum()
        };
        supply.iter().sum::<i32>() >= bill.mana.value() && (1..1 << symbols.len()).all(is_covered)
    }
}
