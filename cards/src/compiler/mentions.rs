//! Phrases whose meaning depends on the words around them. The linker resolves them.

use crate::{Aim, Amount, Filter, Group, Node, Selector, Zones};

pub const MOST_MENTIONS: usize = 250;

/// The subject of a verb phrase, until the clause around it says who that is.
pub const ACTOR: Selector = Selector::Mention(u8::MAX);

/// The recipient of "it deals 4 damage instead", or the second of two that "fight each other".
pub const AS_BEFORE: Selector = Selector::Mention(u8::MAX - 1);

/// Where a source of damage may be.
pub const SOURCES: Zones = Zones::all().difference(Zones::PLAYERS);

/// The zones of a group that lies wherever the mention in its filter does.
pub const WHEREVER: Zones = Zones::all();

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    /// The position after its last word, so that what is mentioned within it comes first.
    pub end: usize,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Target(Box<Aim>),
    /// It needs no context, but a later pronoun may stand for it.
    Known(Selector),
    /// As in "this creature's power": a pronoun stands for it only if nothing else will do.
    Aside(Selector),
    /// "Each creature": a singular pronoun stands for each in turn.
    Each(Selector),
    /// "This card from your graveyard", which also tells where the ability works.
    ThisIn(Zones),
    It,
    Its,
    /// The "its" of "its controller" and "its owner".
    Held,
    Them,
    /// "That creature" or "those cards".
    That(Noun),
    Player,
    /// The one that "other" or "another" leaves out.
    Other(Noun),
    /// "Each other player".
    OtherPlayer,
    /// The cards of "from among them".
    Among,
    Rest,
    /// "The sacrificed creature".
    The(Verb, Number),
    /// "Destroyed this way".
    ThisWay(Verb),
    /// "That much", as the operand of an `Amount::Count`.
    Much,
}

impl Meaning {
    /// The part that may hold further mentions.
    pub fn inner(&self) -> Option<&dyn Node> {
        match self {
            Self::Target(aim) => Some(aim),
            Self::Known(things) | Self::Each(things) => Some(things),
            _ => None,
        }
    }
}

/// What was last done to something, by which the text can point at it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Chosen,
    Countered,
    Created,
    Damaged,
    Destroyed,
    Discarded,
    Drawn,
    Exiled,
    Milled,
    Moved,
    Revealed,
    Sacrificed,
    Tapped,
}

/// A kind of object, such as "creature cards in your graveyard".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Noun {
    pub filter: Filter,
    /// None means the battlefield, or for a card, that the words do not say.
    pub zones: Zones,
    pub is_card: bool,
    pub number: Number,
    /// The things that it is among, as with "from among them" or "destroyed this way".
    pub among: Option<Selector>,
    /// "From a single graveyard".
    pub together: bool,
    pub at_random: bool,
    pub is_their_choice: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Number {
    #[default]
    One,
    Many,
    /// Such as "Merfolk".
    Either,
}

impl Noun {
    pub fn with(mut self, filter: Filter) -> Self {
        self.filter = super::build::and([self.filter, filter]);
        self
    }

    /// Says where a card is, unless the words did.
    pub fn or_in(mut self, zones: Zones, owner: Selector) -> Self {
        if self.zones.is_empty() && self.among.is_none() {
            self.zones = zones;
            return self.with(Filter::OwnedBy(owner));
        }
        self
    }

    pub fn group(self) -> Result<Group, &'static str> {
        match self.among.clone() {
            Some(among) => {
                let zones = if among == Selector::Exiled { Zones::EXILE } else { WHEREVER };
                Ok(Group { filter: self.with(Filter::Is(among)).filter, zones })
            }
            None if self.is_card && self.zones.is_empty() => Err("a zone"),
            None => Ok(Group { filter: self.filter, zones: self.zones }),
        }
    }

    pub fn every(self) -> Result<Selector, &'static str> {
        match self.among {
            Some(among) => Ok(super::build::only(among, self.filter)),
            None => Ok(Selector::All(Box::new(self.group()?))),
        }
    }

    pub fn count(self) -> Result<Amount, &'static str> {
        self.every().map(Amount::Count)
    }

    /// Its filter, where only a permanent will do.
    pub fn permanent(self) -> Result<Filter, &'static str> {
        let is_permanent = !self.is_card && self.zones.is_empty() && self.among.is_none();
        if is_permanent { Ok(self.filter) } else { Err("a permanent") }
    }

    /// Its filter, where only a spell will do.
    pub fn spell(self) -> Result<Filter, &'static str> {
        if self.zones == Zones::STACK { Ok(self.filter) } else { Err("a spell") }
    }

    /// Its filter, where the words around it say where the object is.
    pub fn quality(self) -> Result<Filter, &'static str> {
        let is_placed = self.among.is_some() || (self.is_card && !self.zones.is_empty());
        if is_placed { Err("no zone") } else { Ok(self.filter) }
    }
}
