//! Loads abilities into a pool.

use deckpilot_cards::{
    Ability, Activated, Amount, Change, Colors, Condition, Effect, Event, Filter, Frequency,
    Keywords, Label, Mana, Node, Place, Rule, Selector, Stat, Steps, Trigger, Triggered, Zones,
    glossary,
};

use super::data::{
    AbilityData, ActivatedData, Edit, Layer, Limit, Pool, StaticData, TriggeredData,
};
use super::lower::{expanded, mentions, plain_mana};
use super::program::{Cost, Op, operand};
use super::traits::{AbilityId, Events};
use crate::limits::AMOUNT;

/// Loyalty abilities share one bit, as only one of them can be used in a turn.
const LOYALTY_BIT: u16 = 1 << 15;

/// With every keyword written out.
pub(super) fn expand(ability: &Ability, plain: &mut Vec<Ability>) {
    match ability {
        Ability::Phrase(phrase) => {
            glossary::expand_ability(phrase).iter().for_each(|ability| expand(ability, plain));
        }
        other => plain.push(other.clone()),
    }
}

pub(crate) fn or_else(zones: Zones, usual: Zones) -> Zones {
    if zones.is_empty() { usual } else { zones }
}

/// Whether only the ability's own object can be the subject.
pub(crate) fn is_about_itself(trigger: &Trigger) -> bool {
    let this = Filter::Is(Selector::This);
    trigger.subject == this || matches!(&trigger.subject, Filter::And(all) if all.contains(&this))
}

impl Pool {
    /// Adds an ability that belongs to no face. A keyword may be several.
    pub(crate) fn add_detached(&mut self, ability: &Ability) -> Vec<AbilityId> {
        let mut plain = Vec::new();
        expand(ability, &mut plain);
        let mut ids = Vec::new();
        for ability in &plain {
            self.minds_steps |= mentions(ability, |it| matches!(it, Condition::During(_)));
            let data = match ability {
                Ability::Activated(it) => AbilityData::Activated(self.activated(it).into()),
                Ability::Triggered(it) => AbilityData::Triggered(self.triggered(it).into()),
                Ability::Static(affects, changes, when) => {
                    AbilityData::Static(self.static_ability(affects, changes, when))
                }
                Ability::Rule(rule, when) => {
                    let is_aimed = mentions(ability, |it| matches!(it, Filter::Targeting(_)));
                    self.prices_targets |= matches!(rule, Rule::Tax(_))
                        || (is_aimed && matches!(rule, Rule::Discount(_) | Rule::CostChange(..)));
                    let program = match rule {
                        Rule::OthersEnter(_, effect) => self.program(effect),
                        _ => Vec::new(),
                    };
                    AbilityData::Rule { rule: rule.clone(), when: when.clone(), program }
                }
                Ability::Enters(effect) => AbilityData::Enters(self.program(effect)),
                _ => {
                    self.faults.push("an ability of a spell is given to something else".into());
                    continue;
                }
            };
            ids.push(AbilityId(self.abilities.len() as u16));
            self.abilities.push(data);
            self.ability_words.push(Default::default());
        }
        ids
    }

    fn limit(&self, frequency: Frequency) -> Limit {
        Limit { frequency, bit: 1 << (self.abilities.len() % LOYALTY_BIT.ilog2() as usize) }
    }

    fn activated(&mut self, ability: &Activated) -> ActivatedData {
        let cost = Cost { x_colors: ability.x_colors, ..self.cost(&ability.cost) };
        let script = self.script(&ability.body);
        let is_loyalty = ability.label == Label::Loyalty;
        let effect = expanded(&ability.body.effect);
        let is_mana = !is_loyalty && script.aims.is_empty() && adds_mana(&effect);
        let is_automatic = is_mana
            && is_routine(&cost)
            && is_foreseeable(&effect)
            && !script.program.iter().any(Op::may_ask)
            && !ability.as_sorcery;
        if !is_automatic {
            self.refuse_restricted_mana(&effect);
        }
        self.has_shared_abilities |= ability.any_player;
        let has_side_effect = script.program.iter().any(|op| {
            !matches!(op, Op::Act(Effect::AddMana(..)) | Op::Jump(_) | Op::JumpUnless(..))
        });
        let is_plain = is_automatic
            && !plain_mana(&effect).is_empty()
            && cost.parts == [Effect::TapSymbol]
            && cost.mana.value() == 0
            && ability.when == Condition::Always
            && ability.frequency == Frequency::Freely;
        let (mut most_mana, mut mana_kinds) = (0, Colors::empty());
        (&mut effect.clone() as &mut dyn Node).edit(&mut |mana: &mut Mana| {
            if is_automatic && !is_plain {
                mana_kinds |= if mana.or_chosen { Colors::ANY_MANA } else { mana.colors };
                most_mana +=
                    if let Amount::Number(it) = mana.amount { it.min(AMOUNT) } else { AMOUNT };
            }
        });
        let is_single =
            cost.taps_source || cost.spends_source || ability.frequency != Frequency::Freely;
        most_mana = (most_mana - cost.mana.value()).clamp(0, AMOUNT);
        most_mana = if is_single || most_mana == 0 { most_mana } else { AMOUNT };
        let once_a_turn = Limit { frequency: Frequency::OncePerTurn, bit: LOYALTY_BIT };
        ActivatedData {
            cost,
            script,
            zone: or_else(ability.zone, Zones::BATTLEFIELD),
            label: ability.label,
            as_sorcery: ability.as_sorcery || is_loyalty,
            limit: if is_loyalty { once_a_turn } else { self.limit(ability.frequency) },
            when: ability.when.clone(),
            any_player: ability.any_player,
            discount: ability.discount.clone(),
            is_mana,
            is_automatic,
            plain_mana: if is_plain { plain_mana(&effect) } else { Colors::empty() },
            has_side_effect,
            most_mana,
            mana_kinds,
            effect,
        }
    }

    /// A player's pool does not remember what its mana is for.
    pub(super) fn refuse_restricted_mana(&mut self, effect: &Effect) {
        if mentions(effect, |mana: &Mana| mana.only_for.is_some()) {
            self.faults.push("its mana is only for some spells, and would have to float".into());
        }
    }

    fn triggered(&mut self, ability: &Triggered) -> TriggeredData {
        let (mut watches, mut steps) = (Events::default(), Steps::empty());
        for trigger in &ability.on {
            if !is_about_itself(trigger) || trigger.event == Event::State {
                watches |= Events::of(trigger.event);
                steps |= trigger.steps;
            }
        }
        self.refuse_restricted_mana(&ability.body.effect);
        TriggeredData {
            on: ability.on.clone(),
            script: self.script(&ability.body),
            when: ability.when.clone(),
            zone: or_else(ability.zone, Zones::BATTLEFIELD),
            limit: self.limit(ability.frequency),
            optional: ability.optional,
            watches,
            steps,
        }
    }

    fn static_ability(
        &mut self,
        affects: &Selector,
        changes: &[Change],
        when: &Condition,
    ) -> StaticData {
        let is_size = |stat: &Stat| matches!(stat, Stat::Power | Stat::Toughness);
        let needs_size = mentions(affects, is_size) || mentions(when, is_size);
        let mut edits = Vec::new();
        for change in changes {
            self.add_edits(change, needs_size, &mut edits);
        }
        let is_variable = |amount: &Amount| !matches!(amount, Amount::Number(_));
        let is_loose = |change: &Change| match change {
            Change::Boost(..) | Change::Size(..) => mentions(change, is_variable),
            _ => false,
        };
        let is_volatile = *when != Condition::Always
            || !matches!(affects, Selector::This | Selector::Host | Selector::Kept)
            || (*affects != Selector::Kept && changes.iter().any(is_loose));
        let layers = edits.iter().fold(0, |layers, edit| layers | 1 << edit.layer as u8);
        let is_keyword = |filter: &Filter| matches!(filter, Filter::Has(_));
        let is_dependent =
            needs_size || mentions(affects, is_keyword) || mentions(when, is_keyword);
        StaticData {
            affects: affects.clone(),
            when: when.clone(),
            edits,
            layers,
            is_volatile,
            is_dependent,
        }
    }

    fn add_edits(&mut self, change: &Change, needs_size: bool, edits: &mut Vec<Edit>) {
        use Change::*;
        let ability_layer = if needs_size { Layer::Last } else { Layer::Ability };
        let mut add = |layer, change, grants| edits.push(Edit { layer, change, grants });
        let layer = match change {
            Control(_) => Layer::Control,
            AddTypes(..) | SetTypes(..) | RemoveTypes(_) | ChosenType(_) => Layer::Type,
            SetColors(_) | AddColors(_) | ChosenColor | NoManaCost => Layer::Color,
            Size(..) => Layer::Size,
            Boost(..) => Layer::Boost,
            Switch => Layer::Switch,
            Lose(_) | LoseAbilities | ProtectionFromChosen => ability_layer,
            Gain(keywords) => {
                let restrictions = *keywords & Keywords::RESTRICTIONS;
                for (layer, part) in
                    [(ability_layer, *keywords - restrictions), (Layer::Last, restrictions)]
                {
                    if !part.is_empty() {
                        add(layer, Gain(part), Vec::new());
                    }
                }
                return;
            }
            Grant(ability) => {
                let mut plain = Vec::new();
                expand(ability, &mut plain);
                for ability in plain {
                    match ability {
                        Ability::Has(keywords) => add(ability_layer, Gain(keywords), Vec::new()),
                        // A rule such as "can't be blocked by" stays when abilities are lost.
                        Ability::Rule(Rule::NotBlockedBy(_) | Rule::DoesNotBlock(_), _) => {
                            add(Layer::Last, change.clone(), self.add_detached(&ability));
                        }
                        _ => add(ability_layer, change.clone(), self.add_detached(&ability)),
                    }
                }
                return;
            }
        };
        add(layer, change.clone(), Vec::new());
    }
}

fn adds_mana(effect: &Effect) -> bool {
    match effect {
        Effect::AddMana(..) => true,
        Effect::Sequence(parts) | Effect::OneOf(_, parts) => parts.iter().any(adds_mana),
        Effect::If(_, then, or) => adds_mana(then) || adds_mana(or),
        Effect::Repeat(_, inner) | Effect::ForEach(_, inner) | Effect::May(_, inner) => {
            adds_mana(inner)
        }
        _ => false,
    }
}

/// Whether the payer can tell what mana it gives without running it.
fn is_foreseeable(effect: &Effect) -> bool {
    match effect {
        Effect::AddMana(player, mana) => {
            let is_known =
                |it: &Selector| !matches!(it, Selector::Kept | Selector::Them | Selector::Done);
            *player == Selector::You
                && mana.amount != Amount::Done
                && !mentions(&mana.amount, |it| !is_known(it))
        }
        Effect::Sequence(steps) => steps.iter().all(is_foreseeable),
        Effect::If(_, then, or) => is_foreseeable(then) && is_foreseeable(or),
        Effect::ChooseColor(_) | Effect::ChooseNumber(_) => false,
        other => !adds_mana(other),
    }
}

/// Whether a mana ability's cost holds no choice that a player would want to make.
fn is_routine(cost: &Cost) -> bool {
    let is_routine = |part: &Effect| match (part, operand(part)) {
        (Effect::Tap(_), Some(Selector::Choose(pick))) => pick.total.is_none(),
        (Effect::Move(_, Place::Exile), Some(Selector::Choose(pick))) => {
            pick.group.zones == Zones::GRAVEYARD && pick.total.is_none()
        }
        (Effect::OneOf(..), _) => false,
        (_, things) => things.is_none_or(super::program::is_this),
    };
    !cost.has_x && cost.mana.pips.is_empty() && cost.parts.iter().all(is_routine)
}
