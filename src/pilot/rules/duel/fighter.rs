//! A creature as combat sees it, and the exact result of one attacker's fight.

use smallvec::SmallVec;

use crate::card_text::effects::MOST;
use crate::card_text::keywords::Keyword::*;
use crate::card_text::keywords::{Keyword, Keywords};
use crate::card_text::oracle::CardFacts;
use crate::card_text::reading::Reading;
use crate::protocol::Card;

#[derive(Clone, Copy, Debug, Default)]
pub struct Fighter {
    /// Its place among the creatures that the request shows.
    pub tag: usize,
    pub power: i32,
    pub toughness: i32,
    /// Until the end of the turn.
    pub boost: (i32, i32),
    pub keywords: Keywords,
    /// What its other abilities are worth.
    pub talents: f32,
    pub mana_value: i32,
    pub tapped: bool,
    pub sick: bool,
    pub stun: i32,
    pub attacking: bool,
    /// An attacker's tag.
    pub blocking: Option<usize>,
}

impl Fighter {
    pub fn of(card: &Card, reading: &Reading) -> Self {
        let ((power, toughness), bounded) =
            (card.size(), |number: i64| number.clamp(0, MOST.into()) as i32);
        let stun = card.counters.iter().find(|(kind, _)| kind.eq_ignore_ascii_case("stun"));
        Self {
            power: bounded(power),
            toughness: bounded(toughness),
            keywords: reading.keywords,
            talents: 0.9 * reading.lasting_lines.min(3) as f32
                + 1.2 * f32::from(reading.makes_mana)
                + 0.8 * reading.ping as f32,
            mana_value: bounded(card.mana_value().into()),
            tapped: card.tapped,
            sick: card.summoning_sick,
            stun: stun.map_or(0, |(_, &count)| bounded(count)),
            attacking: card.attacking,
            ..Self::default()
        }
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords.has(keyword)
    }

    /// The unit of every value in the duel rules: a plain 2/2 is worth 4.
    pub fn worth(&self) -> f32 {
        const PER_POWER: [(Keyword, f32); 10] = [
            (Flying, 0.5),
            (Unblockable, 0.6),
            (Menace, 0.25),
            (Trample, 0.1),
            (FirstStrike, 0.25),
            (DoubleStrike, 0.9),
            (Lifelink, 0.4),
            (Vigilance, 0.15),
            (Indestructible, 0.6),
            (Defender, -0.6),
        ];
        let per_power: f32 = PER_POWER
            .iter()
            .map(|&(keyword, rate)| if self.has(keyword) { rate } else { 0.0 })
            .sum();
        let deadly = if self.has(Deathtouch) { 1.8 } else { 0.0 };
        0.8 + self.power as f32 * (1.0 + per_power)
            + 0.6 * self.toughness as f32
            + deadly
            + self.talents
    }

    pub fn strength(&self) -> i32 {
        (self.power + self.boost.0).max(0)
    }

    pub fn health(&self) -> i32 {
        self.toughness + self.boost.1
    }

    pub fn dies_to(&self, damage: i32, deathtouch: bool) -> bool {
        damage > 0 && (deathtouch || damage >= self.health()) && !self.has(Indestructible)
    }

    pub fn can_attack(&self) -> bool {
        !self.tapped
            && (!self.sick || self.has(Haste))
            && !self.has(Defender)
            && self.strength() > 0
    }

    pub fn can_block(&self, attacker: &Self) -> bool {
        let reaches = !attacker.has(Flying) || self.has(Flying) || self.has(Reach);
        reaches && !self.tapped && !self.has(CannotBlock) && !attacker.has(Unblockable)
    }

    fn strikes(&self, in_first_step: bool) -> bool {
        self.has(DoubleStrike) || self.has(FirstStrike) == in_first_step
    }
}

#[derive(Default)]
pub struct Fight {
    pub attacker_dies: bool,
    pub dead_blockers: SmallVec<[bool; 4]>,
    pub to_player: i32,
    /// By lifelink: the attacking player's, then the defending player's.
    pub life_gained: [i32; 2],
}

/// The attacker kills the blockers in this order.
pub fn fight(attacker: &Fighter, blockers: &[&Fighter]) -> Fight {
    let mut result =
        Fight { dead_blockers: blockers.iter().map(|_| false).collect(), ..Fight::default() };
    let (mut wounds, mut marked) = (0, SmallVec::<[i32; 4]>::from_elem(0, blockers.len()));
    for in_first_step in [true, false] {
        let strikes = attacker.strikes(in_first_step) && !result.attacker_dies;
        let mut left = if strikes { attacker.strength() } else { 0 };
        let meets_something =
            attacker.has(Trample) || blockers.is_empty() || result.dead_blockers.contains(&false);
        result.life_gained[0] += if attacker.has(Lifelink) && meets_something { left } else { 0 };
        let attacker_was_dead = result.attacker_dies;
        for (index, blocker) in blockers.iter().enumerate() {
            if result.dead_blockers[index] {
                continue;
            }
            if blocker.strikes(in_first_step) && !attacker_was_dead && blocker.strength() > 0 {
                wounds += blocker.strength();
                result.attacker_dies |= attacker.dies_to(wounds, blocker.has(Deathtouch));
                result.life_gained[1] += if blocker.has(Lifelink) { blocker.strength() } else { 0 };
            }
            let lethal = if attacker.has(Deathtouch) {
                1
            } else {
                (blocker.health() - marked[index]).max(0)
            };
            let dealt = left.min(lethal);
            (left, marked[index]) = (left - dealt, marked[index] + dealt);
            result.dead_blockers[index] =
                dealt > 0 && blocker.dies_to(marked[index], attacker.has(Deathtouch));
        }
        result.to_player += if blockers.is_empty() || attacker.has(Trample) { left } else { 0 };
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn creature(power: i32, toughness: i32, keywords: &str) -> Fighter {
        Fighter {
            power,
            toughness,
            keywords: Keywords::among(keywords.split(',')),
            ..Fighter::default()
        }
    }

    #[test]
    fn fights_follow_the_rules_of_combat() {
        let bear = creature(2, 2, "");
        let cases = [
            (creature(2, 2, ""), vec![bear], (true, vec![true], 0)),
            (creature(2, 2, "first strike"), vec![bear], (false, vec![true], 0)),
            (creature(2, 2, ""), vec![creature(2, 1, "first strike")], (true, vec![false], 0)),
            (creature(3, 3, "double strike"), vec![], (false, vec![], 6)),
            (creature(3, 3, "double strike,trample"), vec![bear], (false, vec![true], 4)),
            (creature(3, 4, ""), vec![bear, bear], (true, vec![true, false], 0)),
            (creature(3, 5, "deathtouch,trample"), vec![bear, bear], (false, vec![true, true], 1)),
            (
                creature(6, 6, ""),
                vec![creature(1, 1, "deathtouch,indestructible")],
                (true, vec![false], 0),
            ),
        ];
        for (attacker, blockers, expected) in cases {
            let result = fight(&attacker, &blockers.iter().collect::<Vec<_>>());
            assert_eq!(
                (result.attacker_dies, result.dead_blockers.to_vec(), result.to_player),
                expected,
                "{attacker:?}"
            );
        }
        assert_eq!(
            fight(&creature(3, 3, "lifelink"), &[&creature(1, 1, "lifelink")]).life_gained,
            [3, 1]
        );
    }
}
