//! Keyword abilities. Most are read by the glossary's own account of what they take.

use peg::{ParseElem, RuleResult};

use super::prelude::*;
use crate::compiler::link;
use crate::glossary::{self, Entry, Param};

/// The longest name of the glossary that the words spell.
fn entry(words: &Words, at: usize) -> RuleResult<&'static Entry> {
    let entries = glossary::abilities();
    let (mut name, mut end, mut found) = (String::new(), at, RuleResult::Failed);
    while let RuleResult::Matched(next, word) = words.parse_elem(end) {
        name += &word.printed.to_lowercase().replace('-', "_");
        let first = entries.partition_point(|entry| entry.name < name);
        match entries.get(first).filter(|entry| entry.name.starts_with(&name)) {
            Some(entry) if entry.name == name => found = RuleResult::Matched(next, entry),
            Some(_) => {}
            None => break,
        }
        name.push('_');
        end = next;
    }
    found
}

fn keyword(phrase: Phrase) -> Parsed<Ability> {
    glossary::try_expand_ability(&phrase).or(Err("a keyword's arguments"))?;
    Ok(Ability::Phrase(Box::new(phrase)))
}

fn protection(from: Vec<Filter>) -> Vec<Ability> {
    let ability = |filter| match filter {
        Filter::Color(colors) => Ability::Has(Keywords::protection_from(colors)),
        filter => rule(Rule::Protection(filter)),
    };
    from.into_iter().map(ability).collect()
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    /// A line of keywords.
    pub rule find_keywords() -> Option<Vec<Ability>>
        = (all:(keywords() ++ ",|;") ".|!"? { all.concat() })?
    /// Keywords and quoted abilities in a sentence.
    pub rule find_abilities() -> Option<Vec<Ability>>
        = (all:((keywords() / #{from(abilities::find_quoted)}) ++ (", and?" / "and"))
            { all.concat() })?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule adjectives() -> Filter = #{from(nouns::find_adjectives)}
    rule raw_cost() -> Effect = #{from(costs::find_cost)}
    rule mana() -> Effect = it:#{lexicon::mana} { Effect::Pay(it) }
    rule number() -> Amount = it:#{lexicon::integer} { Amount::Number(it) }
    rule named(params: &[Param]) -> Phrase
        = it:#{entry}
            {? if it.params == params { Ok(phrase(&it.name)) } else { Err("other arguments") } }

    rule cost() -> Effect
        = mana()
        / "-|—" it:raw_cost() {? link::cost(words, acted_by(words, it, &Selector::You)?) }

    rule keywords() -> Vec<Ability>
        = flag:#{lexicon::keyword} !"from" { vec![Ability::Has(flag)] }
        / "totem armor" { vec![Ability::Has(Keywords::UMBRA_ARMOR)] }
        / "protection from" all:(quality() ++ (",? and from" / ", from")) { protection(all) }
        / "hexproof from" all:(quality() ++ "and from") { vec![rule(Rule::HexproofFrom(or(all)))] }
        / "enchant" noun:noun() {?
            let group = Group { filter: noun.permanent()?, zones: Zones::empty() };
            link::abilities(words, vec![rule(Rule::Enchant(group))])
        }
        / "kicker" one:mana() "and/or" other:mana() {?
            [one, other]
                .map(|cost| keyword(Phrase { cost, ..phrase("kicker") }))
                .into_iter()
                .collect()
        }
        / "prototype" cost:mana() "-|—" size:#{lexicon::size} {?
            let (Amount::Number(power), Amount::Number(toughness)) = size else {
                return Err("a size");
            };
            let way = Way {
                name: WayName::Prototype,
                cost,
                size: vec![power, toughness],
                ..Way::default()
            };
            Ok(vec![Ability::Way(Box::new(way))])
        }
        / it:phrase() {? Ok(vec![keyword(it)?]) }

    rule quality() -> Filter
        = "everything" { Filter::Any }
        / ("all colors" / "each color") { Filter::Color(Colors::FIVE) }
        / "the chosen color" { Filter::ChosenColor }
        / noun:noun() {? if noun.zones.is_empty() { noun.permanent() } else { Err("a quality") } }
        / adjectives()

    rule phrase() -> Phrase
        = "ward" cost:(mana() / "-|—" it:raw_cost() {? link::cost_for_another(words, it) })
            { Phrase { cost, ..phrase("ward") } }
        / "equip" !"planeswalker" noun:noun()? cost:cost() {?
            Ok(Phrase {
                cost,
                filter: noun.map_or(Ok(Filter::Any), Noun::permanent)?,
                ..phrase("equip")
            })
        }
        / "affinity for" noun:noun()
            {? Ok(Phrase { filter: noun.permanent()?, ..phrase("affinity") }) }
        / "champion a" noun:noun()
            {? Ok(Phrase { filter: noun.permanent()?, ..phrase("champion") }) }
        / "craft with" amount:number()? noun:noun() cost:mana() {?
            let (amount, filter) = (amount.unwrap_or(ONE), noun.permanent()?);
            Ok(Phrase { cost, amount, filter, ..phrase("craft") })
        }
        / !"landwalk" first:adjectives()? kind:#{lexicon::subtype_before("walk")}
            { Phrase { filter: and(first.into_iter().chain([kind])), ..phrase("landwalk") } }
        / first:(adjectives() / it:#{lexicon::kind} { it.0 })?
          kind:#{lexicon::subtype_before("cycling")} cost:cost()
        {
            Phrase { cost, filter: and(first.into_iter().chain([kind])), ..phrase("typecycling") }
        }
        / "cumulative upkeep" one:mana() "or" other:mana() {
            Phrase {
                cost: Effect::OneOf(Selector::You, vec![one, other]),
                ..phrase("cumulative_upkeep")
            }
        }
        / !"gift" it:named(&[Param::Cost]) cost:cost() { Phrase { cost, ..it } }
        / it:named(&[Param::Mana]) cost:mana() { Phrase { cost, ..it } }
        / it:named(&[Param::Amount]) amount:number() { Phrase { amount, ..it } }
        / it:named(&[Param::Amount, Param::Cost]) amount:number() "-|—" cost:mana()
            { Phrase { amount, cost, ..it } }
        / named(&[])
}}
