//! Static abilities, and the conditions under which they work.

use super::changes::keep_types;
use super::prelude::*;
use super::rules::Ruling;

/// Changes that one permanent makes only to itself are better said as its own abilities.
fn changing(words: &Words, things: &Selector, changes: Vec<Change>) -> Vec<Ability> {
    let own = |change: &Change| match change {
        Change::Gain(it) if Keywords::RESTRICTIONS.contains(*it) => Some(Ability::Has(*it)),
        Change::Grant(it) if matches!(**it, Ability::Rule(..)) => Some((**it).clone()),
        _ => None,
    };
    match changes.iter().map(own).collect() {
        Some(abilities) if words.plain(things) == Selector::This => abilities,
        _ => vec![Ability::Static(things.clone(), merged(changes), Condition::Always)],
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

/// Cards in a hand cannot be given abilities, so the permanent watches for them to be drawn.
fn miracles(cards: Filter, cost: ManaCost) -> Ability {
    let drawn = Trigger {
        player: Filter::Is(Selector::You),
        when: compare(Amount::Event, Relation::Exactly, ONE),
        ..on(Event::Drawn, cards)
    };
    let cast = Effect::Cast(Selector::Subject, WayName::Miracle, Box::new(Effect::Pay(cost)));
    let offer = triggered(vec![drawn], may(Selector::You, cast));
    Ability::Triggered(Box::new(Triggered { optional: true, ..offer }))
}

fn is_attachment(face: &Face) -> bool {
    face.subtypes.iter().any(|it| [Subtype::AURA, Subtype::EQUIPMENT].contains(it))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_static() -> Option<Vec<Ability>>
        = (all:(it:sentence() "." { it })+ { all.concat() })?
    pub rule find_proviso() -> Option<Condition> = proviso()?
    pub rule find_this() -> Option<()> = (this() {})?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule object() -> Selector = #{from(things::find_object)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule its() -> Selector = #{from(things::find_its)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule change() -> Vec<Change> = #{from(changes::find_change)}
    rule where_x() -> Amount = ",? where x is" it:amount() { it }
    rule this() = it:definite() {?
        let is_this = words.plain(&it) == Selector::This
            || (words.meaning(&it) == Some(Meaning::It) && !is_attachment(&words.face));
        is_this.then_some(()).ok_or("this")
    }

    rule sentence() -> Vec<Ability>
        = it:(#{from(entering::find_entering)} / it:#{from(casting::find_casting)} { vec![it] })
          x:where_x()? &"." {? with_x(words, it, x) }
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
        = "each" cards:#{from(nouns::find_bare_noun)} "in your hand has miracle"
          cost:#{lexicon::mana} {? Ok(vec![miracles(cards.quality()?, cost)]) }
        / noun:noun() "can't block" this()
            {? Ok(vec![rule(Rule::NotBlockedBy(noun.permanent()?))]) }
        / things:object() all:(change() ++ (", and?" / "and"))
          still:(". it 's still a land" / ". they're still lands")? {?
            let mut changes = all.concat();
            check_grants(words, &things, &changes)?;
            if still.is_some() {
                keep_types(&mut changes)
            }
            Ok(changing(words, &things, changes))
        }
        / things:its() changes:possessed() { changing(words, &things, changes) }
        / "you control" things:definite() {
            vec![Ability::Static(things, vec![Change::Control(Selector::You)], Condition::Always)]
        }
        / "activated abilities of" things:object() "can't be activated" {
            changing(words, &things, vec![Change::Gain(Keywords::CANT_ACTIVATE)])
        }
        / "all creatures able to block" things:definite() "do so"
            { changing(words, &things, vec![Change::Gain(Keywords::LURE)]) }
        / "you may choose not to untap" this() "during your untap step"
            { vec![Ability::Has(Keywords::MAY_STAY_TAPPED)] }
        / "untap" things:object() "during each other player 's untap step" {
            changing(words, &things, vec![Change::Gain(Keywords::UNTAPS_EACH_TURN)])
        }
        / it:#{from(rules::find_ruling)} {?
            let is_shield = it.rules.iter().any(|it| matches!(it, Rule::Prevent(.., Some(_))));
            let Ruling { rules, duration: None } = it else { return Err("no duration") };
            if is_shield { Err("no shield") } else { Ok(rules.into_iter().map(rule).collect()) }
        }
        / it:#{from(replacements::find_replacement)} { vec![it] }

    rule possessed() -> Vec<Change>
        = "activated abilities can't be activated" { vec![Change::Gain(Keywords::CANT_ACTIVATE)] }
        / "power and toughness are each equal to" it:amount()
            { vec![Change::Size(Some(it.clone()), Some(it))] }

}}
