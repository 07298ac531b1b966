//! Whole abilities. What comes out of here is linked, and has no mentions left.

use super::prelude::*;
use super::statics::only_when;
use crate::compiler::link;
use crate::compiler::text::{CLOSE_QUOTE, OPEN_QUOTE, SELF};

/// What a sentence at the end of an activated ability says about activating it.
#[derive(Clone)]
enum Limit {
    AsSorcery,
    Frequency(Frequency),
    When(Condition),
    AnyPlayer,
    Discount(Amount),
    XColors(Colors),
}

fn activated(cost: Effect, effect: Effect, limits: Vec<Limit>) -> Activated {
    let mut it = Activated { cost, body: body(effect), ..Activated::default() };
    for limit in limits {
        match limit {
            Limit::AsSorcery => it.as_sorcery = true,
            Limit::Frequency(frequency) => it.frequency = frequency,
            Limit::When(test) => it.when = both(it.when, test),
            Limit::AnyPlayer => it.any_player = true,
            Limit::Discount(amount) => it.discount = Some(amount),
            Limit::XColors(colors) => it.x_colors = colors,
        }
    }
    it
}

fn is_in_label(word: &Word) -> bool {
    !["—", "-", "•", ".", ":", OPEN_QUOTE].contains(&&*word.text) && !word.text.starts_with('{')
}

fn loyalty_cost(change: i32) -> Effect {
    let count = Amount::Number(change.abs());
    match change {
        0 => Effect::Nothing,
        1.. => Effect::AddCounters(Selector::This, Counter::LOYALTY, count),
        _ => Effect::RemoveCounters(Selector::This, Some(Counter::LOYALTY), count),
    }
}

/// Makes abilities work only while a condition holds.
pub fn gated(test: &Condition, abilities: Vec<Ability>) -> Parsed<Vec<Ability>> {
    let gate = |ability| match ability {
        Ability::Activated(mut it) => {
            it.when = both(test.clone(), it.when);
            Ok(vec![Ability::Activated(it)])
        }
        Ability::Triggered(mut it) => {
            it.on.iter_mut().for_each(|on| on.when = both(test.clone(), on.when.clone()));
            Ok(vec![Ability::Triggered(it)])
        }
        Ability::Phrase(_) => {
            Ok(vec![Ability::Static(Selector::This, vec![grant(ability)], test.clone())])
        }
        ability => only_when(test, vec![ability]),
    };
    Ok(abilities.into_iter().map(gate).collect::<Parsed<Vec<_>>>()?.concat())
}

/// A power and a toughness that an ability defines.
pub type Size = (Option<Amount>, Option<Amount>);

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_line() -> Option<Vec<Ability>> = (it:line() ![_] { it })?
    pub rule find_spell() -> Option<Body> = (it:effect() {? link::spell(words, it) })?
    pub rule find_size() -> Option<Size> = (flavor()? it:size() "." {? link::size(words, it) })?
    pub rule find_flavor() -> Option<()> = (flavor() {})?
    pub rule find_quoted() -> Option<Vec<Ability>> = quoted()?

    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule effect() -> Effect = #{from(sentences::find_effect)}
    rule timing() -> Condition = #{from(casting::find_timing)}
    rule cost() -> Effect = it:#{from(costs::find_cost)} {? acted_by(words, it, &Selector::You) }
    rule end() = ![_] / &"”"

    /// In another object's ability, the card's name would not mean that object.
    rule quoted() -> Vec<Ability> = "“" is_named:&names_the_card() it:ability() "”" {?
        if holds(&it, &Selector::Exiled) {
            return Err(words.refuse("a granted ability speaks of what another exiled"));
        } else if is_named {
            return Err(words.refuse("a granted ability names the card that grants it"));
        }
        Ok(it)
    }

    rule names_the_card() -> bool
        = text:$([word if word.text != CLOSE_QUOTE]*) { text.iter().any(|word| word.text == SELF) }

    /// An ability word or a flavor word, which has no meaning in the rules.
rule flavor()
        = !meaningful() [word if word.is_capitalized()] [word if is_in_label(word)]*<0,7> "—" !"•"

        rule meaningful()
        = #{lexicon::chapter} ",|—"
        / "exhaust|boast|forecast|solved|visit|prize|companion|power-up|level|tiered"
        / "choose|when|whenever|at"
        / "max speed" / "to solve" / #{from(keywords::find_keywords)} "—"
        / "escalate|entwine|splice|ward"

    rule line() -> Vec<Ability>
        = ability()
        / "exhaust —" it:activated()
            {? link::abilities(words, vec![limited(it, Frequency::Once, Condition::Always)]) }
        / "boast —" it:activated() {?
            link::abilities(
                words,
                vec![limited(it, Frequency::OncePerTurn, this_is(Filter::Attacked))],
            )
        }
        / "max speed —" it:ability()
            {? gated(&at_least(Amount::Sum(Stat::Counters(Counter::SPEED), Selector::You), 4), it) }
        / "solved —" it:ability() {? gated(&this_is(Filter::Marked(Marks::SOLVED)), it) }
        / "to solve —" test:condition() "." {?
            let end_step = Trigger {
                event: Event::Step,
                steps: Steps::END,
                player: Filter::Is(Selector::You),
                ..Trigger::default()
            };
            let solve = triggered(vec![end_step], Effect::Mark(Selector::This, Marks::SOLVED));
            let when = both(test, this_is(not(Filter::Marked(Marks::SOLVED))));
            link::abilities(words, vec![Ability::Triggered(Box::new(Triggered { when, ..solve }))])
        }
        / chapters:(#{lexicon::chapter} ++ ",") "—" effect:effect() {?
            let chapter = |number| Trigger {
                when: compare(Amount::Event, Relation::Exactly, Amount::Number(number)),
                ..on(Event::Chapter, Filter::Is(Selector::This))
            };
            let ability = triggered(chapters.into_iter().map(chapter).collect(), effect);
            link::abilities(words, vec![Ability::Triggered(Box::new(ability))])
        }
        / flavor() it:ability() { it }

    rule ability() -> Vec<Ability>
        = it:#{from(keywords::find_keywords)} end() { it }
        / it:activated() end() {? link::abilities(words, vec![Ability::Activated(Box::new(it))]) }
        / it:triggered() end() {? link::abilities(words, vec![Ability::Triggered(Box::new(it))]) }
        / it:#{from(statics::find_static)} end() {? link::abilities(words, it) }

    rule activated() -> Activated
        = "["? change:#{lexicon::loyalty} "]"? ":" effect:effect() {
            Activated { label: Label::Loyalty, ..activated(loyalty_cost(change), effect, vec![]) }
        }
        / cost:cost() ":" effect:effect() limits:(it:limits() "." { it })*
            { activated(cost, effect, limits.concat()) }

    rule limits() -> Vec<Limit>
        = "activate" "this ability"? "only" all:(limit() ++ (",? and only" / ", only")) { all }
        / "any player may activate this ability" sorcery:"but only as a sorcery"?
            { [Limit::AnyPlayer].into_iter().chain(sorcery.map(|_| Limit::AsSorcery)).collect() }
        / "spend only" color:#{lexicon::color} "mana on x" { vec![Limit::XColors(color)] }
        / "this ability costs" mana:#{lexicon::mana} "less to activate" factor:(
            for_each() / "if" test:condition()
                { Amount::If(Box::new(test), Box::new(ONE), Box::new(ZERO)) }
        ) {?
            if !mana.pips.is_empty() || mana.x > 0 { return Err("generic mana") }
            Ok(vec![Limit::Discount(times(Amount::Number(mana.generic.into()), factor))])
        }

    rule limit() -> Limit
        = ("as a sorcery" / "any time you could cast a sorcery") { Limit::AsSorcery }
        / "once each turn" { Limit::Frequency(Frequency::OncePerTurn) }
        / "once" { Limit::Frequency(Frequency::Once) }
        / test:timing() { Limit::When(test) }

    rule triggered() -> Triggered
        = it:#{from(triggers::find_triggers)} "," test:("if" it:condition() "," { it })?
          effect:effect()
          once:"this ability triggers only once each turn ."? {
            let frequency = once.map_or(it.frequency, |_| Frequency::OncePerTurn);
            Triggered {
                when: both(it.when, test.unwrap_or_default()),
                body: body(effect),
                frequency,
                ..it
            }
        }

    rule own() = #{from(things::find_this)} "'s"

    rule size() -> Size
        = own() "power and toughness are each equal to" it:amount() { (Some(it.clone()), Some(it)) }
        / own() "power is equal to" power:amount()
          toughness:(",? and its toughness is equal to" it:(
            "that number plus" more:#{lexicon::integer}
            { plus(power.clone(), Amount::Number(more)) } / amount()
        ) { it })? { (Some(power), toughness) }
        / own() "toughness is equal to" it:amount() { (None, Some(it)) }
}}

fn limited(it: Activated, frequency: Frequency, when: Condition) -> Ability {
    Ability::Activated(Box::new(Activated { frequency, when: both(when, it.when), ..it }))
}
