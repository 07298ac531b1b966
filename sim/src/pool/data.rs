//! What a pool holds.

use std::ops::Index;
use std::sync::OnceLock;

use deckpilot_cards::{
    Aim, Amount, Change, Colors, Condition, Effect, Face, Frequency, Label, Layout, ManaCost, Rule,
    Selector, Steps, Trigger, WayName, Zones,
};

use super::program::{Cost, FaceId, Program};
use super::traits::{AbilityId, Events, Has, Rules, Traits};

/// Every face and ability that one game can meet. Any number of positions share it.
pub struct Pool {
    pub(crate) faces: Vec<FaceData>,
    pub(crate) abilities: Vec<AbilityData>,
    /// For each ability, worked out when it is first asked for.
    pub(crate) ability_words: Vec<OnceLock<String>>,
    pub(crate) no_cost: Cost,
    /// The delayed trigger of a spell with rebound.
    pub(crate) rebound: AbilityId,
    /// What `Effect::Cast` has asked for so far, as written and as laid out.
    pub(crate) prices: Vec<(Effect, Cost)>,
    /// Whether any ability is for either player to activate.
    pub(crate) has_shared_abilities: bool,
    /// Whether what a spell costs can depend on its targets.
    pub(crate) prices_targets: bool,
    /// Whether any ability asks which step it is.
    pub(crate) minds_steps: bool,
    pub(crate) faults: Vec<String>,
}

impl Pool {
    /// The cost for which an effect casts a card.
    pub(crate) fn cost_of(&self, written: &Effect) -> &Cost {
        self.prices.iter().find(|(it, _)| it == written).map_or(&self.no_cost, |(_, cost)| cost)
    }
}

impl Index<FaceId> for Pool {
    type Output = FaceData;

    fn index(&self, id: FaceId) -> &FaceData {
        &self.faces[usize::from(id.0)]
    }
}

impl Index<AbilityId> for Pool {
    type Output = AbilityData;

    fn index(&self, id: AbilityId) -> &AbilityData {
        &self.abilities[usize::from(id.0)]
    }
}

#[derive(Clone, Default)]
pub struct FaceData {
    pub printed: Face,
    pub traits: Traits,
    pub mana_value: i32,
    /// Whether an ability defines its power or toughness.
    pub has_defined_size: bool,
    pub layout: Layout,
    /// The other face of its card.
    pub other: Option<FaceId>,
    /// For a bestowed Aura: the creature that it is when it enchants nothing.
    pub unbestowed: Option<FaceId>,
    pub abilities: Vec<AbilityId>,
    /// Those of them that a player can be offered.
    pub plays: Vec<AbilityId>,
    pub spell: Script,
    /// Those of the whole card, on its front face.
    pub ways: Vec<WayData>,
    pub surcharge: Cost,
    pub kickers: Vec<Kicker>,
    pub splice: Option<ManaCost>,
    pub last_chapter: i32,
    /// Where, off the battlefield, it can be cast or activated, and where at an instant's speed.
    pub playable_in: Zones,
    pub quick_in: Zones,
    /// Where, off the battlefield, it makes mana.
    pub mana_in: Zones,
    /// What its triggers wait for off the battlefield.
    pub lurks_for: Events,
    pub counts_colors_spent: bool,
}

#[derive(Clone)]
pub struct Kicker {
    pub cost: Cost,
    pub repeats: bool,
}

#[derive(Clone)]
pub struct WayData {
    pub name: WayName,
    /// What it is on the stack.
    pub face: FaceId,
    pub zone: Zones,
    /// `None` for a spell with no mana cost, which can be cast only for another.
    pub cost: Option<Cost>,
    pub when: Condition,
    pub is_quick: bool,
    /// Its generic mana can be taken off, or paid with something else.
    pub may_be_cheaper: bool,
}

/// What goes on the stack.
#[derive(Clone, Default)]
pub struct Script {
    pub aims: Vec<Aim>,
    pub modes: Option<Modes>,
    pub program: Program,
    pub aims_need_x: bool,
    /// One aim's filter names another's target.
    pub aims_interlock: bool,
    pub counts_resolutions: bool,
    /// As it was written, for saying what it does.
    pub effect: Effect,
}

#[derive(Clone)]
pub struct Modes {
    pub fewest: Amount,
    pub most: Amount,
    pub effects: Vec<Effect>,
}

pub enum AbilityData {
    Activated(Box<ActivatedData>),
    Triggered(Box<TriggeredData>),
    Static(StaticData),
    Rule { rule: Rule, when: Condition, program: Program },
    Enters(Program),
}

pub struct ActivatedData {
    pub cost: Cost,
    pub script: Script,
    pub zone: Zones,
    pub label: Label,
    pub as_sorcery: bool,
    pub limit: Limit,
    pub when: Condition,
    pub any_player: bool,
    pub discount: Option<Amount>,
    /// With every keyword action written out.
    pub effect: Effect,
    pub is_mana: bool,
    /// It does more than add mana.
    pub has_side_effect: bool,
    /// The payer may use it by itself.
    pub is_automatic: bool,
    /// It only taps for one mana of these kinds, whatever the position.
    pub plain_mana: Colors,
    /// If it is automatic and not plain: no less than it could add to one payment, and of what.
    pub most_mana: i32,
    pub mana_kinds: Colors,
}

impl ActivatedData {
    pub fn is_special(&self) -> bool {
        matches!(self.label, Label::Plot | Label::Foretell | Label::Suspend | Label::TurnUp)
    }

    /// To give something up for mana that no cost needs yet is the job of a main phase.
    pub fn is_quick(&self) -> bool {
        !self.as_sorcery && !self.is_automatic
    }

    /// A mana ability is a play only if the payer does not use it, or if it spends its source.
    pub fn is_offered(&self) -> bool {
        !self.is_automatic || (self.zone == Zones::BATTLEFIELD && self.cost.spends_source)
    }
}

/// How often an ability can be used, and the bit with which an object remembers that it was.
#[derive(Clone, Copy)]
pub struct Limit {
    pub frequency: Frequency,
    pub bit: u16,
}

pub struct TriggeredData {
    pub on: Vec<Trigger>,
    pub script: Script,
    pub when: Condition,
    pub zone: Zones,
    pub limit: Limit,
    pub optional: bool,
    /// The events that it waits for, apart from those of its own object.
    pub watches: Events,
    pub steps: Steps,
}

pub struct StaticData {
    pub affects: Selector,
    pub when: Condition,
    pub edits: Vec<Edit>,
    /// One bit for each layer that it has an edit in.
    pub layers: u8,
    /// What it does can change although no permanent came, went or was attached.
    pub is_volatile: bool,
    /// It asks about sizes or keywords, so it waits for the other effects of its layer (613.8).
    pub is_dependent: bool,
}

pub struct Edit {
    pub layer: Layer,
    pub change: Change,
    /// What a `Change::Grant` gives.
    pub grants: Vec<AbilityId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Control,
    Type,
    Color,
    Ability,
    Size,
    Boost,
    Switch,
    /// Restrictions, and abilities that depend on a size.
    Last,
}

impl AbilityData {
    /// Notes in an object's traits that it has this.
    pub fn announce(&self, traits: &mut Traits) {
        traits.has |= match self {
            Self::Activated(it) if it.zone != Zones::BATTLEFIELD => Has::empty(),
            Self::Activated(it) => {
                traits.plain_mana |= it.plain_mana;
                let mut has = Has::empty();
                has.set(Has::PLAY, it.is_offered());
                has.set(Has::QUICK_PLAY, it.is_offered() && it.is_quick());
                has.set(Has::MANA, it.is_automatic && it.plain_mana.is_empty());
                has
            }
            Self::Triggered(it) => {
                if it.zone.contains(Zones::BATTLEFIELD) {
                    traits.watches |= it.watches;
                }
                Has::TRIGGER
            }
            Self::Static(_) => Has::STATIC,
            Self::Rule { rule, .. } if Rules::of(rule).is_empty() => Has::OWN_RULE,
            Self::Rule { .. } => Has::GAME_RULE,
            Self::Enters(_) => Has::ENTERS,
        };
    }

    pub fn script(&self) -> Option<&Script> {
        match self {
            Self::Activated(it) => Some(&it.script),
            Self::Triggered(it) => Some(&it.script),
            _ => None,
        }
    }
}
