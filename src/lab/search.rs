//! Looking ahead in the simulator without drawing a card, and so without any knowledge of the
//! library's order.

use crate::deck::Goal;
use crate::goldfish_sim::cards::{CardId, Effect, Type};
use crate::goldfish_sim::mana::GREEN;
use crate::goldfish_sim::{Attackers, Move, Position, Role, Step, Target};
use crate::protocol::Phase;

/// Beyond this many positions, a kill is left to the value network.
const KILL_SEARCH_BUDGET: usize = 400;

/// Visits each afterstate of a move: where it stands once its own choices are made and the next
/// thing is a draw, the end of the game or a new play. A pass stands for attacking with everything
/// and ending the turn.
pub fn afterstates(position: &Position, chosen: Move, visit: &mut impl FnMut(&Position)) {
    let mut after = position.clone();
    after.make(chosen);
    let ending = chosen == Move::Pass || matches!(chosen, Move::Attack(_));
    follow(after, ending, None, visit);
}

fn follow(
    mut position: Position,
    ending: bool,
    lowest_pick: Option<CardId>,
    visit: &mut impl FnMut(&Position),
) {
    loop {
        match position.step {
            Step::Main if ending && position.phase == Phase::Main2 => position.make(Move::Pass),
            Step::Attack => position.make(Move::Attack(Attackers::All)),
            Step::Target => position.make(Move::Target(best_player(&position))),
            Step::Color if position.goal == Goal::Tron => position.make(Move::Color(GREEN)),
            Step::Main | Step::Draw(_) | Step::Over | Step::Mulligan | Step::Discard(4..) => {
                return visit(&position);
            }
            _ => break,
        }
    }
    for next in position.moves() {
        let pick = if let Move::Choose(card) = next { Some(card) } else { None };
        if pick.is_none() || pick >= lowest_pick {
            let mut after = position.clone();
            after.make(next);
            // The picks of one choice are tried in one order only.
            let lowest_pick = pick.filter(|_| after.picked.total() > 0);
            follow(after, ending, lowest_pick, visit);
        }
    }
}

fn best_player(position: &Position) -> Target {
    let mut effects = position.announced.iter().flat_map(|(item, _)| item.effects_left());
    if effects.any(|effect| matches!(effect, Effect::TargetPlayerDraws(_))) {
        Target::Own
    } else {
        Target::Opponent
    }
}

/// The most that an effect can cost the opponent.
fn most_damage_of(effect: &Effect) -> i16 {
    match *effect {
        Effect::DamageTarget(amount)
        | Effect::DamageOpponent(amount)
        | Effect::DamageOpponentIfNonlandDiscarded(amount)
        | Effect::PumpIfGiftPromised(amount) => amount.into(),
        _ => 0,
    }
}

/// The opponent's life once the attack and everything on the stack have dealt their damage.
pub fn life_to_burn(position: &Position) -> i16 {
    let attackers = || {
        position
            .ready_attackers()
            .filter(|_| matches!(position.phase, Phase::Main1 | Phase::Combat))
    };
    let attack: i16 = attackers().map(|creature| creature.power()).sum();
    let pending = position.stack.iter().chain(&position.triggered).map(|item| {
        let applies = |effect: &&Effect| match effect {
            Effect::DamageOpponentIfNonlandDiscarded(_) => item.discarded_nonland,
            Effect::PumpIfGiftPromised(_) => {
                attackers().any(|creature| creature.serial == item.subject)
            }
            _ => true,
        };
        let ping = if item.role == Role::PingTrigger { item.card.rules().ping } else { 0 };
        i16::from(ping)
            + item.effects_left().iter().filter(applies).map(most_damage_of).sum::<i16>()
    });
    position.opponent_life - attack - pending.sum::<i16>()
}

/// The fewest further plays that kill this turn whatever is drawn, if there is a way.
pub fn plays_to_kill(position: &Position, turn: u8) -> Option<u8> {
    let mut frontier = vec![position.clone()];
    let mut seen = 0;
    for plays in 0.. {
        frontier.retain(|position| position.turn == turn && position.life > 0);
        if frontier.iter().any(|position| life_to_burn(position) <= 0) {
            return Some(plays);
        }
        frontier.retain(|position| {
            position.step == Step::Main && most_damage(position) >= life_to_burn(position)
        });
        seen += frontier.len();
        if frontier.is_empty() || seen > KILL_SEARCH_BUDGET {
            break;
        }
        let mut next: Vec<Position> = Vec::new();
        for position in &frontier {
            for play in position
                .moves()
                .into_iter()
                .filter(|play| !matches!(play, Move::Pass | Move::Plot(_)))
            {
                afterstates(position, play, &mut |after| {
                    if !next.iter().any(|other| transposes(other, after)) {
                        next.push(after.clone());
                    }
                });
            }
        }
        frontier = next;
    }
    None
}

fn transposes(one: &Position, other: &Position) -> bool {
    let key = |position: &Position| {
        (
            position.opponent_life,
            position.step,
            position.hand,
            position.graveyard,
            position.battlefield.len(),
        )
    };
    key(one) == key(other)
        && one.available() == other.available()
        && one.plotted_earlier == other.plotted_earlier
}

/// A bound on the damage that the visible cards can deal this turn, to cut hopeless searches short.
fn most_damage(position: &Position) -> i16 {
    let ping_of = |card: CardId| i16::from(card.rules().ping);
    let ping: i16 = position
        .battlefield
        .iter()
        .map(|own| own.card)
        .chain(position.hand.copies())
        .map(ping_of)
        .sum();
    let once = |card: CardId| {
        let pings =
            if card.is(Type::InstantOrSorcery) || card.is(Type::Artifact) { ping } else { 0 };
        let haste = if card.rules().haste { card.power() } else { 0 };
        card.rules().effects.iter().map(most_damage_of).sum::<i16>() + pings + haste
    };
    let flashbacks = position
        .hand
        .copies()
        .chain(position.graveyard.copies())
        .filter(|card| card.rules().flashback.is_some());
    position
        .hand
        .copies()
        .chain(position.plotted_earlier.copies())
        .chain(flashbacks)
        .map(once)
        .sum()
}
