//! Which of several joined nouns the words around them are about.

use super::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    Card,
    Spell,
    Permanent,
    Token,
    Source,
}

/// One of the nouns that "or" joins.
#[derive(Clone)]
pub struct Alternative {
    pub adjectives: Vec<Filter>,
    pub kinds: Vec<Filter>,
    pub head: Option<Head>,
    pub number: Number,
}

/// What follows the nouns.
pub enum Tail {
    Quality(Filter),
    /// In "artifact or creature with flying", it is only about the creature.
    OfCreature(Filter),
    /// Only for a spell: "you cast".
    OfSpell(Filter),
    In(Location),
    Among(Selector),
    AtRandom,
    TheirChoice,
}

/// Such as "your graveyard".
#[derive(Clone)]
pub struct Location {
    pub zones: Zones,
    pub owner: Filter,
    pub together: bool,
}

impl Location {
    pub fn of(owner: Filter, zones: Zones) -> Self {
        Self { zones, owner, together: false }
    }
}

impl Alternative {
    fn zones(&self) -> Zones {
        match self.head {
            Some(Head::Spell) => Zones::STACK,
            Some(Head::Source) => SOURCES,
            _ => Zones::BATTLEFIELD,
        }
    }

    fn is_creature(&self) -> bool {
        self.kinds.iter().any(|kind| match kind {
            Filter::Subtype(it) => it.kind() == Types::CREATURE || *it == Subtype::VEHICLE,
            kind => *kind == CREATURE,
        })
    }

    fn filter(self) -> Filter {
        let token = (self.head == Some(Head::Token)).then_some(Filter::Token);
        and(self.adjectives.into_iter().chain(self.kinds).chain(token))
    }
}

/// In "basic Plains or Island card", the first one's adjectives and the last one's head are shared.
pub fn share_words(alternatives: &mut [Alternative]) -> Parsed<Filter> {
    let [first, .., last] = &*alternatives else { return Ok(Filter::Any) };
    let (first, last) = (first.clone(), last.clone());
    let is_subtype = |kind: &Filter| matches!(kind, Filter::Subtype(_));
    for alternative in alternatives.iter_mut().filter(|it| it.head.is_none()) {
        if alternative.number != Number::Many && !last.kinds.is_empty() {
            alternative.head = last.head;
        }
        if let ([Filter::Subtype(own)], [Filter::Subtype(_), Filter::Type(types)]) =
            (&alternative.kinds[..], &last.kinds[..])
            && own.kind() == *types
        {
            alternative.kinds.push(Filter::Type(*types));
        }
        let is_bare = alternative.head.is_none();
        let numbers = [alternative.number, last.number];
        if is_bare && numbers.contains(&Number::One) && numbers.contains(&Number::Many) {
            return Err("nouns of one number");
        }
    }
    let others = &alternatives[1..];
    let is_repeat = |it: &Alternative| it.kinds == first.kinds && it.adjectives.is_empty();
    if others.iter().any(is_repeat) && others.iter().all(|it| it.head == first.head) {
        return Err("nouns that differ");
    }
    let is_basic_land =
        first.adjectives == [Filter::Type(Types::BASIC)] && !first.kinds.iter().any(is_subtype);
    let stands_alone = first.head.is_some() && first.head != Some(Head::Permanent);
    let is_worn = first.adjectives.iter().any(|it| matches!(it, Filter::Wears(_)));
    if is_basic_land || is_worn || stands_alone || others.iter().any(|it| !it.adjectives.is_empty())
    {
        return Ok(Filter::Any);
    }
    Ok(and(std::mem::take(&mut alternatives[0].adjectives)))
}

pub fn noun_of(mut alternatives: Vec<Alternative>, tails: Vec<Tail>) -> Parsed<Noun> {
    let mut filters = vec![share_words(&mut alternatives)?];
    let last = alternatives.last().ok_or("a noun")?;
    let mut noun =
        Noun { is_card: last.head == Some(Head::Card), number: last.number, ..Noun::default() };
    if alternatives.iter().any(|it| (it.head == Some(Head::Card)) != noun.is_card) {
        return Err("all cards or none");
    }
    let zones: Zones = alternatives.iter().map(Alternative::zones).collect();
    if zones != Zones::BATTLEFIELD {
        noun.zones = zones;
    }
    let has_others = alternatives.len() > 1 && !alternatives.iter().all(Alternative::is_creature);
    let mut after = Vec::new();
    for tail in tails {
        match tail {
            Tail::OfCreature(filter) if has_others => {
                let last = alternatives.last_mut().filter(|it| it.is_creature());
                last.ok_or("a creature")?.kinds.push(filter);
            }
            Tail::Quality(filter) | Tail::OfCreature(filter) => after.push(filter),
            Tail::OfSpell(filter) if zones == Zones::STACK => after.push(filter),
            Tail::In(place) if zones == Zones::STACK => after.push(Filter::CastFrom(place.zones)),
            Tail::In(place) if noun.is_card && noun.zones.is_empty() => {
                (noun.zones, noun.together) = (place.zones, place.together);
                after.push(place.owner);
            }
            Tail::Among(things) if noun.among.is_none() => noun.among = Some(things),
            Tail::TheirChoice => noun.is_their_choice = true,
            Tail::AtRandom if noun.is_card => noun.at_random = true,
            _ => return Err("a phrase that fits the noun"),
        }
    }
    let is_mixed = alternatives.iter().any(|it| it.zones() != zones);
    filters.push(or(alternatives.into_iter().map(|it| {
        and([if is_mixed { Filter::In(it.zones()) } else { Filter::Any }, it.filter()])
    })));
    noun.filter = and(filters.into_iter().chain(after));
    Ok(noun)
}
