//! Numbers, and phrases that count.

use super::prelude::*;

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_quantity() -> Option<Amount> = quantity()?
    pub rule find_amount() -> Option<Amount> = amount()?
    pub rule find_for_each() -> Option<Amount> = ("for each" it:each() { it })?
    pub rule find_comparison() -> Option<(Relation, Amount)> = comparison()?
    pub rule find_bound() -> Option<(Relation, Amount)> = bound()?
    pub rule find_stat() -> Option<Stat> = stat()?
    pub rule find_counted() -> Option<Amount> = counted()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule player() -> Selector = #{from(things::find_player)}
    rule whose() -> Selector = #{from(things::find_whose)}
    rule its() -> Selector = #{from(things::find_its)}
    rule object() -> Selector = #{from(things::find_object)}
    rule inner() -> Amount = #{from(find_amount)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }
    rule every() -> Selector = "all?" noun:noun() {? noun.every() }

    rule number() -> Amount = it:#{lexicon::integer} { Amount::Number(it) } / "x" { Amount::X }

    rule much() -> Amount = it:mention(Meaning::Much) { Amount::Count(it) }

    /// What stands before a noun.
    rule quantity() -> Amount
        = "a" { ONE }
        / "twice" it:plain_quantity() { times(Amount::Number(2), it) }
        / it:plain_quantity() more:("plus" it:number() { it })? {
            more.into_iter().fold(it, plus)
        }
    rule plain_quantity() -> Amount = number() / "that many|much" it:much() { it }

    rule stat() -> Stat
        = "power" { Stat::Power } / "toughness" { Stat::Toughness }
        / ("mana value(s)" / "converted mana cost") { Stat::ManaValue }

    /// What follows "equal to" or "where X is".
    rule amount() -> Amount
        = first:term() more:(",? plus" it:term() { it })* less:("minus" it:term() { it })? {
            let sum = more.into_iter().fold(first, plus);
            let Some(less) = less else { return sum };
            let is_positive = compare(sum.clone(), Relation::Above, less.clone());
            Amount::If(Box::new(is_positive), Box::new(plus(sum, negative(less))), Box::new(ZERO))
        }

    rule term() -> Amount
        = "twice" it:simple() { times(Amount::Number(2), it) }
        / factor:number() "times" it:simple() { times(factor, it) }
        / "half" it:simple() ",? rounded" up:("up" { true } / "down" { false }) { half(it, up) }
        / simple()

    rule simple() -> Amount
        = number()
        / "the total? number of" it:counted() { it }
        / whose:its() stat:stat() { Amount::Sum(stat, whose) }
        / "the" stat:stat() "of" it:object() { Amount::Sum(stat, it) }
        / "the total" stat:stat() "of" it:object() { Amount::Sum(stat, it) }
        / "the greatest|highest" stat:stat() "among" it:every() { Amount::Greatest(stat, it) }
        / "the least|lowest" stat:stat() "among" it:every() { Amount::Least(stat, it) }
        / who:whose() "life total" { Amount::Sum(Stat::Life, who) }
        / "your starting life total" { Amount::Number(20) }
        / "your speed" { Amount::Sum(Stat::Counters(Counter::SPEED), Selector::You) }
        / "your devotion to" colors:(#{lexicon::color} ++ "and")
            { Amount::Devotion(colors.into_iter().collect()) }
        / "the amount of mana spent to cast" it:spell() { Amount::Sum(Stat::ManaSpent, it) }
        / "the total? amount of life you|you've gained this turn"
            { tally(Tally::LifeGained, Selector::You) }
        / "the total? amount of life" who:player() "has|have? lost this turn"
            { tally(Tally::LifeLost, who) }
        / ("the" "amount of"? ("life lost|gained" / "damage dealt") "this way" / "that damage"
            / "the life you gained" !"this" / "the amount of life you gained" / "the damage dealt")
            it:much() { it }

    rule spell() -> Selector
        = "it" it:mention(Meaning::Its) { it } / it:object() {? aside(words, it) }

    rule each() -> Amount
        = first:counted() rest:("and for? each" it:counted() { it })*
            { rest.into_iter().fold(first, plus) }

    /// What follows "for each" or "the number of".
    rule counted() -> Amount
        = kind:#{lexicon::counter}? "counter(s)" it:bearer()
            { Amount::Sum(kind.map_or(Stat::AllCounters, Stat::Counters), it) }
        / "basic land type(s) among" it:every() { Amount::Distinct(Variety::BasicLandTypes, it) }
        / "card type(s) among" it:every() { Amount::Distinct(Variety::CardTypes, it) }
        / "color(s) among" it:every() { Amount::Distinct(Variety::Colors, it) }
        / "different power(s) among" it:every() { Amount::Distinct(Variety::Powers, it) }
        / "different mana value(s) among" it:every() { Amount::Distinct(Variety::ManaValues, it) }
        / "differently named" it:every() { Amount::Distinct(Variety::Names, it) }
        / "color(s) of mana spent to cast" it:spell() { Amount::Sum(Stat::ColorsSpent, it) }
        / "of its colors" it:mention(Meaning::Its) { Amount::Sum(Stat::ColorCount, it) }
        / "time(s)" ("it" / #{from(things::find_this)}) "was kicked"
            { Amount::Sum(Stat::TimesKicked, Selector::This) }
        / "creature(s) in your party"
            { Amount::Distinct(Variety::PartyRoles, permanents(and([CREATURE, YOURS]))) }
        / "opponent(s)" "you have"? !"who|that|you|with" { ONE }
        / "1 life" ("lost|gained this way" / "you gained|lost" !"this") it:much() { it }
        / it:this_turn() "this turn" { it }
        / first:noun() "and" !"each|for" last:noun() {?
            if last.number != Number::Many || !first.is_card { return Err("a sum") }
            Ok(plus(first.count()?, last.count()?))
        }
        / noun:noun() {? noun.count() }

    rule bearer() -> Selector
        = "on it" it:mention(Meaning::Its) { it }
        / "on|among" it:object() {? aside(words, it) }
        / who:player() "has|have" { who }

    rule this_turn() -> Amount
        = "card(s) you've drawn" { tally(Tally::Drawn, Selector::You) }
        / "card(s) you've" "cycled or"? "discarded" { tally(Tally::Discarded, Selector::You) }
        / "spell(s) you've cast" { tally(Tally::Spells, Selector::You) }
        / "instant and|or sorcery spell(s) you've cast"
            { tally(Tally::InstantsAndSorceries, Selector::You) }
        / "creature(s) that died under your control" { tally(Tally::CreaturesDied, Selector::You) }
        / "creature(s) that died" { tally(Tally::CreaturesDied, Selector::Players) }
        / "1 life you gained" { tally(Tally::LifeGained, Selector::You) }
        / "1 life your opponents have lost" { tally(Tally::LifeLost, Selector::Opponent) }
        / "creature(s) you attacked with" { tally(Tally::Attackers, Selector::You) }

    /// What follows a quality: "3 or less", "greater than your life total".
    rule comparison() -> (Relation, Amount)
        = it:number() relation:or_more() { (relation, it) }
        / "less than or equal to" it:inner() { (Relation::AtMost, it) }
        / "greater than or equal to" it:inner() { (Relation::AtLeast, it) }
        / "less than" it:inner() { (Relation::Below, it) }
        / "greater than" it:inner() { (Relation::Above, it) }
        / "equal to" it:inner() { (Relation::Exactly, it) }
        / "exactly?" it:number() !("or" number()) { (Relation::Exactly, it) }

    rule or_more() -> Relation
        = "or less|fewer" { Relation::AtMost } / "or more|greater" { Relation::AtLeast }

    /// What stands before a noun in a test: "three or more", "no".
    rule bound() -> (Relation, Amount)
        = it:number() relation:or_more() { (relation, it) }
        / "at least" it:number() { (Relation::AtLeast, it) }
        / "no more than" it:number() { (Relation::AtMost, it) }
        / "more than" it:number() { (Relation::Above, it) }
        / "fewer|less than" it:number() { (Relation::Below, it) }
        / "exactly" it:number() { (Relation::Exactly, it) }
        / "no" { (Relation::Exactly, ZERO) }
        / "a|any" { (Relation::AtLeast, ONE) }
        / &"another" { (Relation::AtLeast, ONE) }
        / it:number() { (Relation::AtLeast, it) }
}}
