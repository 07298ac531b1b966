//! The moves.

use deckpilot_cards::{Effect, Selector, Zones};

use super::cards::{ability_row, face_row};
use super::effects::Summary;
use super::tokens::View;
use super::{Choice, ONE, OPTION, Row};
use crate::pool::Op;
use crate::set::{Id, Set};
use crate::state::{Asking, Frame, Move, Position, Task};

const MOVES: usize = 16;

/// What is the same for every option of a question in the middle of a play.
#[derive(Default)]
struct Purpose {
    summary: Summary,
    /// What the thing that is picked would be dealt, or lose in toughness.
    harm: i32,
}

fn harm(position: &Position, frame: &Frame, slot: u8) -> i32 {
    let target = Selector::Target(slot);
    let harms = position.script_of(&frame.cx).program.iter().filter_map(|op| match op {
        Op::Act(Effect::Damage(_, amount, it) | Effect::LoseLife(it, amount)) if *it == target => {
            Some(position.amount(amount, &frame.cx))
        }
        Op::Lasting { about: crate::pool::About::Changed(it), amounts, .. } if *it == target => {
            Some(-position.amount(&amounts[1], &frame.cx))
        }
        _ => None,
    });
    harms.max().unwrap_or(0)
}

fn purpose(position: &Position, asking: Asking) -> Purpose {
    let Some(frame) = position.frames.last() else { return Purpose::default() };
    let rest = frame.program.get(frame.at..).unwrap_or_default();
    let slot = match frame.task {
        Task::Targets(slot) => Some(slot),
        Task::Retarget(index) | Task::Divide(index) => {
            frame.cx.targets.get(usize::from(index)).map(|it| it.slot)
        }
        _ => None,
    };
    let summary = match (asking, slot, rest.first()) {
        (_, Some(slot), _) => Summary::of_target(&position.script_of(&frame.cx).effect, slot),
        (Asking::Confirm | Asking::Madness, _, Some(Op::May { effect, .. })) => Summary::of(effect),
        (Asking::Pick(_) | Asking::Order, ..) => Summary::of_picked(position.pool, rest),
        _ => Summary::default(),
    };
    Purpose { summary, harm: slot.map_or(0, |slot| harm(position, frame, slot)) }
}

fn kind_of(option: Move) -> usize {
    match option {
        Move::Pass => 0,
        Move::PlayLand(..) => 1,
        Move::Cast(_, deckpilot_cards::WayName::Normal) => 2,
        Move::Cast(..) | Move::CastPrepared(_) => 3,
        Move::Activate(..) => 4,
        Move::Pick(id) if id.is_player() => 5,
        Move::Pick(_) => 6,
        Move::Done => 7,
        Move::Yes => 8,
        Move::No => 9,
        Move::Mode(_) => 10,
        Move::Color(_) | Move::Type(_) => 11,
        Move::Number(_) => 12,
        Move::Attack(_) => 13,
        Move::AttackWithAll => 14,
        Move::Block { .. } => 15,
    }
}

pub fn describe(view: &mut View, choices: &mut Vec<Choice>) {
    let position = view.position;
    let Some(question) = position.question() else { return };
    let purpose = purpose(position, question.asking);
    let frame = position.frames.last();
    for (index, &option) in position.moves().iter().enumerate() {
        let source = match question.asking {
            Asking::Defender(id) | Asking::Victim(id) | Asking::Untap(id) | Asking::Share(id) => id,
            _ => frame.map_or(Id::NONE, |frame| frame.cx.source),
        };
        let (first, second) = match option {
            Move::Block { attacker, blocker, .. } => (blocker, attacker),
            Move::PlayLand(id, _) | Move::Cast(id, _) | Move::Activate(id, _) => (id, Id::NONE),
            Move::CastPrepared(id) | Move::Attack(id) => (id, Id::NONE),
            Move::Pick(id) => (id, source),
            _ => (Id::NONE, source),
        };
        // A source may have gone to where it cannot be seen.
        let is_open = |id: Id| !position[id].zone.intersects(Zones::HAND | Zones::LIBRARY);
        let second = if second.is_some() && is_open(second) { second } else { Id::NONE };
        let mut features = [0; OPTION];
        let row = &mut Row::over(&mut features);
        row.one_of(kind_of(option), MOVES);
        let detail = detail(position, option, question.asking);
        detail.summary.unwrap_or(purpose.summary).write(row);
        row.number(detail.mana, 2);
        row.flag(detail.is_other_way);
        row.flag(index + 1 == position.moves().len() && matches!(option, Move::Number(_)));
        describe_thing(view, option, purpose.harm, row);
        describe_combat(view, option, row);
        describe_word(view, option, row);
        let (first, second) = (view.token_of(first), view.token_of(second));
        choices.push(Choice { row: detail.row, first, second, features });
    }
}

#[derive(Default)]
struct Detail {
    row: u32,
    summary: Option<Summary>,
    mana: i32,
    is_other_way: bool,
}

fn detail(position: &Position, option: Move, asking: Asking) -> Detail {
    let (pool, frame) = (position.pool, position.frames.last());
    let of_way = |way: &crate::pool::WayData, is_other_way| Detail {
        row: face_row(way.face),
        summary: Some(Summary::of(&pool[way.face].spell.effect)),
        mana: way.cost.as_ref().map_or(0, |cost| cost.mana.value()),
        is_other_way,
    };
    let of_effect =
        |effect: Option<&Effect>| Detail { summary: effect.map(Summary::of), ..Detail::default() };
    let back = |id: Id| pool[position[id].face].other.map_or(0, face_row);
    match (option, frame) {
        (Move::Cast(id, name), _) => {
            let ways = &pool[position[id].card].ways;
            let way = ways.iter().find(|way| way.name == name).or(ways.first());
            way.map(|way| of_way(way, position[id].zone != Zones::HAND)).unwrap_or_default()
        }
        (Move::Activate(_, ability), _) => {
            let data = position.activated(Some(ability));
            let mana = data.map_or(0, |it| it.cost.mana.value());
            let is_other_way = data.is_some_and(|it| it.cost.spends_source);
            Detail {
                row: ability_row(pool, ability),
                mana,
                is_other_way,
                ..of_effect(data.map(|it| &it.effect))
            }
        }
        (Move::PlayLand(id, true) | Move::CastPrepared(id), _) => {
            Detail { row: back(id), ..Detail::default() }
        }
        (Move::Mode(index), Some(frame)) => match (asking, frame.program.get(frame.at)) {
            (Asking::Way, _) => {
                of_way(&pool[position[frame.cx.source].card].ways[usize::from(index)], index > 0)
            }
            (Asking::Branch, Some(Op::OneOf { branches, .. })) => {
                of_effect(branches.get(usize::from(index)).map(|it| &it.effect))
            }
            _ => {
                let modes = position.script_of(&frame.cx).modes.as_ref();
                of_effect(modes.and_then(|it| it.effects.get(usize::from(index))))
            }
        },
        (Move::Number(number), _) => Detail { mana: number.into(), ..Detail::default() },
        _ => Detail::default(),
    }
}

fn describe_thing(view: &View, option: Move, harm: i32, row: &mut Row) {
    let position = view.position;
    let Move::Pick(id) = option else { return row.skip(5) };
    let object = &position[id];
    let is_controlled = object.zone.intersects(Zones::BATTLEFIELD | Zones::STACK);
    let side = if is_controlled { object.controller } else { object.owner };
    row.flag(side == view.player);
    row.flag(side != view.player);
    row.number(harm, 3);
    let left = match id.is_player() {
        true => Some(position.life(id)),
        false => position
            .game
            .board
            .creatures
            .has(id)
            .then(|| i32::from(object.traits.toughness) - i32::from(object.damage)),
    };
    row.flag(harm > 0 && left.is_some_and(|left| harm >= left));
    let is_twin = |it: Id| it != id && position[it].face == object.face;
    row.count(position.cards(view.player, Zones::HAND).filter(is_twin).len(), 4);
}

fn describe_combat(view: &View, option: Move, row: &mut Row) {
    let position = view.position;
    let more = match option {
        Move::Attack(id) => Set::of(id),
        Move::AttackWithAll => position.able_attackers() - view.attackers,
        _ => Set::EMPTY,
    };
    row.number(view.power(more), 2);
    let life = position.life(view.player.opponent());
    row.flag(!more.is_empty() && view.power(more | view.attackers) >= life);
    let Move::Block { attacker, blocker, partner } = option else { return row.skip(5) };
    let earlier = view.blockers.filter(|id| position[id].foe == attacker);
    let all = earlier | Set::of(blocker) | Set::of(partner.unwrap_or_default());
    let left =
        i32::from(position[attacker].traits.toughness) - i32::from(position[attacker].damage);
    row.flag(view.wins_fight(blocker, attacker));
    row.flag(view.wins_fight(attacker, blocker));
    row.flag(view.power(all) >= left && view.power(earlier) < left);
    row.count(earlier.len(), ONE);
    row.flag(partner.is_some());
}

/// A mode's place, and how a colour or a type is represented on each side.
fn describe_word(view: &View, option: Move, row: &mut Row) {
    let position = view.position;
    let fits = |id: Id| {
        let traits = if position[id].zone == Zones::BATTLEFIELD {
            &position[id].traits
        } else {
            &position.pool[position[id].face].traits
        };
        match option {
            Move::Color(color) => traits.colors.intersects(color),
            Move::Type(subtype) => traits.has_subtype(subtype),
            _ => false,
        }
    };
    match option {
        Move::Mode(index) => row.one_of(index.into(), 4),
        Move::Color(_) | Move::Type(_) => {
            row.skip(4);
            let them = view.player.opponent();
            let stack = position.zone(Zones::STACK).filter(|id| position[id].controller == them);
            let hand = position.cards(view.player, Zones::HAND);
            for things in [hand, position.controlled(view.player), position.controlled(them), stack]
            {
                row.count(things.filter(fits).len(), 4);
            }
            row.number(view.power(view.attackers.filter(fits)), 2);
            row.flag(
                matches!(option, Move::Color(it) if view.kinds_of_mana(view.player).contains(it)),
            );
        }
        _ => {}
    }
}
