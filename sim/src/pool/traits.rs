//! An object's characteristics.

use deckpilot_cards::{Colors, Event, Keywords, Subtype, Types};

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
        const MANA = 1 << 5;
        /// Any trigger that works on the battlefield, or on its own moves.
        const TRIGGER = 1 << 6;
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
    pub has: Has,
    /// It has lost its printed abilities.
    pub is_blank: bool,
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
        self.has = Has::empty();
        self.watches = Events::default();
    }
}
