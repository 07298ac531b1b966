//! Phrases that name objects and players: targets, pronouns, choices and whole groups.

use super::coordination::Location;
use super::prelude::*;

/// How many targets: the most, and the fewest where that differs.
type Span = (Amount, Option<Amount>);

const DAMAGEABLE: Types = Types::CREATURE.union(Types::PLANESWALKER).union(Types::BATTLE);

fn players_or(players: Filter, permanents: Filter) -> Group {
    Group { filter: or([permanents, players]), zones: Zones::BATTLEFIELD | Zones::PLAYERS }
}

fn any_target() -> Group {
    players_or(Filter::Player, Filter::Type(DAMAGEABLE))
}

fn aim(group: Group, (count, fewest): Span) -> Aim {
    Aim { group, count, fewest, ..Aim::default() }
}

fn chosen(noun: Noun, count: Amount, up_to: bool) -> Parsed<Pick> {
    if noun.at_random && up_to {
        return Err("a number of cards to take at random");
    } else if noun.together && count != ONE {
        return Err("cards from any graveyards");
    }
    Ok(Pick { at_random: noun.at_random, ..pick(noun.group()?, count, up_to) })
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_player() -> Option<Selector> = player()?
    pub rule find_whose() -> Option<Selector> = whose()?
    pub rule find_definite() -> Option<Selector> = (target() / reference())?
    pub rule find_this() -> Option<()> = (this() {})?
    pub rule find_among() -> Option<Selector> = among()?
    pub rule find_its() -> Option<Selector> = its()?
    pub rule find_object() -> Option<Selector> = objects()?
    pub rule find_operand() -> Option<Selector> = operand()?
    pub rule find_recipient() -> Option<Selector> = recipients()?
    pub rule find_choice() -> Option<(Noun, Amount, bool)> = choice()?
    pub rule find_shared() -> Option<Aim> = shared()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule bare_noun() -> Noun = #{from(nouns::find_bare_noun)}
    rule location() -> Location = #{from(nouns::find_location)}
    rule definite() -> Selector = #{from(find_definite)}
    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }
    rule known(things: Selector) -> Selector = mention(Meaning::Known(things))
    rule aimed(aim: Aim) -> Selector = mention(Meaning::Target(Box::new(aim)))

    rule player() -> Selector
        = "you" { Selector::You }
        / ("each|a opponent" / "your opponents") it:known(Selector::Opponent) { it }
        / ("each other player" / "another player") it:mention(Meaning::OtherPlayer) { it }
        / "each player" it:mention(Meaning::Each(Selector::Players)) { it }
        / "the? defending player" it:known(Selector::Defender) { it }
        / "the active|attacking player" it:known(Selector::ActivePlayer) { it }
        / "the monarch" it:known(Selector::Monarch) { it }
        / "that player or that" noun:bare_noun() "'s controller"
            it:mention(Meaning::That(Noun { zones: Zones::PLAYERS, ..noun }))
            who:known(controller_of(it)) { who }
        / ("that|the player|opponent" / "they" / "he or she") it:mention(Meaning::Player) { it }
        / span:span() "target" filter:kind_of_player() !"or"
            it:aimed(aim(Group { filter, zones: Zones::PLAYERS }, span)) { it }
        / it:holder() "controller(s)" who:known(controller_of(it)) { who }
        / it:holder() "owner(s)" who:known(Selector::OwnerOf(Box::new(it))) { who }
        / "the controller of" it:definite() who:known(controller_of(it)) { who }
        / "the owner of" it:definite() who:known(Selector::OwnerOf(Box::new(it))) { who }

    rule holder() -> Selector = "its" it:mention(Meaning::Held) { it } / it:definite() "'s" { it }

    rule kind_of_player() -> Filter
        = "player(s)" { Filter::Player } / "opponent(s)" { Filter::Is(Selector::Opponent) }

    rule whose() -> Selector
        = "your" !"opponents" { Selector::You }
        / ("their" / "his or her") it:mention(Meaning::Player) { it }
        / who:#{from(find_player)} "'s" { who }

    /// Whose power, toughness or mana value.
    rule its() -> Selector
        = "its|his|her" it:mention(Meaning::Its) { it }
        / it:(this() { Selector::This } / host() { Selector::Host }) "'s"
            it:mention(Meaning::Aside(it)) { it }
        / it:definite() "'s" { it }

    rule span() -> Span
        = "up to" most:quantity() { (most, Some(ZERO)) }
        / "any number of" { (Amount::ANY, Some(ZERO)) }
        / "one or two" { (Amount::Number(2), Some(ONE)) }
        / "one , two , or three" { (Amount::Number(3), Some(ONE)) }
        / !"a" count:quantity() { (count, None) }
        / { (ONE, None) }

    rule target() -> Selector = it:target_aim() it:aimed(it) { it }

    rule target_aim() -> Aim
        = span:span() other:"other|another"? "target" noun:noun() !"or player|opponent"
          this:mention(Meaning::Other(noun.clone())) {?
            let noun = if other.is_some() { noun.with(not(Filter::Is(this))) } else { noun };
            if noun.at_random || noun.is_their_choice { return Err("a target of your choice") }
            Ok(Aim { together: noun.together, ..aim(noun.group()?, span) })
        }

    /// Targets that may be players.
    rule wide_aim() -> Aim
        = "any target" { aim(any_target(), (ONE, None)) }
        / ("any other target" / "another target" !noun())
          this:mention(Meaning::Other(Noun { zones: any_target().zones, ..Noun::default() })) {
            let mut group = any_target();
            group.filter = and([group.filter, not(Filter::Is(this))]);
            aim(group, (ONE, None))
        }
        / span:span() "target" players:kind_of_player() "or|and/or" noun:bare_noun()
            {? Ok(aim(players_or(players, noun.permanent()?), span)) }
        / span:span() "target" noun:noun() "or|and/or" players:kind_of_player()
            {? Ok(aim(players_or(players, noun.permanent()?), span)) }
        / span:span() "targets" { aim(any_target(), span) }

    /// Those among whom something is divided.
    rule shared() -> Aim = wide_aim() / target_aim()

    rule this()
        = "~" / "this" #{lexicon::kind} / "this permanent|spell|card|token"
    rule host() = "enchanted|equipped|fortified" noun:bare_noun() !"you control" {?
        if noun.number == Number::Many { Err("one") } else { Ok(()) }
    }

    rule reference() -> Selector
        = this() "from|in your graveyard" it:mention(Meaning::ThisIn(Zones::GRAVEYARD)) { it }
        / this() "from|in your hand" it:mention(Meaning::ThisIn(Zones::HAND)) { it }
        / this() "from exile" it:mention(Meaning::ThisIn(Zones::EXILE)) { it }
        / this() it:known(Selector::This) { it }
        / ("he" !"or she" / "she|him|her") it:known(Selector::This) { it }
        / host() it:known(Selector::Host) { it }
        / "it" it:mention(Meaning::It) { it }
        / ("each of"? "them" / "they each?") it:mention(Meaning::Them) { it }
        / "the? rest" ("of the|those revealed? cards")? it:mention(Meaning::Rest) { it }
        / "the other" !noun() it:mention(Meaning::Rest) { it }
        / "the" verb:participle() noun:bare_noun() it:mention(Meaning::The(verb, noun.number))
            { it }
        / ("that" / "each of"? "those") noun:bare_noun() !"or player"
          it:mention(Meaning::That(noun))
            { it }
        / "the" noun:noun() {? if noun.among.is_some() { noun.every() } else { Err("which") } }
        / "the" noun:bare_noun() side:("you control" { YOURS }
            / "you don't control" { not(YOURS) })?
            it:mention(Meaning::That(noun.with(side.unwrap_or_default()))) { it }

    rule participle() -> Verb
        = "sacrificed" { Verb::Sacrificed } / "discarded" { Verb::Discarded }
        / "exiled" { Verb::Exiled } / "revealed" { Verb::Revealed } / "chosen" { Verb::Chosen }
        / "tapped" { Verb::Tapped } / "milled" { Verb::Milled } / "returned" { Verb::Moved }

    /// Objects that need no choice on resolving.
    rule object() -> Selector
        = definite()
        / "each of" it:target() { it }
        / "each" noun:noun() things:every(noun) it:mention(Meaning::Each(things)) { it }
        / "all the?" noun:noun() {? noun.every() }
        / noun:noun() {? if noun.number == Number::One { Err("many") } else { noun.every() } }

    rule every(noun: Noun) -> Selector = {? noun.every() }

    rule objects() -> Selector = all:list(<object()>) { all }

    /// A verb after the last one would make it the subject of a new clause.
    rule list(item: rule<Selector>) -> Selector
        = first:item() rest:(
            middle:("," it:item() { it })* comma:","? "and" last:item() !verb() {?
                if comma.is_some() == middle.is_empty() { return Err("a list") }
                Ok([middle, vec![last]].concat())
            }
        )? {
            match rest {
                Some(rest) => Selector::Both([vec![first], rest].concat()),
                None => first,
            }
        }

    rule verb()
        = "get(s)|gain(s)|deal(s)|lose(s)|has|have|can't|become(s)|draw(s)|discard(s)|may|'s"
        / "doesn't|don't|fight(s)|sacrifice(s)|mill(s)|create(s)|put(s)|is|are|scry|explores|choose"

    rule operand() -> Selector
        = "the top" count:quantity()? "card(s) of" who:whose() "library|libraries"
            { top(who, count.unwrap_or(ONE)) }
        / "the top" count:quantity() "cards" &"instead" { top(Selector::You, count) }
        / "that many cards from the top of" who:whose() "library" much:mention(Meaning::Much)
            { top(who, Amount::Count(much)) }
        / objects()
        / it:some() "of" among:among()
            {? Ok(choose(chosen(Noun { among: Some(among), ..Noun::default() }, it.0, it.1)?)) }
        / it:choice() {? Ok(choose(chosen(it.0, it.1, it.2)?)) }
        / place:location() { all(place.owner, place.zones) }

    rule among() -> Selector
        = ("them" / "those cards" / "the revealed cards" / "the cards revealed this way")
            it:mention(Meaning::Among) { it }
        / "the" verb:participle() "cards" it:mention(Meaning::The(verb, Number::Many)) { it }
        / "the cards" verb:participle() "this way" it:mention(Meaning::The(verb, Number::Many))
            { it }

    /// How many are chosen, and whether fewer will do.
    rule some() -> (Amount, bool)
        = "up to" most:quantity() { (most, true) }
        / "any number" { (Amount::ANY, true) }
        / count:quantity() { (count, false) }

    rule choice() -> (Noun, Amount, bool)
        = first:one() "or" last:one() {? Ok((either_noun(first, last)?, ONE, false)) }
        / noun:one() { (noun, ONE, false) }
        / it:some() "of?" noun:noun() { (noun, it.0, it.1) }

    rule one() -> Noun = ("a" / &"another") noun:noun() { noun }

    rule recipient() -> Selector
        = "each of"? it:wide_aim() it:aimed(it) { it }
        / ("that player or planeswalker" / "that permanent|creature or player")
            it:mention(Meaning::That(Noun { zones: Zones::PLAYERS, ..Noun::default() })) { it }
        / #{from(find_player)}
        / object()

    rule recipients() -> Selector = list(<recipient()>)
}}
