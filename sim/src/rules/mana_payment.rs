//! Pays mana for a player, keeping what the rest of the hand needs.

use arrayvec::ArrayVec;
use deckpilot_cards::{Colors, Mana, Selector, Types, Zones};

use super::mana_plan::{self, CLASS, Plan, Taken, idle_helpers};
use super::mana_sources::{Means, Source, Sources};
use super::purse::mana_kinds;
use super::zones::Trip;
use crate::limits::Overflow;
use crate::pool::Has;
use crate::set::{Id, Set};
use crate::state::{Asking, Bill, Entry, Frame, Move, Position, Task};

/// For each kind of mana, how much the hand wants it.
type Needs = [u16; 6];

fn index_of(kind: Colors) -> usize {
    kind.bits().trailing_zeros() as usize
}

fn need_of(kinds: Colors, needs: &Needs) -> u16 {
    mana_kinds().zip(needs).filter(|(kind, _)| kinds.contains(*kind)).map(|(_, need)| need).sum()
}

impl<'p> Position<'p> {
    pub(crate) fn can_pay(&self, bill: &Bill) -> bool {
        bill.mana.value() == 0 || self.is_plainly_payable(bill) || {
            let mut sources = Sources::new();
            self.find_sources(bill, &mut sources);
            self.can_pay_from(bill, &sources)
        }
    }

    pub(crate) fn can_pay_from(&self, bill: &Bill, sources: &[Source]) -> bool {
        let floating: i32 = self.player(bill.payer).mana.into_iter().map(i32::from).sum();
        let most = |it: &Source| (it.total() - i32::from(it.fee)).max(0) * i32::from(it.uses);
        let by_life = bill.mana.pips.iter().filter(|pip| pip.contains(Colors::LIFE)).count() as i32;
        floating + sources.iter().map(most).sum::<i32>() + by_life >= bill.mana.value()
            && self.plan(bill, sources, &Needs::default()).is_some()
    }

    fn plan(&self, bill: &Bill, sources: &[Source], needs: &Needs) -> Option<Plan> {
        let floating = mana_kinds().zip(self.player(bill.payer).mana);
        let mut pool: ArrayVec<_, 6> = floating.filter(|(_, count)| *count > 0).collect();
        pool.sort_by_key(|(kind, _)| (*kind != Colors::COLORLESS, needs[index_of(*kind)]));
        mana_plan::plan(bill, sources, &pool, self.life(bill.payer))
    }

    /// A colour counts for more where fewer sources make it.
    fn needs(&self, player: Id, sources: &[Source]) -> Needs {
        let (mut pips, mut supply) = ([0; 6], [0; 6]);
        let count = |counts: &mut Needs, kinds: Colors| {
            mana_kinds().zip(counts).for_each(|(kind, it)| *it += u16::from(kinds.contains(kind)));
        };
        for id in self.cards(player, Zones::HAND) {
            let cost = &self.pool[self[id].card].printed.cost;
            cost.iter().flat_map(|cost| &cost.pips).for_each(|pip| count(&mut pips, *pip));
        }
        sources.iter().for_each(|source| count(&mut supply, source.kinds()));
        std::array::from_fn(|kind| {
            (40 * pips[kind].min(3) / supply[kind].max(1)) + u16::from(kind < 5)
        })
    }

    fn rank(&self, source: &Source, needs: &Needs) -> u16 {
        let traits = &self[source.id].traits;
        let class = match source.means {
            // A card that can still be played from the graveyard is kept for that.
            Means::Delve if self.game.board.afield.has(source.id) => 4,
            Means::Delve => 0,
            Means::Improvise
                if !traits.has.contains(Has::PLAY) && !self.game.board.producers.has(source.id) =>
            {
                0
            }
            _ if source.is_spent => 8,
            _ if source.life > 0 => 7,
            _ if source.needs > 0 => 6,
            _ if source.fee > 0 => 5,
            _ if traits.is(Types::CREATURE) => 3,
            Means::Ability(ability)
                if self.activated(Some(ability)).is_some_and(|it| it.has_side_effect) =>
            {
                2
            }
            _ => 1,
        };
        let has_other_use = source.means != Means::Delve && traits.has.contains(Has::PLAY);
        class * CLASS + need_of(source.kinds(), needs) + 50 * u16::from(has_other_use)
    }

    /// Pays the mana of the frame's bill, which has been found affordable.
    pub(crate) fn pay_due(&mut self, frame: &mut Frame<'p>) {
        if frame.bill.mana.value() == 0 || frame.task == Task::Planned {
            return;
        }
        let bill = Bill { payer: frame.cx.actor, ..frame.bill.clone() };
        frame.bill.mana = Default::default();
        let mut sources = Sources::new();
        self.find_sources(&bill, &mut sources);
        let needs = self.needs(bill.payer, &sources);
        sources.iter_mut().for_each(|source| source.rank = self.rank(source, &needs));
        // Which lands stay untapped is part of what an assembly is measured by.
        let age = |it: &Source| self.game.settings.assembly.map(|_| self[it.id].since);
        sources.sort_by_key(|source| (source.rank, age(source)));
        let mut plan = self.plan(&self.most_colorful(&bill, &sources), &sources, &needs);
        if plan.is_none() {
            // The search is not complete, so it is repeated just as it was when it succeeded.
            sources.clear();
            self.find_sources(&bill, &mut sources);
            plan = self.plan(&bill, &sources, &Needs::default());
        }
        frame.cx.did = plan.is_some();
        let Some(plan) = plan else {
            self.game.overflow.extend((frame.task != Task::Resolve).then_some(Overflow::COST));
            return;
        };
        frame.spent.amount += plan.mana_spent;
        frame.spent.colors |= plan.colors_spent;
        self.carry_out(&plan, &bill, &sources, &needs);
    }

    /// For a spell that counts its colours, generic mana is paid in as many as can be.
    fn most_colorful(&self, bill: &Bill, sources: &[Source]) -> Bill {
        let mut bill = bill.clone();
        if bill.spell.is_some() && self.pool[self[bill.spell].face].counts_colors_spent {
            for color in Colors::FIVE - bill.mana.colors() {
                let mut trial = bill.clone();
                trial.adjust(-1);
                trial.add_pip(color);
                if bill.mana.generic > 0 && self.plan(&trial, sources, &Needs::default()).is_some()
                {
                    bill = trial;
                }
            }
        }
        bill
    }

    fn carry_out(&mut self, plan: &Plan, bill: &Bill, sources: &[Source], needs: &Needs) {
        let (mut taken, idle) = (Taken::of(bill), idle_helpers(sources));
        let (mut tapped, mut delved, mut life) = (Set::EMPTY, Set::EMPTY, plan.life);
        let mut abilities: ArrayVec<_, 96> = ArrayVec::new();
        for source in plan.used.iter().map(|index| &sources[usize::from(*index)]) {
            let helpers = taken.take(source, idle).unwrap_or_default();
            life -= i32::from(source.life);
            match source.means {
                Means::Delve => delved.insert(source.id),
                Means::Ability(ability) => abilities.push((source, ability, helpers)),
                _ => tapped.insert(source.id),
            }
        }
        self.tap(tapped);
        self.move_all(delved, &Trip::to(Zones::EXILE), &[]);
        // What is given up goes last, in case it has another part to play.
        abilities.sort_by_key(|(source, ..)| source.is_spent);
        for (source, ability, helpers) in abilities {
            let Some(data) = self.activated(Some(ability)) else { continue };
            let entry = Entry { ability: Some(ability), ..self.entry_of(source.id) };
            let mut frame = Frame::new(entry, Task::Planned, &data.cost.program);
            frame.picking.all = helpers;
            self.spend(source.id, data.limit);
            self.run(&mut frame);
            if data.has_side_effect {
                (frame.program, frame.at) = (&data.script.program, 0);
                self.run(&mut frame);
            }
        }
        self.lose_life(bill.payer, life);
        let mut pool = [0_u8; 6];
        for left in plan.floating.iter().filter(|it| !it.is_fleeting) {
            if let Some(kind) = left.kinds.iter().map(index_of).max_by_key(|kind| needs[*kind]) {
                pool[kind] = pool[kind].saturating_add(left.count);
            }
        }
        self.player_mut(bill.payer).mana = pool;
    }

    pub(crate) fn ask_color(&mut self, player: Id, among: Colors) -> Option<Colors> {
        let offer = |game: &mut Self| game.options.extend(among.iter().map(Move::Color));
        let answer = self.ask(player, Asking::Color, offer)?;
        Some(if let Move::Color(color) = answer { color } else { Colors::empty() })
    }

    /// For an effect. What the payer's own abilities add is already in its plan.
    pub(crate) fn add_mana(
        &mut self,
        player: &Selector,
        mana: &Mana,
        frame: &mut Frame<'p>,
    ) -> Option<()> {
        let batch = self.batch(mana, &frame.cx);
        let player = self.players(player, &frame.cx).next().filter(|_| frame.task != Task::Planned);
        while let Some(player) = player
            && frame.added < batch.count.into()
        {
            let kind = index_of(self.ask_color(player, batch.kinds)?);
            let count = if mana.mixed { 1 } else { batch.count };
            let pool = &mut self.player_mut(player).mana[kind];
            *pool = pool.saturating_add(count);
            frame.added += i32::from(count);
        }
        frame.added = 0;
        Some(())
    }
}
