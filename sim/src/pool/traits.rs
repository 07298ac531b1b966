//! An object's characteristics.

use deckpilot_cards::{Colors, Event, Keywords, Rule, Subtype, Types};

use crate::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AbilityId(pub(crate) u16);

bitflags::bitflags! {
    /// The kinds of ability that an object has, so that the game need not look through them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Has: u8 {
        const STATIC = 1;
        /// A rule about itself.
        const OWN_RULE = 1 << 1;
        const GAME_RULE = 1 << 2;
        const ENTERS = 1 << 3;
        /// An activated ability that a player can be offered.
        const PLAY = 1 << 4;
        /// One that the payer uses, other than for `Traits::plain_mana`.
        const MANA = 1 << 5;
        /// Any trigger that works on the battlefield, or on its own moves.
        const TRIGGER = 1 << 6;
        /// A `PLAY` that need not wait for a main phase.
        const QUICK_PLAY = 1 << 7;
    }
}

bitflags::bitflags! {
    /// The kinds of rule about everything that are in force.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Rules: u32 {
        const COST_CHANGE = 1;
        const SPELLS_HAVE = 1 << 1;
        const CANT_CAST = 1 << 2;
        const MAY_PLAY = 1 << 3;
        const EXTRA_LANDS = 1 << 4;
        const NO_HAND_LIMIT = 1 << 5;
        const CANT_GAIN_LIFE = 1 << 6;
        const HEXPROOF = 1 << 7;
        const CANT_LOSE = 1 << 8;
        const OTHERS_ENTER = 1 << 9;
        const EXTRA_MANA = 1 << 10;
        const PREVENT = 1 << 11;
        const NO_PREVENTION = 1 << 12;
        const CHANGE_DAMAGE = 1 << 13;
        const CHANGE_LIFE_GAIN = 1 << 14;
        const CHANGE_COUNTERS = 1 << 15;
        const EXILE_INSTEAD = 1 << 16;
    }
}

impl Rules {
    pub fn of(rule: &Rule) -> Self {
        match rule {
            Rule::CostChange(..) => Self::COST_CHANGE,
            Rule::SpellsHave(..) => Self::SPELLS_HAVE,
            Rule::CantCast(..) => Self::CANT_CAST,
            Rule::MayPlay(..) => Self::MAY_PLAY,
            Rule::ExtraLands(..) => Self::EXTRA_LANDS,
            Rule::NoHandLimit => Self::NO_HAND_LIMIT,
            Rule::CantGainLife(..) => Self::CANT_GAIN_LIFE,
            Rule::Hexproof => Self::HEXPROOF,
            Rule::CantLose => Self::CANT_LOSE,
            Rule::OthersEnter(..) => Self::OTHERS_ENTER,
            Rule::ExtraMana(..) => Self::EXTRA_MANA,
            Rule::Prevent(..) => Self::PREVENT,
            Rule::NoPrevention => Self::NO_PREVENTION,
            Rule::ChangeDamage(..) => Self::CHANGE_DAMAGE,
            Rule::ChangeLifeGain(..) => Self::CHANGE_LIFE_GAIN,
            Rule::ChangeCounters(..) => Self::CHANGE_COUNTERS,
            Rule::ExileInstead(..) => Self::EXILE_INSTEAD,
            _ => Self::empty(),
        }
    }
}

/// A set of kinds of event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Events(u64);

impl Events {
    pub fn of(event: Event) -> Self {
        Self(1 << event as u8)
    }

    pub fn has(self, event: Event) -> bool {
        self.0 >> event as u8 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::ops::BitOrAssign for Events {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    pub keywords: Keywords,
    /// What its triggers wait for other things to do.
    pub watches: Events,
    pub power: i16,
    pub toughness: i16,
    pub types: Types,
    pub colors: Colors,
    /// The mana of its basic land types.
    pub basics: Colors,
    /// The mana of its abilities that only tap it for one.
    pub plain_mana: Colors,
    pub has: Has,
    /// It has lost its printed abilities.
    pub is_blank: bool,
    pub has_no_cost: bool,
    pub subtypes: tinyvec::ArrayVec<[Subtype; limits::SUBTYPES]>,
    pub granted: tinyvec::ArrayVec<[AbilityId; limits::GRANTS]>,
}

impl Traits {
    pub fn is(&self, types: Types) -> bool {
        self.types.intersects(types)
    }

    pub fn has_keyword(&self, keywords: Keywords) -> bool {
        self.keywords.intersects(keywords)
    }

    pub fn has_subtype(&self, subtype: Subtype) -> bool {
        self.subtypes.contains(&subtype)
            || (self.has_keyword(Keywords::CHANGELING) && subtype.kind() == Types::CREATURE)
    }

    /// Whether there was room.
    pub fn add_subtype(&mut self, subtype: Subtype) -> bool {
        if let Some(index) = Subtype::BASIC_LANDS.iter().position(|basic| *basic == subtype) {
            self.basics |= Colors::from_bits_retain(1 << index);
        }
        self.subtypes.contains(&subtype) || self.subtypes.try_push(subtype).is_none()
    }

    pub fn remove_subtypes(&mut self, kinds: Types) {
        self.subtypes.retain(|subtype| !kinds.intersects(subtype.kind()));
        if kinds.contains(Types::LAND) {
            self.basics = Colors::empty();
        }
        if kinds.contains(Types::CREATURE) {
            self.keywords -= Keywords::CHANGELING;
        }
    }

    pub fn lose_abilities(&mut self) {
        self.is_blank = true;
        self.granted.clear();
        self.keywords &= Keywords::CHANGELING;
        (self.has, self.plain_mana) = (Has::empty(), Colors::empty());
        self.watches = Events::default();
    }
}
