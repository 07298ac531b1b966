//! Abilities, rules and tokens in words.

use super::changes::changed;
use super::effects::cost;
use super::queries::{counted, provided, target};
use super::{Memory, Scene, Template, VERBS, Words};
use super::{each, joined, keyword_names, listed, nouns, only_if};
use crate::algebra::*;
use crate::glossary;

impl Words for Ability {
    fn words(&self, scene: Scene) -> String {
        let lasting = |when, words| joined([provided("while", when, scene), words], ", ");
        match self {
            Self::Has(keywords) if keywords.intersects(VERBS) => {
                changed(&Selector::This, &[Change::Gain(*keywords)], "has", scene)
            }
            Self::Has(keywords) => keyword_names(*keywords).join(", "),
            Self::Static(affects, changes, when) => {
                lasting(when, changed(affects, changes, "has", scene))
            }
            Self::Rule(rule @ Rule::Discount(_), when) => {
                joined([rule.words(scene), provided("if", when, scene)], " ")
            }
            Self::Rule(rule, when) => lasting(when, rule.words(scene)),
            Self::Enters(Effect::AddCounters(Selector::This, kind, count)) => {
                let noun =
                    |is_plural| format!("{} counter{}", kind.name(), only_if(is_plural, "s"));
                format!("{} enters with {}", scene.this, counted(count, noun, scene))
            }
            Self::Enters(effect) => format!("as {} enters, {}", scene.this, effect.words(scene)),
            Self::Surcharge(price) => format!("as an additional cost, {}", price.words(scene)),
            Self::Kicker(price, false) => format!("kicker {}", cost(price, scene)),
            Self::Kicker(price, true) => format!("multikicker {}", cost(price, scene)),
            _ => self.template(scene),
        }
    }
}

impl Words for Body {
    fn words(&self, scene: Scene) -> String {
        let memory = Memory::default();
        let scene = Scene { aims: &self.targets, memory: &memory, offered_to: None, ..scene };
        let effect = self.effect.words(scene);
        let slots = (0..self.targets.len().min(64) as u8).collect::<Vec<_>>();
        let unnamed = slots.into_iter().filter(|slot| memory.targets.get() & 1 << slot == 0);
        let chosen = unnamed.map(|slot| format!("choose {}", target(slot, scene)));
        joined(chosen.chain([effect]), ". ")
    }
}

impl Words for Activated {
    fn words(&self, scene: Scene) -> String {
        let this = if self.zone.is_empty() { scene.this } else { "this card" };
        let scene = Scene { this, is_buried: self.zone == Zones::GRAVEYARD, ..scene };
        let price = match (&self.cost, self.label) {
            (Effect::AddCounters(_, _, count), Label::Loyalty) => {
                format!("+{}", count.words(scene))
            }
            (Effect::RemoveCounters(_, _, count), Label::Loyalty) => {
                format!("-{}", count.words(scene))
            }
            (price, _) => cost(price, scene),
        };
        let body = self.body.words(scene);
        let limits = vec![
            only_if(!self.zone.is_empty(), format!("from the {}", self.zone.words(scene))),
            only_if(self.as_sorcery, "as a sorcery"),
            self.frequency.words(scene).replace("only ", ""),
            provided("if", &self.when, scene),
            only_if(
                !self.x_colors.is_empty(),
                format!("with {} mana for X", self.x_colors.words(scene)),
            ),
        ];
        let limits = listed(limits, "and");
        let sentences = [
            format!("{price}: {body}"),
            only_if(!limits.is_empty(), format!("use this only {limits}")),
            only_if(self.any_player, "either player may use this"),
            only_if(
                self.discount.is_some(),
                format!("it is cheaper by {}", self.discount.words(scene)),
            ),
        ];
        joined(
            [
                only_if(self.label != Label::Loyalty, self.label.words(scene)),
                joined(sentences, ". "),
            ],
            " — ",
        )
    }
}

impl Words for Way {
    fn words(&self, scene: Scene) -> String {
        let offered = Scene { offered_to: Some(&Selector::You), ..scene };
        let price = match &self.cost {
            Effect::Nothing => "pay nothing".into(),
            Effect::Sequence(parts) => listed(each(parts, offered), "and"),
            price => price.words(offered),
        };
        let terms = [
            only_if(self.name != WayName::Alternative, format!("by {}", self.name.words(scene))),
            only_if(!self.zone.is_empty(), format!("from the {}", self.zone.words(scene))),
            only_if(!self.size.is_empty(), format!("as a {}", each(&self.size, scene).join("/"))),
            only_if(self.as_instant, "with an instant's timing"),
        ];
        let terms = joined(terms, " ");
        let how = if self.with_mana_cost { "and also" } else { "rather than" };
        let parts = [
            provided("if", &self.when, scene),
            format!("you may {price} {how} pay this spell's mana cost"),
            only_if(!terms.is_empty(), format!("to cast it {terms}")),
        ];
        joined(parts, ", ")
    }
}

impl Words for Rule {
    fn words(&self, scene: Scene) -> String {
        let one = |filter, blank| nouns::one(filter, blank, scene);
        match self {
            Self::Enchant(group) => format!("enchant {}", group.words(scene)),
            Self::NotBlockedBy(blockers) => {
                format!("{} can't block {}", one(blockers, "creature"), scene.this)
            }
            Self::Discount(Amount::Count(things @ Selector::All(_))) => {
                format!("this spell costs {{1}} less for {}", things.words(scene))
            }
            Self::Discount(amount) => format!("this spell costs less by {}", amount.words(scene)),
            Self::CostChange(spells, Amount::Number(change @ ..0)) => {
                format!("{} costs {{{}}} less", one(spells, "spell"), change.unsigned_abs())
            }
            Self::CostChange(spells, amount) => {
                format!("{} costs more by {}", one(spells, "spell"), amount.words(scene))
            }
            Self::MayPlay(cards, free) => {
                let cards = match cards.filter {
                    Filter::Is(Selector::Kept) => {
                        format!("that card, or those cards, from {}", cards.zones.words(scene))
                    }
                    _ => format!("a {}", cards.words(scene)),
                };
                format!("you may play {cards} {}", only_if(*free, "at no mana cost"))
            }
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
                format!("prevent {amount} {} from {from} to {to}", kind.words(scene))
            }
            Self::ExileInstead(_, from) if !from.is_empty() => {
                format!("from the {}, {}", from.words(scene), self.template(scene))
            }
            _ => self.template(scene),
        }
    }
}

/// What an ability makes a face's power and toughness.
pub fn defined_sizes(face: &Face, scene: Scene) -> Vec<String> {
    let defined = |(stat, amount): (&str, &Option<Amount>)| match amount {
        None | Some(Amount::Number(_)) => None,
        Some(amount) => Some(format!("its {stat} is {}", amount.words(scene))),
    };
    let sizes = [("power", &face.power), ("toughness", &face.toughness)];
    sizes.into_iter().filter_map(defined).collect()
}

impl Face {
    fn is_named_token(&self) -> bool {
        glossary::token(&self.name).as_ref() == Some(self)
    }

    /// Such as `two 1/1 white Bird creature tokens`.
    pub(super) fn as_tokens(&self, count: &Amount, scene: Scene) -> String {
        let number = |amount: &Option<Amount>| match amount {
            Some(Amount::Number(number)) => number.to_string(),
            _ => "*".into(),
        };
        let size = format!("{}/{}", number(&self.power), number(&self.toughness));
        let subtypes = joined(each(&self.subtypes, scene), " ");
        let name = only_if(self.name != subtypes, format!("named {}", self.name));
        let size = only_if(self.power.is_some(), size);
        let kind = joined([size, self.colors.words(scene), subtypes, self.types.words(scene)], " ");
        let noun = |is_plural| match self.is_named_token() {
            true => format!("{} token{}", self.name, only_if(is_plural, "s")),
            false => format!("{kind} token{} {name}", only_if(is_plural, "s")),
        };
        // A digit would run into the size.
        match count {
            Amount::Number(count @ 2..=7) => {
                let names = ["two", "three", "four", "five", "six", "seven"];
                format!("{} {}", names[*count as usize - 2], noun(true))
            }
            _ => counted(count, noun, scene),
        }
    }

    /// Such as `with flying`.
    pub(super) fn as_granted(&self, scene: Scene) -> String {
        let host = self.host_noun();
        let scene = Scene { host: &host, ..scene.of_another("this token") };
        let quoted = |words: String| format!("\"{}\"", words.trim());
        let ability = |ability: &Ability| match ability {
            Ability::Has(keywords) if !keywords.intersects(VERBS) => keywords.words(scene),
            _ => quoted(ability.words(scene)),
        };
        let sizes = defined_sizes(self, scene).into_iter().map(quoted);
        let all = listed(self.abilities.iter().map(ability).chain(sizes).collect(), "and");
        only_if(!all.is_empty() && !self.is_named_token(), format!("with {all}"))
    }
}

impl Words for Face {
    fn words(&self, scene: Scene) -> String {
        joined([self.as_tokens(&Amount::Number(1), scene), self.as_granted(scene)], " ")
    }
}
