//! Choices of things that are not targets. They grow a thing at a time.

use deckpilot_cards::{Pick, Selector, WayName};
use rand::RngExt;

use super::mana_sources::Sources;
use super::selectors::Past;
use crate::limits::Overflow;
use crate::pool::Purpose;
use crate::set::{Id, Set};
use crate::state::{Asking, Bill, Context, Frame, Picking, Position, Task};

impl<'p> Position<'p> {
    /// Who picks, in order.
    pub(crate) fn choosers(&self, pick: &Pick, cx: &Context) -> impl Iterator<Item = Id> + use<> {
        let all = pick.by.as_ref().map_or(Set::of(cx.actor), |by| self.select(by, cx));
        let active = self.game.turn.active;
        [active, active.opponent()].into_iter().filter(move |id| all.has(*id))
    }

    pub(crate) fn as_chooser(pick: &Pick, chooser: Id, cx: &Context) -> Context {
        let is_bound_by_loop = pick.by.is_none() && cx.each.is_some();
        Context { each: if is_bound_by_loop { cx.each } else { chooser }, ..*cx }
    }

    /// How much these count towards the pick.
    pub(crate) fn weight(&self, pick: &Pick, things: Set, cx: &Context) -> i32 {
        match pick.total {
            Some(stat) => {
                things.into_iter().map(|id| self.stat(stat, id, cx, Past::NONE).max(0)).sum()
            }
            None => things.len() as i32,
        }
    }

    pub(crate) fn pick(
        &mut self,
        pick: &Pick,
        purpose: Purpose,
        is_ordered: bool,
        frame: &mut Frame<'p>,
    ) -> Option<()> {
        if frame.picking.all.is_empty() {
            frame.picking.order.clear();
        }
        // The payer has made the choice of a mana ability that it uses.
        while frame.task != Task::Planned
            && let Some(chooser) = self.choosers(pick, &frame.cx).nth(frame.picking.finished.into())
        {
            let Some(id) = self.pick_one(pick, purpose, is_ordered, chooser, frame)? else {
                frame.picking.own = Set::EMPTY;
                frame.picking.finished += 1;
                continue;
            };
            frame.picking.all.insert(id);
            frame.picking.own.insert(id);
            frame.picking.order.try_push(id);
        }
        let Picking { all, order, .. } = frame.picking;
        frame.picking = Picking { order, ..Picking::default() };
        frame.cx.memory.them = all;
        if matches!(frame.task, Task::Pay(_)) {
            frame.bill = self.bill_with(all, purpose, frame);
        }
        Some(())
    }

    /// `Some(None)` when this chooser has finished.
    fn pick_one(
        &mut self,
        pick: &Pick,
        purpose: Purpose,
        is_ordered: bool,
        chooser: Id,
        frame: &Frame<'p>,
    ) -> Option<Option<Id>> {
        let cx = Self::as_chooser(pick, chooser, &frame.cx);
        let wanted = self.amount(&pick.count, &cx) - self.weight(pick, frame.picking.own, &cx);
        if wanted <= 0 {
            return Some(None);
        }
        let mut among = self.group(&pick.group, &cx) - frame.picking.all;
        let is_cost = matches!(frame.task, Task::Pay(_));
        if is_cost && frame.bill.mana.value() > 0 {
            among = self.affordable_picks(among, purpose, frame);
        }
        let size = among.len();
        if size == 0 {
            self.game.overflow.extend((is_cost && !pick.up_to).then_some(Overflow::COST));
            return Some(None);
        }
        if pick.at_random {
            self.game.chance_mattered |= size > 1;
            return Some(among.into_iter().nth(self.random.random_range(0..size)));
        }
        let is_forced = !pick.up_to && !is_ordered && pick.total.is_none() && size as i32 <= wanted;
        if is_forced && !self.game.settings.asks_forced {
            return Some(among.first());
        }
        self.ask_pick(chooser, Asking::Pick(purpose), among, pick.up_to)
    }

    /// Those that leave enough to pay the mana with.
    fn affordable_picks(&self, among: Set, purpose: Purpose, frame: &Frame<'p>) -> Set {
        let (board, is_emerge) = (&self.game.board, frame.casting.name == WayName::Emerge);
        let mut sources = Sources::new();
        self.find_sources(&frame.bill, &mut sources);
        let involved =
            sources.iter().fold(board.producers, |all, it| all | Set::of(it.id) | it.helpers);
        let doubtful = if is_emerge { among } else { among & involved };
        let costly = doubtful.filter(|id| {
            let bill = self.bill_with(frame.picking.all | Set::of(id), purpose, frame);
            !self.is_plainly_payable(&bill) && !self.can_pay_from(&bill, &sources)
        });
        among - costly
    }

    /// The frame's bill, once these are picked for a cost.
    fn bill_with(&self, picked: Set, purpose: Purpose, frame: &Frame<'p>) -> Bill {
        let mut bill = frame.bill.clone();
        bill.reserve(picked, purpose == Purpose::Tap);
        if frame.casting.name == WayName::Emerge {
            bill.adjust(-picked.into_iter().map(|id| self.mana_value(id)).sum::<i32>());
        }
        bill
    }

    /// Asks for the order of cards that go on top of a library.
    pub(crate) fn order(&mut self, cards: &Selector, frame: &mut Frame<'p>) -> Option<()> {
        let picking = &mut frame.picking;
        if picking.all.is_empty() {
            picking.order.clear();
        }
        let cards = self.present(cards, &frame.cx);
        while picking.order.len() < picking.order.capacity()
            && let Some(id) =
                self.ask_pick(frame.cx.actor, Asking::Order, cards - picking.all, false)?
        {
            picking.all.insert(id);
            picking.order.push(id);
        }
        picking.all = Set::EMPTY;
        Some(())
    }
}
