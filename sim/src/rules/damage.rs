//! Damage and life.

use deckpilot_cards::{Counter, DamageKind, Event, Filter, Keywords, Rule, Tally, Types, Zones};

use super::permanents::with_amount;
use super::selectors::Past;
use crate::limits::{self, Overflow, clamp};
use crate::pool::Rules;
use crate::set::Id;
use crate::state::{Context, Detail, Happening, Position, Status};

#[derive(Clone, Copy)]
pub struct Hit {
    pub source: Id,
    pub past: Past,
    pub to: Id,
    pub amount: i32,
    pub is_combat: bool,
}

impl Position<'_> {
    /// Gives what was dealt. The caller adds up one source's hits for `link_life`.
    pub(crate) fn deal_damage(&mut self, hit: Hit) -> i32 {
        let Hit { source, to, .. } = hit;
        let can_be_hit = to.is_player()
            || (self[to].zone == Zones::BATTLEFIELD
                && self[to].traits.is(Types::CREATURE | Types::PLANESWALKER));
        let amount = if can_be_hit && hit.amount > 0 { self.after_replacements(hit) } else { 0 };
        if amount <= 0 {
            return 0;
        }
        let keywords = self.traits(source, hit.past).keywords;
        if to.is_player() {
            self.hit_player(Hit { amount, ..hit }, keywords);
        } else {
            self.hit_permanent(Hit { amount, ..hit }, keywords);
        }
        self[to].status |= Status::DAMAGED;
        self.game.board.is_unsettled = true;
        let detail = if hit.is_combat { Detail::Combat } else { Detail::None };
        let damaged =
            Happening { other: source, amount, detail, ..self.happening(Event::Damaged, to) };
        self.raise(Happening { event: Event::Damages, subject: source, other: to, ..damaged });
        self.raise(damaged);
        amount
    }

    fn hit_player(&mut self, hit: Hit, keywords: Keywords) {
        self.count(hit.to, Tally::DamageTaken, hit.amount);
        let mut poison = 0;
        if keywords.contains(Keywords::INFECT) {
            poison = hit.amount;
        } else {
            self.lose_life(hit.to, hit.amount);
        }
        if hit.is_combat {
            self.any_own_rule(hit.source, |rule, _| {
                poison += if let Rule::Toxic(count) = rule { *count } else { 0 };
                false
            });
        }
        self.add_counters(hit.to, Counter::POISON, poison);
    }

    fn hit_permanent(&mut self, Hit { source, to, amount, .. }: Hit, keywords: Keywords) {
        if self[to].traits.is(Types::PLANESWALKER) {
            self.remove_counters(to, Counter::LOYALTY, amount);
        }
        if !self[to].traits.is(Types::CREATURE) {
            return;
        }
        let is_deadly = keywords.contains(Keywords::DEATHTOUCH);
        let mut marked = amount;
        if keywords.intersects(Keywords::INFECT | Keywords::WITHER) {
            self.add_counters(to, Counter::MINUS, amount);
            marked = is_deadly.into();
        }
        let object = &mut self[to];
        object.damage = clamp(i32::from(object.damage) + marked);
        if is_deadly && !object.traits.has_keyword(Keywords::INDESTRUCTIBLE) {
            object.status |= Status::DEATHTOUCHED;
        }
        if !object.damaged_by.contains(&source) {
            object.damaged_by.try_push(source);
        }
    }

    /// Changes come before prevention. The rules let the player who is hit choose the order.
    fn after_replacements(&mut self, hit: Hit) -> i32 {
        let mut amount = hit.amount;
        let applies = |game: &Self, from: &Filter, to: &Filter, kind: DamageKind, cx: &Context| {
            (kind == DamageKind::Any || (kind == DamageKind::Combat) == hit.is_combat)
                && game.fits_as_of(from, hit.source, cx, hit.past)
                && game.fits(to, hit.to, cx)
        };
        self.any_rule(Rules::CHANGE_DAMAGE, |rule, cx| {
            if let Rule::ChangeDamage(from, to, kind, changed) = rule
                && applies(self, from, to, *kind, cx)
            {
                amount = self.amount(changed, &with_amount(cx, amount));
            }
            false
        });
        let is_shielded =
            !hit.to.is_player() && self.remove_counters(hit.to, Counter::SHIELD, 1) > 0;
        if self.any_rule(Rules::NO_PREVENTION, |rule, _| *rule == Rule::NoPrevention) {
            return amount;
        }
        if is_shielded || self.is_protected(hit.to, hit.source, hit.past) {
            return 0;
        }
        if !self.game.board.rules.contains(Rules::PREVENT) {
            return amount;
        }
        let mut spent = [0; limits::ONGOING];
        self.find_rule(Rules::PREVENT, &mut |rule, cx, index| {
            if let Rule::Prevent(from, to, kind, most) = rule
                && applies(self, from, to, *kind, cx)
            {
                let used = index.map_or(0, |index| self.ongoing[index].spent.into());
                let left = most.as_ref().map_or(amount, |most| self.amount(most, cx) - used);
                let prevented = left.min(amount).max(0);
                amount -= prevented;
                index.into_iter().for_each(|index| spent[index] = prevented);
            }
            amount <= 0
        });
        for (ongoing, more) in self.ongoing.iter_mut().zip(spent) {
            ongoing.spent = clamp(i32::from(ongoing.spent) + more);
        }
        amount
    }

    /// Lifelink, for all that a source has dealt at once.
    pub(crate) fn link_life(&mut self, source: Id, past: Past, dealt: i32) {
        if self.traits(source, past).has_keyword(Keywords::LIFELINK) {
            self.gain_life(self.controller(source, past), dealt);
        }
    }

    /// Gives how much was gained.
    pub(crate) fn gain_life(&mut self, player: Id, mut amount: i32) -> i32 {
        let is_barred = amount <= 0
            || self.any_rule(
                Rules::CANT_GAIN_LIFE | Rules::CHANGE_LIFE_GAIN,
                |rule, cx| match rule {
                    Rule::CantGainLife(players) => self.select(players, cx).has(player),
                    Rule::ChangeLifeGain(changed) if cx.you == player => {
                        amount = self.amount(changed, &with_amount(cx, amount));
                        false
                    }
                    _ => false,
                },
            );
        if is_barred || amount <= 0 {
            return 0;
        }
        self.change_life(player, amount, Tally::LifeGained, Event::GainsLife);
        amount
    }

    pub(crate) fn lose_life(&mut self, player: Id, amount: i32) -> i32 {
        if amount > 0 {
            self.change_life(player, -amount, Tally::LifeLost, Event::LosesLife);
        }
        amount.max(0)
    }

    fn change_life(&mut self, player: Id, change: i32, tally: Tally, event: Event) {
        let life = self.life(player) + change;
        self.player_mut(player).life = clamp(life).into();
        if life.abs() > limits::AMOUNT {
            self.game.overflow |= Overflow::AMOUNT;
        }
        self.count(player, tally, change.abs());
        self.game.board.is_unsettled = true;
        self.stir();
        self.raise(Happening { amount: change.abs(), ..self.happening(event, player) });
    }
}
