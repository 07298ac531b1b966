//! Attacks and blocks, each declaration scored whole by its trades.

use super::{AVOID, Priority};
use crate::deck::oracle::CardFacts;
use crate::protocol::{Block, Card, Choice, State};

/// More creatures than this are not weighed one by one.
const MAX_WEIGHED: usize = 24;

pub fn worth(card: &Card) -> i64 {
    let (power, toughness) = card.size();
    2 * power.max(0) + toughness.max(0) + i64::from(card.mana_value())
}

fn kills(striker: &Card, struck: &Card) -> bool {
    let power = striker.size().0;
    power > 0 && (power >= struck.size().1 || striker.has_keyword("deathtouch"))
}

/// What the owner of `own` gains when the two fight.
fn trade(own: &Card, enemy: &Card) -> i64 {
    i64::from(kills(own, enemy)) * worth(enemy) - i64::from(kills(enemy, own)) * worth(own)
}

fn can_block(blocker: &Card, attacker: &Card) -> bool {
    !attacker.has_keyword("flying") || blocker.has_keyword("flying") || blocker.has_keyword("reach")
}

/// An option may name a creature and leave the rest to the battlefield.
fn in_full<'a>(card: &'a Card, battlefield: &'a [Card]) -> &'a Card {
    let same = |other: &&Card| card.refers_to(other);
    if card.power.is_some() { card } else { battlefield.iter().take(8 * MAX_WEIGHED).find(same).unwrap_or(card) }
}

pub fn attack(option: &Choice, state: &State, most_attackers: i64) -> Priority {
    let untapped = state.opponent.battlefield.iter().filter(|card| card.is_creature() && !card.tapped);
    let blockers: Vec<&Card> = untapped.take(MAX_WEIGHED).collect();
    let attackers: Vec<&Card> =
        option.attackers.iter().chain(&option.card).map(|card| in_full(card, &state.battlefield)).collect();
    let mut powers: Vec<i64> = attackers.iter().map(|card| card.size().0.max(0)).collect();
    if blockers.is_empty() {
        return powers.iter().sum::<i64>() + attackers.len() as i64;
    }
    powers.sort_unstable();
    if !attackers.is_empty() && powers.iter().rev().skip(blockers.len()).sum::<i64>() >= state.opponent.life.into() {
        return -AVOID + i64::from(attackers.len() as i64 == most_attackers);
    }
    let worst_block = |attacker: &&Card| {
        let trades =
            blockers.iter().filter(|blocker| can_block(blocker, attacker)).map(|blocker| trade(attacker, blocker));
        trades.min().unwrap_or(0).min(0)
    };
    let mut losses: Vec<i64> = attackers.iter().take(MAX_WEIGHED).map(worst_block).collect();
    losses.sort_unstable();
    powers.iter().sum::<i64>() + losses.iter().take(blockers.len()).sum::<i64>()
}

pub fn block(option: &Choice, state: &State) -> Priority {
    let incoming: i64 = state.opponent.battlefield.iter().filter(|card| card.attacking).map(|card| card.size().0).sum();
    let life_matters = match i64::from(state.life) - incoming {
        ..=0 => 50,
        1..=6 => 3,
        _ => 1,
    };
    let gain = |(index, block): (usize, &Block)| {
        let (blocker, attacker) =
            (in_full(&block.blocker, &state.battlefield), in_full(&block.attacker, &state.opponent.battlefield));
        let power = attacker.size().0;
        let same_attacker = |other: &Block| other.attacker.id.is_some() && other.attacker.id == block.attacker.id;
        let blocked_already = option.blocks[..index].iter().any(same_attacker);
        let stopped = if blocked_already {
            0
        } else if attacker.has_keyword("trample") {
            power.min(blocker.size().1)
        } else {
            power
        };
        2 * trade(blocker, attacker) + life_matters * stopped
    };
    option.blocks.iter().take(MAX_WEIGHED).enumerate().map(gain).sum()
}
