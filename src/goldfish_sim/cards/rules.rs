//! The words in which a card's rules are declared.

use super::id::CardId;
use crate::card_text::printed::Printed;
use crate::goldfish_sim::mana::{Color, Price};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Land,
    Creature,
    Artifact,
    InstantOrSorcery,
    /// A payoff or a blank: it is never played.
    Idle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub mana: Price,
    pub discard: bool,
    pub mountains: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    DamageTarget(u8),
    DamageOpponent(u8),
    DamageOpponentIfNonlandDiscarded(u8),
    Draw(u8),
    TargetPlayerDraws(u8),
    Discard(u8),
    /// The effects after this one happen only if the player does.
    MayDiscard,
    /// The effects after this one happen only if the player does either.
    MayDiscardOrSacrificeLand,
    Create {
        token: CardId,
        tapped: bool,
    },
    /// Until the end of the turn. The gift itself is a creature for an opponent who never uses one.
    PumpIfGiftPromised(u8),
    AddManaOfAnyColor,
    SearchForLand,
    /// Among this many top cards. The rest go to the bottom.
    LookForColorless(u8),
}

#[derive(Debug)]
pub struct Rules {
    pub printed: Printed,
    pub card_type: Type,
    pub is_token: bool,
    /// What a land taps for.
    pub makes: Option<Color>,
    /// To cast it from the hand.
    pub cost: Option<Cost>,
    pub alternative: Option<Cost>,
    pub flashback: Option<Cost>,
    pub madness: Option<Cost>,
    pub plot: Option<Cost>,
    /// Of the spell, or of the permanent's entering.
    pub effects: &'static [Effect],
    /// To sacrifice it for its `ability`.
    pub activation: Option<Cost>,
    pub ability: &'static [Effect],
    /// Damage to the opponent whenever the player casts an instant or sorcery.
    pub ping: u8,
    pub pings_for_artifacts: bool,
    pub haste: bool,
    pub returns_on_third_draw: bool,
}

pub const fn mana(symbols: &str) -> Option<Cost> {
    Some(Cost { mana: Price::of(symbols), discard: false, mountains: 0 })
}

pub const fn mana_and_discard(symbols: &str) -> Option<Cost> {
    Some(Cost { mana: Price::of(symbols), discard: true, mountains: 0 })
}

pub const fn mountains(mountains: u8) -> Option<Cost> {
    Some(Cost { mana: Price::of(""), discard: false, mountains })
}

/// It is cast for its printed cost.
pub const fn spell(printed: Printed, card_type: Type, effects: &'static [Effect]) -> Rules {
    Rules { card_type, cost: mana(printed.mana_cost), effects, ..idle(printed) }
}

pub const fn land(printed: Printed, color: Color) -> Rules {
    Rules { card_type: Type::Land, makes: Some(color), ..idle(printed) }
}

pub const fn token(printed: Printed, card_type: Type) -> Rules {
    Rules { card_type, is_token: true, ..idle(printed) }
}

pub const fn idle(printed: Printed) -> Rules {
    Rules {
        printed,
        card_type: Type::Idle,
        is_token: false,
        makes: None,
        cost: None,
        alternative: None,
        flashback: None,
        madness: None,
        plot: None,
        effects: &[],
        activation: None,
        ability: &[],
        ping: 0,
        pings_for_artifacts: false,
        haste: false,
        returns_on_third_draw: false,
    }
}

impl Rules {
    pub const fn sacrificed_for(
        self,
        activation: Option<Cost>,
        ability: &'static [Effect],
    ) -> Self {
        Self { activation, ability, ..self }
    }
}
