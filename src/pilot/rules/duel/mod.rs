//! Sound play with any deck, from what the engine shows of each card.
//!
//! Every option is valued by what it does to a model of the battle, which is then played a few
//! combats ahead.

mod battle;
mod combat;
mod fighter;
mod hand;
mod impact;
mod plan;
mod plays;
mod priority;
mod scene;
mod steps;

use self::battle::{ENEMY, OWN, Stage};
use self::scene::Scene;
use crate::pilot::deadline::checkpoint;
use crate::protocol::{Action, Choice, Kind, Player, Request, Via};

pub const AVOID: f32 = -1000.0;
/// Later options get only a rough value, except for the last, which is often the attack with
/// everything.
const MOST_OPTIONS_WEIGHED: usize = 120;

/// What the rules know about a request.
pub struct Assessment {
    /// Our prospects as things stand, in units of which a plain 2/2 is worth 4.
    pub outlook: f32,
    /// One for each option, in the same units.
    pub values: Vec<f32>,
    /// For each attack or block: the life and the worth of creatures that we lose, and that the
    /// opponent does.
    pub losses: Vec<[f32; 4]>,
}

pub fn assess(request: &Request) -> Assessment {
    let (scene, options) = (Scene::new(request), &request.options);
    let is_weighed = |index: usize| {
        index < MOST_OPTIONS_WEIGHED || index + 1 == options.len() || options[index].declines()
    };
    let values = if request.kind == Kind::Main {
        scene.priorities(options)
    } else {
        let source = scene.source();
        let value = |(index, option): (usize, &Choice)| match (&option.action, &option.card) {
            _ if !is_weighed(index) && option.player.is_none() => AVOID,
            // Creatures beyond those that are weighed go along with the rest.
            (Action::Attack, _) => {
                scene.declared(option, true).outlook() + 0.001 * option.attackers.len() as f32
            }
            (Action::Block, _) => scene.block_value(option),
            _ if option.declines() => 0.0,
            (Action::Mulligan, _) => {
                if scene.wants_mulligan() {
                    2.0
                } else {
                    -2.0
                }
            }
            (Action::Choose, Some(card)) => scene.choice_value(&source, &request.kind, card),
            (Action::Target, _) => scene.target_value(&source, option),
            (Action::Mode, _) => scene.mode_value(&source, option),
            (Action::Number, _) => scene.number_value(&source, option),
            (Action::Yes, _) => scene.yes_value(&source, &request.kind),
            // Better than harming our own side.
            (Action::Cancel, _) if request.kind == Kind::Target => -1.0,
            (Action::Cancel, _) => 2.0 * AVOID,
            _ => AVOID,
        };
        options.iter().enumerate().inspect(|_| checkpoint()).map(value).collect()
    };
    let losses = options.iter().enumerate().map(|(index, option)| match option.action {
        Action::Attack | Action::Block if is_weighed(index) => scene.losses(option),
        _ => [0.0; 4],
    });
    Assessment { outlook: scene.outlook, values, losses: losses.collect() }
}

impl Assessment {
    /// These options, best first. An engine lists them in the order of its ids, which must not
    /// settle a tie.
    pub fn ranked(&self, options: &[Choice], mut indices: Vec<usize>) -> Vec<usize> {
        let key = |index: usize| {
            let Choice { card, attackers, blocks, text, value, .. } = &options[index];
            let cards = card
                .iter()
                .chain(attackers)
                .chain(blocks.iter().flat_map(|block| [&block.blocker, &block.attacker]));
            let cards: Vec<_> = cards
                .map(|card| (&card.name, card.tapped, card.id.as_ref().and_then(|id| id.as_u64())))
                .collect();
            let words = [
                Some(options[index].action.as_str()),
                options[index].via.as_ref().map(Via::as_str),
                options[index].player.as_ref().map(Player::as_str),
            ];
            (!options[index].declines(), words, cards, text, value)
        };
        indices.sort_by_cached_key(|&index| key(index));
        indices.sort_by(|&one, &other| self.values[other].total_cmp(&self.values[one]));
        indices
    }
}

impl Scene<'_> {
    fn losses(&self, option: &Choice) -> [f32; 4] {
        checkpoint();
        let declared = self.declared(option, option.action == Action::Attack);
        let after = if declared.stage == Stage::Block { declared.well_blocked() } else { declared }
            .after_damage();
        let [own, enemy] = [OWN, ENEMY].map(|side| {
            [
                (self.battle.life[side] - after.life[side]) as f32,
                self.battle.material(side) - after.material(side),
            ]
        });
        [own[0], own[1], enemy[0], enemy[1]]
    }
}
