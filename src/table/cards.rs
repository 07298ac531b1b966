//! What each card does on the table.

use crate::deck::printed::{self, Printed};

/// An index into [`CARDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardId(u8);

pub const CARD_COUNT: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Land,
    Creature,
    InstantOrSorcery,
    Token,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// All the table's mana is red, so an amount says it all.
    pub mana: u8,
    pub discard: bool,
    pub mountains: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    DamageTarget(u8),
    DamageOpponent(u8),
    DamageOpponentIfNonlandDiscarded(u8),
    Draw(u8),
    Discard(u8),
    /// The effects after this one happen only if the player does.
    MayDiscardOrSacrificeLand,
    CreateBlood,
}

#[derive(Debug)]
pub struct Rules {
    pub printed: Printed,
    pub card_type: Type,
    /// To cast it from the hand. `None` if red mana cannot.
    pub cost: Option<Cost>,
    pub alternative: Option<Cost>,
    pub flashback: Option<Cost>,
    pub madness: Option<Cost>,
    pub plot: Option<Cost>,
    /// To sacrifice it for its effects.
    pub activation: Option<Cost>,
    /// Of the spell, of the ability, or of a creature's entering.
    pub effects: &'static [Effect],
    /// Damage to the opponent whenever the player casts an instant or sorcery, the table's only noncreature spells.
    pub ping: u8,
    pub returns_on_third_draw: bool,
}

const fn mana(mana: u8) -> Option<Cost> {
    Some(Cost { mana, discard: false, mountains: 0 })
}

const fn mana_and_discard(mana: u8) -> Option<Cost> {
    Some(Cost { mana, discard: true, mountains: 0 })
}

const fn mountains(mountains: u8) -> Option<Cost> {
    Some(Cost { mana: 0, discard: false, mountains })
}

const fn card(printed: Printed, card_type: Type, cost: Option<Cost>, effects: &'static [Effect]) -> Rules {
    Rules {
        printed,
        card_type,
        cost,
        alternative: None,
        flashback: None,
        madness: None,
        plot: None,
        activation: None,
        effects,
        ping: 0,
        returns_on_third_draw: false,
    }
}

pub static CARDS: [Rules; CARD_COUNT] = {
    use Effect::*;
    use Type::*;
    use printed::*;
    [
        card(MOUNTAIN, Land, None, &[]),
        Rules { activation: mana_and_discard(1), ..card(BLOOD, Token, None, &[Draw(1)]) },
        card(EPICURE, Creature, mana(1), &[DamageOpponent(1), CreateBlood]),
        Rules { ping: 1, ..card(FLAMEBREATHER, Creature, mana(2), &[]) },
        Rules { ping: 2, ..card(GUTTERSNIPE, Creature, mana(3), &[]) },
        Rules { returns_on_third_draw: true, ..card(SNACKER, Creature, None, &[]) },
        card(BOLT, InstantOrSorcery, mana(1), &[DamageTarget(3)]),
        Rules { madness: mana(1), ..card(TEMPER, InstantOrSorcery, mana(3), &[DamageTarget(3)]) },
        Rules { flashback: mountains(1), ..card(DART, InstantOrSorcery, mana(1), &[DamageTarget(1)]) },
        Rules { alternative: mountains(2), ..card(FIREBLAST, InstantOrSorcery, mana(6), &[DamageTarget(4)]) },
        card(GRAB, InstantOrSorcery, mana_and_discard(2), &[Draw(2), DamageOpponentIfNonlandDiscarded(2)]),
        Rules { plot: mana(2), ..card(ROBBERY, InstantOrSorcery, mana(2), &[MayDiscardOrSacrificeLand, Draw(2)]) },
        Rules { flashback: mana(3), ..card(LOOTING, InstantOrSorcery, mana(1), &[Draw(2), Discard(2)]) },
    ]
};

impl CardId {
    pub const MOUNTAIN: Self = Self(0);
    pub const BLOOD: Self = Self(1);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..CARD_COUNT as u8).map(Self)
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|card| card.name().eq_ignore_ascii_case(name))
    }

    pub fn rules(self) -> &'static Rules {
        &CARDS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.rules().printed.name
    }

    pub fn is(self, card_type: Type) -> bool {
        self.rules().card_type == card_type
    }

    pub fn power(self) -> i16 {
        self.rules().printed.power_toughness.map_or(0, |(power, _)| power as i16)
    }
}

/// How many of each card a zone holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts([u8; CARD_COUNT]);

impl Counts {
    pub fn total(&self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    /// Each card that is there, once.
    pub fn distinct(self) -> impl Iterator<Item = CardId> + Clone {
        CardId::all().filter(move |&card| self[card] > 0)
    }

    /// Every copy.
    pub fn copies(self) -> impl Iterator<Item = CardId> {
        CardId::all().flat_map(move |card| std::iter::repeat_n(card, self[card].into()))
    }
}

impl std::ops::Index<CardId> for Counts {
    type Output = u8;

    fn index(&self, card: CardId) -> &u8 {
        &self.0[usize::from(card.0)]
    }
}

impl std::ops::IndexMut<CardId> for Counts {
    fn index_mut(&mut self, card: CardId) -> &mut u8 {
        &mut self.0[usize::from(card.0)]
    }
}
