//! Attacks and blocks, each declaration played out.

use super::battle::{Battle, ENEMY, OWN, Stage};
use super::scene::Scene;
use crate::protocol::Choice;

impl Scene<'_> {
    /// The battle once this declaration is made.
    pub fn declared(&self, option: &Choice, is_attack: bool) -> Battle {
        let mut taken = Vec::new();
        if is_attack {
            for card in option.attackers.iter().chain(&option.card) {
                taken.extend(
                    self.locate(card, Some(OWN), &taken)
                        .map(|(_, index)| self.battle.sides[OWN][index].tag),
                );
            }
            return Battle { active: OWN, ..self.battle.clone() }
                .attacking(|fighter| taken.contains(&fighter.tag));
        }
        let mut battle = Battle { active: ENEMY, stage: Stage::Damage, ..self.battle.clone() };
        for block in &option.blocks {
            let found = self.locate(&block.blocker, Some(OWN), &taken).zip(self.locate(
                &block.attacker,
                Some(ENEMY),
                &[],
            ));
            if let Some(((_, blocker), (_, attacker))) = found {
                battle.sides[ENEMY][attacker].attacking = true;
                battle.sides[OWN][blocker].blocking = Some(battle.sides[ENEMY][attacker].tag);
                taken.push(battle.sides[OWN][blocker].tag);
            }
        }
        battle
    }

    /// A block that can still grow is judged by the best that it can grow into, if that is better.
    pub fn block_value(&self, option: &Choice) -> f32 {
        let declared = self.declared(option, false);
        let grown = (!option.declines() && declared.block_limit > 1)
            .then(|| declared.well_blocked().outlook() - 0.05);
        declared.outlook().max(grown.unwrap_or(f32::MIN))
    }
}
