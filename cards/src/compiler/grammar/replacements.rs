//! What a permanent makes happen instead of something else, or along with it.

use super::coordination::Location;
use super::prelude::*;

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_replacement() -> Option<Ability> = replacement()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule location() -> Location = #{from(nouns::find_location)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule this() = #{from(statics::find_this)}

    rule replacement() -> Ability
        = "if" this() "would be put into a graveyard from anywhere , exile it instead"
            { Ability::Has(Keywords::EXILED_FOR_GRAVEYARD) }
        / "if" this() "would die , exile it instead" { Ability::Has(Keywords::EXILED_IF_DIES) }
        / "if a creature dealt damage by" this() "this turn would die , exile it instead"
            { Ability::Has(Keywords::EXILES_VICTIMS) }
        / "if a" noun:noun() "would die , exile it instead"
            {? Ok(rule(Rule::ExileInstead(noun.permanent()?, Zones::BATTLEFIELD))) }
        / "if a" noun:noun() "would be put into" place:location()
          "from anywhere , exile it instead" {?
            let no_token = if noun.is_card { not(Filter::Token) } else { Filter::Any };
            let filter = and([noun.quality()?, no_token, place.owner]);
            if place.zones == Zones::GRAVEYARD {
                Ok(rule(Rule::ExileInstead(filter, Zones::empty())))
            } else {
                Err("a graveyard")
            }
        }
        / "if you would gain life , you gain" amount:changed("life") "instead"
            { rule(Rule::ChangeLifeGain(amount)) }
        / "if one or more" kind:#{lexicon::counter} "counters would be put on" on:victim() ","
          amount:more_counters() "are put on" ("it" / "that creature|permanent") "instead"
            { rule(Rule::ChangeCounters(on, kind, amount)) }
        / "if" from:source() "would deal" kind:damage() to:("to" it:victim() { it })? ","
          change:changed_damage() {
            let to = to.unwrap_or_default();
            rule(match change {
                Ok(amount) => Rule::ChangeDamage(from, to, kind, amount),
                Err(prevented) => Rule::Prevent(from, to, kind, prevented),
            })
        }
        / "whenever" land:tapped_for_mana() "," ("its controller" / "that player")?
          "add(s) a additional"
          mana:#{from(actions::find_mana)} {?
            let Effect::AddMana(_, mana) = mana else { return Err("one kind of mana") };
            Ok(rule(Rule::ExtraMana(land, mana)))
        }

    rule tapped_for_mana() -> Filter
        = it:victim() "is tapped for mana" { it }
        / "you tap" it:victim() "for mana" { and([it, YOURS]) }
        / "a player taps" it:victim() "for mana" { it }

    rule damage() -> DamageKind
        = "combat damage" { DamageKind::Combat } / "noncombat damage" { DamageKind::Other }
        / "damage" { DamageKind::Any }

    rule source() -> Filter = it:definite() { Filter::Is(it) } / ("a" / &"another") noun:noun() {?
        let place = if noun.zones == Zones::STACK { Filter::In(Zones::STACK) } else { Filter::Any };
        Ok(and([noun.quality()?, place]))
    }

    rule victim() -> Filter = all:(one_victim() ++ "or") { or(all) }
    rule one_victim() -> Filter
        = "you" { Filter::Is(Selector::You) } / "a opponent" { Filter::Is(Selector::Opponent) }
        / "a? player" { Filter::Player } / it:definite() { Filter::Is(it) }
        / ("a" / &"another") noun:noun()
            {? Ok(and([noun.permanent()?, Filter::In(Zones::BATTLEFIELD)])) }

    rule changed(unit: &'static str) -> Amount
        = "twice|double that much|many?" [word if word.text == unit]
            { times(Amount::Number(2), Amount::Event) }
        / "that much" [word if word.text == unit] "plus" more:#{lexicon::integer}
            { plus(Amount::Event, Amount::Number(more)) }

    rule more_counters() -> Amount = it:(
        "twice that many" { times(Amount::Number(2), Amount::Event) }
        / "that many plus one" { plus(Amount::Event, ONE) }
    ) #{lexicon::counter} "counters" { it }

    /// The new amount, or else how much is prevented.
    rule changed_damage() -> Result<Amount, Option<Amount>>
        = "it deals" amount:changed("damage") "to that creature|permanent|player"?
          "or permanent|player"? "instead"
            { Ok(amount) }
        / "prevent that damage" { Err(None) }
        / "prevent" amount:#{lexicon::integer} "of that damage"
            { Err(Some(Amount::Number(amount))) }
}}
