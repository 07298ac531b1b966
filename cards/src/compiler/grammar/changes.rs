//! What a permanent gets, has, becomes or cannot do, and for how long.

use super::prelude::*;
use super::tokens::Description;

fn flag(keywords: Keywords) -> Vec<Change> {
    vec![Change::Gain(keywords)]
}

fn with_rule(it: Rule) -> Vec<Change> {
    vec![grant(rule(it))]
}

/// Each boost is had once "for each" of something.
pub fn scaled_boost(mut changes: Vec<Change>, factor: &Amount) -> Parsed<Vec<Change>> {
    let [Change::Boost(power, toughness)] = &mut changes[..] else { return Err("a boost") };
    for amount in [power, toughness] {
        *amount = times(amount.clone(), factor.clone());
    }
    Ok(changes)
}

/// As after "it's still a land".
pub fn keep_types(changes: &mut [Change]) {
    for change in changes {
        if let Change::SetTypes(types, subtypes) = change {
            *change = Change::AddTypes(*types, std::mem::take(subtypes));
        }
    }
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_change() -> Option<Vec<Change>> = change()?
    pub rule find_duration() -> Option<Duration> = duration()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule abilities() -> Vec<Ability> = #{from(keywords::find_abilities)}
    rule description() -> Description = #{from(tokens::find_description)}
    rule this() = #{from(things::find_this)}

    rule duration() -> Duration
        = ("until the? end of turn" / "this turn") { Duration::Turn }
        / ("until end of combat" / "this combat") { Duration::Combat }
        / "until your next turn" { Duration::UntilYourTurn }
        / "until the end of your next turn" { Duration::ThroughYourNextTurn }
        / "until your next end step" { Duration::UntilYourEndStep }
        / "for as long as you control" this() { Duration::WhileHere }
        / "for as long as" this() "remains on the battlefield" { Duration::WhileHere }
        / "for as long as" this() "remains tapped" { Duration::WhileTapped }

    rule change() -> Vec<Change>
        = "each|also? get(s)" "a additional"? it:#{lexicon::boost} factor:for_each()?
            {? factor.iter().try_fold(vec![Change::Boost(it.0, it.1)], scaled_boost) }
        / "each|also? has|have|gain(s)" it:gained() { it }
        / "lose(s) all other? abilities" { vec![Change::LoseAbilities] }
        / "lose(s)" all:(#{lexicon::keyword} ++ (", and?" / "and"))
            { vec![Change::Lose(all.into_iter().collect())] }
        / "become(s)|is|are|'s" it:becoming() { it }
        / ("isn't" / "is no longer" / "'s not") "a creature"
            { vec![Change::RemoveTypes(Types::CREATURE)] }
        / "can't" it:forbidden() { it }
        / "can block only" noun:noun()
            {? Ok(with_rule(Rule::DoesNotBlock(not(noun.permanent()?)))) }
        / "can attack as though it|they didn't have defender"
            { flag(Keywords::ATTACKS_DESPITE_DEFENDER) }
        / "attack(s) each combat|turn if able" { flag(Keywords::MUST_ATTACK) }
        / "block(s) each combat|turn if able" { flag(Keywords::MUST_BLOCK) }
        / "attack(s) or block(s) each combat if able"
            { flag(Keywords::MUST_ATTACK | Keywords::MUST_BLOCK) }
        / "must be blocked if able" { flag(Keywords::MUST_BE_BLOCKED) }
        / "doesn't|don't untap during" ("your" / "its|their controller(s) 's") "untap step(s)"
            { flag(Keywords::DOESNT_UNTAP) }
        / "assign(s) combat damage equal to its|their toughness rather than its|their power"
            { flag(Keywords::DAMAGES_BY_TOUGHNESS) }
        / "assign(s) no combat damage" { flag(Keywords::ASSIGNS_NO_DAMAGE) }
        / "its|their activated abilities can't be activated" { flag(Keywords::CANT_ACTIVATE) }

    rule gained() -> Vec<Change>
        = "base power and toughness" it:#{lexicon::size}
            { vec![Change::Size(Some(it.0), Some(it.1))] }
        / "base power" it:#{lexicon::integer} { vec![Change::Size(Some(Amount::Number(it)), None)] }
        / "base toughness" it:#{lexicon::integer}
            { vec![Change::Size(None, Some(Amount::Number(it)))] }
        / "protection from the chosen color" { vec![Change::ProtectionFromChosen] }
        / "all creature types" { flag(Keywords::CHANGELING) }
        / it:abilities() {? granted(words, it) }

    rule becoming() -> Vec<Change>
        = "the chosen color" { vec![Change::ChosenColor] }
        / "the chosen type" adds:in_addition()? { vec![Change::ChosenType(adds.is_none())] }
        / "all colors" { vec![Change::SetColors(Colors::FIVE)] }
        / "every creature type" { flag(Keywords::CHANGELING) }
        / "a?" it:description() early:in_addition()? extras:("with" it:extras() { it })?
          late:(in_addition() / "that 's|are still a? land(s)" { false })? {
            let adds = early.or(late);
            let mut changes = it.changes(adds.is_some());
            if adds == Some(true) {
                for change in &mut changes {
                    if let Change::SetColors(colors) = change {
                        *change = Change::AddColors(*colors)
                    }
                }
            }
            [changes, extras.unwrap_or_default()].concat()
        }

    rule extras() -> Vec<Change> = all:(extra() ++ (", and?" / "and")) { all.concat() }
    rule extra() -> Vec<Change>
        = "base? power and toughness each equal to" it:amount() {?
            if holds(&it, &Amount::X) {
                Err("no X")
            } else {
                Ok(vec![Change::Size(Some(it.clone()), Some(it))])
            }
        }
        / gained()

    /// Whether colours are kept too.
    rule in_addition() -> bool
        = "in addition to its|their other" it:("colors and types" { true }
            / "creature|land? types" { false })
            { it }

    rule forbidden() -> Vec<Change>
        = "attack or block alone" { flag(Keywords::CANT_ATTACK_ALONE | Keywords::CANT_BLOCK_ALONE) }
        / "attack alone" { flag(Keywords::CANT_ATTACK_ALONE) }
        / "block alone" { flag(Keywords::CANT_BLOCK_ALONE) }
        / "attack or block" { flag(Keywords::CANT_ATTACK | Keywords::CANT_BLOCK) }
        / "attack" { flag(Keywords::CANT_ATTACK) }
        / "block or be blocked by" noun:noun() {?
            let others = noun.permanent()?;
            Ok([Rule::DoesNotBlock(others.clone()), Rule::NotBlockedBy(others)]
                .map(with_rule)
                .concat())
        }
        / "block" noun:noun() {? Ok(with_rule(Rule::DoesNotBlock(noun.permanent()?))) }
        / "block" { flag(Keywords::CANT_BLOCK) }
        / "be blocked" it:blockers() { it }
        / "be regenerated" { flag(Keywords::CANT_REGENERATE) }

    pub rule find_blockers() -> Option<Vec<Change>> = (&"by|except" it:blockers() { it })?

    rule blockers() -> Vec<Change>
        = "by more than one creature" { flag(Keywords::ONE_BLOCKER_AT_MOST) }
        / "except by" count:#{lexicon::integer} "or more creatures"
            { with_rule(Rule::FewestBlockers(count)) }
        / "except by" all:(blocker() ++ "and/or|or") { with_rule(Rule::NotBlockedBy(not(or(all)))) }
        / "by" all:(blocker() ++ "and/or|or") { with_rule(Rule::NotBlockedBy(or(all))) }
        / { flag(Keywords::UNBLOCKABLE) }

    rule blocker() -> Filter
        = "creatures with" relation:("greater" { Relation::Above } / "lesser" { Relation::Below })
          "power"
            { Filter::Stat(Stat::Power, relation, Amount::Sum(Stat::Power, Selector::This)) }
        / noun:noun() {? noun.permanent() }
}}
