//! Changes to the rules: prevention, permissions, prohibitions and costs.

use super::prelude::*;

/// The parts of a sentence about damage, which come in any order.
#[derive(Clone)]
enum Part {
    To(Filter),
    By(Filter),
    ToAndBy(Filter),
    During(Duration),
}

/// Some rules, with how long they last if an effect makes them.
#[derive(Clone)]
pub struct Ruling {
    pub rules: Vec<Rule>,
    pub duration: Option<Duration>,
}

fn ruling(rule: Rule, duration: Option<Duration>) -> Ruling {
    Ruling { rules: vec![rule], duration }
}

fn prevention(kind: DamageKind, amount: Option<Amount>, parts: Vec<Part>) -> Parsed<Ruling> {
    let (mut from, mut to, mut both, mut duration) = (None, None, None, None);
    for part in parts {
        let is_repeated = match part {
            Part::To(it) => to.replace(it).is_some(),
            Part::By(it) => from.replace(it).is_some(),
            Part::ToAndBy(it) => both.replace(it).is_some(),
            Part::During(it) => duration.replace(it).is_some(),
        };
        if is_repeated {
            return Err("each part once");
        }
    }
    let prevent = |from, to| Rule::Prevent(from, to, kind, amount.clone());
    let rules = match both {
        Some(it) => vec![prevent(Filter::Any, it.clone()), prevent(it, Filter::Any)],
        None => vec![prevent(from.unwrap_or_default(), to.unwrap_or_default())],
    };
    Ok(Ruling { rules, duration })
}

/// The filter of a permanent that deals damage must not let a spell through.
fn party(words: &Words, things: Selector) -> Filter {
    match things {
        Selector::Both(parts) => or(parts.into_iter().map(|part| party(words, part))),
        things => match words.meaning(&things) {
            Some(Meaning::Each(things)) => party(words, things),
            _ => match things {
                Selector::All(group) if group.zones == Zones::STACK => {
                    and([group.filter, Filter::In(Zones::STACK)])
                }
                Selector::All(group) if group.zones == SOURCES => group.filter,
                Selector::All(group)
                    if group.zones.is_empty() && !holds(&group.filter, &CREATURE) =>
                {
                    and([group.filter, Filter::In(Zones::BATTLEFIELD)])
                }
                things => being(things),
            },
        },
    }
}

fn may_play(cards: Selector, is_cast: bool, free: bool) -> Rule {
    let spells = if is_cast { not(Filter::Type(Types::LAND)) } else { Filter::Any };
    Rule::MayPlay(Group { filter: and([Filter::Is(cards), spells]), zones: WHEREVER }, free)
}

fn made(ruling: Ruling) -> Parsed<Effect> {
    let duration = ruling.duration.ok_or("a duration")?;
    Ok(sequence(ruling.rules.into_iter().map(|it| lasting(rule(it), duration))))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_ruling() -> Option<Ruling> = ruling()?
    pub rule find_lasting_rule() -> Option<Effect> = lasting_rule()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule player() -> Selector = #{from(things::find_player)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule recipient() -> Selector = #{from(things::find_recipient)}
    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule duration() -> Duration = #{from(changes::find_duration)}

    rule lasting_rule() -> Effect
        = "prevent all damage that sources of the color of your choice would deal this turn" {
            let shield = Rule::Prevent(Filter::ChosenColor, Filter::Any, DamageKind::Any, None);
            sequence([Effect::ChooseColor(Colors::FIVE), lasting(rule(shield), Duration::Turn)])
        }
        / first:(it:long() "," { it })? it:(permission() / ruling())
            {? made(Ruling { duration: it.duration.or(first), ..it }) }

    rule long() -> Duration
        = duration()
        / "for as long as" ("it remains" / "they remain" / "that card remains"
            / "those cards remain")
            "exiled" { Duration::Forever }

    rule permission() -> Ruling
        = "you may" is_cast:("cast" { true } / "play" { false }) cards:permitted() first:long()?
          free:"without paying its|their mana cost(s)"? last:long()?
            { ruling(may_play(cards, is_cast, free.is_some()), first.or(last)) }

    rule permitted() -> Selector
        = definite() / noun:noun() {?
            if noun.among.is_some() && noun.number == Number::Many {
                noun.every()
            } else {
                Err("cards")
            }
        }

    rule ruling() -> Ruling
        = "prevent all" kind:kind() "that would be dealt"? parts:part()*
            {? prevention(kind, None, parts) }
        / "prevent all" kind:kind() "that?" source:recipient() "would deal" parts:part()*
            {? prevention(kind, None, [vec![Part::By(party(words, source))], parts].concat()) }
        / "prevent the next" amount:quantity() kind:kind() "that would be dealt" parts:part()+ {?
            let is_one =
                |part: &Part| !matches!(part, Part::To(it) if !matches!(it, Filter::Is(_)));
            if parts.iter().all(is_one) {
                prevention(kind, Some(amount), parts)
            } else {
                Err("one shield")
            }
        }
        / it:plain_rule() duration:duration()? { ruling(it, duration) }
        / spells:spells() duration:duration()? "cost(s)" amount:cost_change() last:duration()?
            { ruling(Rule::CostChange(spells, amount), duration.or(last)) }

    rule kind() -> DamageKind
        = "combat damage" { DamageKind::Combat } / "noncombat damage" { DamageKind::Other }
        / "damage" { DamageKind::Any }

    rule part() -> Part
        = "to and dealt by" it:recipient() { Part::ToAndBy(party(words, it)) }
        / "to" it:party() { Part::To(it) }
        / "by" it:party() { Part::By(it) }
        / it:duration() { Part::During(it) }

    rule party() -> Filter = "players" { Filter::Player } / it:recipient() { party(words, it) }

    rule players() -> Selector = "players" { Selector::Players } / player()

    rule plain_rule() -> Rule
        = "damage can't be prevented" { Rule::NoPrevention }
        / who:players() "can't gain life" { Rule::CantGainLife(who) }
        / who:players() "can't cast" noun:noun()
            {? Ok(Rule::CantCast(and([noun.spell()?, Filter::ControlledBy(who)]))) }
        / "you may play" count:quantity() "additional land(s)" "on each of your turns"? {?
            if let Amount::Number(count) = count {
                Ok(Rule::ExtraLands(count))
            } else {
                Err("a number")
            }
        }
        / "you have no maximum hand size" { Rule::NoHandLimit }
        / "you have|gain hexproof" { Rule::Hexproof }
        / "you can't lose the game and your opponents can't win the game" { Rule::CantLose }
        / "you may play lands from your graveyard" {
            let lands = and([Filter::Type(Types::LAND), Filter::OwnedBy(Selector::You)]);
            Rule::MayPlay(Group { filter: lands, zones: Zones::GRAVEYARD }, false)
        }
        / spells:spells() "has|have" keyword:#{lexicon::keyword} {?
            let known = Keywords::FLASH | Keywords::CONVOKE | Keywords::DELVE | Keywords::IMPROVISE;
            if known.contains(keyword) {
                Ok(Rule::SpellsHave(spells, keyword))
            } else {
                Err("a keyword of spells")
            }
        }
        / spells:spells() "can't be countered" { Rule::SpellsHave(spells, Keywords::UNCOUNTERABLE) }
        / "you may cast" spells:spells() "as though they had flash"
            { Rule::SpellsHave(and([spells, YOURS]), Keywords::FLASH) }

    rule spells() -> Filter = "each"? noun:noun() {? noun.spell() }

    rule cost_change() -> Amount
        = mana:#{lexicon::mana} is_less:("less" { true } / "more" { false })
      "to cast" factor:for_each()? {?
        if !mana.pips.is_empty() || mana.x > 0 { return Err("generic mana") }
        let amount = i32::from(mana.generic) * if is_less { -1 } else { 1 };
        Ok(factor.into_iter().fold(Amount::Number(amount), times))
    }
}}
