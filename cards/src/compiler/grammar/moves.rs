//! Verbs that move cards between zones, or look at them. `ACTOR` is their subject.

use super::prelude::*;

#[derive(Clone)]
struct Destination {
    place: Place,
    in_random_order: bool,
}

type ArrivalPart = Box<dyn FnOnce(&mut Arrival)>;

fn part(set: impl FnOnce(&mut Arrival) + 'static) -> ArrivalPart {
    Box::new(set)
}

fn to(place: Place) -> Destination {
    Destination { place, in_random_order: false }
}

fn moved(things: Selector, destination: Destination) -> Parsed<Effect> {
    let things = match things {
        things if !destination.in_random_order => things,
        Selector::Mention(_) => {
            let group = Group { filter: Filter::Is(things), zones: WHEREVER };
            choose(Pick { at_random: true, ..pick(group, Amount::ANY, false) })
        }
        Selector::All(group) => {
            choose(Pick { at_random: true, ..pick(*group, Amount::ANY, false) })
        }
        _ => return Err("cards to put in a random order"),
    };
    Ok(Effect::Move(things, destination.place))
}

fn from_hand((noun, count, up_to): (Noun, Amount, bool)) -> Parsed<Selector> {
    if !noun.is_card {
        return Err("cards");
    }
    let at_random = noun.at_random;
    if at_random && up_to {
        return Err("a number of cards to take at random");
    }
    Ok(choose(Pick { at_random, ..pick(noun.or_in(Zones::HAND, ACTOR).group()?, count, up_to) }))
}

/// A search by a quality may find nothing.
fn search(owner: &Selector, zones: Zones, found: (Noun, Amount, bool)) -> Parsed<Effect> {
    let (noun, count, up_to) = found;
    if !noun.is_card || !noun.zones.is_empty() {
        return Err("cards");
    }
    let up_to = up_to || noun.filter != Filter::Any;
    Ok(Effect::Select(choose(pick(noun.or_in(zones, owner.clone()).group()?, count, up_to))))
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_move() -> Option<Effect> = action()?
    pub rule find_counters() -> Option<(Counter, Amount)> = counters()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule operand() -> Selector = #{from(things::find_operand)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule choice() -> (Noun, Amount, bool) = #{from(things::find_choice)}
    rule player() -> Selector = #{from(things::find_player)}
    rule whose() -> Selector = #{from(things::find_whose)}
    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }
    rule own() = "your|their" / "his or her"

    rule cards() -> Amount
        = count:quantity() "additional? card(s)" { count }
        / "a number of"? "cards equal to" count:amount() { count }

    rule action() -> Effect
        = "draw(s)" count:cards() { Effect::Draw(ACTOR, count) }
        / "mill(s)" count:cards() { Effect::Move(top(ACTOR, count), Place::Graveyard) }
        / "discard(s)" all:(discarded() ++ ("and" &"a|another"))
            { sequence(all.into_iter().map(Effect::Discard)) }
        / "destroy(s)" things:operand() { Effect::Destroy(things) }
        / "sacrifice(s)" all:(sacrificed() ++ ((", and?" / "and") &"a|another")) { sequence(all) }
        / "exile(s)" things:until() { Effect::Move(things, Place::Exile) }
        / "exile(s)" things:operand() "until" this() "leaves the battlefield"
            { Effect::Move(things, Place::ExileWhileHere) }
        / "exile(s) any number of target players 's graveyards" who:any_players()
            { Effect::Move(cards_of(who, Zones::GRAVEYARD), Place::Exile) }
        / "exile(s)" things:operand() { Effect::Move(things, Place::Exile) }
        / "put(s)|return(s)" all:(placing() ++ (",? and" / ",")) { sequence(all) }
        / "return(s)|put(s)" destination:destination() things:operand()
            {? moved(things, destination) }
        / "shuffle(s)" things:shuffled() "into" own() "library" {
            // The library is shuffled even if no card goes into it.
            let may_be_none = match (&things, words.meaning(&things)) {
                (Selector::Choose(pick), _) => pick.up_to,
                (_, Some(Meaning::Target(aim))) => aim.fewest == Some(ZERO),
                _ => false,
            };
            let shuffle = may_be_none.then_some(Effect::Shuffle(ACTOR));
            sequence([Effect::Move(things, Place::Shuffled)].into_iter().chain(shuffle))
        }
        / "shuffle(s)" things:shuffled() "into" owners() "library|libraries"
            { Effect::Move(things, Place::Shuffled) }
        / "shuffle(s)" (own() "library")? { Effect::Shuffle(ACTOR) }
        / "search(es)" it:searching() { it }
        / "look(s) at" cards:operand() { Effect::Look(cards) }
        / "reveal(s)" cards:revealed() { Effect::Reveal(cards) }
        / "choose(s)" things:operand() {?
            let is_choice = matches!(things, Selector::Choose(_))
                || mentions(words, &things, &|it| matches!(it, Meaning::Target(_)));
            if is_choice { Ok(Effect::Select(things)) } else { Err("a choice") }
        }
        / "choose" who:player() {?
            let is_target = matches!(words.meaning(&who), Some(Meaning::Target(_)));
            if is_target { Ok(Effect::Select(who)) } else { Err("a target") }
        }

    rule any_players() -> Selector = mention(Meaning::Target(Box::new(Aim {
        group: Group { filter: Filter::Player, zones: Zones::PLAYERS },
        count: Amount::ANY,
        fewest: Some(ZERO),
        ..Aim::default()
    })))

    rule this()
        = it:definite() {? (words.plain(&it) == Selector::This).then_some(()).ok_or("this") }

    rule sacrificed() -> Effect
        = things:operand() { Effect::Sacrifice(only(things, Filter::ControlledBy(ACTOR))) }

    rule discarded() -> Selector
        = ("all the? cards in" own() "hand" / own() "hand") { cards_of(ACTOR, Zones::HAND) }
        / it:definite() {?
            if words.plain(&it) != Selector::This { return Ok(it) }
            at_end(words, &it, Meaning::ThisIn(Zones::HAND))
        }
        / "all" noun:noun() {? noun.or_in(Zones::HAND, ACTOR).every() }
        / count:cards() !noun() !"at|named|with|of|from" {?
            from_hand((Noun { is_card: true, ..Noun::default() }, count, false))
        }
        / it:choice() {? from_hand(it) }

    rule revealed() -> Selector
        = until()
        / "a card at random from" own() "hand"
            {? from_hand((Noun { is_card: true, at_random: true, ..Noun::default() }, ONE, false)) }
        / operand()

    rule until() -> Selector
        = "cards from the top of" who:whose() "library until" player() "reveal(s)|exile(s) a"
          noun:noun()
            {? Ok(Selector::Until(Box::new(who), Box::new(noun.quality()?))) }

    rule shuffled() -> Selector
        = "the cards from" own() "hand" { cards_of(ACTOR, Zones::HAND) } / operand()

    rule placing() -> Effect
        = "one" among:mention(Meaning::Among) destination:destination() {?
            let noun = Noun { among: Some(among), ..Noun::default() };
            moved(choose(pick(noun.group()?, ONE, false)), destination)
        }
        / "them|it back" !"on" "in any order"? cards:mention(Meaning::Among)
            { Effect::Move(cards, Place::Top) }
        / things:operand() "on" ("your choice of the top or bottom"
            / "their choice of the top or bottom"
            / "the top or bottom") "of" owners() "library"
            { either_end(things, Place::Top) }
        / things:operand() "into" owners() "library second from the top or on the bottom"
            { either_end(things, Place::FromTop(2)) }
        / things:operand() ("from exile" / "from your graveyard")? destination:destination()
            {? moved(things, destination) }

    rule owners()
        = "its|their|his|her owner(s) 's" / own() / "that player 's" / "that card 's owner 's"

    rule destination() -> Destination
        = "to|into" owners() "hand(s)" { to(Place::Hand) }
        / "into" owners() "graveyard(s)" { to(Place::Graveyard) }
        / "to|onto the battlefield" arrival:arrival() { to(Place::Battlefield(Box::new(arrival))) }
        / "into" owners() "library" depth:#{lexicon::ordinal} "from the top"
            { to(Place::FromTop(depth)) }
        / "back? on top" ("of" library())? in_random_order:order()
            { Destination { place: Place::Top, in_random_order } }
        / "on the bottom" ("of" library())? in_random_order:order()
            { Destination { place: Place::Bottom, in_random_order } }

    rule library() = owners() "library|libraries" / "that library"

    rule order() -> bool = "in a random order" { true } / "in any order"? { false }

    rule arrival() -> Arrival = parts:("and"? it:arrival_part() { it })* {
        let start = Arrival { under: Some(ACTOR), ..Arrival::default() };
        parts.into_iter().fold(start, |mut arrival, set| { set(&mut arrival); arrival })
    }

    rule arrival_part() -> ArrivalPart
        = "tapped" { part(|it| it.tapped = true) }
        / "attacking" { part(|it| it.attacking = true) }
        / "transformed" { part(|it| it.transformed = true) }
        / "under its|their|his|her owner(s) 's control" { part(|it| it.under = None) }
        / "under" who:whose() "control" { part(|it| it.under = Some(who)) }
        / "attached to" host:definite() { part(|it| it.attached_to = Some(host)) }
        / "with" given:counters() "on it|them|him|her"
            { part(move |it| (it.counter, it.counters) = (Some(given.0), given.1)) }

    rule counters() -> (Counter, Amount)
        = count:quantity() "additional?" kind:#{lexicon::counter} "counter(s)" { (kind, count) }
        / "another" kind:#{lexicon::counter} "counter" { (kind, ONE) }

    rule searching() -> Effect
        = own() "library and/or graveyard for" found:choice() ", reveal it ," "and"? "put it"
          destination:destination() ". if you search(ed) your library this way , shuffle" {?
            let take = |zones| Parsed::Ok(sequence([
                search(&ACTOR, zones, found.clone())?,
                Effect::Reveal(Selector::Them),
                Effect::Move(Selector::Them, destination.place.clone()),
            ]));
            let both = sequence([take(Zones::LIBRARY | Zones::GRAVEYARD)?, Effect::Shuffle(ACTOR)]);
            Ok(Effect::OneOf(ACTOR, vec![both, take(Zones::GRAVEYARD)?]))
        }
        / own() "library for" found:choice() {? search(&ACTOR, Zones::LIBRARY, found) }
        / owner:whose() "library for" found:choice() {? search(&owner, Zones::LIBRARY, found) }
}}

fn either_end(things: Selector, upper: Place) -> Effect {
    let ways = [upper, Place::Bottom].map(|place| Effect::Move(things.clone(), place));
    Effect::OneOf(ACTOR, ways.into())
}
