//! Subtypes and kinds of counter. Each is an index into a list of names.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::flags::{Keywords, Types};
use crate::node::Node;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Subtype(u16);

impl Node for Subtype {}

/// Each line of the file has a card type and some of its subtypes.
static SUBTYPES: LazyLock<Vec<(&str, Types)>> = LazyLock::new(|| {
    let of_line = |line: &'static str| {
        let (kind, names) = line.split_once(' ').expect("a line has a type and names");
        let kind = Types::from_name(kind).expect("a line begins with a type");
        names.split(' ').map(move |name| (name, kind))
    };
    include_str!("subtypes.txt").lines().flat_map(of_line).collect()
});

impl Subtype {
    /// In the order of their colours.
    pub const BASIC_LANDS: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];
    pub const AURA: Self = Self(5);
    pub const SAGA: Self = Self(6);
    pub const ROLE: Self = Self(7);
    pub const EQUIPMENT: Self = Self(8);
    pub const VEHICLE: Self = Self(9);
    pub const ARCANE: Self = Self(10);
    pub const ADVENTURE: Self = Self(11);
    pub const OMEN: Self = Self(12);

    /// In any letter case.
    pub fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<String, Subtype>> = LazyLock::new(|| {
            Subtype::all().map(|subtype| (subtype.name().to_lowercase(), subtype)).collect()
        });
        BY_NAME.get(&name.to_lowercase()).copied()
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..SUBTYPES.len() as u16).map(Self)
    }

    pub fn name(self) -> &'static str {
        SUBTYPES[usize::from(self.0)].0
    }

    /// The card type that it belongs to.
    pub fn kind(self) -> Types {
        SUBTYPES[usize::from(self.0)].1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Counter(u8);

impl Node for Counter {}

static COUNTERS: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("counters.txt").lines().flat_map(|it| it.split(", ")).collect());

impl Counter {
    pub const PLUS: Self = Self(0);
    pub const MINUS: Self = Self(1);
    pub const LOYALTY: Self = Self(2);
    pub const LORE: Self = Self(3);
    pub const POISON: Self = Self(4);
    pub const ENERGY: Self = Self(5);
    pub const STUN: Self = Self(6);
    pub const SHIELD: Self = Self(7);
    pub const FINALITY: Self = Self(8);
    pub const TIME: Self = Self(9);
    /// Not a real counter: the number of a player's room in the Undercity, from 1.
    pub const ROOM: Self = Self(10);
    /// Not a real counter: a Class's level, less one.
    pub const CLASS_LEVEL: Self = Self(11);
    /// Not a real counter: a player's speed.
    pub const SPEED: Self = Self(12);

    pub fn named(name: &str) -> Option<Self> {
        let index = COUNTERS.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self(index as u8))
    }

    pub fn name(self) -> &'static str {
        COUNTERS[usize::from(self.0)]
    }

    /// Whether it only stands for something else, so that no effect on counters sees it.
    #[inline]
    pub fn is_bookkeeping(self) -> bool {
        (Self::ROOM..=Self::SPEED).contains(&self)
    }

    /// What one of them gives a creature: power, toughness and a keyword.
    pub fn gives(self) -> (i16, i16, Keywords) {
        static GIFTS: LazyLock<Vec<(i16, i16, Keywords)>> = LazyLock::new(|| {
            let gift = |name: &&str| {
                let (power, toughness) = name.split_once('/').unwrap_or_default();
                let keyword = Keywords::from_name(&name.to_uppercase().replace(' ', "_"));
                let number = |text: &str| text.parse().unwrap_or(0);
                (number(power), number(toughness), keyword.unwrap_or_default())
            };
            COUNTERS.iter().map(gift).collect()
        });
        GIFTS[usize::from(self.0)]
    }
}
