//! Whether a thing fits a filter.

use deckpilot_cards::{Colors, Filter, Keywords, Node, Selector, Subtype, Types, Zones};

use super::selectors::Past;
use crate::pool::AbilityData;
use crate::set::Id;
use crate::state::{Context, Position, Status};

impl Position<'_> {
    #[inline]
    pub(crate) fn fits(&self, filter: &Filter, id: Id, cx: &Context) -> bool {
        matches!(filter, Filter::Any) || self.fits_as_of(filter, id, cx, Past::NONE)
    }

    pub(crate) fn fits_as_of(&self, filter: &Filter, id: Id, cx: &Context, past: Past) -> bool {
        if !id.is_some() {
            return matches!(filter, Filter::Any);
        }
        let (object, board, traits) = (&self[id], &self.game.board, self.traits(id, past));
        match filter {
            Filter::Any => true,
            Filter::And(parts) => parts.iter().all(|it| self.fits_as_of(it, id, cx, past)),
            Filter::Or(parts) => parts.iter().any(|it| self.fits_as_of(it, id, cx, past)),
            Filter::Not(inner) => !self.fits_as_of(inner, id, cx, past),
            Filter::Type(types) => traits.is(*types),
            Filter::Subtype(subtype) => traits.has_subtype(*subtype),
            Filter::Color(colors) => {
                let is_colorless = traits.colors.is_empty() && !id.is_player();
                traits.colors.intersects(*colors)
                    || (is_colorless && colors.contains(Colors::COLORLESS))
            }
            Filter::Has(keywords) => traits.has_keyword(*keywords),
            Filter::Marked(marks) => object.marks.intersects(*marks),
            Filter::In(zones) => object.zone.intersects(*zones),
            Filter::Player => id.is_player(),
            Filter::Token => board.tokens.has(id),
            Filter::Tapped => board.tapped.has(id) || self.left(id, past, Status::LEFT_TAPPED),
            Filter::Attacking => {
                board.attacking.has(id) || self.left(id, past, Status::LEFT_ATTACKING)
            }
            Filter::Blocking => {
                board.blocking.has(id) || self.left(id, past, Status::LEFT_BLOCKING)
            }
            Filter::Is(things) => self.select(things, cx).has(id),
            Filter::ControlledBy(Selector::You) => self.controller(id, past) == cx.you,
            Filter::ControlledBy(players) => {
                self.select(players, cx).has(self.controller(id, past))
            }
            Filter::OwnedBy(players) => self.select(players, cx).has(object.owner),
            _ => self.fits_rarer(filter, id, cx, past),
        }
    }

    fn fits_rarer(&self, filter: &Filter, id: Id, cx: &Context, past: Past) -> bool {
        let (object, board, traits) = (&self[id], &self.game.board, self.traits(id, past));
        let face = &self.pool[object.face];
        let is_blocked = object.status.contains(Status::BLOCKED);
        let any_of = |things, test: &dyn Fn(Id, Past) -> bool| {
            self.select(things, cx).any(|other| test(other, Past::of(things, cx)))
        };
        match filter {
            Filter::FaceDown => object.is_face_down(),
            Filter::Blocked => board.attacking.has(id) && is_blocked,
            Filter::Unblocked => board.attacking.has(id) && self.game.turn.has_blocks && !is_blocked,
            Filter::Blocks(attackers) => {
                let attackers = self.select(attackers, cx);
                board.blocking.has(id)
                    && (attackers.has(object.foe) || (attackers - board.attacking).has(object.lost_foe))
            }
            Filter::BlockedBy(blockers) => {
                board.attacking.has(id) && any_of(blockers, &|it, _| self[it].foe == id)
            }
            Filter::Stat(stat, relation, amount) => {
                relation.holds(self.stat(*stat, id, cx, past), self.amount(amount, cx))
            }
            Filter::Named(name) => face.printed.name.eq_ignore_ascii_case(name),
            Filter::SameName(things) => {
                !object.is_face_down() && any_of(things, &|other, _| self.name(other) == self.name(id))
            }
            Filter::SharesColor(things) => {
                any_of(things, &|it, past| self.traits(it, past).colors.intersects(traits.colors))
            }
            Filter::SharesCreatureType(things) => any_of(things, &|other, past| {
                let other = self.traits(other, past);
                let is_shared = |it: &&Subtype| {
                    it.kind() == Types::CREATURE && traits.has_subtype(**it) && other.has_subtype(**it)
                };
                traits.subtypes.iter().chain(&other.subtypes).any(|it| is_shared(&it))
                    || (traits.keywords & other.keywords).contains(Keywords::CHANGELING)
            }),
            Filter::AttachedTo(things) => self.select(things, cx).has(object.host),
            Filter::Wears(filter) if object.zone != Zones::BATTLEFIELD && !id.is_player() => {
                let names = |kind| (&**filter as &dyn Node).contains(&|it: &Filter| *it == Filter::Subtype(kind));
                (names(Subtype::AURA) && self.left(id, past, Status::LEFT_ENCHANTED))
                    || (names(Subtype::EQUIPMENT) && self.left(id, past, Status::LEFT_EQUIPPED))
            }
            Filter::Wears(filter) => {
                self.battlefield().any(|it| self[it].host == id && self.fits(filter, it, cx))
            }
            Filter::New => board.new.has(id),
            Filter::Attacked => object.status.contains(Status::ATTACKED),
            Filter::WasDamaged => object.status.contains(Status::DAMAGED),
            Filter::DamagedByThis => object.damaged_by.contains(&cx.source),
            Filter::ChosenColor => traits.colors.intersects(self.chosen_color(cx)),
            Filter::ChosenType => self.chosen_type(cx).is_some_and(|it| traits.has_subtype(it)),
            Filter::Targeting(filter) => {
                // A spell that is being priced has its targets in the context.
                let is_own = object.zone == Zones::STACK;
                let entry = self.spell_entry(id).or(is_own.then_some(&cx.entry));
                entry.is_some_and(|it| it.targets.iter().any(|it| self.fits(filter, it.id, cx)))
            }
            Filter::HasX => face.printed.cost.as_ref().is_some_and(|cost| cost.x > 0),
            Filter::HasWay(name) => self.pool[object.card].ways.iter().any(|it| it.name == *name),
            Filter::HasLabel(label) => self.abilities(id).any(
                |ability| matches!(&self.pool[ability], AbilityData::Activated(it) if it.label == *label),
            ),
            Filter::CastBy(name) => object.cast.way == *name && !object.cast.from.is_empty(),
            Filter::CastFrom(zones) if zones.is_empty() => !object.cast.from.is_empty(),
            Filter::CastFrom(zones) => object.cast.from.intersects(*zones),
            Filter::PaidWith(colors) => object.cast.colors_spent.intersects(*colors),
            Filter::Kicked(index) => object.cast.kicked.get(usize::from(*index)) > Some(&0),
            Filter::Such(condition) => self.holds(condition, &Context { each: id, ..*cx }),
            _ => self.fits_as_of(filter, id, cx, past),
        }
    }

    /// Whether it is judged as it last was on the battlefield, and was so then.
    fn left(&self, id: Id, past: Past, status: Status) -> bool {
        self[id].status.contains(status) && !self.is_as_printed(id, past)
    }

    pub(crate) fn name(&self, id: Id) -> &str {
        &self.pool[self[id].face].printed.name
    }

    pub(crate) fn spell_entry(&self, id: Id) -> Option<&crate::state::Entry> {
        let is_on_stack = self[id].zone == Zones::STACK;
        self.stack.iter().find(|it| is_on_stack && it.source == id && it.ability.is_none())
    }

    pub(crate) fn chosen_color(&self, cx: &Context) -> Colors {
        if cx.chosen.color.is_empty() { self[cx.source].chosen.color } else { cx.chosen.color }
    }

    pub(crate) fn chosen_type(&self, cx: &Context) -> Option<Subtype> {
        cx.chosen.subtype.or(self[cx.source].chosen.subtype)
    }
}
