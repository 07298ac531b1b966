//! Static abilities: of permanents, of entering, and of casting.

use super::changes::keep_types;
use super::nouns::Location;
use super::prelude::*;
use super::rules::Ruling;

/// Changes that one permanent makes only to itself are better said as its own abilities.
fn changing(
    words: &Words,
    things: &Selector,
    changes: Vec<Change>,
    when: Condition,
) -> Vec<Ability> {
    let is_own = words.plain(things) == Selector::This;
    let own = |change: &Change| match change {
        Change::Gain(it) if when == Condition::Always && Keywords::RESTRICTIONS.contains(*it) => {
            Some(Ability::Has(*it))
        }
        Change::Grant(ability) => match &**ability {
            Ability::Rule(rule, Condition::Always) if when == Condition::Always => {
                Some(Ability::Rule(rule.clone(), Condition::Always))
            }
            _ => None,
        },
        _ => None,
    };
    match changes.iter().map(own).collect() {
        Some(abilities) if is_own => abilities,
        _ => vec![Ability::Static(things.clone(), merged(changes), when)],
    }
}

/// Makes abilities depend on a condition.
pub fn only_when(test: &Condition, abilities: Vec<Ability>) -> Parsed<Vec<Ability>> {
    let gate = |ability| match ability {
        Ability::Static(things, changes, when) => {
            Ok(Ability::Static(things, changes, both(test.clone(), when)))
        }
        Ability::Rule(rule, when) => Ok(Ability::Rule(rule, both(test.clone(), when))),
        Ability::Has(it) if it.intersects(Keywords::UNCOUNTERABLE | Keywords::ENTERS_TAPPED) => {
            Err("an ability of a permanent")
        }
        Ability::Has(it) => {
            Ok(Ability::Static(Selector::This, vec![Change::Gain(it)], test.clone()))
        }
        _ => Err("a static ability"),
    };
    abilities.into_iter().map(gate).collect()
}

fn with_x(words: &Words, mut abilities: Vec<Ability>, x: Option<Amount>) -> Parsed<Vec<Ability>> {
    if let Some(x) = x {
        if !uses_x(words, &abilities) {
            return Err("an X");
        }
        replace(&mut abilities, &Amount::X, &x);
    }
    Ok(abilities)
}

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

fn is_attachment(face: &Face) -> bool {
    face.subtypes.iter().any(|it| [Subtype::AURA, Subtype::EQUIPMENT].contains(it))
}

fn way(cost: Effect, when: Condition) -> Ability {
    Ability::Way(Box::new(Way { name: WayName::Alternative, cost, when, ..Way::default() }))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_static() -> Option<Vec<Ability>>
        = (all:(it:sentence() "." { it })+ { all.concat() })?
    pub rule find_timing() -> Option<Condition> = timing()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule location() -> Location = #{from(nouns::find_location)}
    rule object() -> Selector = #{from(things::find_object)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule its() -> Selector = #{from(things::find_its)}
    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule change() -> Vec<Change> = #{from(changes::find_change)}
    rule counters() -> (Counter, Amount) = #{from(moves::find_counters)}
    rule cost() -> Effect = it:#{from(costs::find_cost)} {? acted_by(words, it, &Selector::You) }
    rule where_x() -> Amount = ",? where x is" it:amount() { it }
    rule this() = it:definite() {?
        let is_this = words.plain(&it) == Selector::This
            || (words.meaning(&it) == Some(Meaning::It) && !is_attachment(&words.face));
        is_this.then_some(()).ok_or("this")
    }
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }

    rule sentence() -> Vec<Ability>
        = it:(of_entering() / of_casting()) x:where_x()? &"." {? with_x(words, it, x) }
        / it:(test:proviso() "," it:continuous() { (test, it) }
            / it:continuous() test:proviso() { (test, it) })
          other:(". otherwise ," it:continuous() { it })? {?
            let otherwise = only_when(&negated(it.0.clone()), other.unwrap_or_default())?;
            Ok([only_when(&it.0, it.1)?, otherwise].concat())
        }
        / (this() "can be your commander" / "a deck can have any number of cards named ~")
            { Vec::new() }
        / continuous()

    rule proviso() -> Condition
        = ("as long as" / "if") it:condition() { it }
        / "unless" it:condition() { negated(it) }
        / "during your turn" { Condition::YourTurn }
        / "during combat" { Condition::During(Steps::COMBAT) }
        / "during turns other than yours" { negated(Condition::YourTurn) }

    rule continuous() -> Vec<Ability> = all:(clause() ++ (", and" / "and")) x:where_x()?
        {? with_x(words, all.concat(), x) }

    rule clause() -> Vec<Ability>
        = noun:noun() "can't block" this()
            {? Ok(vec![rule(Rule::NotBlockedBy(noun.permanent()?))]) }
        / things:object() all:(change() ++ (", and?" / "and"))
          still:(". it 's still a land" / ". they're still lands")? {
            let mut changes = all.concat();
            if still.is_some() {
                keep_types(&mut changes)
            }
            changing(words, &things, changes, Condition::Always)
        }
        / things:its() changes:possessed() { changing(words, &things, changes, Condition::Always) }
        / "you control" things:definite() {
            vec![Ability::Static(things, vec![Change::Control(Selector::You)], Condition::Always)]
        }
        / "activated abilities of" things:object() "can't be activated" {
            changing(words, &things, vec![Change::Gain(Keywords::CANT_ACTIVATE)], Condition::Always)
        }
        / "all creatures able to block" things:definite() "do so"
            { changing(words, &things, vec![Change::Gain(Keywords::LURE)], Condition::Always) }
        / "you may choose not to untap" this() "during your untap step"
            { vec![Ability::Has(Keywords::MAY_STAY_TAPPED)] }
        / "untap" things:object() "during each other player 's untap step" {
            changing(
                words,
                &things,
                vec![Change::Gain(Keywords::UNTAPS_EACH_TURN)],
                Condition::Always,
            )
        }
        / it:#{from(rules::find_ruling)} {?
            let is_shield = it.rules.iter().any(|it| matches!(it, Rule::Prevent(.., Some(_))));
            let Ruling { rules, duration: None } = it else { return Err("no duration") };
            if is_shield { Err("no shield") } else { Ok(rules.into_iter().map(rule).collect()) }
        }
        / it:replacement() { vec![it] }

    rule possessed() -> Vec<Change>
        = "activated abilities can't be activated" { vec![Change::Gain(Keywords::CANT_ACTIVATE)] }
        / "power and toughness are each equal to" it:amount()
            { vec![Change::Size(Some(it.clone()), Some(it))] }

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
          amount:more_counters() "are put on" ("it" / "that" [_]) "instead"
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
        "twice that many" { times(Amount::Number(2), Amount::Event) } / "that many plus one"
            { plus(Amount::Event, ONE) }
    ) #{lexicon::counter} "counters" { it }

    /// The new amount, or else how much is prevented.
    rule changed_damage() -> Result<Amount, Option<Amount>>
        = "it deals" amount:changed("damage") ("to that" [_] ("or" [_])?)? "instead" { Ok(amount) }
        / "prevent that damage" { Err(None) }
        / "prevent" amount:#{lexicon::integer} "of that damage"
            { Err(Some(Amount::Number(amount))) }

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

    rule of_casting() -> Vec<Ability> = it:casting() { vec![it] }

    rule casting() -> Ability
        = "as a additional cost to cast" this() "," it:(
            "you may" cost:cost() { Ability::Kicker(cost, false) } / cost:cost()
                { Ability::Surcharge(cost) }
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
        / "declare attackers step" { Steps::ATTACKERS } / "declare blockers step"
            { Steps::BLOCKERS }
}}

const BEFORE_ATTACKS: Steps =
    Steps::UPKEEP.union(Steps::DRAW).union(Steps::MAIN1).union(Steps::BEGIN_COMBAT);
