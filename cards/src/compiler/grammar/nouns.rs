//! Kinds of object: "nontoken artifact or creature you control with mana value 3 or less".

use super::coordination::{Alternative, Head, Location, Tail, noun_of, share_words};
use super::prelude::*;

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_noun() -> Option<Noun> = noun()?
    pub rule find_bare_noun() -> Option<Noun> = (all:alternatives() {? noun_of(all, vec![]) })?
    pub rule find_location() -> Option<Location> = location()?
    pub rule find_adjectives() -> Option<Filter> = adjective()?
    pub rule find_sharing() -> Option<Filter> = sharing()?
    pub rule find_quality() -> Option<Filter> = quality()?

    rule player() -> Selector = #{from(things::find_player)}
    rule whose() -> Selector = #{from(things::find_whose)}
    rule definite() -> Selector = it:#{from(things::find_definite)} {? aside(words, it) }
    rule inner() -> Noun = #{from(find_noun)}
    rule comparison() -> (Relation, Amount) = #{from(amounts::find_comparison)}
    rule bound() -> (Relation, Amount) = #{from(amounts::find_bound)}
    rule stat() -> Stat = #{from(amounts::find_stat)}
    rule counter() -> Option<Counter> = kind:#{lexicon::counter}? "counter(s)" { kind }
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }

    rule noun() -> Noun
        = is_one:("another" { true } / "other" { false }) noun:plain_noun()
          this:mention(Meaning::Other(noun.clone())) {
            let number = if is_one { Number::One } else { noun.number };
            Noun { number, ..noun.with(not(Filter::Is(this))) }
        }
        / plain_noun()

    rule plain_noun() -> Noun
        = all:alternatives() tails:tails(all.last().and_then(|it| it.head)) {? noun_of(all, tails) }

    rule alternatives() -> Vec<Alternative>
        = first:alternative() rest:further(&first)?
            { [vec![first], rest.unwrap_or_default()].concat() }

    rule further(first: &Alternative) -> Vec<Alternative>
        = middle:("," it:alternative() { it })* comma:","? is_and:conjunction()
          last:alternative() {?
            let is_list = comma.is_some() != middle.is_empty();
            let shares_head = first.head.is_none() && first.number != Number::Many;
            let is_new_subject = is_and
                && first.number == Number::One
                && !shares_head
                && last.number == Number::Many;
            if !is_list || is_new_subject {
                return Err("a list");
            }
            let all = [middle, vec![last]].concat();
            share_words(&mut [vec![first.clone()], all.clone()].concat()).map(|_| all)
        }

    rule conjunction() -> bool = "and" { true } / "or|and/or" { false }

    rule alternative() -> Alternative
        = adjectives:(it:adjective() ("," &#{lexicon::exclusion})? { it })*
          kinds:(it:kind() {? if it.1 == Number::Many { Err("one") } else { Ok(it) } })*
          last:last_word()? {?
            let number = last.as_ref().map(|it| it.2).or(kinds.last().map(|it| it.1));
            let (kind, head, _) = last.unwrap_or_default();
            let kinds = kinds.into_iter().map(|it| it.0).chain(kind).collect();
            Ok(Alternative { adjectives, kinds, head, number: number.ok_or("a noun")? })
        }

    rule kind() -> (Filter, Number)
        = #{lexicon::kind}
        / "permanent" &"card(s)|spell(s)" { (Filter::Type(Types::PERMANENT), Number::One) }
        / number:number(<"outlaw(s)">) {
            (or(["Assassin", "Mercenary", "Pirate", "Rogue", "Warlock"].map(subtype)), number)
        }

    rule number(word: rule<()>) -> Number
        = it:$(word()) { if it[0].text.ends_with('s') { Number::Many } else { Number::One } }

    rule last_word() -> (Option<Filter>, Option<Head>, Number)
        = it:kind() { (Some(it.0), None, it.1) }
        / number:number(<"card(s)">) { (None, Some(Head::Card), number) }
        / number:number(<"spell(s)">) { (None, Some(Head::Spell), number) }
        / number:number(<"permanent(s)">) { (None, Some(Head::Permanent), number) }
        / number:number(<"token(s)">) { (None, Some(Head::Token), number) }
        / number:number(<"source(s)">) { (None, Some(Head::Source), number) }

    rule adjective() -> Filter
        = first:plain_adjective() middle:("," it:plain_adjective() { it })*
          ",? or|and/or" last:plain_adjective() { or([vec![first], middle, vec![last]].concat()) }
        / plain_adjective()

    rule plain_adjective() -> Filter
        = color:#{lexicon::color} { Filter::Color(color) }
        / #{lexicon::exclusion}
        / types:#{lexicon::supertype} { Filter::Type(types) }
        / "colorless" { not(Filter::Color(Colors::FIVE)) }
        / "multicolored" { Filter::Stat(Stat::ColorCount, Relation::AtLeast, Amount::Number(2)) }
        / "monocolored" { Filter::Stat(Stat::ColorCount, Relation::Exactly, ONE) }
        / "tapped" { Filter::Tapped }
        / "untapped" { not(Filter::Tapped) }
        / "attacking" { Filter::Attacking }
        / "blocking" { Filter::Blocking }
        / "blocked" { Filter::Blocked }
        / "unblocked" { Filter::Unblocked }
        / ("face-down" / "face down") { Filter::FaceDown }
        / "token" &#{lexicon::kind} { Filter::Token }
        / "enchanted" { Filter::Wears(Box::new(Filter::Subtype(Subtype::AURA))) }
        / "equipped" { Filter::Wears(Box::new(Filter::Subtype(Subtype::EQUIPMENT))) }
        / "modified" {
            let aura = and([Filter::Subtype(Subtype::AURA), YOURS]);
            let worn = or([Filter::Subtype(Subtype::EQUIPMENT), aura]);
            or([has_counters(None, Relation::AtLeast, ONE), Filter::Wears(Box::new(worn))])
        }
        / "historic" {
            or([Filter::Type(Types::ARTIFACT | Types::LEGENDARY), Filter::Subtype(Subtype::SAGA)])
        }
        / "monstrous" { Filter::Marked(Marks::MONSTROUS) }
        / "renowned" { Filter::Marked(Marks::RENOWNED) }
        / "suspected" { Filter::Marked(Marks::SUSPECTED) }
        / "saddled" { Filter::Marked(Marks::SADDLED) }
        / "prepared" { Filter::Marked(Marks::PREPARED) }

    rule tails(head: Option<Head>) -> Vec<Tail> = (it:tail() {?
        match (&it, head) {
            (Tail::In(_) | Tail::AtRandom, Some(Head::Card)) => Ok(it),
            (Tail::In(_) | Tail::OfSpell(_), Some(Head::Spell)) => Ok(it),
            (Tail::In(_) | Tail::AtRandom | Tail::OfSpell(_), _) => Err("another noun"),
            _ => Ok(it),
        }
    })*

    rule tail() -> Tail
        = "with" it:quality()
            { if is_about_creatures(&it) { Tail::OfCreature(it) } else { Tail::Quality(it) } }
        / "without a" kind:counter() "on it|them"
            { Tail::Quality(has_counters(kind, Relation::Exactly, ZERO)) }
        / "without" it:ability() { Tail::OfCreature(not(it)) }
        / "from among" things:#{from(things::find_among)} { Tail::Among(things) }
        / "from it" things:mention(Meaning::Among) { Tail::Among(things) }
        / "in|from" place:location() { Tail::In(place) }
        / "at random" { Tail::AtRandom }
        / "of their choice" { Tail::TheirChoice }
        / "that? was|were?" verb:verb() "this way" things:mention(Meaning::ThisWay(verb))
            { Tail::Among(things) }
        / "exiled with" this() { Tail::Among(Selector::Exiled) }
        / "you cast" !"this turn" { Tail::OfSpell(YOURS) }
        / ("your opponents cast" / "a opponent casts")
            { Tail::OfSpell(Filter::ControlledBy(Selector::Opponent)) }
        / "from anywhere other than your hand"
            { Tail::OfSpell(Filter::CastFrom(Zones::GRAVEYARD | Zones::LIBRARY | Zones::EXILE)) }
        / "that target(s)" it:aimed_at() { Tail::OfSpell(Filter::Targeting(Box::new(it))) }
        / it:relation() { Tail::Quality(it) }

    rule this()
        = it:definite() {? (words.plain(&it) == Selector::This).then_some(()).ok_or("this") }

    rule verb() -> Verb
        = "destroyed" { Verb::Destroyed } / ("died" / "dies") { Verb::Destroyed }
        / "discarded" { Verb::Discarded } / "sacrificed" { Verb::Sacrificed }
        / "exiled" { Verb::Exiled } / "milled" { Verb::Milled } / "revealed" { Verb::Revealed }
        / "tapped" { Verb::Tapped } / "returned" { Verb::Moved } / "countered" { Verb::Countered }
        / "dealt damage" { Verb::Damaged } / "created" { Verb::Created } / "drawn" { Verb::Drawn }

    rule aimed_at() -> Filter = all:(aimed_at_one() ++ "or") { or(all) }
    rule aimed_at_one() -> Filter
        = "you" { Filter::Is(Selector::You) }
        / "a player" { Filter::Player }
        / ("a" / "one or more") noun:inner() {?
            Ok(and([noun.permanent()?, Filter::In(Zones::BATTLEFIELD)]))
        }
        / it:definite() { Filter::Is(it) }

    rule relation() -> Filter
        = "you control" { YOURS }
        / "you don't control" { not(YOURS) }
        / "you own" { Filter::OwnedBy(Selector::You) }
        / "you don't own" { not(Filter::OwnedBy(Selector::You)) }
        / &"target|that|each|a|your|they|defending|its|he|the|enchanted|another" who:player()
          it:("control(s)" { Filter::ControlledBy(who.clone()) }
          / "own(s)" { Filter::OwnedBy(who.clone()) })
            { it }
        / "on the battlefield" { Filter::Any }
        / ("of the chosen color" / "of that color") { Filter::ChosenColor }
        / ("of the chosen creature? type" / "of that type") { Filter::ChosenType }
        / "named" name:name() { Filter::Named(name) }
        / "not named" name:name() { not(Filter::Named(name)) }
        / "other than" it:definite() { not(Filter::Is(words.plain(&it))) }
        / "attached to" it:related() { Filter::AttachedTo(it) }
        / "blocking or blocked by" it:definite()
            { or([Filter::Blocks(it.clone()), Filter::BlockedBy(it)]) }
        / "blocking" it:related() { Filter::Blocks(it) }
        / it:("it" it:mention(Meaning::Its) { it }
        / definite()) "'s|is blocking" { Filter::BlockedBy(it) }
        / "blocked by" it:definite() { Filter::BlockedBy(it) }
        / "attacking you" !"control|or" { and([Filter::Attacking, not(YOURS)]) }
        / "that? was? dealt damage this turn" { Filter::WasDamaged }
        / "dealt damage by" this() "this turn" { Filter::DamagedByThis }
        / "that attacked this turn" { Filter::Attacked }
        / "that didn't attack this turn" { not(Filter::Attacked) }
        / "that entered" "the battlefield"? "this turn" { Filter::New }
        / "that" it:sharing() { it }
        / "that 's|is|are" it:predicate() { it }
        / "that isn't|aren't" it:predicate() { not(it) }
        / "that has|have" it:quality() { it }

    rule sharing() -> Filter
        = "share(s) a color with" it:related() { Filter::SharesColor(it) }
        / "share(s) a creature type with" it:related() { Filter::SharesCreatureType(it) }

    rule related() -> Selector
        = "it" it:mention(Meaning::Its) { it }
        / "a" noun:inner() {? noun.every() }
        / definite()

    rule predicate() -> Filter
        = "one or more colors" { Filter::Color(Colors::FIVE) }
        / "blocking" it:related() { Filter::Blocks(it) }
        / article:"a"? all:alternatives() {?
            let noun = noun_of(all, vec![])?;
            if article.is_none() && noun.number == Number::One { Err("a") } else { noun.quality() }
        }
        / adjective()

    /// A name is the card's own, or a run of capitalized words.
    rule name() -> String
        = name:$("~") {?
            let is_whole =
                name[0].printed == "CARDNAME" || words.face.name.ends_with(&name[0].printed);
            if is_whole { Ok(words.face.name.clone()) } else { Err("the whole name") }
        }
        / name:$(capitalized() ("of? the?" capitalized())*) {
            name.iter().map(|word| &*word.printed).collect::<Vec<_>>().join(" ")
        }
    rule capitalized() = [word if word.is_capitalized()] !"'s"

    /// What follows "with".
    rule quality() -> Filter
        = first:ability() "or" last:ability() { or([first, last]) }
        / ability()
        / "power or toughness" it:comparison() {
            or([Stat::Power, Stat::Toughness].map(|stat| Filter::Stat(stat, it.0, it.1.clone())))
        }
        / "toughness greater than its|their power" {
            let [toughness, power] =
                [Stat::Toughness, Stat::Power].map(|stat| Amount::Sum(stat, Selector::Each));
            Filter::Such(Box::new(compare(toughness, Relation::Above, power)))
        }
        / "a?" stat:stat() "of?" it:comparison() { Filter::Stat(stat, it.0, it.1) }
        / "the greatest|highest" stat:stat() "among" among:inner() {?
            extreme(Amount::Greatest, stat, among)
        }
        / "the least|lowest" stat:stat() "among" among:inner() {?
            extreme(Amount::Least, stat, among)
        }
        / it:bound() kind:counter() "on it|them|him|her" { has_counters(kind, it.0, it.1) }
        / kind:counter() "on it|them" { has_counters(kind, Relation::AtLeast, ONE) }
        / "{x} in its|their mana cost(s)" { Filter::HasX }
        / "the same" stat:stat() "as" it:definite()
            { Filter::Stat(stat, Relation::Exactly, Amount::Sum(stat, it)) }
        / "the same name as" it:definite() { Filter::SameName(it) }

    rule ability() -> Filter
        = keyword:#{lexicon::keyword} { Filter::Has(keyword) }
        / "flanking" { Filter::Has(Keywords::FLANKING) }
        / "flashback" { Filter::HasWay(WayName::Flashback) }
        / "disturb" { Filter::HasWay(WayName::Disturb) }
        / ("cycling" / "a cycling ability") { Filter::HasLabel(Label::Cycling) }

    rule location() -> Location
        = "a single graveyard"
            { Location { together: true, ..Location::of(Filter::Any, Zones::GRAVEYARD) } }
        / "a|all|each|any? graveyard(s)" { Location::of(Filter::Any, Zones::GRAVEYARD) }
        / "exile" { Location::of(Filter::Any, Zones::EXILE) }
        / ("a player 's" / "all players 's") zones:zones() { Location::of(Filter::Any, zones) }
        / owner:whose() zones:zones() { Location::of(Filter::OwnedBy(owner), zones) }

    rule zones() -> Zones
        = all:(zone() ++ ("or|and|and/or" / ", and|or|and/or?" &(zone() !"card"))) {
        all.into_iter().collect()
    }
    rule zone() -> Zones
        = "graveyard(s)" { Zones::GRAVEYARD } / "hand(s)" { Zones::HAND }
        / "library|libraries" { Zones::LIBRARY }
}}

fn is_about_creatures(filter: &Filter) -> bool {
    contains(filter, |it| {
        matches!(it, Filter::Stat(Stat::Power | Stat::Toughness, ..))
            || matches!(it, Filter::Has(keywords) if *keywords != Keywords::FLASH)
    })
}

fn extreme(measure: fn(Stat, Selector) -> Amount, stat: Stat, among: Noun) -> Parsed<Filter> {
    let all = among.every()?;
    Ok(and([being(all.clone()), Filter::Stat(stat, Relation::Exactly, measure(stat, all))]))
}
