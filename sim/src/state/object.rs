//! A card, token, copy or player.

use deckpilot_cards::{Colors, Counter, Marks, Subtype, WayName, Zones};

use crate::limits::{self, clamp};
use crate::pool::{FaceId, Traits};
use crate::set::Id;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Status: u16 {
        const SUMMONING_SICK = 1;
        const BLOCKED = 1 << 1;
        /// It dealt damage in the first-strike step.
        const STRUCK_FIRST = 1 << 2;
        /// These three are about this turn.
        const ATTACKED = 1 << 3;
        const DAMAGED = 1 << 4;
        const DEATHTOUCHED = 1 << 5;
        /// In exile: it goes back when what exiled it leaves.
        const RETURNS = 1 << 6;
        /// The rest say how it was when it left the battlefield.
        const LEFT_TAPPED = 1 << 7;
        const LEFT_ATTACKING = 1 << 8;
        const LEFT_BLOCKING = 1 << 9;
        const LEFT_ENCHANTED = 1 << 10;
        const LEFT_EQUIPPED = 1 << 11;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    kinds: [Counter; limits::COUNTER_KINDS],
    counts: [i16; limits::COUNTER_KINDS],
}

impl Counters {
    pub const NONE: Self =
        Self { kinds: [Counter::PLUS; limits::COUNTER_KINDS], counts: [0; limits::COUNTER_KINDS] };

    pub fn is_empty(&self) -> bool {
        self.counts == [0; limits::COUNTER_KINDS]
    }

    pub fn iter(self) -> impl Iterator<Item = (Counter, i32)> {
        self.kinds.into_iter().zip(self.counts.map(i32::from)).filter(|(_, count)| *count > 0)
    }

    pub fn get(&self, kind: Counter) -> i32 {
        self.iter().find(|(known, _)| *known == kind).map_or(0, |(_, count)| count)
    }

    /// A negative change takes some off. False if there is no room for another kind.
    pub fn add(&mut self, kind: Counter, change: i32) -> bool {
        let mut slots = 0..limits::COUNTER_KINDS;
        let own = slots.clone().find(|&slot| self.counts[slot] > 0 && self.kinds[slot] == kind);
        let Some(slot) = own.or_else(|| slots.find(|&slot| self.counts[slot] == 0)) else {
            return change <= 0;
        };
        self.counts[slot] = clamp(i32::from(self.counts[slot]) + change).max(0);
        self.kinds[slot] = if self.counts[slot] > 0 { kind } else { Counter::PLUS };
        true
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chosen {
    pub color: Colors,
    pub subtype: Option<Subtype>,
}

/// How a spell was cast. The permanent that it becomes remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CastRecord {
    pub way: WayName,
    /// Empty if it was not cast.
    pub from: Zones,
    pub x: u8,
    /// How many times each optional cost was paid.
    pub kicked: [u8; 2],
    /// Of both players, that turn.
    pub spells_before: u8,
    pub mana_spent: u8,
    pub colors_spent: Colors,
}

/// Which object exiled a card: its id, and when it came to the zone where it did so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub source: Id,
    pub life: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Object {
    /// As they are on the battlefield, or were when it was last there.
    pub traits: Traits,
    /// The clock when it came to its zone. What was named before that is another object.
    pub since: u32,
    /// The card's front.
    pub card: FaceId,
    /// What it shows, or copies.
    pub face: FaceId,
    /// Empty for a token that has ceased to exist.
    pub zone: Zones,
    pub came_from: Zones,
    pub owner: Id,
    /// On the battlefield and the stack, or when it was last there.
    pub controller: Id,
    /// Whose it is without any effect.
    pub base_controller: Id,
    pub status: Status,
    pub marks: Marks,
    /// Off the battlefield they are those that it last had there, unless it has got new ones.
    pub counters: Counters,
    pub damage: i16,
    /// Combat damage that its attacker has assigned to it so far.
    pub assigned: i16,
    pub damaged_by: tinyvec::ArrayVec<[Id; 4]>,
    pub regenerations: u8,
    pub host: Id,
    /// What it attacks, or the attacker that it blocks.
    pub foe: Id,
    /// Its foe in this combat, once that has left the battlefield.
    pub lost_foe: Id,
    pub link: Link,
    pub chosen: Chosen,
    pub cast: CastRecord,
    /// The `Limit` bits of its abilities that were used this turn, and ever.
    pub used_this_turn: u16,
    pub used_ever: u16,
    /// Of its abilities that count them, this turn.
    pub resolutions: u8,
}

impl Object {
    pub fn is_face_down(&self) -> bool {
        self.face == FaceId::FACE_DOWN || self.face == FaceId::DISGUISED
    }
}
