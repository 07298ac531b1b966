//! What a text has spoken of so far, and which of it a pronoun stands for.

use crate::algebra::*;
use crate::compiler::build::*;
use crate::compiler::mentions::{Meaning, Noun, Number, Verb};

#[derive(Clone, Debug)]
pub struct Referent {
    pub selector: Selector,
    /// The card types that it may have. None where the text does not say.
    pub types: Types,
    /// Whether you control it, where the text says.
    pub is_yours: Option<bool>,
    /// Where it is now, and wherever it has been.
    pub zones: Zones,
    pub been_in: Zones,
    pub number: Number,
    pub verb: Option<Verb>,
    /// Where in the text it was last spoken of.
    pub at: usize,
    /// How many referents there were before it was first spoken of.
    pub serial: usize,
    pub prominence: Prominence,
    /// "Each creature", for which a singular pronoun may stand within the same action.
    pub is_each: bool,
    /// Its selector has come to mean something else.
    pub is_stale: bool,
    /// It belongs to the effect that made this delayed ability.
    pub is_outer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prominence {
    Full,
    /// It took damage, so "it deals" does not mean it.
    Victim,
    /// One of an event's two objects, of which "it" could mean either.
    Rival,
    Aside,
    /// Only "that card" and the like mean it, and never "it".
    ByNoun,
}

/// What the place of a pronoun asks of the thing that it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Any,
    Permanent,
    Source,
    Shown,
}

impl Referent {
    pub fn new(selector: Selector, filter: &Filter, zones: Zones) -> Self {
        let zones = if zones.is_empty() { Zones::BATTLEFIELD } else { zones };
        Self {
            selector,
            types: types_of(filter),
            is_yours: is_yours(filter),
            zones,
            been_in: zones,
            number: Number::One,
            verb: None,
            at: 0,
            serial: 0,
            prominence: Prominence::Full,
            is_each: false,
            is_stale: false,
            is_outer: false,
        }
    }

    pub fn player(selector: Selector) -> Self {
        Self::new(selector, &Filter::Any, Zones::PLAYERS)
    }

    pub fn counting(self, count: &Amount) -> Self {
        Self { number: if *count == ONE { Number::One } else { Number::Many }, ..self }
    }

    pub fn is_object(&self) -> bool {
        self.zones != Zones::PLAYERS
    }

    pub fn is_this(&self) -> bool {
        self.selector == Selector::This
    }

    fn has_number(&self, number: Number) -> bool {
        self.is_each || self.number == number || [self.number, number].contains(&Number::Either)
    }

    pub fn may_be(&self, filter: &Filter) -> bool {
        let types = types_of(filter);
        types.is_empty() || self.types.is_empty() || self.types.intersects(types)
    }

    fn is_called(&self, noun: &Noun) -> bool {
        let cards = Zones::HAND | Zones::GRAVEYARD | Zones::LIBRARY | Zones::EXILE;
        let is_in_place = match noun {
            _ if noun.is_card => self.been_in.intersects(cards),
            _ if noun.zones == Zones::STACK => self.been_in.contains(Zones::STACK),
            _ if holds(&noun.filter, &Filter::Token) => self.verb == Some(Verb::Created),
            _ if noun.zones == Zones::PLAYERS => self.been_in.contains(Zones::PLAYERS),
            _ => self.been_in.contains(Zones::BATTLEFIELD),
        };
        let is_on_that_side = is_yours(&noun.filter).is_none_or(|it| self.is_yours == Some(it));
        is_in_place
            && is_on_that_side
            && self.is_object()
            && self.has_number(noun.number)
            && self.may_be(&noun.filter)
    }

    /// Whether "other" before the noun could mean other than this.
    pub fn is_left_out_of(&self, noun: &Noun) -> bool {
        let zones = match noun.zones {
            _ if noun.is_card => Zones::HAND | Zones::GRAVEYARD | Zones::LIBRARY | Zones::EXILE,
            zones if zones.is_empty() => Zones::BATTLEFIELD,
            zones => zones,
        };
        let is_there = match self.selector {
            Selector::Target(_) | Selector::Each | Selector::Only(..) => {
                self.been_in.intersects(zones)
            }
            Selector::Subject | Selector::Host => self.zones.intersects(zones),
            Selector::Them => self.verb == Some(Verb::Chosen) && self.zones.intersects(zones),
            _ => false,
        };
        is_there
            && !self.is_each
            && self.prominence != Prominence::ByNoun
            && self.may_be(&noun.filter)
    }

    /// Whether the words would be an odd way to speak of it, where others fit them too.
    pub fn is_a_stretch_for(&self, meaning: &Meaning, rivals: &[&Self]) -> bool {
        let may_be_a_player = self.zones.contains(Zones::PLAYERS);
        let has_target = rivals.iter().any(|it| matches!(it.selector, Selector::Target(_)));
        match meaning {
            Meaning::That(noun) if noun.zones == Zones::PLAYERS => false,
            Meaning::That(noun) => {
                let is_telling = contains(&noun.filter, |it| {
                    matches!(it, Filter::Subtype(_) | Filter::Attacking | Filter::Blocking)
                });
                let is_in_a_loop = self.selector == Selector::Each;
                (may_be_a_player && noun.filter != Filter::Any)
                    || is_telling
                    || (is_in_a_loop && (has_target || self.types.is_empty()))
            }
            Meaning::It | Meaning::Its => {
                may_be_a_player && rivals.iter().any(|it| !it.is_this() && it.serial != self.serial)
            }
            _ => false,
        }
    }

    fn plays(&self, role: Role) -> bool {
        let is_present = self.zones.contains(Zones::BATTLEFIELD);
        match role {
            Role::Any | Role::Shown => true,
            Role::Permanent => is_present,
            Role::Source if self.prominence == Prominence::Victim => false,
            Role::Source => {
                is_present || matches!(self.selector, Selector::This | Selector::Subject)
            }
        }
    }

    /// Whether the words could stand for it.
    pub fn answers_to(&self, meaning: &Meaning, role: Role) -> bool {
        let is_in_view = self.is_object()
            && (self.prominence != Prominence::ByNoun
                || (role == Role::Shown && self.verb == Some(Verb::Drawn)));
        match meaning {
            Meaning::It => is_in_view && self.has_number(Number::One) && self.plays(role),
            Meaning::Its | Meaning::Held => is_in_view && self.has_number(Number::One),
            Meaning::Them => is_in_view && self.has_number(Number::Many),
            Meaning::That(noun) => !self.is_this() && self.is_called(noun),
            Meaning::Player => self.zones.contains(Zones::PLAYERS),
            Meaning::The(verb, number) => self.verb == Some(*verb) && self.has_number(*number),
            Meaning::ThisWay(verb) => {
                let is_whole = !matches!(self.selector, Selector::Only(..));
                self.verb == Some(*verb)
                    && is_whole
                    && ![Verb::Moved, Verb::Damaged, Verb::Destroyed, Verb::Countered]
                        .contains(verb)
            }
            Meaning::Among => self.is_object() && self.has_number(Number::Many),
            _ => false,
        }
    }
}

/// The card types of which whatever passes the filter has one.
fn types_of(filter: &Filter) -> Types {
    match filter {
        Filter::Type(types) => *types & Types::CARD_TYPES,
        Filter::Subtype(subtype) => subtype.kind(),
        Filter::And(parts) => parts.iter().map(types_of).collect(),
        Filter::Or(parts) => {
            let objects = parts.iter().filter(|it| !is_player(it)).map(types_of);
            if objects.clone().any(|it| it.is_empty()) { Types::empty() } else { objects.collect() }
        }
        _ => Types::empty(),
    }
}

fn is_yours(filter: &Filter) -> Option<bool> {
    conjuncts(filter).iter().find_map(|it| match it {
        Filter::ControlledBy(player) => Some(*player == Selector::You),
        Filter::Not(inner) if **inner == YOURS => Some(false),
        _ => None,
    })
}

/// What the face is attached to.
pub fn host(face: &Face) -> Filter {
    let enchanted = face.abilities.iter().find_map(|it| match it {
        Ability::Rule(Rule::Enchant(group), _) => Some(Filter::Type(types_of(&group.filter))),
        _ => None,
    });
    enchanted.unwrap_or(CREATURE)
}

/// Whether only a player can pass it.
fn is_player(filter: &Filter) -> bool {
    use Selector::*;
    match filter {
        Filter::Player | Filter::Is(You | Opponent | Defender) => true,
        Filter::And(parts) => parts.iter().any(is_player),
        _ => false,
    }
}

/// The parties to an event, the most prominent last.
pub fn parties(trigger: &Trigger) -> Vec<Referent> {
    use Event::*;
    let mut all = Vec::new();
    let has_player =
        matches!(trigger.event, Step | Cast | Copied | Drawn | Discarded | Cycled | Sacrificed)
            || matches!(
                trigger.event,
                LandPlayed | GainsLife | LosesLife | Scries | Surveils | Crime
            );
    if has_player && trigger.player != Filter::Is(Selector::You) {
        all.push(Referent::player(Selector::EventPlayer));
    }
    let (was_in, zones) = match trigger.event {
        Step | State | GainsLife | LosesLife | Scries | Surveils | Crime | Expends => return all,
        Cast | Copied => (Zones::STACK, Zones::STACK),
        Drawn => (Zones::HAND, Zones::HAND),
        Discarded | Cycled => (Zones::HAND, Zones::GRAVEYARD),
        Sacrificed => (Zones::BATTLEFIELD, Zones::GRAVEYARD),
        Moves if trigger.to.is_empty() => (trigger.from, Zones::GRAVEYARD | Zones::EXILE),
        Moves => (trigger.from, trigger.to),
        _ => (Zones::BATTLEFIELD, Zones::BATTLEFIELD),
    };
    let mut subject = party(Selector::Subject, &trigger.subject, zones);
    subject.been_in |= was_in;
    if trigger.event == Sacrificed {
        subject.verb = Some(Verb::Sacrificed);
    } else if trigger.event == Discarded {
        subject.verb = Some(Verb::Discarded);
    }
    if trigger.per == Per::Batch && subject.is_object() {
        (subject.selector, subject.number) = (Selector::Kept, Number::Many);
    }
    let mut other = match trigger.event {
        Targeted if trigger.by_spell => Some(party(Selector::Other, &trigger.other, Zones::STACK)),
        Damages if trigger.per == Per::Batch && is_player(&trigger.other) => (trigger.other
            != Filter::Is(Selector::You))
        .then(|| Referent::player(Selector::Opponent)),
        _ if trigger.other == Filter::Any || trigger.per != Per::Event => None,
        _ => Some(party(Selector::Other, &trigger.other, Zones::BATTLEFIELD)),
    };
    if let Some(other) = other.as_mut().filter(|it| it.is_object()) {
        if other.zones != Zones::BATTLEFIELD {
            other.prominence = Prominence::ByNoun;
        } else if subject.is_object() {
            (other.prominence, subject.prominence) = (Prominence::ByNoun, Prominence::Rival);
        }
    }
    let is_other_known = matches!(trigger.other, Filter::Is(Selector::This | Selector::Host));
    let pair = [Some(subject), other].into_iter().flatten();
    all.extend(if is_other_known { pair.rev().collect() } else { pair.collect::<Vec<_>>() });
    all.retain(|it| it.selector != Selector::You);
    all
}

fn party(selector: Selector, filter: &Filter, zones: Zones) -> Referent {
    let is = |it| conjuncts(filter).contains(&Filter::Is(it));
    match filter {
        _ if is(Selector::You) => Referent::player(Selector::You),
        _ if is_player(filter) => Referent::player(selector),
        _ if is(Selector::This) => Referent::new(Selector::This, filter, zones),
        Filter::Or(parts) if parts.iter().any(is_player) => {
            Referent::new(selector, filter, zones | Zones::PLAYERS)
        }
        _ => Referent::new(selector, filter, zones),
    }
}
