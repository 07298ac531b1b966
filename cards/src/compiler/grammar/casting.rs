//! What a card says about casting it, and the times at which something may be done.

use super::prelude::*;

const BEFORE_ATTACKS: Steps =
    Steps::UPKEEP.union(Steps::DRAW).union(Steps::MAIN1).union(Steps::BEGIN_COMBAT);

fn way(cost: Effect, when: Condition) -> Ability {
    Ability::Way(Box::new(Way { name: WayName::Alternative, cost, when, ..Way::default() }))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_casting() -> Option<Ability> = casting()?
    pub rule find_timing() -> Option<Condition> = timing()?

    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule cost() -> Effect = it:#{from(costs::find_cost)} {? acted_by(words, it, &Selector::You) }
    rule this() = #{from(statics::find_this)}
    rule proviso() -> Condition = #{from(statics::find_proviso)}

    rule casting() -> Ability
        = "as a additional cost to cast" this() "," it:(
            "you may" cost:cost() { Ability::Kicker(cost, false) }
            / cost:cost() { Ability::Surcharge(cost) }
        ) { it }
        / "as long as" this() "is on the stack , spells that target it cost" mana:#{lexicon::mana}
          "more to cast"
        {?
            if mana.pips.is_empty() && mana.x == 0 {
                Ok(rule(Rule::Tax(Amount::Number(mana.value()))))
            } else {
                Err("generic mana")
            }
        }
        / this() "can't be countered" { Ability::Has(Keywords::UNCOUNTERABLE) }
        / "if" when:condition() "," amount:discount()
            { Ability::Rule(Rule::Discount(amount), when) }
        / amount:discount() when:proviso()?
            { Ability::Rule(Rule::Discount(amount), when.unwrap_or_default()) }
        / when:("if" it:condition() "," { it })? "you may" cost:alternative()
          last:("if" it:condition() { it })?
            { way(cost, when.or(last).unwrap_or_default()) }
        / "cast" this() "only" all:(timing() ++ "and only") {
            Ability::Rule(Rule::NotCastable, negated(all.into_iter().fold(Condition::Always, both)))
        }
        / "you may cast" this() "as though it had flash if you pay" mana:#{lexicon::mana}
          "more to cast it" {
            let (name, cost) = (WayName::Alternative, Effect::Pay(mana));
            Ability::Way(Box::new(Way {
                name,
                cost,
                with_mana_cost: true,
                as_instant: true,
                ..Way::default()
            }))
        }
        / "you may cast" #{from(things::find_this)} "from your graveyard" when:proviso()? {
            let (name, when) = (WayName::Alternative, when.unwrap_or_default());
            Ability::Way(Box::new(Way {
                name,
                when,
                with_mana_cost: true,
                zone: Zones::GRAVEYARD,
                ..Way::default()
            }))
        }
        / ("you may cast" this() "as though it had flash" / this() "has flash") when:proviso()?
            { Ability::Rule(Rule::AsInstant, when.unwrap_or_default()) }

    rule discount() -> Amount
        = this() "costs" mana:#{lexicon::mana} "less to cast" factor:for_each()? {?
        let amount = match (mana.x, mana.generic) {
            _ if !mana.pips.is_empty() => return Err("generic mana"),
            (0, generic) => Amount::Number(generic.into()),
            (1, 0) => Amount::X,
            _ => return Err("generic mana"),
        };
        Ok(factor.into_iter().fold(amount, times))
    }

    rule alternative() -> Effect
        = cost:cost() "rather than pay" this() "'s mana cost" { cost }
        / "cast" this() "without paying its mana cost" { Effect::Nothing }

    /// What follows "only".
    rule timing() -> Condition
        = "if" it:condition() { it }
        / "during your turn , before attackers are declared"
            { both(Condition::YourTurn, Condition::During(BEFORE_ATTACKS)) }
        / "before attackers are declared" { Condition::During(BEFORE_ATTACKS) }
        / "before blockers are declared" { Condition::During(BEFORE_ATTACKS | Steps::ATTACKERS) }
        / "during" turn:turn() steps:steps()? {?
            let steps = steps.map(Condition::During);
            if turn.is_none() && steps.is_none() { return Err("a time") }
            Ok(both(turn.unwrap_or_default(), steps.unwrap_or_default()))
        }

    rule turn() -> Option<Condition>
        = "your turn?" { Some(Condition::YourTurn) }
        / "a opponent 's turn?" { Some(negated(Condition::YourTurn)) }
        / "the|any?" { None }

    rule steps() -> Steps
        = "upkeep step?" { Steps::UPKEEP } / "end step" { Steps::END }
        / "combat before blockers are declared" { Steps::BEGIN_COMBAT | Steps::ATTACKERS }
        / "combat after blockers are declared"
            { Steps::COMBAT - Steps::BEGIN_COMBAT - Steps::ATTACKERS }
        / "combat" { Steps::COMBAT } / "end of combat step" { Steps::END_COMBAT }
        / "declare attackers step" { Steps::ATTACKERS }
        / "declare blockers step" { Steps::BLOCKERS }
}}
