//! Which things a selector names, and what they are like.

use deckpilot_cards::{Filter, Group, Rule, Selector, Types, Zones};

use crate::pool::{AbilityData, AbilityId, Has, Rules, Traits, or_else};
use crate::set::{Id, Set};
use crate::state::{Context, Counters, Entry, Link, Ongoing, Position};

/// An object that left the battlefield at this time or later is seen as it last was there.
#[derive(Clone, Copy)]
pub struct Past(pub u32);

impl Past {
    pub const NONE: Self = Self(u32::MAX);

    pub fn of(things: &Selector, cx: &Context) -> Self {
        match things {
            Selector::All(_) => Self::NONE,
            Selector::Target(_) => Self(cx.aimed + 1),
            Selector::Only(things, _) => Self::of(things, cx),
            _ => Self(cx.time),
        }
    }
}

impl<'p> Position<'p> {
    /// For an ability of this object, at this moment.
    pub(crate) fn entry_of(&self, source: Id) -> Entry {
        let (you, time) = (self.controller(source, Past::NONE), self.game.clock);
        Entry { source, you, time, aimed: time, life: self[source].since, ..Entry::default() }
    }

    pub(crate) fn context_of(&self, source: Id) -> Context {
        self.entry_of(source).into()
    }

    pub(crate) fn entry_of_ongoing(ongoing: &Ongoing) -> Entry {
        let Ongoing { source, you, player, chosen, time, life, .. } = *ongoing;
        let [x, amount] = ongoing.amounts.map(i32::from);
        let (kept, aimed) = (ongoing.about, time);
        Entry {
            kept,
            source,
            you,
            player,
            chosen,
            amount,
            x,
            time,
            aimed,
            life,
            ..Entry::default()
        }
    }

    #[inline]
    fn is_as_on_battlefield(&self, id: Id, past: Past) -> bool {
        let object = &self[id];
        object.zone == Zones::BATTLEFIELD
            || (object.came_from == Zones::BATTLEFIELD && object.since >= past.0)
    }

    #[inline]
    pub(crate) fn traits(&self, id: Id, past: Past) -> &Traits {
        let object = &self[id];
        if self.is_as_on_battlefield(id, past) {
            &object.traits
        } else {
            &self.pool[object.face].traits
        }
    }

    /// Whether its traits are just those printed on its face.
    pub(crate) fn is_as_printed(&self, id: Id, past: Past) -> bool {
        !self.is_as_on_battlefield(id, past)
    }

    #[inline]
    pub(crate) fn controller(&self, id: Id, past: Past) -> Id {
        const CONTROLLED: Zones = Zones::BATTLEFIELD.union(Zones::STACK);
        let object = &self[id];
        let was_controlled = object.came_from.intersects(CONTROLLED) && object.since >= past.0;
        if object.zone.intersects(CONTROLLED) || was_controlled {
            object.controller
        } else {
            object.owner
        }
    }

    pub(crate) fn counters(&self, id: Id, past: Past) -> Counters {
        let are_old = self[id].came_from == Zones::BATTLEFIELD && self.is_as_printed(id, past);
        if are_old { Counters::NONE } else { self[id].counters }
    }

    /// Printed and granted.
    pub(crate) fn abilities(&self, id: Id) -> impl Iterator<Item = AbilityId> + use<'p> {
        let (traits, face) = (self.traits(id, Past::NONE), &self.pool[self[id].face]);
        let printed = if traits.is_blank { &[] } else { &face.abilities[..] };
        printed.iter().copied().chain(traits.granted)
    }

    /// Whether the test holds for any rule that the object has about itself.
    pub(crate) fn any_own_rule(
        &self,
        id: Id,
        test: impl FnMut(&'p Rule, &Context) -> bool,
    ) -> bool {
        self.traits(id, Past::NONE).has.contains(Has::OWN_RULE)
            && self.any_rule_of(id, &self.context_of(id), test)
    }

    pub(crate) fn any_rule_of(
        &self,
        id: Id,
        cx: &Context,
        mut test: impl FnMut(&'p Rule, &Context) -> bool,
    ) -> bool {
        let pool = self.pool;
        self.abilities(id).any(|ability| match &pool[ability] {
            AbilityData::Rule { rule, when, .. } => self.holds(when, cx) && test(rule, cx),
            _ => false,
        })
    }

    /// Whether the test holds for any rule of these kinds that is in force.
    #[inline]
    pub(crate) fn any_rule(
        &self,
        kinds: Rules,
        mut test: impl FnMut(&'p Rule, &Context) -> bool,
    ) -> bool {
        self.game.board.rules.intersects(kinds)
            && self.find_rule(kinds, &mut |rule, cx, _| test(rule, cx))
    }

    /// As `any_rule`. A lasting rule comes with its index among the ongoing effects.
    pub(crate) fn find_rule(
        &self,
        kinds: Rules,
        test: &mut dyn FnMut(&'p Rule, &Context, Option<usize>) -> bool,
    ) -> bool {
        let pool = self.pool;
        let mut try_rule =
            |ability: AbilityId, entry: &dyn Fn() -> Entry, index| match &pool[ability] {
                AbilityData::Rule { rule, when, .. } if kinds.intersects(Rules::of(rule)) => {
                    let cx = entry().into();
                    self.holds(when, &cx) && test(rule, &cx, index)
                }
                _ => false,
            };
        let rulers = self.game.board.rulers - self.game.board.entering;
        rulers.any(|id| self.abilities(id).any(|it| try_rule(it, &|| self.entry_of(id), None)))
            || self.ongoing.iter().enumerate().any(|(index, it)| {
                try_rule(it.ability, &|| Self::entry_of_ongoing(it), Some(index))
            })
    }

    /// The things that it names, whether or not they are still where they were.
    pub(crate) fn select(&self, things: &Selector, cx: &Context) -> Set {
        let active = self.game.turn.active;
        Set::of(match things {
            Selector::This => cx.source,
            Selector::You => cx.you,
            Selector::Opponent => cx.you.opponent(),
            Selector::ActivePlayer => active,
            Selector::Defender => active.opponent(),
            Selector::Monarch => self.game.monarch,
            Selector::Host => self[cx.source].host,
            Selector::Subject => cx.subject,
            Selector::Other => cx.other,
            Selector::EventPlayer => cx.player,
            Selector::Each => cx.each,
            Selector::Players => return Set::PLAYERS,
            Selector::Them => return cx.memory.them,
            Selector::Done => return cx.memory.done,
            Selector::Seen => return cx.memory.seen,
            Selector::Kept => return cx.kept,
            _ => return self.select_many(things, cx),
        })
    }

    fn select_many(&self, things: &Selector, cx: &Context) -> Set {
        match things {
            Selector::Target(slot) => {
                cx.targets.iter().filter(|it| it.slot == *slot).map(|it| it.id).collect()
            }
            Selector::All(group) => self.group(group, cx),
            Selector::Top(players, count) => {
                let count = self.amount(count, cx).max(0) as usize;
                let top = |player| self.player(player).library.iter().rev().take(count).copied();
                self.players(players, cx).flat_map(top).collect()
            }
            Selector::Until(players, filter) => {
                let down_to = |player| {
                    let library = &self.player(player).library;
                    let found = library.iter().rposition(|&id| self.fits(filter, id, cx));
                    library[found.unwrap_or(0)..].iter().copied()
                };
                self.players(players, cx).flat_map(down_to).collect()
            }
            Selector::Exiled => {
                let link = Link { source: cx.source, life: cx.life };
                self.zone(Zones::EXILE).filter(|id| self[id].link == link)
            }
            Selector::ControllerOf(inner) => {
                let past = Past::of(inner, cx);
                self.select(inner, cx).into_iter().map(|id| self.controller(id, past)).collect()
            }
            Selector::OwnerOf(inner) => {
                self.select(inner, cx).into_iter().map(|id| self[id].owner).collect()
            }
            Selector::Only(inner, filter) => {
                let past = Past::of(inner, cx);
                self.select(inner, cx).filter(|id| self.fits_as_of(filter, id, cx, past))
            }
            Selector::Both(parts) => {
                parts.iter().fold(Set::EMPTY, |all, part| all | self.select(part, cx))
            }
            // The pool has made every choice a step of its own, or noted a fault.
            _ => Set::EMPTY,
        }
    }

    /// Those of them that an effect can still act on.
    pub(crate) fn present(&self, things: &Selector, cx: &Context) -> Set {
        let named_at = match things {
            Selector::This | Selector::Subject | Selector::Other | Selector::Kept => cx.time,
            Selector::Target(_) => cx.aimed,
            Selector::Only(inner, _) => return self.present(inner, cx) & self.select(things, cx),
            Selector::Both(parts) => {
                return parts.iter().fold(Set::EMPTY, |all, part| all | self.present(part, cx));
            }
            _ => u32::MAX,
        };
        let is_same = |id: Id| self[id].since <= named_at || cx.followed.has(id);
        self.select(things, cx).filter(|id| is_same(id) && !self[id].zone.is_empty())
    }

    /// The players among them, the active one first.
    pub(crate) fn players(
        &self,
        things: &Selector,
        cx: &Context,
    ) -> impl Iterator<Item = Id> + use<> {
        let (all, active) = (self.select(things, cx), self.game.turn.active);
        [active, active.opponent()].into_iter().filter(move |id| all.has(*id))
    }

    pub(crate) fn group(&self, group: &Group, cx: &Context) -> Set {
        const WITH_TOKENS: Zones = Zones::BATTLEFIELD.union(Zones::STACK);
        let zones = or_else(group.zones, Zones::BATTLEFIELD);
        let board = &self.game.board;
        let mut all = self.zone(zones & WITH_TOKENS) - board.entering;
        all |= self.zone(zones - WITH_TOKENS) - board.tokens;
        self.narrow(&group.filter, all, cx)
    }

    /// Those of them for which the board's sets are up to date.
    fn sorted(&self, among: Set) -> Set {
        if self.game.board.is_stale { Set::EMPTY } else { among & self.battlefield() }
    }

    fn of_types(&self, types: Types, among: Set) -> Set {
        const SORTED: Types = Types::CREATURE.union(Types::LAND).union(Types::ARTIFACT);
        const DELICATE: Types = Types::PLANESWALKER.union(Types::ENCHANTMENT);
        let board = &self.game.board;
        let (mut found, mut unsure) = (Set::EMPTY, among);
        if (SORTED | DELICATE).contains(types) {
            let sets = [
                (Types::CREATURE, &board.creatures),
                (Types::LAND, &board.lands),
                (Types::ARTIFACT, &board.artifacts),
            ];
            let sorted = self.sorted(among);
            sets.iter().filter(|it| types.contains(it.0)).for_each(|it| found |= *it.1 & sorted);
            unsure -= if types.intersects(DELICATE) { sorted - board.delicate } else { sorted };
        }
        found | unsure.filter(|id| self.traits(id, Past::NONE).is(types))
    }

    /// Those that fit. What can be is worked out for the whole set at once.
    fn narrow(&self, filter: &Filter, among: Set, cx: &Context) -> Set {
        match filter {
            _ if among.is_empty() => among,
            Filter::Any => among,
            Filter::And(parts) => parts.iter().fold(among, |left, it| self.narrow(it, left, cx)),
            Filter::Is(things) => among & self.select(things, cx),
            Filter::Not(inner) => among - self.narrow(inner, among, cx),
            Filter::OwnedBy(players) => {
                let owned = self.players(players, cx).map(|it| self.game.board.owned[it.index()]);
                among & owned.fold(Set::EMPTY, |all, more| all | more)
            }
            Filter::ControlledBy(players) => {
                let (players, sorted) = (self.select(players, cx), self.sorted(among));
                let sides = Id::PLAYERS.into_iter().filter(|player| players.has(*player));
                sides.fold(Set::EMPTY, |all, player| all | (self.controlled(player) & sorted))
                    | (among - sorted).filter(|id| players.has(self.controller(id, Past::NONE)))
            }
            Filter::Type(types) => self.of_types(*types, among),
            Filter::Subtype(subtype) => {
                among.filter(|id| self.traits(id, Past::NONE).has_subtype(*subtype))
            }
            Filter::Tapped => among & self.game.board.tapped,
            Filter::Token => among & self.game.board.tokens,
            Filter::Attacking => among & self.game.board.attacking,
            Filter::Unblocked if !self.game.turn.has_blocks => Set::EMPTY,
            Filter::Or(parts) => {
                parts.iter().fold(Set::EMPTY, |all, it| all | self.narrow(it, among - all, cx))
            }
            Filter::Player => among & Set::PLAYERS,
            _ => among.filter(|id| self.fits(filter, id, cx)),
        }
    }
}
