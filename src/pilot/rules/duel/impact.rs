//! What an effect does to the battle, aimed as well as it can be.

use super::battle::{Battle, ENEMY, OWN};
use super::fighter::Fighter;
use super::hand::CARD;
use super::scene::Scene;
use crate::card_text::effects::{Amount, Effect, Victims};
use crate::card_text::keywords::Keyword;
use crate::card_text::oracle::CardFacts;
use crate::card_text::reading::Reading;
use crate::card_text::restriction::Restriction;
use crate::protocol::Player;

/// Of each side's creatures, only the best are tried as targets.
const MOST_TARGETS: usize = 8;
const USUAL_COLORS: i32 = 2;

/// What a play spends, and what it may target.
#[derive(Clone, Copy, Default)]
pub struct Spending {
    pub x: i32,
    pub mana: i32,
    pub restriction: Restriction,
}

impl Spending {
    pub fn amount(self, amount: Amount) -> i32 {
        match amount {
            Amount::Fixed(number) => number,
            Amount::X => self.x,
            Amount::ManaSpent => self.mana,
            Amount::Colors => USUAL_COLORS,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Aim {
    Player(usize),
    /// The creature's side, and its index among that side's fighters.
    Creature(usize, usize),
}

/// A battle, and the worth of what it does not show, such as cards in hand.
#[derive(Clone)]
pub struct Prospect {
    pub battle: Battle,
    pub unseen: f32,
}

impl Prospect {
    pub fn value(&self) -> f32 {
        self.battle.outlook() + self.unseen
    }
}

fn best(prospects: impl Iterator<Item = Prospect>) -> Option<Prospect> {
    let valued = prospects.map(|prospect| (prospect.value(), prospect));
    valued
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, prospect)| prospect)
}

impl Scene<'_> {
    pub fn present(&self) -> Prospect {
        Prospect { battle: self.battle.clone(), unseen: 0.0 }
    }

    pub fn after(&self, mut prospect: Prospect, effects: &[Effect], spent: Spending) -> Prospect {
        for &effect in effects.iter().take(MOST_TARGETS) {
            let times = if let Effect::Tap { count, .. } = effect { count.min(3) } else { 1 };
            for _ in 0..times {
                let side = if matches!(effect, Effect::Pump { .. }) { OWN } else { ENEMY };
                let in_reach = |&index: &usize| {
                    side == OWN
                        || may_target(&prospect.battle.sides[side][index], spent.restriction)
                };
                let creatures =
                    (0..prospect.battle.sides[side].len().min(MOST_TARGETS)).filter(in_reach);
                let aims = creatures
                    .map(|index| Aim::Creature(side, index))
                    .chain([Aim::Player(OWN), Aim::Player(ENEMY)]);
                let mut outcomes: Vec<_> =
                    aims.filter_map(|aim| self.aimed(&prospect, effect, aim, spent)).collect();
                prospect =
                    if outcomes.len() == 1 { outcomes.pop() } else { best(outcomes.into_iter()) }
                        .unwrap_or(prospect);
            }
        }
        prospect
    }

    /// `None` if the effect is not one to aim there. One without a target counts as aimed at the
    /// player it is for.
    pub fn aimed(
        &self,
        before: &Prospect,
        effect: Effect,
        aim: Aim,
        spent: Spending,
    ) -> Option<Prospect> {
        match aim {
            Aim::Creature(side, index) => on_creature(before, effect, (side, index), spent),
            Aim::Player(OWN) => self.for_us(before.clone(), effect, spent),
            Aim::Player(_) => self.against_them(before.clone(), effect, spent),
        }
    }

    fn for_us(&self, mut after: Prospect, effect: Effect, spent: Spending) -> Option<Prospect> {
        match effect {
            Effect::Tokens { count, size: (power, toughness), keywords } => (0..count.min(8))
                .for_each(|_| {
                    after
                        .battle
                        .enter(OWN, Fighter { power, toughness, keywords, ..Fighter::default() })
                }),
            Effect::Pump { size, lasting, team: true } => {
                after.battle.sides[OWN].iter_mut().for_each(|own| pump(own, size, lasting))
            }
            Effect::Life(life) => after.battle.life[OWN] += life,
            Effect::Draw(amount) => after.unseen += self.draw_value(spent.amount(amount)),
            Effect::Discard(count) => {
                after.unseen -= self.discard_cost(count as usize, None, spent.mana)
            }
            Effect::Ramp => after.unseen += self.ramp_value(),
            Effect::Peek => after.unseen += 0.3 * CARD,
            _ => return None,
        }
        Some(after)
    }

    fn against_them(
        &self,
        mut after: Prospect,
        effect: Effect,
        spent: Spending,
    ) -> Option<Prospect> {
        match effect {
            Effect::Damage(amount, Victims::AnyTarget | Victims::Opponent) => {
                after.battle.life[ENEMY] -= spent.amount(amount)
            }
            Effect::Damage(amount, victims @ (Victims::EnemyCreatures | Victims::AllCreatures)) => {
                let sides = &mut after.battle.sides
                    [if victims == Victims::AllCreatures { OWN } else { ENEMY }..];
                sides.iter_mut().for_each(|side| {
                    side.retain(|fighter| !fighter.dies_to(spent.amount(amount), false))
                });
            }
            Effect::OpponentDiscards(count) => {
                after.unseen += CARD * self.state.opponent.hand_size.min(count as u32) as f32
            }
            Effect::Counter { creatures_only } => {
                let spell = self
                    .state
                    .stack
                    .last()
                    .filter(|top| top.controller == Some(Player::Opponent) && !top.ability)?;
                let body = spell
                    .is_creature()
                    .then(|| Fighter::of(spell, &Reading::of(spell)).worth() + 1.5);
                after.unseen += body
                    .or((!creatures_only).then(|| 2.0 + 1.2 * spell.mana_value().min(9) as f32))?;
            }
            _ => return None,
        }
        Some(after)
    }
}

fn may_target(enemy: &Fighter, restriction: Restriction) -> bool {
    !enemy.has(Keyword::Hexproof)
        && restriction.allows_size(enemy.strength(), enemy.health())
        && (!restriction.needs_flying || enemy.has(Keyword::Flying))
        && (!restriction.needs_tapped || enemy.tapped)
        && (!restriction.needs_combat || enemy.attacking || enemy.blocking.is_some())
}

fn pump(fighter: &mut Fighter, (power, toughness): (i32, i32), lasting: bool) {
    if lasting {
        (fighter.power, fighter.toughness) = (fighter.power + power, fighter.toughness + toughness);
    } else {
        fighter.boost = (fighter.boost.0 + power, fighter.boost.1 + toughness);
    }
}

fn on_creature(
    before: &Prospect,
    effect: Effect,
    (side, index): (usize, usize),
    spent: Spending,
) -> Option<Prospect> {
    let (mut after, target) = (before.clone(), before.battle.sides[side][index]);
    match effect {
        Effect::Damage(amount, Victims::AnyTarget | Victims::Creature)
            if target.dies_to(spent.amount(amount), false) =>
        {
            after.battle.remove(side, index)
        }
        // A wound matters only in this turn's combat.
        Effect::Damage(amount, Victims::AnyTarget | Victims::Creature) => {
            pump(&mut after.battle.sides[side][index], (0, -spent.amount(amount)), false)
        }
        Effect::Remove(most) if target.mana_value <= spent.amount(most) => {
            after.battle.remove(side, index)
        }
        Effect::Bounce => {
            after.battle.remove(side, index);
            // A card comes back, for its mana and without its counters. A token does not.
            let replayed = if target.mana_value == 0 {
                0.0
            } else {
                0.6 * target.worth().min(2.0 + 1.5 * target.mana_value as f32)
            };
            after.unseen += if side == OWN { replayed } else { -replayed };
        }
        Effect::Tap { stun, .. } => {
            let tapped = &mut after.battle.sides[side][index];
            (tapped.tapped, tapped.stun) = (true, tapped.stun + i32::from(stun));
        }
        Effect::Pump { size, lasting, team: false } => {
            pump(&mut after.battle.sides[side][index], size, lasting)
        }
        Effect::Bite { fight } => {
            let others = 0..before.battle.sides[1 - side].len().min(MOST_TARGETS / 2);
            return best(others.map(|other| {
                bite(before, if side == OWN { [index, other] } else { [other, index] }, fight)
            }));
        }
        _ => return None,
    }
    Some(after)
}

fn bite(before: &Prospect, indices: [usize; 2], fight: bool) -> Prospect {
    let (mut after, fighters) =
        (before.clone(), [OWN, ENEMY].map(|side| before.battle.sides[side][indices[side]]));
    for side in [OWN, ENEMY].into_iter().filter(|&side| side == ENEMY || fight) {
        if fighters[side]
            .dies_to(fighters[1 - side].strength(), fighters[1 - side].has(Keyword::Deathtouch))
        {
            after.battle.remove(side, indices[side]);
        }
    }
    after
}
