//! What each card does in the simulator.

use std::sync::LazyLock;

use super::id::CardId;
use super::rules::{self, Rules, Type};
use crate::card_text::printed;
use crate::deck::Goal;
use crate::goldfish_sim::mana::{COLORLESS, GREEN, Price, RED};

/// A new card goes last, because this order is that of a deck before its shuffle.
const CARDS: &[Rules] = {
    use Effect::*;
    use Type::*;
    use printed::*;
    use rules::*;
    &[
        land(MOUNTAIN, RED),
        token(BLOOD, Artifact).sacrificed_for(mana_and_discard("{1}"), &[Draw(1)]),
        token(ROBOT, Creature),
        spell(
            EPICURE,
            Creature,
            &[DamageOpponent(1), Create { token: CardId::BLOOD, tapped: false }],
        ),
        Rules { ping: 1, pings_for_artifacts: true, ..spell(FLAMEBREATHER, Creature, &[]) },
        Rules { ping: 2, ..spell(GUTTERSNIPE, Creature, &[]) },
        Rules { returns_on_third_draw: true, ..spell(SNACKER, Creature, &[]) },
        spell(BOLT, InstantOrSorcery, &[DamageTarget(3)]),
        Rules { madness: mana("{R}"), ..spell(TEMPER, InstantOrSorcery, &[DamageTarget(3)]) },
        Rules { flashback: mountains(1), ..spell(DART, InstantOrSorcery, &[DamageTarget(1)]) },
        Rules {
            alternative: mountains(2),
            ..spell(FIREBLAST, InstantOrSorcery, &[DamageTarget(4)])
        },
        Rules {
            cost: mana_and_discard("{1}{R}"),
            ..spell(GRAB, InstantOrSorcery, &[Draw(2), DamageOpponentIfNonlandDiscarded(2)])
        },
        Rules {
            plot: mana("{1}{R}"),
            ..spell(ROBBERY, InstantOrSorcery, &[MayDiscardOrSacrificeLand, Draw(2)])
        },
        Rules {
            flashback: mana("{2}{R}"),
            ..spell(LOOTING, InstantOrSorcery, &[Draw(2), Discard(2)])
        },
        Rules {
            haste: true,
            ..spell(MEOWER, Creature, &[]).sacrificed_for(mana_and_discard(""), &[Draw(1)])
        },
        spell(MOXITE, Artifact, &[MayDiscard, Draw(2)])
            .sacrificed_for(mana("{3}"), &[Create { token: CardId::ROBOT, tapped: true }]),
        Rules {
            cost: mana_and_discard("{1}{R}"),
            ..spell(BREW, InstantOrSorcery, &[TargetPlayerDraws(2), PumpIfGiftPromised(2)])
        },
        idle(BLANK),
        land(TOWER, COLORLESS),
        land(MINE, COLORLESS),
        land(PLANT, COLORLESS),
        land(FOREST, GREEN),
        land(SANCTUM, COLORLESS),
        land(BLAST_ZONE, COLORLESS),
        land(BOSEIJU, GREEN),
        spell(MAP, Artifact, &[]).sacrificed_for(mana("{2}"), &[SearchForLand]),
        spell(STAR, Artifact, &[]).sacrificed_for(mana("{1}"), &[AddManaOfAnyColor, Draw(1)]),
        spell(SPHERE, Artifact, &[]).sacrificed_for(mana("{1}"), &[AddManaOfAnyColor, Draw(1)]),
        spell(SCRYING, InstantOrSorcery, &[SearchForLand]),
        spell(STIRRINGS, InstantOrSorcery, &[LookForColorless(5)]),
        idle(KARN_LIBERATED),
        idle(KARN_CREATOR),
        idle(WURMCOIL),
        idle(ULAMOG),
        idle(UGIN),
        idle(THRAGTUSK),
        idle(BALLISTA),
        idle(STONE),
        idle(RELIC),
    ]
};

pub const CARD_COUNT: usize = CARDS.len();

impl CardId {
    pub const MOUNTAIN: Self = Self(0);
    pub const BLOOD: Self = Self(1);
    pub const ROBOT: Self = Self(2);
    pub const BLANK: Self = Self(17);
    pub const TRON: [Self; 3] = [Self(18), Self(19), Self(20)];

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..CARD_COUNT as u8).map(Self)
    }

    /// The cards that a model for this goal is taught, whichever of them its list holds.
    pub fn taught_for(goal: Goal) -> impl Iterator<Item = Self> + Clone {
        let is_kin = move |card: &Self| printed::is_of_madness(card.name()) == (goal == Goal::Kill);
        Self::all()
            .filter(move |card| card.stand_in() == *card && (is_kin(card) || *card == Self::BLANK))
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|card| card.name().eq_ignore_ascii_case(name))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn rules(self) -> &'static Rules {
        &CARDS[self.index()]
    }

    pub fn name(self) -> &'static str {
        self.rules().printed.name
    }

    /// The card that a model takes it for.
    pub fn stand_in(self) -> Self {
        static STAND_INS: LazyLock<Vec<CardId>> = LazyLock::new(|| {
            CARDS
                .iter()
                .map(|card| {
                    CardId::find(card.printed.stand_in()).expect("the simulator has every stand-in")
                })
                .collect()
        });
        STAND_INS[self.index()]
    }

    pub fn is(self, card_type: Type) -> bool {
        self.rules().card_type == card_type
    }

    pub fn is_token(self) -> bool {
        self.rules().is_token
    }

    pub fn is_colorless(self) -> bool {
        Price::of(self.rules().printed.mana_cost).is_colorless()
    }

    pub fn power(self) -> i16 {
        self.rules().printed.power_toughness.map_or(0, |(power, _)| power as i16)
    }

    /// The damage that it deals from the battlefield when the player casts this spell.
    pub fn ping_for(self, spell: Self) -> u8 {
        let rules = self.rules();
        rules.ping
            * u8::from(
                spell.is(Type::InstantOrSorcery)
                    || (spell.is(Type::Artifact) && rules.pings_for_artifacts),
            )
    }
}
