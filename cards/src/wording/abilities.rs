//! Abilities, rules and tokens in words.

use super::effects::cost;
use super::queries::provided;
use super::{Scene, Template, Words, each, joined, listed, nouns, only_if};
use crate::algebra::*;
use crate::glossary;

impl Words for Ability {
    fn words(&self, scene: Scene) -> String {
        let lasting = |when, words| joined([provided("while", when, scene), words], ", ");
        match self {
            Self::Has(keywords) => keywords.words(scene).replace('"', ""),
            Self::Static(affects, changes, when) => {
                lasting(when, format!("{} gets {}", affects.words(scene), changes.words(scene)))
            }
            Self::Rule(rule, when) => lasting(when, rule.words(scene)),
            Self::Kicker(_, true) => format!("{}, any number of times", self.template(scene)),
            _ => self.template(scene),
        }
    }
}

impl Words for Body {
    fn words(&self, _: Scene) -> String {
        let scene = Scene { targets: self.targets.len() };
        let aim = |(aim, number): (&Aim, usize)| match scene.targets {
            1 => format!("target {}", aim.words(scene)),
            _ => format!("target {number} is {}", aim.words(scene)),
        };
        joined(self.targets.iter().zip(1..).map(aim).chain([self.effect.words(scene)]), "; ")
    }
}

impl Words for Activated {
    fn words(&self, scene: Scene) -> String {
        let terms = [
            format!("cost: {}", cost(&self.cost, scene)),
            self.label.words(scene),
            only_if(!self.zone.is_empty(), format!("from the {}", self.zone.words(scene))),
            only_if(self.as_sorcery, "with a sorcery's timing"),
            self.frequency.words(scene),
            provided("only if", &self.when, scene),
            only_if(self.any_player, "open to either player"),
            only_if(self.discount.is_some(), format!("cheaper by {}", self.discount.words(scene))),
            only_if(!self.x_colors.is_empty(), format!("X in {} mana", self.x_colors.words(scene))),
        ];
        format!("use ({}): {}", joined(terms, "; "), self.body.words(scene))
    }
}

impl Words for Way {
    fn words(&self, scene: Scene) -> String {
        let price = only_if(self.cost != Effect::Nothing, cost(&self.cost, scene));
        let price = joined([only_if(self.with_mana_cost, "its mana cost"), price], ", ");
        let terms = [
            only_if(self.name != WayName::Alternative, format!("by {}", self.name.words(scene))),
            only_if(!self.zone.is_empty(), format!("from the {}", self.zone.words(scene))),
            only_if(!self.size.is_empty(), format!("as a {}", each(&self.size, scene).join("/"))),
            only_if(self.as_instant, "with an instant's timing"),
            provided("if", &self.when, scene),
        ];
        let price = if price.is_empty() { "nothing".into() } else { price };
        format!("it can also be cast {} for: {price}", joined(terms, " "))
    }
}

impl Words for Change {
    fn words(&self, scene: Scene) -> String {
        match self {
            Self::Boost(Amount::Number(power), Amount::Number(toughness)) => {
                format!("{power:+}/{toughness:+}")
            }
            Self::Boost(power, toughness) if power == toughness => {
                format!("power and toughness changed by {}", power.words(scene))
            }
            Self::Boost(power, toughness) => {
                let change = |stat, amount: &Amount| {
                    let words = format!("{stat} changed by {}", amount.words(scene));
                    only_if(*amount != Amount::Number(0), words)
                };
                listed(vec![change("power", power), change("toughness", toughness)], "and")
            }
            Self::Size(power @ Some(_), None) => format!("base power {}", power.words(scene)),
            Self::Size(None, toughness) => format!("base toughness {}", toughness.words(scene)),
            Self::Switch => "swapped power and toughness".into(),
            Self::AddTypes(types, subtypes) | Self::SetTypes(types, subtypes) => {
                let how = if matches!(self, Self::AddTypes(..)) { "further" } else { "new" };
                let names = [types.words(scene)].into_iter().chain(each(subtypes, scene));
                format!("the {how} type {}", joined(names, " "))
            }
            Self::RemoveTypes(types) => format!("no {} type", types.words(scene)),
            Self::ChosenType(false) => format!("{}, besides its own", self.template(scene)),
            Self::Control(player) => format!("a new controller ({})", player.words(scene)),
            _ => self.template(scene),
        }
    }
}

impl Words for Rule {
    fn words(&self, scene: Scene) -> String {
        let one = |filter, blank| nouns::one(filter, blank, scene);
        match self {
            Self::CostChange(spells, Amount::Number(change @ ..0)) => {
                format!(
                    "casting {} takes {} less mana",
                    one(spells, "spell"),
                    change.unsigned_abs()
                )
            }
            Self::CostChange(spells, amount) => {
                format!("casting {} takes {} more mana", one(spells, "spell"), amount.words(scene))
            }
            Self::MayPlay(_, true) => format!("{}, at no mana cost", self.template(scene)),
            Self::ExtraMana(filter, mana) => {
                format!(
                    "tapping {} for mana also gives {}",
                    one(filter, "thing"),
                    mana.words(scene)
                )
            }
            Self::Prevent(from, to, kind, amount) => {
                let amount = amount.as_ref().map_or("all".into(), |amount| amount.words(scene));
                let (from, to) = (one(from, "source"), one(to, "thing"));
                format!("stop {amount} {} from {from} to {to}", kind.words(scene))
            }
            Self::ExileInstead(_, from) if !from.is_empty() => {
                format!("from the {}, {}", from.words(scene), self.template(scene))
            }
            _ => self.template(scene),
        }
    }
}

/// What an ability makes a face's power and toughness.
pub fn defined_sizes(face: &Face) -> Vec<String> {
    let defined = |(stat, amount): (&str, &Option<Amount>)| match amount {
        None | Some(Amount::Number(_)) => None,
        Some(amount) => Some(format!("its {stat} is {}", amount.words(Scene::default()))),
    };
    let sizes = [("power", &face.power), ("toughness", &face.toughness)];
    sizes.into_iter().filter_map(defined).collect()
}

/// As a token.
impl Words for Face {
    fn words(&self, scene: Scene) -> String {
        if glossary::token(&self.name).as_ref() == Some(self) {
            return self.name.clone();
        }
        let number = |amount: &Option<Amount>| match amount {
            Some(Amount::Number(number)) => number.to_string(),
            _ => "*".into(),
        };
        let size = format!("{}/{}", number(&self.power), number(&self.toughness));
        let subtypes = joined(each(&self.subtypes, scene), " ");
        let name = only_if(self.name != subtypes, format!("named {}", self.name));
        let size = only_if(self.power.is_some(), size);
        let body = [size, self.colors.words(scene), subtypes, self.types.words(scene), name];
        let lines = [joined(body, " ")].into_iter().chain(defined_sizes(self));
        joined(lines.chain(each(&self.abilities, scene)), "; ")
    }
}
