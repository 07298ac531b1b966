//! Whether a cost can be paid, and what must be set aside for it.

use deckpilot_cards::{Effect, Pick, Selector, Stat, Zones};

use super::selectors::Past;
use crate::pool::{Cost, is_choice, operand};
use crate::set::{Id, Set};
use crate::state::{Bill, Context, Position};

impl<'p> Position<'p> {
    /// Whether the first step of an effect can be done in full, on top of the bill.
    pub(crate) fn can_begin(&mut self, effect: &Effect, cx: &Context, bill: &Bill) -> bool {
        let is_payment = |it: &&Effect| matches!(it, Effect::Pay(_) | Effect::PayLife(_));
        let mut bill = bill.clone();
        let steps = match effect {
            Effect::Sequence(steps) => &steps[..],
            Effect::Cast(cards, name, cost) => return self.could_cast_now(cards, *name, cost, cx),
            _ => std::slice::from_ref(effect),
        };
        let Some((first, rest)) = steps.split_first() else { return true };
        if matches!(first, Effect::Sequence(_) | Effect::Cast(..)) {
            return self.can_begin(first, cx, &bill);
        }
        self.set_aside(first, cx, &mut bill)
            && rest.iter().take_while(is_payment).all(|it| self.set_aside(it, cx, &mut bill))
            && self.can_pay(&bill)
    }

    /// Sets aside what the parts need, but for a first choice that the player is about to make.
    pub(crate) fn set_aside_parts(
        &self,
        cost: &Cost,
        cx: &Context,
        bill: &mut Bill,
        skips_choice: bool,
    ) -> bool {
        let (choices, fixed) = cost.parts.split_at(cost.parts.partition_point(is_choice));
        // What is fixed goes first, so that a choice is made of what is left.
        let mut parts = fixed.iter().chain(choices.iter().skip(skips_choice.into()));
        parts.all(|part| self.set_aside(part, cx, bill))
    }

    fn set_aside(&self, part: &Effect, cx: &Context, bill: &mut Bill) -> bool {
        let (source, board) = (cx.source, &self.game.board);
        match part {
            Effect::Sequence(parts) => parts.iter().all(|part| self.set_aside(part, cx, bill)),
            Effect::Pay(mana) => {
                bill.add(mana, 1, cx.x);
                true
            }
            Effect::Repeat(times, inner) => {
                let times = self.amount(times, cx).min(crate::limits::REPEATS);
                (0..times).all(|_| self.set_aside(inner, cx, bill))
            }
            Effect::PayLife(amount) => {
                bill.life += self.amount(amount, cx).max(0);
                bill.life == 0 || bill.life <= self.life(cx.actor)
            }
            Effect::TapSymbol | Effect::UntapSymbol => {
                bill.reserve(Set::of(source), true);
                self[source].zone == Zones::BATTLEFIELD
                    && board.tapped.has(source) == matches!(part, Effect::UntapSymbol)
                    && !self.is_summoning_sick(source)
            }
            Effect::OneOf(_, branches) => branches.iter().any(|branch| {
                let mut trial = bill.clone();
                let can = self.set_aside(branch, cx, &mut trial) && self.can_pay(&trial);
                if can {
                    *bill = trial;
                }
                can
            }),
            _ => match operand(part) {
                None => true,
                Some(Selector::Choose(pick)) => self.set_aside_pick(part, pick, cx, bill),
                Some(Selector::Top(players, count)) => {
                    let count = self.amount(count, cx).max(0) as usize;
                    let is_spent = matches!(part, Effect::Move(..));
                    let has_enough = |player| self.player(player).library.len() >= count;
                    !is_spent || self.players(players, cx).all(has_enough)
                }
                Some(Selector::All(_) | Selector::Until(..)) => true,
                Some(things) => self.set_aside_things(part, self.present(things, cx), cx, bill),
            },
        }
    }

    fn set_aside_things(&self, part: &Effect, things: Set, cx: &Context, bill: &mut Bill) -> bool {
        let is_fit = |id: Id| match part {
            Effect::Sacrifice(_) => self.controlled(cx.actor).has(id),
            Effect::Discard(_) => self[id].zone == Zones::HAND,
            Effect::RemoveCounters(_, kind, count) => {
                let stat = kind.map_or(Stat::AllCounters, Stat::Counters);
                let is_all = *count == deckpilot_cards::Amount::ANY;
                is_all || self.stat(stat, id, cx, Past::NONE) >= self.amount(count, cx)
            }
            Effect::Tap(_) => !self.game.board.tapped.has(id),
            Effect::Untap(_) => self.game.board.tapped.has(id),
            _ => true,
        };
        bill.reserve(things, matches!(part, Effect::Tap(_)));
        // "You may tap target creature" can be taken for one that is tapped. A cost cannot.
        let is_aimed =
            matches!(part, Effect::Tap(Selector::Target(_)) | Effect::Untap(Selector::Target(_)));
        things.any(|id| is_aimed || is_fit(id))
    }

    /// Takes those that are least use for mana.
    fn set_aside_pick(&self, part: &Effect, pick: &Pick, cx: &Context, bill: &mut Bill) -> bool {
        let (board, taps) = (&self.game.board, matches!(part, Effect::Tap(_)));
        let Some(chooser) = self.choosers(pick, cx).next().filter(|_| !pick.up_to) else {
            return true;
        };
        let cx = Self::as_chooser(pick, chooser, cx);
        let taken = if taps { bill.stay_untapped | board.tapped } else { bill.stay_put };
        let mut among = self.group(&pick.group, &cx) - taken;
        if !taps {
            // A permanent that taps for the cost can be sacrificed to it as well.
            among |= self.group(&pick.group, &cx) & bill.stay_untapped;
        }
        let mut wanted = self.amount(&pick.count, &cx);
        let idle = (among - board.producers) | (among & board.tapped);
        let lasting = (among - idle - board.tokens).filter(|id| !self.is_spent_for_mana(id));
        let rest = among - idle - lasting;
        for id in idle.into_iter().chain(lasting).chain(rest) {
            if wanted <= 0 {
                break;
            }
            wanted -= self.weight(pick, Set::of(id), &cx);
            bill.reserve(Set::of(id), taps);
        }
        wanted <= 0
    }
}
