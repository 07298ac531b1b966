//! How permanents enter.

use super::prelude::*;

fn entering(things: Selector, parts: Vec<Effect>) -> Effect {
    let mut effect = sequence(parts);
    replace(&mut effect, &ACTOR, &things);
    effect
}

fn enters(test: Condition, parts: Vec<Effect>) -> Vec<Ability> {
    let (tapped, others): (Vec<_>, _) = (parts.into_iter())
        .partition(|part| test == Condition::Always && matches!(part, Effect::Tap(_)));
    let tapped = tapped.first().map(|_| Ability::Has(Keywords::ENTERS_TAPPED));
    let effect = Some(entering(Selector::This, others)).filter(|it| *it != Effect::Nothing);
    tapped.into_iter().chain(effect.map(|it| Ability::Enters(when(test, it)))).collect()
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_entering() -> Option<Vec<Ability>> = of_entering()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule counters() -> (Counter, Amount) = #{from(moves::find_counters)}
    rule this() = #{from(statics::find_this)}
    rule proviso() -> Condition = #{from(statics::find_proviso)}

    rule of_entering() -> Vec<Ability>
        = "if" test:condition() "," this() parts:enters() { enters(test, parts) }
        / this() parts:enters() test:proviso()? { enters(test.unwrap_or_default(), parts) }
        / this() "escapes with" parts:with()
            { enters(this_is(Filter::CastBy(WayName::Escape)), parts) }
        / "as" this() "enters" "the battlefield"? "," it:as_it_enters()
            { vec![Ability::Enters(it)] }
        / "you may have" this() "enter" "the battlefield"? "as a copy of any|a" noun:noun() {?
            let original = Effect::Select(choose(Pick { group: noun.group()?, ..Pick::default() }));
            let copy = sequence([original, Effect::BecomeCopy(Selector::This, Selector::Them)]);
            Ok(vec![Ability::Enters(may(Selector::You, copy))])
        }
        / "each"? noun:noun() parts:enters() {?
            let others = and([noun.permanent()?, not(Filter::Is(Selector::This))]);
            Ok(vec![rule(Rule::OthersEnter(others, Box::new(entering(Selector::Subject, parts))))])
        }

    rule as_it_enters() -> Effect
        = it:#{from(sentences::find_statement)} ". if you don't ," this() parts:enters()
            { sequence([it, when(negated(Condition::Did), entering(Selector::This, parts))]) }
        / #{from(sentences::find_statement)}

    /// `ACTOR` is what enters.
    rule enters() -> Vec<Effect>
        = "enter(s)" "the battlefield"? state:(
            "tapped" { Effect::Tap(ACTOR) } / "prepared" { Effect::Mark(ACTOR, Marks::PREPARED) }
        )? with:("and"? "with" it:with() { it })? {?
            let parts: Vec<_> = state.into_iter().chain(with.into_iter().flatten()).collect();
            if parts.is_empty() { Err("how") } else { Ok(parts) }
        }

    rule with() -> Vec<Effect>
        = all:(counters() ++ (", and?" / "and")) "on it|them|him|her" factor:for_each()?
          gift:("and with" it:#{from(keywords::find_abilities)} {? granted(words, it) })? {
            let factor = factor.unwrap_or(ONE);
            let put =
                |(kind, count)| Effect::AddCounters(ACTOR, kind, times(count, factor.clone()));
            all.into_iter()
                .map(put)
                .chain(gift.map(|it| Effect::Apply(ACTOR, it, Duration::Forever)))
                .collect()
        }
        / "a number of" "additional"? kind:#{lexicon::counter} "counters on it equal to"
          count:amount()
            { vec![Effect::AddCounters(ACTOR, kind, count)] }
        / "your choice of" all:(counters() ++ (", or?" / "or")) "on it" {
            let put = |(kind, count)| Effect::AddCounters(ACTOR, kind, count);
            vec![Effect::OneOf(Selector::You, all.into_iter().map(put).collect())]
        }
}}
