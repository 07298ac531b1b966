//! Both players' creatures and life totals, and a look ahead through the next few combats.

use smallvec::SmallVec;

use super::fighter::{Fighter, fight};
use crate::card_text::keywords::Keyword;
use crate::pilot::deadline::checkpoint;

pub const OWN: usize = 0;
pub const ENEMY: usize = 1;
/// Each side's best creatures, up to this many, are weighed.
pub const MOST_FIGHTERS: usize = 20;
pub const WIN: f32 = 90.0;
/// The weight of the next turn against this one. New cards make every forecast less certain.
const FORESIGHT: f32 = 0.6;
/// With more pairs of creatures than this, searching every attacker for each block costs too much.
const MOST_PAIRS_SEARCHED: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Attack,
    Block,
    Damage,
    Over,
}

#[derive(Clone, Debug)]
pub struct Battle {
    pub sides: [SmallVec<[Fighter; 8]>; 2],
    pub life: [i32; 2],
    pub active: usize,
    pub stage: Stage,
    pub block_limit: usize,
}

/// Each point of life is worth more as fewer are left.
fn life_worth(life: i32) -> f32 {
    if life > 0 { 11.0 * (life as f32 + 2.0).ln() } else { 3.0 * life as f32 - WIN }
}

impl Battle {
    /// Our prospects, if both sides attack and block well from here.
    pub fn outlook(&self) -> f32 {
        checkpoint();
        let turns = match self.pairs() {
            0..=30 => 3,
            31..=100 => 2,
            _ => 1,
        };
        if let Some(result) = self.result() { 3.0 * result } else { self.value(turns, true) }
    }

    fn pairs(&self) -> usize {
        self.sides[OWN].len() * self.sides[ENEMY].len()
    }

    /// A forecast is not certain, so a narrow loss is better than a rout.
    fn result(&self) -> Option<f32> {
        let result =
            (self.life[OWN] <= 0).then_some(-WIN).or((self.life[ENEMY] <= 0).then_some(WIN))?;
        let margin = self.material(OWN) - self.material(ENEMY)
            + 1.5 * (self.life[OWN] - self.life[ENEMY]) as f32;
        Some(0.75 * result + 0.6 * margin.clamp(-70.0, 70.0))
    }

    pub fn material(&self, side: usize) -> f32 {
        self.sides[side].iter().map(Fighter::worth).sum()
    }

    fn balance(&self) -> f32 {
        self.material(OWN) - self.material(ENEMY) + life_worth(self.life[OWN])
            - life_worth(self.life[ENEMY])
    }

    fn value(&self, turns: u32, is_this_turn: bool) -> f32 {
        let best_for = |side, values: &mut dyn Iterator<Item = f32>| {
            values.reduce(if side == OWN { f32::max } else { f32::min }).unwrap_or(0.0)
        };
        match (self.result(), self.stage) {
            (Some(result), _) => result * if is_this_turn { 2.0 } else { 1.0 },
            (_, Stage::Attack) => {
                let attacks = self
                    .attacks()
                    .into_iter()
                    .map(|attackers| self.attacking(|fighter| attackers.contains(&fighter.tag)));
                best_for(self.active, &mut attacks.map(|battle| battle.value(turns, is_this_turn)))
            }
            (_, Stage::Block) => {
                // Keeping every blocker for the attack back is the other plan worth a look.
                let unblocked = is_this_turn.then(|| Self { stage: Stage::Damage, ..self.clone() });
                let blocks = [self.well_blocked()].into_iter().chain(unblocked);
                best_for(
                    1 - self.active,
                    &mut blocks.map(|battle| battle.value(turns, is_this_turn)),
                )
            }
            (_, Stage::Damage) => self.after_damage().value(turns, is_this_turn),
            (_, Stage::Over) if turns == 0 => self.balance(),
            (_, Stage::Over) => {
                (1.0 - FORESIGHT) * self.balance()
                    + FORESIGHT * self.next_turn().value(turns - 1, false)
            }
        }
    }

    /// The attacks worth weighing, as lists of tags: with nothing, with everything, and with the
    /// creatures that no single blocker kills. Under a block limit, the last is only the best of
    /// those.
    fn attacks(&self) -> Vec<Vec<usize>> {
        let able = || self.sides[self.active].iter().filter(|fighter| fighter.can_attack());
        let is_safe = |attacker: &&Fighter| {
            let mut blockers =
                self.sides[1 - self.active].iter().filter(|blocker| blocker.can_block(attacker));
            blockers.all(|blocker| !fight(attacker, &[blocker]).attacker_dies)
        };
        let mut safe: Vec<&Fighter> = able().filter(is_safe).collect();
        if self.block_limit == 1 && safe.len() < able().count() {
            safe = safe.into_iter().max_by_key(|fighter| fighter.strength()).into_iter().collect();
        }
        let mut attacks = vec![
            Vec::new(),
            safe.iter().map(|fighter| fighter.tag).collect(),
            able().map(|fighter| fighter.tag).collect(),
        ];
        attacks.dedup();
        attacks
    }

    pub fn attacking(&self, attacks: impl Fn(&Fighter) -> bool) -> Self {
        let mut battle = Self { stage: Stage::Over, ..self.clone() };
        for fighter in battle.sides[self.active].iter_mut().filter(|fighter| attacks(fighter)) {
            (fighter.attacking, battle.stage) = (true, Stage::Block);
            fighter.tapped = !fighter.has(Keyword::Vigilance);
        }
        battle
    }

    fn blockers_of(&self, attacker: &Fighter) -> SmallVec<[&Fighter; 4]> {
        self.sides[1 - self.active]
            .iter()
            .filter(|blocker| blocker.blocking == Some(attacker.tag))
            .collect()
    }

    /// Adds the best block, by one creature or by two, for as long as one helps the defender. On a
    /// large board each attacker is looked at once, the strongest first.
    pub fn well_blocked(&self) -> Self {
        let mut battle = Self { stage: Stage::Damage, ..self.clone() };
        if self.pairs() <= MOST_PAIRS_SEARCHED {
            while battle.add_best_block(|_| true) {}
            return battle;
        }
        let mut attackers: Vec<&Fighter> =
            self.sides[self.active].iter().filter(|fighter| fighter.attacking).collect();
        attackers.sort_by_key(|attacker| -attacker.strength());
        for attacker in attackers {
            battle.add_best_block(|other| other.tag == attacker.tag);
        }
        battle
    }

    fn add_best_block(&mut self, is_open: impl Fn(&Fighter) -> bool) -> bool {
        let Some((attacker, blockers)) = self.best_further_block(is_open) else { return false };
        blockers
            .into_iter()
            .for_each(|index| self.sides[1 - self.active][index].blocking = Some(attacker));
        true
    }

    fn best_further_block(
        &self,
        is_open: impl Fn(&Fighter) -> bool,
    ) -> Option<(usize, SmallVec<[usize; 2]>)> {
        let defenders = &self.sides[1 - self.active];
        let room = self
            .block_limit
            .saturating_sub(defenders.iter().filter(|blocker| blocker.blocking.is_some()).count());
        let attackers =
            || self.sides[self.active].iter().filter(|attacker| attacker.attacking && room > 0);
        let account = |attacker: &Fighter, blockers: &[&Fighter]| {
            let result = fight(attacker, blockers);
            let lost: f32 = blockers
                .iter()
                .zip(&result.dead_blockers)
                .filter(|(_, dead)| **dead)
                .map(|(blocker, _)| blocker.worth())
                .sum();
            (if result.attacker_dies { attacker.worth() } else { 0.0 } - lost, result.to_player)
        };
        let life = self.life[1 - self.active]
            - attackers()
                .map(|attacker| account(attacker, &self.blockers_of(attacker)).1)
                .sum::<i32>();
        let mut best = (0.0, None);
        for attacker in attackers().filter(|attacker| is_open(attacker)) {
            let present = self.blockers_of(attacker);
            let (trade, damage) = account(attacker, &present);
            let free = || {
                (0..defenders.len()).filter(|&index| {
                    defenders[index].blocking.is_none() && defenders[index].can_block(attacker)
                })
            };
            let singles = free()
                .filter(|_| !attacker.has(Keyword::Menace) || !present.is_empty())
                .map(|one| SmallVec::from_slice(&[one]));
            let firsts = free().filter(|_| room > 1 && present.is_empty()).take(4);
            let pairs = firsts.flat_map(|one| {
                free()
                    .filter(move |&two| two > one)
                    .take(3)
                    .map(move |two| SmallVec::from([one, two]))
            });
            for more in singles.chain(pairs) {
                let blockers: SmallVec<[&Fighter; 4]> = present
                    .iter()
                    .copied()
                    .chain(more.iter().map(|&index| &defenders[index]))
                    .collect();
                let (new_trade, new_damage) = account(attacker, &blockers);
                let gain = (new_trade - trade + life_worth(life + damage - new_damage)
                    - life_worth(life))
                    / more.len() as f32;
                if gain > best.0 {
                    best = (gain, Some((attacker.tag, more)));
                }
            }
        }
        best.1
    }

    pub fn after_damage(&self) -> Self {
        let (mut battle, mut dead) =
            (Self { stage: Stage::Over, ..self.clone() }, SmallVec::<[usize; 8]>::new());
        for attacker in self.sides[self.active].iter().filter(|attacker| attacker.attacking) {
            let blockers = self.blockers_of(attacker);
            let result = fight(attacker, &blockers);
            battle.life[self.active] += result.life_gained[0];
            battle.life[1 - self.active] += result.life_gained[1] - result.to_player;
            dead.extend(result.attacker_dies.then_some(attacker.tag));
            dead.extend(
                blockers
                    .iter()
                    .zip(result.dead_blockers)
                    .filter(|(_, dies)| *dies)
                    .map(|(blocker, _)| blocker.tag),
            );
        }
        battle
            .sides
            .iter_mut()
            .for_each(|side| side.retain(|fighter| !dead.contains(&fighter.tag)));
        battle
    }

    fn next_turn(&self) -> Self {
        let mut battle = Self { active: 1 - self.active, stage: Stage::Attack, ..self.clone() };
        for fighter in battle.sides.iter_mut().flatten() {
            (fighter.attacking, fighter.blocking, fighter.boost) = (false, None, (0, 0));
        }
        for fighter in &mut battle.sides[battle.active] {
            let stays_tapped = fighter.tapped && fighter.stun > 0;
            (fighter.sick, fighter.tapped, fighter.stun) =
                (false, stays_tapped, fighter.stun - i32::from(stays_tapped));
        }
        battle
    }

    /// An attacker stays blocked when its blocker leaves, and then deals damage only by trampling.
    pub fn remove(&mut self, side: usize, index: usize) {
        let gone = self.sides[side].remove(index);
        let was_alone = gone.blocking.is_some()
            && !self.sides[side].iter().any(|other| other.blocking == gone.blocking);
        let mut attackers = self.sides[1 - side]
            .iter_mut()
            .filter(|attacker| was_alone && Some(attacker.tag) == gone.blocking);
        if let Some(attacker) = attackers.next() {
            attacker.attacking = attacker.has(Keyword::Trample);
        }
    }

    /// A creature that is not on the battlefield yet.
    pub fn enter(&mut self, side: usize, fighter: Fighter) {
        let tag = self.sides.iter().flatten().map(|other| other.tag + 1).max().unwrap_or(0);
        if fighter.toughness > 0 && self.sides[side].len() < MOST_FIGHTERS + 4 {
            self.sides[side].push(Fighter {
                tag,
                sick: true,
                tapped: false,
                attacking: false,
                ..fighter
            });
        }
    }
}
