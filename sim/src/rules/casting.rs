//! Which cards can be cast and which abilities activated, and at what price.

use arrayvec::ArrayVec;
use deckpilot_cards::{Condition, Effect, Keywords, Label, Marks, Rule, Selector, WayName, Zones};

use super::targets::with_target;
use crate::limits;
use crate::pool::{AbilityData, AbilityId, ActivatedData, Cost, Rules, WayData};
use crate::set::{Id, Set};
use crate::state::{Bill, CastRecord, Casting, Context, Entry, Frame, Position, Task};

const HELPS: Keywords = Keywords::CONVOKE.union(Keywords::DELVE).union(Keywords::IMPROVISE);

pub type Castings<'p> = ArrayVec<Casting<'p>, 12>;

/// The cards that effects let a player play from where they are.
#[derive(Clone, Copy, Default)]
pub struct Permits {
    pub paid: Set,
    pub free: Set,
}

/// The name under which a way is offered. The others are chosen after `Normal`.
pub fn offered_as(name: WayName) -> WayName {
    use WayName::*;
    match name {
        Alternative | Flashback | Sneak | WebSlinging | Morph | Plot | Free => name,
        _ => Normal,
    }
}

impl<'p> Position<'p> {
    pub(crate) fn permits(&self, player: Id) -> Permits {
        let mut permits = Permits::default();
        self.any_rule(Rules::MAY_PLAY, |rule, cx| {
            if let Rule::MayPlay(cards, is_free) = rule
                && cx.you == player
            {
                let top = Set::of(self.player(player).library.last().copied().unwrap_or_default());
                let cards = self.group(cards, cx) - (self.zone(Zones::LIBRARY) - top);
                let cards = cards - self.zone(Zones::BATTLEFIELD | Zones::STACK | Zones::PLAYERS);
                *if *is_free { &mut permits.free } else { &mut permits.paid } |= cards;
            }
            false
        });
        permits
    }

    /// The ways in which the card's zone lets the player cast it.
    pub(crate) fn castings(&self, id: Id, player: Id, permits: &Permits) -> Castings<'p> {
        let (pool, object) = (self.pool, &self[id]);
        let is_owner = object.owner == player;
        let waited = |mark| is_owner && object.marks.contains(mark) && !self.game.board.new.has(id);
        let mut castings = Castings::new();
        for (index, way) in pool[object.card].ways.iter().enumerate() {
            let casting = Casting { way: index as u8, name: way.name, price: None, is_now: false };
            let is_back =
                is_owner && object.marks.contains(Marks::ON_ADVENTURE) && way.face == object.card;
            let is_as_from_hand = way.zone.contains(Zones::HAND)
                && way.name != WayName::Warp
                && (permits.paid.has(id) || is_back || waited(Marks::WARPED));
            let is_in_place =
                way.zone.intersects(object.zone) && (is_owner || object.zone.is_empty());
            if way.cost.is_some()
                && (is_in_place || is_as_from_hand || object.zone.is_empty())
                && (way.when == Condition::Always
                    || self.holds(&way.when, &self.context_for(id, player)))
            {
                _ = castings.try_push(casting);
            }
            if way.name == WayName::Normal && (permits.free.has(id) || waited(Marks::PLOTTED)) {
                let name = if permits.free.has(id) { WayName::Free } else { WayName::Plot };
                _ = castings.try_push(Casting { name, price: Some(&pool.no_cost), ..casting });
            }
        }
        castings
    }

    /// The ways in which an effect can cast it, as its frame asks.
    pub(crate) fn castings_now(&self, id: Id, like: Casting<'p>) -> Castings<'p> {
        let ways = self.pool[self[id].card].ways.iter().enumerate();
        let plain = ways.filter(|(_, way)| {
            way.name == WayName::Normal && (way.cost.is_some() || like.price.is_some())
        });
        plain.map(|(index, _)| Casting { way: index as u8, ..like }).take(2).collect()
    }

    #[inline]
    pub(crate) fn context_for(&self, source: Id, you: Id) -> Context {
        let time = self.game.clock + 1;
        Entry { source, you, time, aimed: time, life: self[source].since, ..Entry::default() }
            .into()
    }

    pub(crate) fn way(&self, id: Id, casting: Casting) -> &'p WayData {
        &self.pool[self[id].card].ways[usize::from(casting.way)]
    }

    pub(crate) fn is_sorcery_time(&self, player: Id) -> bool {
        let turn = &self.game.turn;
        turn.active == player
            && deckpilot_cards::Steps::MAIN.contains(turn.step)
            && self.stack.is_empty()
    }

    /// It is judged as the spell that it would be.
    pub(crate) fn can_cast(&mut self, id: Id, player: Id, casting: Casting<'p>) -> bool {
        let cx = self.context_for(id, player);
        let is_forbidden = self.any_own_rule(id, |rule, _| *rule == Rule::NotCastable);
        if is_forbidden && casting.name != WayName::Aftermath {
            return false;
        }
        let way = self.way(id, casting);
        let object = &mut self[id];
        let before = (object.face, object.controller, object.cast);
        let from = object.zone;
        (object.face, object.controller) = (way.face, player);
        object.cast = CastRecord { way: casting.name, from, ..CastRecord::default() };
        self.shift(id, Zones::STACK);
        let can = self.is_timely(way, casting, &cx)
            && !self.any_rule(
                Rules::CANT_CAST,
                |rule, own| matches!(rule, Rule::CantCast(it) if self.fits(it, id, own)),
            )
            && self.can_complete(&cx, casting);
        self.shift(id, from);
        let object = &mut self[id];
        (object.face, object.controller, object.cast) = before;
        can
    }

    fn is_timely(&self, way: &WayData, casting: Casting, cx: &Context) -> bool {
        let is_quick = || {
            way.is_quick
                || self.spell_keywords(cx.source).contains(Keywords::FLASH)
                || self.any_own_rule(cx.source, |rule, _| *rule == Rule::AsInstant)
        };
        casting.is_now
            || self.is_sorcery_time(cx.you)
            || (casting.name != WayName::Plot && is_quick())
    }

    /// Whether the play can get its targets and be paid for, with some value of X.
    pub(crate) fn can_complete(&self, cx: &Context, casting: Casting<'p>) -> bool {
        let script = self.script_of(cx);
        if script.aims_need_x && self.has_x(cx, casting) {
            return self.values_of_x(cx, casting).next().is_some();
        }
        if self.pool.prices_targets
            && cx.ability.is_none()
            && let Some(aim) =
                script.aims.first().filter(|aim| aim.fewest.is_none() && self.holds(&aim.when, cx))
        {
            let is_affordable = |id| self.can_afford(&with_target(cx, id, 0), casting);
            return self.candidates(aim, 0, cx).any(is_affordable) && self.can_aim(script, cx);
        }
        self.can_afford(cx, casting) && self.can_aim(script, cx)
    }

    pub(crate) fn has_x(&self, cx: &Context, casting: Casting<'p>) -> bool {
        self.costs(cx, casting).any(|cost| cost.has_x)
    }

    pub(crate) fn values_of_x(
        &self,
        cx: &Context,
        casting: Casting<'p>,
    ) -> impl Iterator<Item = i32> {
        let script = self.script_of(cx);
        let with_x = |x| Context { entry: Entry { x, ..cx.entry }, ..*cx };
        let affordable =
            (0..=limits::X).map(with_x).take_while(move |cx| self.can_afford(cx, casting));
        affordable.filter(move |cx| self.can_aim(script, cx)).map(|cx| cx.x)
    }

    pub(crate) fn activated(&self, ability: Option<AbilityId>) -> Option<&'p ActivatedData> {
        match &self.pool[ability?] {
            AbilityData::Activated(data) => Some(data),
            _ => None,
        }
    }

    /// All that the play costs, in the order of paying.
    pub(crate) fn costs(
        &self,
        cx: &Context,
        casting: Casting<'p>,
    ) -> impl Iterator<Item = &'p Cost> + use<'p> {
        let (pool, object) = (self.pool, &self[cx.source]);
        let face = &pool[object.face];
        let (main, surcharge, kickers) = match cx.ability {
            Some(_) => (self.activated(cx.ability).map(|it| &it.cost), None, &[][..]),
            None => {
                let own = self.way(cx.source, casting).cost.as_ref();
                (casting.price.or(own), Some(&face.surcharge), &face.kickers[..])
            }
        };
        let kicked = kickers.iter().zip(object.cast.kicked);
        let kicked =
            kicked.flat_map(|(kicker, times)| std::iter::repeat_n(&kicker.cost, times.into()));
        main.into_iter().chain(surcharge).chain(kicked)
    }

    pub(crate) fn can_afford(&self, cx: &Context, casting: Casting<'p>) -> bool {
        self.bill(cx, casting, false).is_some_and(|bill| self.can_pay(&bill))
    }

    /// `None` if a part that is not mana cannot be paid. With `is_final`, the first choice is left
    /// to the player.
    pub(crate) fn bill(&self, cx: &Context, casting: Casting<'p>, is_final: bool) -> Option<Bill> {
        let mut bill = Bill::of(cx.you);
        for cost in self.costs(cx, casting) {
            bill.add(&cost.mana, 1, if cost.x_colors.is_empty() { cx.x } else { 0 });
            if !cost.x_colors.is_empty() {
                (0..cx.x * i32::from(cost.mana.x)).for_each(|_| bill.add_pip(cost.x_colors));
            }
        }
        if cx.ability.is_none() {
            self.price_spell(cx, &mut bill);
        } else if let Some(discount) =
            self.activated(cx.ability).and_then(|it| it.discount.as_ref())
        {
            bill.adjust(-self.amount(discount, cx));
        }
        if casting.name == WayName::Emerge && !is_final {
            let creatures = self.game.board.creatures & self.controlled(cx.you);
            bill.adjust(-creatures.into_iter().map(|id| self.mana_value(id)).max().unwrap_or(0));
        }
        let mut skips_choice = is_final;
        for cost in self.costs(cx, casting).filter(|cost| !cost.parts.is_empty()) {
            if !self.set_aside_parts(cost, cx, &mut bill, std::mem::take(&mut skips_choice)) {
                return None;
            }
        }
        Some(bill)
    }

    fn price_spell(&self, cx: &Context, bill: &mut Bill) {
        let spell = cx.source;
        for card in cx.kept {
            self.pool[self[card].card].splice.iter().for_each(|cost| bill.add(cost, 1, 0));
        }
        let mut change = 0;
        if self.pool[self[spell].face].traits.has.contains(crate::pool::Has::OWN_RULE) {
            self.any_rule_of(spell, cx, |rule, cx| {
                change -=
                    if let Rule::Discount(it) = rule { self.amount(it, cx).max(0) } else { 0 };
                false
            });
        }
        self.any_rule(Rules::COST_CHANGE, |rule, own| {
            if let Rule::CostChange(spells, amount) = rule
                && self.fits(
                    spells,
                    spell,
                    &Context { entry: Entry { targets: cx.targets, ..own.entry }, ..*own },
                )
            {
                change += self.amount(amount, own);
            }
            false
        });
        for target in cx.targets.iter().filter(|it| self.pool.prices_targets && it.id.is_some()) {
            self.any_own_rule(target.id, |rule, own| {
                change += if let Rule::Tax(it) = rule { self.amount(it, own) } else { 0 };
                false
            });
        }
        bill.adjust(change);
        (bill.spell, bill.helps) = (spell, self.spell_keywords(spell) & HELPS);
    }

    pub(crate) fn can_activate(&self, id: Id, ability: AbilityId, player: Id) -> bool {
        let Some(data) = self.activated(Some(ability)) else { return false };
        let object = &self[id];
        let is_locked = object.zone == Zones::BATTLEFIELD
            && object.traits.has_keyword(Keywords::CANT_ACTIVATE)
            && !data.is_special();
        if !data.zone.intersects(object.zone)
            || is_locked
            || (data.as_sorcery && !self.is_sorcery_time(player))
            || (data.label == Label::TurnUp) != object.is_face_down()
            || (data.cost.taps_source && self.game.board.tapped.has(id))
            || self.is_spent(id, data.limit)
        {
            return false;
        }
        let mut cx = self.context_for(id, player);
        cx.entry.ability = Some(ability);
        self.holds(&data.when, &cx) && self.can_complete(&cx, Casting::default())
    }

    fn castable_now(&mut self, cards: &Selector, like: Casting<'p>, cx: &Context) -> Option<Id> {
        let cards =
            self.present(cards, cx) - self.zone(Zones::BATTLEFIELD | Zones::STACK | Zones::PLAYERS);
        cards.into_iter().find(|&id| {
            self.castings_now(id, like).into_iter().any(|it| self.can_cast(id, cx.actor, it))
        })
    }

    fn casting_now(name: WayName, cost: &'p Cost) -> Casting<'p> {
        let is_own = name == WayName::Normal && cost.parts.is_empty() && cost.mana.value() == 0;
        Casting { way: 0, name, price: (!is_own).then_some(cost), is_now: true }
    }

    pub(crate) fn could_cast_now(
        &mut self,
        cards: &Selector,
        name: WayName,
        cost: &Effect,
        cx: &Context,
    ) -> bool {
        // A card that is still to be chosen is tested once it has been.
        if let Selector::Choose(pick) = cards {
            return !self.group(&pick.group, &Self::as_chooser(pick, cx.actor, cx)).is_empty();
        }
        let cost = self.pool.cost_of(cost);
        self.castable_now(cards, Self::casting_now(name, cost), cx).is_some()
    }

    /// The frame that casts it, if it can be cast.
    pub(crate) fn cast_now(
        &mut self,
        cards: &Selector,
        name: WayName,
        cost: &'p Cost,
        cx: &Context,
    ) -> Option<Frame<'p>> {
        let casting = Self::casting_now(name, cost);
        let id = self.castable_now(cards, casting, cx)?;
        Some(Frame { casting, ..Frame::new(self.context_for(id, cx.actor).entry, Task::Way, &[]) })
    }
}
