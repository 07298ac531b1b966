//! What is true of the whole position.

use deckpilot_cards::{Counter, Keywords, Tally, Types, Zones};

use super::tokens::View;
use super::{ONE, Row};
use crate::pool::Purpose;
use crate::set::Id;
use crate::state::{Asking, Status};

const ASKINGS: usize = 16;
const STEPS: usize = 12;

fn kind_of(asking: Asking) -> usize {
    match asking {
        Asking::Mulligan => 0,
        Asking::Priority => 1,
        Asking::Attack => 2,
        Asking::Block => 3,
        Asking::Target | Asking::Defender(_) => 4,
        Asking::Victim(_) | Asking::Share(_) => 5,
        Asking::Pick(Purpose::Discard) => 6,
        Asking::Pick(Purpose::Sacrifice | Purpose::Tap) => 7,
        Asking::Pick(Purpose::Bottom) => 8,
        Asking::Pick(Purpose::Other) => 9,
        Asking::Order => 10,
        Asking::Confirm | Asking::Untap(_) => 11,
        Asking::Madness | Asking::Kicker(_) => 12,
        Asking::Way | Asking::Mode | Asking::Branch => 13,
        Asking::Color | Asking::Type => 14,
        Asking::X => 15,
    }
}

pub fn describe(view: &View, values: &mut [i8]) {
    let (position, player) = (view.position, view.player);
    let (turn, row) = (&position.game.turn, &mut Row::over(values));
    let is_dealing =
        matches!(turn.stage, crate::state::Stage::Mulligan(_) | crate::state::Stage::Bottom(_));
    row.one_of(position.question().map_or(1, |it| kind_of(it.asking)), ASKINGS);
    if is_dealing {
        row.skip(STEPS);
    } else {
        row.one_of((turn.step.bits().trailing_zeros() as usize).saturating_sub(1), STEPS);
    }
    row.flag(turn.active == player);
    row.flag(is_dealing);
    row.number(if is_dealing { position.player(player).mulligans.into() } else { 0 }, ONE);
    // A request does not say who began, which against a goldfish no longer matters.
    let is_goldfish = position.game.settings.goldfish;
    let number = if is_goldfish { 2 * position.own_turn() } else { turn.number };
    row.number(if is_dealing { 0 } else { number.min(24).into() }, 1);
    row.flag(position.game.settings.host_limits);
    row.flag(position.has_land_drop(player));
    row.count(position.stack.len().min(8), 4);
    row.flag(position.stack.last().is_some_and(|entry| entry.you == player));
    row.flag(position.stack.last().is_some_and(|entry| entry.you != player));
    let is_land = |id: Id| position.pool[position[id].face].traits.is(Types::LAND);
    let lands = position.cards(player, Zones::HAND).filter(is_land).len();
    row.count(lands, 4);
    (1..=4).for_each(|count| row.flag(lands >= count));
    let is_blocked = |id: Id| {
        position[id].status.contains(Status::BLOCKED)
            || view.blockers.any(|it| position[it].foe == id)
    };
    let through = view.power(view.attackers.filter(|id| !is_blocked(id)));
    let life = position.life(turn.active.opponent());
    row.number(through, 2);
    row.flag(through >= life);
    row.number(if through > 0 { (life - through).clamp(-8, 12) } else { 0 }, 2);
    row.number(position.frames.last().map_or(0, |frame| frame.cx.x), 2);
    describe_player(view, player, row);
    describe_player(view, player.opponent(), row);
}

fn describe_player(view: &View, player: Id, row: &mut Row) {
    let (position, board) = (view.position, &view.position.game.board);
    let (life, own) = (position.life(player).max(0), position.controlled(player));
    row.number(life.min(60), 1);
    row.number(96 / (life + 2), 1);
    row.number((12 - life).max(0), 2);
    row.number(position[player].counters.get(Counter::POISON), 2);
    // Engines differ in what they say of a goldfish's cards.
    if position.game.settings.goldfish && player == Id::GOLDFISH {
        return;
    }
    row.count(position.cards(player, Zones::HAND).len(), 3);
    let library = position.player(player).library.len();
    row.count(library / 4, 1);
    row.count(8_usize.saturating_sub(library), 2);
    row.count((own & board.lands).len(), 2);
    row.count(((own & board.producers) - board.tapped).len(), 3);
    row.number(position.player(player).mana.into_iter().map(i32::from).sum(), 4);
    let graveyard = position.cards(player, Zones::GRAVEYARD);
    let count =
        |types| graveyard.filter(|id| position.pool[position[id].face].traits.is(types)).len();
    row.count(graveyard.len(), 1);
    row.count(count(Types::INSTANT_OR_SORCERY), 2);
    row.count(count(Types::CREATURE), 2);
    row.count((own & board.artifacts).len(), 2);
    let creatures = own & board.creatures;
    let has = |id: Id, keywords| position[id].traits.has_keyword(keywords);
    let fighters = creatures.filter(|id| !has(id, Keywords::DEFENDER | Keywords::CANT_ATTACK));
    let (power, their_life) = (view.power(fighters), position.life(player.opponent()).max(1));
    row.count(creatures.len(), 3);
    row.count((creatures - board.tapped - view.attackers).len(), 3);
    row.number(power, 1);
    row.number((2 * ONE * power / their_life).min(4 * ONE), 1);
    row.number(view.power(fighters.filter(|id| has(id, Keywords::FLYING))), 2);
    row.flag(position.game.monarch == player);
    row.flag(position.game.initiative == player);
    row.number(position[player].counters.get(Counter::ROOM), 1);
    row.number(position.tally(player, Tally::Spells), 3);
    row.number(position.tally(player, Tally::Drawn).min(6), 3);
    row.number(position[player].counters.get(Counter::ENERGY), 2);
}
