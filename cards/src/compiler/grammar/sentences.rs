//! Sentences: clauses with their conditions, durations and modes.

use super::paragraphs::{Sentence, assemble, last_step};
use super::prelude::*;

/// A duration at the head of a sentence is that of all its changes.
fn lasting_for(mut effect: Effect, duration: Duration) -> Parsed<Effect> {
    let mut is_used = false;
    edit_actions(&mut effect, &mut |action| {
        if let Effect::Apply(_, _, own) | Effect::Lasting(_, own, _) = action
            && *own == Duration::Forever
        {
            (*own, is_used) = (duration, true);
        }
    });
    if is_used { Ok(effect) } else { Err("a change") }
}

/// In "A gets +1/+1 and B gets -1/-1 until end of turn", the last duration is shared.
fn joined(mut clauses: Vec<Effect>) -> Effect {
    if let Some(&Effect::Apply(_, _, duration)) = clauses.last() {
        for clause in &mut clauses {
            if let Effect::Apply(_, _, own @ Duration::Forever) = clause {
                *own = duration;
            }
        }
    }
    sequence(clauses)
}

/// A condition after a delayed action is checked then, and one on a rule or a copy all along.
fn provided(before: Effect, test: Condition, mut effect: Effect) -> Parsed<Effect> {
    let is_ban =
        |it: &Change| matches!(it, Change::Gain(it) if Keywords::RESTRICTIONS.contains(*it));
    match last_step(&mut effect) {
        Effect::Lasting(ability, ..) => match &mut **ability {
            Ability::Triggered(later) => {
                let then = std::mem::take(&mut later.body.effect);
                later.body.effect = sequence([before, when(test, then)]);
                return Ok(effect);
            }
            Ability::Rule(Rule::Prevent(..), _) if !contains(&test, |_: &Group| true) => {}
            _ => return Err("it is unclear when its condition is checked"),
        },
        Effect::Apply(Selector::Them, ..) => {
            return Err("it is unclear what its condition is about");
        }
        Effect::Apply(_, changes, _)
            if matches!(test, Condition::Not(_)) && changes.iter().any(is_ban) =>
        {
            return Err("it is unclear when its condition is checked");
        }
        _ => {}
    }
    Ok(sequence([before, when(test, effect)]))
}

/// An {X} that is asked for "unless" is the spell's.
fn demanded(cost: Effect) -> Effect {
    match cost {
        Effect::Pay(mana) if mana.x == 1 && mana.value() == 0 => {
            let one = Effect::Pay(ManaCost { generic: 1, ..ManaCost::default() });
            Effect::Repeat(Amount::X, Box::new(one))
        }
        cost => cost,
    }
}

/// How many modes are chosen: all of them, if the spell has entwine and that is paid.
fn entwined(words: &Words, count: i32, all: i32) -> Amount {
    let [count, all] = [count, all].map(Amount::Number);
    if !words.face.abilities.iter().any(|it| is_keyword(it, "entwine")) {
        return count;
    }
    Amount::If(Box::new(this_is(Filter::Kicked(0))), Box::new(all), Box::new(count))
}

fn for_every(words: &Words, noun: Noun, at: usize, effect: Effect) -> Parsed<Effect> {
    let refers_back = |it: &Meaning| !matches!(it, Meaning::Known(_) | Meaning::Aside(_));
    if !mentions(words, &effect, &refers_back)
        && let Ok(effect) = scaled(effect.clone(), &noun.clone().count()?)
    {
        return Ok(effect);
    }
    if mentions(words, &effect, &|it| matches!(it, Meaning::Target(_))) {
        return Err(words.refuse("it has a target for each of something"));
    }
    Ok(for_each(words.mention(at, Meaning::Each(noun.every()?))?, effect))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_effect() -> Option<Effect> = effect()?
    pub rule find_statement() -> Option<Effect> = statement()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule player() -> Selector = #{from(things::find_player)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule duration() -> Duration = #{from(changes::find_duration)}
    rule clause() -> Effect = #{from(clauses::find_clause)}
    rule action() -> Effect = #{from(actions::find_action)}
    rule inner() -> Effect = #{from(find_statement)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }

    rule effect() -> Effect = modes() / sentences()

    rule sentences() -> Effect
        = all:(flavor()? it:sentence() "." { it })+ {? assemble(words, &all) }

    rule modes() -> Effect
        = "choose" span:span() "—|-" modes:mode()+ {
            let all = modes.len() as i32;
            let [fewest, most] = [span.0, span.1.min(all)].map(|count| entwined(words, count, all));
            Effect::Modes(fewest, most, modes)
        }
        / "choose one . if" test:condition() "as you cast this spell"? "," is_optional:"you may"?
          "choose both instead? ." modes:mode()*<2> {?
            if mentions(words, &test, &|it| !matches!(it, Meaning::Known(_))) {
                return Err("no pronoun");
            }
            let most = Amount::If(Box::new(test), Box::new(Amount::Number(2)), Box::new(ONE));
            Ok(Effect::Modes(if is_optional.is_some() { ONE } else { most.clone() }, most, modes))
        }

    rule mode() -> Effect = "•" it:sentences() { it }

    rule flavor() = #{from(abilities::find_flavor)}

    rule span() -> (i32, i32)
        = "one or both" { (1, 2) } / "one or more" { (1, i32::MAX) }
        / "any number" { (0, i32::MAX) }
        / "up to" most:#{lexicon::integer} { (0, most) }
        / count:#{lexicon::integer} { (count, count) }

    rule sentence() -> Sentence
        = it:rider() &"." { it }
        / "if" is_done:outcome() "," it:inner() { Sentence::IfDone(is_done, it) }
        / "for each opponent who can't|doesn't ," it:inner() { Sentence::IfDone(false, it) }
        / "when you do ," it:inner() { Sentence::WhenDone(it) }
        / "otherwise ," it:inner() { Sentence::Otherwise(it) }
        / "if" test:condition() ", instead" it:inner() { Sentence::Instead(test, it) }
        / "if" test:condition() "," it:inner() "instead" x:where_x()? {?
            Ok(Sentence::Instead(test, x.iter().try_fold(it, |it, x| where_x_is(words, it, x))?))
        }
        / it:inner() "instead if" test:condition() { Sentence::Instead(test, it) }
        / "then" it:inner() { Sentence::Plain(it) }
        / ("it has" / "they have" / "the|those|that token(s) has|have")
          tokens:mention(Meaning::That(Noun
          { filter: Filter::Token, number: Number::Either, ..Noun::default() }))
          abilities:#{from(keywords::find_abilities)} &"." {?
            let otherwise =
                Effect::Apply(tokens, granted(words, abilities.clone())?, Duration::Forever);
            Ok(Sentence::TokensHave(abilities, otherwise))
        }
        / it:inner() { Sentence::Plain(it) }

    rule outcome() -> bool
        = doer() it:("do|does" { true } / "don't|doesn't|can't" { false }) &"," { it }
        / "you win the flip" { true } / "you lose the flip" { false }

    rule doer() = "you|they" / "the|that player" / "he or she"

    rule rider() -> Sentence
        = ("it|they" / "that|those creature(s)|permanent(s)|artifact(s)|land(s)"
            / "a? creature(s)|artifacts destroyed this way")
          "can't be regenerated"
            { Sentence::NoRegeneration }
        / ("it 's" / "they're" / "he|she 's") "still a? land(s)|planeswalker|enchantment|artifact"
            { Sentence::StillALand }
        / "if that spell is countered this way ," place:(
            "exile it" { Place::Exile } / "put it on top of its owner 's library" { Place::Top }
            / "put it into its owner 's hand" { Place::Hand }
            / "put it on the bottom of its owner 's library" { Place::Bottom }
        ) "instead of" "putting it"? "into its|that owner|player 's graveyard"
            { Sentence::CounteredTo(place) }
        / "spend this mana only to cast a?" noun:noun() {? noun.spell().map(Sentence::SpendOnlyOn) }
        / "if a" noun:noun() "would die this turn , exile it instead" {?
            let exile = Rule::ExileInstead(noun.permanent()?, Zones::BATTLEFIELD);
            Ok(Sentence::Plain(lasting(rule(exile), Duration::Turn)))
        }
        / "if" things:doomed() "would die this turn , exile it instead" {
            Sentence::Plain(Effect::Apply(
                things,
                vec![Change::Gain(Keywords::EXILED_IF_DIES)],
                Duration::Turn,
            ))
        }
        / "if" things:definite()
          "would leave the battlefield , exile it instead of putting it anywhere else"
        {
            Sentence::Plain(Effect::Apply(
                things,
                vec![Change::Gain(Keywords::EXILED_IF_LEAVES)],
                Duration::Forever,
            ))
        }

    rule doomed() -> Selector
        = definite()
        / "a" noun:#{from(nouns::find_bare_noun)} "dealt damage by ~"
          hurt:mention(Meaning::ThisWay(Verb::Damaged))
            { only(hurt, noun.filter) }
        / "a" noun:noun() {? if noun.among.is_some() { noun.every() } else { Err("which") } }

    rule where_x() -> Amount = ",? where x is" it:amount() { it }

    rule statement() -> Effect
        = "if" test:condition() "," it:inner() { when(test, it) }
        / on:#{from(triggers::find_later)} "," it:inner() {?
            let has_target = mentions(words, &it, &|it| matches!(it, Meaning::Target(_)));
            if has_target { Err("no target") } else { Ok(delayed(on, it)) }
        }
        / it:#{from(triggers::find_for_a_while)} "," effect:inner() {
            lasting(Ability::Triggered(Box::new(Triggered { body: body(effect), ..it.0 })), it.1)
        }
        / "for each opponent ," who:mention(Meaning::Known(Selector::Opponent)) it:inner()
            { sequence([Effect::Select(who), it]) }
        / "for each" noun:noun() at:position!() "," it:inner() {? for_every(words, noun, at, it) }
        / duration:duration() "," it:compound() {? lasting_for(it, duration) }
        / compound()

    rule compound() -> Effect
        = first:series() x:where_x()? rest:(", then" it:inner() { it }
            / ", and" it:series() { it })? {?
            let first = x.iter().try_fold(first, |it, x| where_x_is(words, it, x))?;
            Ok(sequence([first].into_iter().chain(rest)))
        }

    /// Clauses that "then" separates. A condition at the end is about the last of them.
    rule series() -> Effect = all:(qualified() ++ ", then") { sequence(all) }

    rule qualified() -> Effect
        = all:(clause() ++ (", and" / "and then?" / ",")) proviso:proviso()? {?
        let Some((before, test)) = proviso else { return Ok(joined(all)) };
        if all.len() > 1 { return Err(words.refuse("it is unclear what its condition is about")) }
        provided(before, test, joined(all)).map_err(|reason| words.refuse(reason))
    }

    /// A condition, and what is done to find out.
    rule proviso() -> (Effect, Condition)
        = "if" test:condition() { (Effect::Nothing, test) }
        / "unless" test:condition() { (Effect::Nothing, negated(test)) }
        / "unless" who:("you" it:mention(Meaning::Known(Selector::You)) { it } / player())
          all:(action() ++ "or") {?
            let mut all: Vec<_> = all.into_iter().map(demanded).collect();
            let cost = if all.len() > 1 { Effect::OneOf(ACTOR, all) } else { all.remove(0) };
            if words.plain(&who) == Selector::Players { return Err("one player") }
            let offer = match words.plain(&who) {
                Selector::You => may(who, acted_by(words, cost, &Selector::You)?),
                _ => acted_by(words, may(ACTOR, cost), &who)?,
            };
            Ok((offer, negated(Condition::Did)))
        }
}}
