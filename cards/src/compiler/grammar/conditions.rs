//! What follows "if", "unless" and "as long as".

use super::coordination::Location;
use super::prelude::*;

fn counting(noun: Noun, (relation, bound): (Relation, Amount)) -> Parsed<Condition> {
    Ok(compare(noun.count()?, relation, bound))
}

/// Whether either player fits a condition on `Selector::Each`.
fn some_player(condition: Condition) -> Condition {
    Condition::Exists(all(Filter::Such(Box::new(condition)), Zones::PLAYERS))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_condition() -> Option<Condition> = condition()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule adjectives() -> Filter = #{from(nouns::find_adjectives)}
    rule quality() -> Filter = #{from(nouns::find_quality)}
    rule player() -> Selector = #{from(things::find_player)}
    rule whose() -> Selector = #{from(things::find_whose)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule counted() -> Amount = #{from(amounts::find_counted)}
    rule comparison() -> (Relation, Amount) = #{from(amounts::find_comparison)}
    rule bound() -> (Relation, Amount) = #{from(amounts::find_bound)}
    rule location() -> Location = #{from(nouns::find_location)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }
    rule counter() -> Option<Counter> = kind:#{lexicon::counter}? "counter(s)" { kind }

    rule condition() -> Condition = first:simple() it:(
        "and if?" last:simple() { both(first.clone(), last) }
        / "or if?" last:simple() { Condition::Or(vec![first.clone(), last]) }
    )? { it.unwrap_or(first) }

    rule simple() -> Condition
        = "it 's|is your turn" { Condition::YourTurn }
        / ("it 's not your turn" / "it isn't your turn" / "it 's a opponent 's turn")
            { negated(Condition::YourTurn) }
        / "it 's your main phase" { both(Condition::YourTurn, Condition::During(Steps::MAIN)) }
        / casting()
        / "this is the" nth:#{lexicon::ordinal} "time this ability has resolved this turn"
            { compare(Amount::Resolutions, Relation::Exactly, Amount::Number(nth)) }
        / "you're the monarch" { Condition::Is(Selector::You, Filter::Is(Selector::Monarch)) }
        / "you've" it:done(Selector::You) "this turn" { it }
        / "a player" it:of_player(Selector::Each) { some_player(it) }
        / "no opponent" it:of_player(Selector::Opponent) { negated(it) }
        / "each player" it:of_player(Selector::Each) { negated(some_player(negated(it))) }
        / who:player() it:of_player(who) { it }
        / there()
        / event()
        / it:definite() test:of_object(it) { test }
        / it:bound() noun:noun()
            {? if noun.among.is_some() { counting(noun, it) } else { Err("a verb") } }
        / left:amount() "is|was" it:comparison() { compare(left, it.0, it.1) }
        / it:bound() noun:noun() "is|are|was|were" done:verb() "this way"
            among:mention(Meaning::ThisWay(done))
                {? counting(Noun { among: Some(among), ..noun }, it) }
        / it:bound() noun:noun() "is|are in" place:location()
            {? counting(Noun { zones: place.zones, ..noun.with(place.owner) }, it) }
        / it:bound() noun:noun() "is|are on the battlefield" {? counting(noun, it) }
        / it:bound() noun:noun() "is|are" test:adjectives() {? counting(noun.with(test), it) }
        / noun:noun() "have total power" it:comparison()
            {? Ok(compare(Amount::Sum(Stat::Power, noun.every()?), it.0, it.1)) }

    rule verb() -> Verb
        = "destroyed" { Verb::Destroyed } / "discard(s)|discarded" { Verb::Discarded }
        / "sacrifice(s)|sacrificed" { Verb::Sacrificed } / "exile(s)|exiled" { Verb::Exiled }
        / "mill(s)|milled" { Verb::Milled } / "reveal(s)|revealed" { Verb::Revealed }
        / "dealt damage" { Verb::Damaged } / "return(s)|returned" { Verb::Moved }

    /// "It" here is always the card that says so.
    rule this() -> Selector
        = ("it|he|she" / #{from(things::find_this)})
            it:mention(Meaning::Known(Selector::This)) { it }

    rule casting() -> Condition
        = it:this() "was" how:how_cast() { Condition::Is(it, how) }
        / it:this() "wasn't" how:how_cast() { Condition::Is(it, not(how)) }
        / "you cast" it:cast_one() zones:cast_from() { Condition::Is(it, Filter::CastFrom(zones)) }
        / "you didn't cast" it:cast_one() zones:cast_from()
            { Condition::Is(it, not(Filter::CastFrom(zones))) }
        / "you cast this spell during your main phase"
            { both(Condition::YourTurn, Condition::During(Steps::MAIN)) }
        / ("its" / this() "'s") way:way() "cost was paid" "this turn"?
            { this_is(Filter::CastBy(way)) }
        / ("this spell 's additional cost was paid" / "evidence was collected"
            / "the gift was promised") { this_is(Filter::Kicked(0)) }
        / "the gift wasn't promised" { this_is(not(Filter::Kicked(0))) }
        / "tribute wasn't paid" { this_is(not(Filter::Marked(Marks::NOTED))) }
        / mana:#{lexicon::mana} "was spent to cast" it:cast_one() {?
            match mana.pips[..] {
                [color] if mana.generic == 0 => Ok(Condition::Is(it, Filter::PaidWith(color))),
                _ => Err("one symbol"),
            }
        }
        / bound:bound() "mana was spent to cast" it:cast_one()
            { compare(Amount::Sum(Stat::ManaSpent, it), bound.0, bound.1) }

    rule cast_one() -> Selector = "it" it:mention(Meaning::Its) { it } / definite()

    rule cast_from() -> Zones
        = "from anywhere other than your hand" { Zones::GRAVEYARD | Zones::LIBRARY | Zones::EXILE }
        / "from" place:location() { place.zones }
        / !"during" { Zones::HAND | Zones::GRAVEYARD | Zones::LIBRARY | Zones::EXILE }

    rule how_cast() -> Filter
        = "kicked with its" cost:#{lexicon::mana} "kicker" {?
            let wanted = Effect::Pay(cost);
            let index = kickers(&words.face).iter().position(|it| *it == wanted);
            index.map(|index| Filter::Kicked(index as u8)).ok_or("a kicker")
        }
        / ("kicked|bargained" / "cast using teamwork") {
            match kickers(&words.face).len() {
                2 => Filter::Stat(Stat::TimesKicked, Relation::AtLeast, ONE),
                _ => Filter::Kicked(0),
            }
        }
        / "foretold" { Filter::CastBy(WayName::Foretell) }
        / "cast" zones:cast_from() { Filter::CastFrom(zones) }

    rule way() -> WayName
        = "madness" { WayName::Madness } / "surge" { WayName::Surge } / "sneak" { WayName::Sneak }
        / "spectacle" { WayName::Spectacle } / "emerge" { WayName::Emerge }
        / "mayhem" { WayName::Mayhem }

    rule there() -> Condition
        = "there is|are|'s" it:bound() !([_]*<1,4> "in a graveyard") amount:counted()
            { compare(amount, it.0, it.1) }

    rule of_player(who: Selector) -> Condition
        = "control(s)" all:(controlled(&who) ++ "and")
            { all.into_iter().fold(Condition::Always, both) }
        / "don't|doesn't control" it:controlled(&who) { negated(it) }
        / "has|have" it:held(&who) { it }
        / "is|are the monarch" { Condition::Is(who.clone(), Filter::Is(Selector::Monarch)) }
        / "has|have?" it:done(who.clone()) "this turn" { it }
        / ("didn't" / "haven't|hasn't") it:done(who.clone()) "this turn" { negated(it) }
        / is_not:"didn't|don't"? "put(s)" it:bound() noun:noun()
          ("into your hand" / "onto the battlefield")
          "this way" among:mention(Meaning::ThisWay(Verb::Moved)) {?
            let test = counting(Noun { among: Some(among), ..noun }, it)?;
            Ok(if is_not.is_some() { negated(test) } else { test })
        }
        / "cast" it:bound() "spells last turn"
            { compare(tally(Tally::SpellsLastTurn, who.clone()), it.0, it.1) }
        / done:verb() it:bound() noun:noun() "this way" among:mention(Meaning::ThisWay(done))
            {? counting(Noun { among: Some(among), ..noun }, it) }

    rule controlled(who: &Selector) -> Condition
        = relation:more() noun:noun() "than" other:player() "do(es)"? {?
            let count = |who| noun.clone().with(Filter::ControlledBy(who)).count();
            Ok(compare(count(who.clone())?, relation, count(rival(words, who, other)?)?))
        }
        / it:bound() noun:noun() "with different"
          variety:("names" { Variety::Names } / "powers" { Variety::Powers }) {?
            let things = noun.with(Filter::ControlledBy(who.clone())).every()?;
            Ok(compare(Amount::Distinct(variety, things), it.0, it.1))
        }
        / it:bound() first:noun() rest:("or a" noun:noun() { noun })? {?
            let noun = rest.into_iter().try_fold(first, either_noun)?;
            counting(noun.with(Filter::ControlledBy(who.clone())), it)
        }

    rule more() -> Relation
        = "more" !"than" { Relation::Above } / "fewer|less" !"than" { Relation::Below }

    rule held(who: &Selector) -> Condition
        = it:bound() "life" !"more|less"
            { compare(Amount::Sum(Stat::Life, who.clone()), it.0, it.1) }
        / "at least" more:#{lexicon::integer} "life more than your starting life total"
            { at_least(Amount::Sum(Stat::Life, who.clone()), 20 + more) }
        / relation:more() "life than" other:player() {?
            let life = |who| Amount::Sum(Stat::Life, who);
            Ok(compare(life(who.clone()), relation, life(rival(words, who, other)?)))
        }
        / relation:more() "cards in hand than" other:player() {?
            let hand = |who| Amount::Count(cards_of(who, Zones::HAND));
            Ok(compare(hand(who.clone()), relation, hand(rival(words, who, other)?)))
        }
        / it:bound() noun:noun() "in hand" {? counting(noun.or_in(Zones::HAND, who.clone()), it) }
        / it:bound() kind:#{lexicon::counter} "counter(s)"
            { compare(Amount::Sum(Stat::Counters(kind), who.clone()), it.0, it.1) }
        / it:bound() noun:noun() {?
            let mut test = if noun.is_card { counting(noun, it)? } else { return Err("cards") };
            edit(&mut test, |it: &mut Selector| {
                if words.meaning(it) == Some(Meaning::Player) { it.clone_from(who) }
            });
            Ok(test)
        }
        / "the city 's blessing"
            { Condition::Is(who.clone(), Filter::Marked(Marks::CITYS_BLESSING)) }
        / "the initiative"
            {? (*who == Selector::You).then_some(Condition::YouHaveInitiative).ok_or("you") }
        / "max speed" { at_least(Amount::Sum(Stat::Counters(Counter::SPEED), who.clone()), 4) }
        / "a full party" {
            let creatures = permanents(and([CREATURE, Filter::ControlledBy(who.clone())]));
            at_least(Amount::Distinct(Variety::PartyRoles, creatures), 4)
        }

    rule some() -> (Relation, Amount) = !"another" it:bound() { it } / { (Relation::AtLeast, ONE) }

    /// What a player did this turn.
    rule done(who: Selector) -> Condition
        = it:deed() { compare(tally(it.0, who.clone()), it.1.0, it.1.1) }
        / "gained or lost life" {
            Condition::Or(
                [Tally::LifeGained, Tally::LifeLost]
                    .map(|it| at_least(tally(it, who.clone()), 1))
                    .into(),
            )
        }
        / "cast" bound:some() "noncreature spell(s)" {
            let creatures = negative(tally(Tally::CreatureSpells, who.clone()));
            compare(plus(tally(Tally::Spells, who.clone()), creatures), bound.0, bound.1)
        }
        / "cast another" kind:spells() {? another_spell(words, kind, who.clone()) }

    rule deed() -> (Tally, (Relation, Amount))
        = "gain(ed)" it:some() "life" { (Tally::LifeGained, it) }
        / "lost|lose" it:some() "life" { (Tally::LifeLost, it) }
        / "cast" it:some() kind:spells() { (kind, it) }
        / "drawn|drew" it:some() "card(s)" { (Tally::Drawn, it) }
        / "discarded" it:some() "card(s)" { (Tally::Discarded, it) }
        / "sacrificed" it:some() "permanent(s)" { (Tally::Sacrificed, it) }
        / "play(ed)" it:some() "land(s)" { (Tally::LandsPlayed, it) }
        / "committed" it:some() "crime" { (Tally::Crimes, it) }
        / "attack(ed) with" it:some() "creature(s)" { (Tally::Attackers, it) }
        / "attack(ed)" it:some() { (Tally::Attackers, it) }
        / "descended" it:some() { (Tally::Descents, it) }
        / "was|were|been dealt" it:some() "damage" { (Tally::DamageTaken, it) }
        / "had" it:some() kind:entrants() "enter" "the battlefield"? "under your|their control"
            { (kind, it) }

    rule spells() -> Tally
        = "spell(s)" { Tally::Spells } / "creature spell(s)" { Tally::CreatureSpells }
        / "instant or|and|and/or sorcery spell(s)" { Tally::InstantsAndSorceries }

    rule entrants() -> Tally
        = "land(s)" { Tally::LandsEntered } / "creature(s)" { Tally::CreaturesEntered }
        / "artifact(s)" { Tally::ArtifactsEntered }
        / "nonland permanent(s)" { Tally::NonlandsEntered }

    rule event() -> Condition
        = "no spells were cast last turn"
            { compare(tally(Tally::SpellsLastTurn, Selector::Players), Relation::Exactly, ZERO) }
        / !"another" it:bound() amount:happened() "this turn" { compare(amount, it.0, it.1) }

    rule happened() -> Amount
        = "creature(s) died" who:under() { tally(Tally::CreaturesDied, who) }
        / "permanent(s) you controlled left the battlefield"
            { tally(Tally::PermanentsLeft, Selector::You) }
        / "permanent(s) left the battlefield" who:under() { tally(Tally::PermanentsLeft, who) }
        / "card(s) left your graveyard" { tally(Tally::LeftGraveyard, Selector::You) }
        / kind:entrants() "entered" "the battlefield"? who:under() { tally(kind, who) }

    rule under() -> Selector = "under" who:whose() "control" { who } / { Selector::Players }

    rule of_object(it: Selector) -> Condition
        = ("isn't|wasn't" / "is|'s not") test:state() { negated(Condition::Is(it.clone(), test)) }
        / "is|'s in your graveyard" {? in_graveyard(words, &it) }
        / "is|'s|was" test:state() { Condition::Is(it.clone(), test) }
        / "has|had" test:quality() { Condition::Is(it.clone(), test) }
        / "doesn't|didn't have" test:quality() { Condition::Is(it.clone(), not(test)) }
        / "entered" "the battlefield"? "this turn" { Condition::Is(it.clone(), Filter::New) }
        / test:#{from(nouns::find_sharing)} { Condition::Is(it.clone(), test) }
        / "attacked this turn" { Condition::Is(it.clone(), Filter::Attacked) }
        / "didn't attack this turn" { Condition::Is(it.clone(), not(Filter::Attacked)) }
        / "escaped" { Condition::Is(it.clone(), Filter::CastBy(WayName::Escape)) }
        / "targets a" noun:noun() {?
            let place = if noun.zones.is_empty() { Zones::BATTLEFIELD } else { noun.zones };
            let aimed_at = and([noun.quality()?, Filter::In(place)]);
            Ok(Condition::Is(it.clone(), Filter::Targeting(Box::new(aimed_at))))
        }

    rule state() -> Filter
        = "a" first:noun() rest:(",? or a" noun:noun() { noun })*
            {? rest.into_iter().try_fold(first, either_noun)?.quality() }
        / "on the battlefield" { Filter::In(Zones::BATTLEFIELD) }
        / "attached to a" noun:noun() {? Ok(Filter::AttachedTo(noun.every()?)) }
        / "dealt damage this turn" { Filter::WasDamaged }
        / adjectives()
}}

/// The other player of a comparison, who cannot be both players.
fn rival(words: &Words, one: &Selector, other: Selector) -> Parsed<Selector> {
    let is_both = words.plain(&other) == Selector::Players || *one == Selector::Each;
    if is_both { Err("one player") } else { Ok(other) }
}

/// A spell that resolves has been counted already, unless it is a copy.
fn another_spell(words: &Words, kind: Tally, who: Selector) -> Parsed<Condition> {
    if !words.face.types.intersects(Types::INSTANT_OR_SORCERY) || kind == Tally::CreatureSpells {
        return Err("a spell that counts itself");
    }
    let is_cast = this_is(Filter::CastFrom(Zones::all() - Zones::PLAYERS));
    let own = Amount::If(Box::new(is_cast), Box::new(ONE), Box::new(ZERO));
    Ok(compare(tally(kind, who), Relation::Above, own))
}

fn in_graveyard(words: &Words, it: &Selector) -> Parsed<Condition> {
    if words.plain(it) != Selector::This {
        return Err("this card");
    }
    let this = at_end(words, it, Meaning::ThisIn(Zones::GRAVEYARD))?;
    Ok(Condition::Is(this, Filter::In(Zones::GRAVEYARD)))
}
