//! What kinds of thing an effect does, as a few bits, for the options in the middle of a play.

use deckpilot_cards::{Amount, Change, Counter, Effect, Place, Selector};

use super::Row;
use crate::pool::{AbilityData, About, Op, Pool, operand};

#[derive(Clone, Copy)]
enum Kind {
    Damage,
    Destroy,
    Exile,
    ToHand,
    ToGraveyard,
    ToBattlefield,
    ToTop,
    ToBottom,
    Draw,
    Discard,
    Sacrifice,
    GainLife,
    LoseLife,
    Strengthen,
    Weaken,
    Tap,
    Untap,
    Counter,
    Create,
    Pay,
    Cast,
    Other,
}

pub const KINDS: usize = Kind::Other as usize + 1;

#[derive(Clone, Copy, Default)]
pub struct Summary(pub u32);

fn is_negative(amount: &Amount) -> bool {
    match amount {
        Amount::Number(number) => *number < 0,
        Amount::Times(left, right) => is_negative(left) != is_negative(right),
        _ => false,
    }
}

fn of_change(change: &Change) -> Kind {
    match change {
        Change::Boost(one, other) if is_negative(one) || is_negative(other) => Kind::Weaken,
        Change::Gain(it) if it.intersects(deckpilot_cards::Keywords::RESTRICTIONS) => Kind::Other,
        Change::Boost(..) | Change::Gain(_) | Change::Grant(_) => Kind::Strengthen,
        Change::Lose(_) | Change::LoseAbilities | Change::Control(_) => Kind::Weaken,
        _ => Kind::Other,
    }
}

fn of_action(effect: &Effect) -> Kind {
    match effect {
        Effect::Damage(..) | Effect::Fight(..) => Kind::Damage,
        Effect::Destroy(_) => Kind::Destroy,
        Effect::Move(_, Place::Exile | Place::ExileWhileHere) => Kind::Exile,
        Effect::Move(_, Place::Hand) => Kind::ToHand,
        Effect::Move(_, Place::Graveyard) => Kind::ToGraveyard,
        Effect::Move(_, Place::Battlefield(_)) => Kind::ToBattlefield,
        Effect::Move(_, Place::Top | Place::FromTop(_)) => Kind::ToTop,
        Effect::Move(..) => Kind::ToBottom,
        Effect::Draw(..) => Kind::Draw,
        Effect::Discard(_) => Kind::Discard,
        Effect::Sacrifice(_) => Kind::Sacrifice,
        Effect::GainLife(..) => Kind::GainLife,
        Effect::LoseLife(..) | Effect::PayLife(_) => Kind::LoseLife,
        Effect::AddCounters(_, Counter::MINUS | Counter::STUN, _) => Kind::Weaken,
        Effect::AddCounters(..) | Effect::Attach(..) | Effect::Regenerate(_) => Kind::Strengthen,
        Effect::Apply(_, changes, _) => changes.first().map_or(Kind::Other, of_change),
        Effect::Tap(_) => Kind::Tap,
        Effect::Untap(_) => Kind::Untap,
        Effect::Counter(..) => Kind::Counter,
        Effect::Create(..) | Effect::CreateCopy(..) => Kind::Create,
        Effect::Pay(_) => Kind::Pay,
        Effect::Cast(..) | Effect::CopySpell(..) => Kind::Cast,
        _ => Kind::Other,
    }
}

impl Summary {
    fn with(self, kind: Kind) -> Self {
        Self(self.0 | 1 << kind as u32)
    }

    pub fn of(effect: &Effect) -> Self {
        Self::default().and(effect, &|_| true)
    }

    /// Of the actions that are done to this target, or by it.
    pub fn of_target(effect: &Effect, slot: u8) -> Self {
        let target = Selector::Target(slot);
        Self::default().and(effect, &|action| match action {
            Effect::Draw(it, _) | Effect::GainLife(it, _) | Effect::LoseLife(it, _) => {
                *it == target
            }
            Effect::Attach(_, Some(it)) | Effect::Fight(_, it) if *it == target => true,
            _ => operand(action) == Some(&target),
        })
    }

    fn and(self, effect: &Effect, counts: &dyn Fn(&Effect) -> bool) -> Self {
        match effect {
            Effect::Nothing => self,
            Effect::Sequence(parts) | Effect::OneOf(_, parts) | Effect::Modes(_, _, parts) => {
                parts.iter().fold(self, |all, part| all.and(part, counts))
            }
            Effect::If(_, then, or) => self.and(then, counts).and(or, counts),
            Effect::May(_, inner) | Effect::ForEach(_, inner) | Effect::Repeat(_, inner) => {
                self.and(inner, counts)
            }
            action if counts(action) => self.with(of_action(action)),
            _ => self,
        }
    }

    pub fn of_program(program: &[Op]) -> Self {
        let actions =
            program.iter().filter_map(|op| if let Op::Act(it) = op { Some(it) } else { None });
        actions.fold(Self::default(), |all, action| all.with(of_action(action)))
    }

    /// Of the first step that does more to the things that are picked than to show them.
    pub fn of_picked(pool: &Pool, rest: &[Op]) -> Self {
        let kind = rest.iter().find_map(|op| match op {
            Op::Act(Effect::Reveal(_) | Effect::Select(_) | Effect::Shuffle(_)) => None,
            Op::Act(action) => Some(of_action(action)),
            Op::Cast { .. } => Some(Kind::Cast),
            Op::Lasting { ability, about: About::Changed(_), .. } => match &pool[*ability] {
                AbilityData::Static(it) => it.edits.first().map(|edit| of_change(&edit.change)),
                _ => None,
            },
            _ => None,
        });
        kind.map_or(Self::default(), |kind| Self::default().with(kind))
    }

    pub(super) fn write(self, row: &mut Row) {
        (0..KINDS).for_each(|kind| row.flag(self.0 >> kind & 1 == 1));
    }
}
