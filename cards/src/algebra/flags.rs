//! Small sets: of types, colours, zones, steps, keywords and marks.

use crate::node::Node;

macro_rules! flags {
    ($($(#[$meta:meta])* $name:ident: $bits:ty {$($(#[doc = $doc:literal])* $flag:ident = $bit:literal),+ $(,)?})+) => {$(
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: $bits {$($(#[doc = $doc])* const $flag = 1 << $bit;)+}
        }

        impl Node for $name {}
    )+};
}

flags! {
    /// Card types and supertypes.
    Types: u16 {
        ARTIFACT = 0, CREATURE = 1, ENCHANTMENT = 2, LAND = 3, PLANESWALKER = 4, BATTLE = 5,
        INSTANT = 6, SORCERY = 7, KINDRED = 8, BASIC = 9, LEGENDARY = 10, SNOW = 11, WORLD = 12,
    }

    /// Colours, or kinds of mana. An object never has the last two.
    Colors: u8 {
        WHITE = 0, BLUE = 1, BLACK = 2, RED = 3, GREEN = 4, COLORLESS = 5,
        /// In a Phyrexian symbol: two life will do.
        LIFE = 6,
    }

    Zones: u8 {
        BATTLEFIELD = 0, HAND = 1, GRAVEYARD = 2, LIBRARY = 3, EXILE = 4, STACK = 5,
        /// Where the two players are, so that one group can hold both creatures and players.
        PLAYERS = 6,
    }

    Steps: u16 {
        UNTAP = 0, UPKEEP = 1, DRAW = 2, MAIN1 = 3, BEGIN_COMBAT = 4, ATTACKERS = 5, BLOCKERS = 6,
        FIRST_STRIKE = 7, DAMAGE = 8, END_COMBAT = 9, MAIN2 = 10, END = 11, CLEANUP = 12,
    }

    /// Keywords that the game itself reads, and restrictions that need no parameter.
    Keywords: u64 {
        FLYING = 0, REACH = 1, TRAMPLE = 2, VIGILANCE = 3, HASTE = 4, FLASH = 5, MENACE = 6,
        LIFELINK = 7, FIRST_STRIKE = 8, DOUBLE_STRIKE = 9, DEATHTOUCH = 10, DEFENDER = 11,
        INDESTRUCTIBLE = 12, HEXPROOF = 13, SHROUD = 14, FEAR = 15, INTIMIDATE = 16, SHADOW = 17,
        HORSEMANSHIP = 18, SKULK = 19, INFECT = 20, WITHER = 21, CHANGELING = 22, DEVOID = 23,
        CONVOKE = 24, DELVE = 25, IMPROVISE = 26, SPLIT_SECOND = 27, UMBRA_ARMOR = 28,
        /// Cast from the hand, it is exiled as it resolves, and cast again next upkeep.
        REBOUND = 29,
        /// Only a name for filters to find: the trigger is an ability of its own.
        FLANKING = 30,
        /// It is discarded into exile. The trigger is an ability of its own.
        MADNESS = 31,
        PROTECTION_FROM_WHITE = 32, PROTECTION_FROM_BLUE = 33, PROTECTION_FROM_BLACK = 34,
        PROTECTION_FROM_RED = 35, PROTECTION_FROM_GREEN = 36,
        ENTERS_TAPPED = 37, UNCOUNTERABLE = 38,
        /// It is exiled instead of going to a graveyard from anywhere.
        EXILED_FOR_GRAVEYARD = 39,
        // From here on they are not abilities when an effect gives them, so they cannot be lost.
        CANT_ATTACK = 40, CANT_BLOCK = 41, UNBLOCKABLE = 42, MUST_ATTACK = 43, MUST_BLOCK = 44,
        MUST_BE_BLOCKED = 45,
        /// All creatures that can block it must.
        LURE = 46,
        CANT_ATTACK_ALONE = 47, CANT_BLOCK_ALONE = 48, ONE_BLOCKER_AT_MOST = 49,
        ATTACKS_DESPITE_DEFENDER = 50, DAMAGES_BY_TOUGHNESS = 51, ASSIGNS_NO_DAMAGE = 52,
        /// In its controller's untap step.
        DOESNT_UNTAP = 53,
        MAY_STAY_TAPPED = 54, UNTAPS_EACH_TURN = 55,
        /// Its activated abilities, mana abilities included.
        CANT_ACTIVATE = 56,
        CANT_REGENERATE = 57, EXILED_IF_DIES = 58, EXILED_IF_LEAVES = 59,
        /// A creature that it has dealt damage this turn is exiled instead of dying.
        EXILES_VICTIMS = 60,
    }

    /// Designations of an object or a player. An object loses them when it changes zones.
    Marks: u16 {
        MONSTROUS = 0, RENOWNED = 1, PREPARED = 2,
        /// Until the end of the turn.
        SADDLED = 3,
        /// It has menace and cannot block.
        SUSPECTED = 4,
        /// It does not untap in its controller's next untap step.
        SKIPS_UNTAP = 5,
        /// Its owner may cast it from exile for nothing, as a sorcery, on a later turn.
        PLOTTED = 6,
        /// Face down in exile.
        FORETOLD = 7,
        /// Its owner may cast it from exile on a later turn.
        WARPED = 8,
        /// Its owner may play its first face from exile.
        ON_ADVENTURE = 9,
        ECHO_PAID = 10, SOLVED = 11, CITYS_BLESSING = 12,
        /// For one keyword to remember one thing, such as that tribute was paid.
        NOTED = 13,
        /// Of a player: the next such step or phase is skipped.
        SKIPS_COMBAT = 14, SKIPS_DRAW = 15,
    }
}

impl Types {
    pub const PERMANENT: Self = Self::from_bits_retain(0b11_1111);
    pub const CARD_TYPES: Self = Self::from_bits_retain(0b1_1111_1111);
    pub const INSTANT_OR_SORCERY: Self = Self::INSTANT.union(Self::SORCERY);
}

impl Colors {
    pub const FIVE: Self = Self::from_bits_retain(0b1_1111);
    pub const ANY_MANA: Self = Self::from_bits_retain(0b11_1111);
}

impl Steps {
    pub const MAIN: Self = Self::MAIN1.union(Self::MAIN2);
    pub const COMBAT: Self = Self::from_bits_retain(0b11_1111_0000);
}

impl Keywords {
    pub const RESTRICTIONS: Self = Self::from_bits_retain(u64::MAX << 40);

    #[inline]
    pub fn protection_from(colors: Colors) -> Self {
        Self::from_bits_retain(u64::from((colors & Colors::FIVE).bits()) << 32)
    }
}
