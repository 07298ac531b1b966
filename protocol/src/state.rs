//! What the player can see.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::card::{Card, Text};
use crate::deck::{DeckChoice, DeckCounts};
use crate::effect::LastingEffect;
use crate::event::GameEvent;
use crate::fields::{is_default, setters};
use crate::mana::ManaPool;
use crate::vocabulary::{Player, Step};

/// The part of the turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Phase {
    Upkeep,
    Draw,
    #[default]
    Main1,
    Combat,
    Main2,
    End,
}

impl Phase {
    /// Whether it is either main phase.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// assert!(Phase::Main2.is_main() && !Phase::Combat.is_main());
    /// ```
    pub fn is_main(self) -> bool {
        matches!(self, Self::Main1 | Self::Main2)
    }
}

/// The game as the player sees it. Every field has a default.
///
/// ```
/// # use deckpilot_protocol::*;
/// let state: State = serde_json::from_str(r#"{"turn": 3, "opponent": {"life": 7}}"#)?;
/// assert_eq!([state.life, state.opponent.life], [20, 7]);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
#[non_exhaustive]
pub struct State {
    /// Counts the player's own turns.
    pub turn: u32,
    /// The part of the turn.
    pub phase: Phase,
    /// Whether it is the player's turn. During mulligans: whether the player is on the play.
    pub active: bool,
    /// The player's life total.
    pub life: i32,
    /// Whether the player has played a land this turn.
    pub land_played: bool,
    /// Cards that the player has drawn this turn.
    pub cards_drawn: u32,
    /// Spells that the player has cast this turn.
    pub spells_cast: u32,
    /// Mulligans taken so far.
    pub mulligans: u32,
    /// The player's hand, without the cards in `picked`.
    pub hand: Vec<Card>,
    /// The player's permanents.
    pub battlefield: Vec<Card>,
    /// The player's graveyard.
    pub graveyard: Vec<Card>,
    /// The player's cards in exile.
    pub exile: Vec<Card>,
    /// Both players' spells and abilities, the top one last.
    pub stack: Vec<Card>,
    /// What can be seen of the opponent.
    #[serde(deserialize_with = "from_object")]
    pub opponent: Opponent,
    /// In combat: whether the blocks have been declared, even if there are none.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks_declared: bool,
    /// The most creatures that the engine lets a player block with at once, if it has such a limit.
    #[serde(skip_serializing_if = "is_default")]
    pub block_limit: Option<u32>,
    /// Name to count. Without it, the library is the deck minus what is visible.
    #[serde(skip_serializing_if = "is_default")]
    pub library: Option<DeckCounts>,
    /// In the middle of a play: the card that asks.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<Card>,
    /// Floating mana.
    #[serde(skip_serializing_if = "is_default")]
    pub mana_pool: ManaPool,
    /// Mana that the play under way will cost, where it has not been paid yet.
    #[serde(skip_serializing_if = "is_default")]
    pub mana_due: u32,
    /// The earlier picks of a choice of several cards.
    #[serde(skip_serializing_if = "is_default")]
    pub picked: Vec<Card>,
    /// Picks still to make, this one included.
    pub picks_left: u32,
    /// Cards that the plays under way will draw.
    #[serde(skip_serializing_if = "is_default")]
    pub pending_draws: u32,
    /// The exact step, within `phase`.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<Step>,
    /// How many cards are left in the player's library.
    #[serde(skip_serializing_if = "is_default")]
    pub library_size: Option<u32>,
    /// Who is the monarch, if anybody is.
    #[serde(skip_serializing_if = "is_default")]
    pub monarch: Option<Player>,
    /// Who has the initiative, if anybody has.
    #[serde(skip_serializing_if = "is_default")]
    pub initiative: Option<Player>,
    /// What happened in the open since this player's last request, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<GameEvent>,
    /// The player's counters, such as `poison` and `energy`: kind to count.
    #[serde(skip_serializing_if = "is_default")]
    pub counters: BTreeMap<String, i64>,
    /// The player's room in a dungeon, by its name.
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<Text>,
    /// The player's tallies for this turn, such as `life_gained`.
    #[serde(skip_serializing_if = "is_default")]
    pub this_turn: BTreeMap<String, u32>,
    /// The effects that resolved spells and abilities have left, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub effects: Vec<LastingEffect>,
    /// The spell or ability that is being announced or is resolving, with its `play`.
    #[serde(skip_serializing_if = "is_default")]
    pub in_progress: Option<Card>,
    /// The abilities that have triggered and wait to go on the stack, each with its `play`.
    #[serde(skip_serializing_if = "is_default")]
    pub waiting: Vec<Card>,
}

/// Leaves out the events, and the tallies, counters and effects that a loop can pile up, so that
/// the loop guard knows a position however it was reached.
impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.turn, self.phase, &self.step, self.active, self.life, self.mulligans).hash(hasher);
        (self.land_played, self.cards_drawn, self.spells_cast, self.blocks_declared).hash(hasher);
        (&self.hand, &self.battlefield, &self.graveyard, &self.exile, &self.stack).hash(hasher);
        (&self.opponent, self.block_limit, &self.library, self.library_size).hash(hasher);
        (&self.source, &self.mana_pool, self.mana_due, &self.picked, self.picks_left).hash(hasher);
        (self.pending_draws, &self.monarch, &self.initiative).hash(hasher);
    }
}

impl Default for State {
    fn default() -> Self {
        Self {
            turn: 1,
            phase: Phase::Main1,
            active: true,
            life: 20,
            land_played: false,
            cards_drawn: 0,
            spells_cast: 0,
            mulligans: 0,
            hand: Vec::new(),
            battlefield: Vec::new(),
            graveyard: Vec::new(),
            exile: Vec::new(),
            stack: Vec::new(),
            opponent: Opponent::default(),
            blocks_declared: false,
            block_limit: None,
            library: None,
            source: None,
            mana_pool: ManaPool::default(),
            mana_due: 0,
            picked: Vec::new(),
            picks_left: 1,
            pending_draws: 0,
            step: None,
            library_size: None,
            monarch: None,
            initiative: None,
            events: Vec::new(),
            counters: BTreeMap::new(),
            room: None,
            this_turn: BTreeMap::new(),
            effects: Vec::new(),
            in_progress: None,
            waiting: Vec::new(),
        }
    }
}

impl State {
    /// Whether a sorcery could be cast: the player's own main phase, with an empty stack.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// assert!(State::default().is_sorcery_time());
    /// assert!(!State::default().with_stack(vec![Card::named("Shock")]).is_sorcery_time());
    /// ```
    pub fn is_sorcery_time(&self) -> bool {
        self.active && self.phase.is_main() && self.stack.is_empty()
    }
}

/// What can be seen of the opponent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
#[non_exhaustive]
pub struct Opponent {
    /// Their life total.
    pub life: i32,
    /// Their permanents.
    pub battlefield: Vec<Card>,
    /// Their graveyard.
    #[serde(skip_serializing_if = "is_default")]
    pub graveyard: Vec<Card>,
    /// How many cards they hold.
    #[serde(skip_serializing_if = "is_default")]
    pub hand_size: u32,
    /// Their cards in exile.
    #[serde(skip_serializing_if = "is_default")]
    pub exile: Vec<Card>,
    /// How many cards are left in their library.
    #[serde(skip_serializing_if = "is_default")]
    pub library_size: Option<u32>,
    /// Their list, where the player may know it.
    #[serde(skip_serializing_if = "is_default")]
    pub deck: Option<DeckChoice>,
    /// Their counters, such as `poison` and `energy`: kind to count.
    #[serde(skip_serializing_if = "is_default")]
    pub counters: BTreeMap<String, i64>,
    /// Their room in a dungeon, by its name.
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<Text>,
    /// Their tallies for this turn, such as `life_gained`.
    #[serde(skip_serializing_if = "is_default")]
    pub this_turn: BTreeMap<String, u32>,
    /// Their floating mana.
    #[serde(skip_serializing_if = "is_default")]
    pub mana_pool: ManaPool,
    /// Whether they have just passed priority, so that a pass resolves the stack's top or ends
    /// the step.
    #[serde(skip_serializing_if = "is_default")]
    pub passed: bool,
}

/// Leaves out what [`State`]'s does.
impl Hash for Opponent {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.life, &self.battlefield, &self.graveyard, self.hand_size).hash(hasher);
        (&self.exile, self.library_size, &self.deck).hash(hasher);
    }
}

impl Default for Opponent {
    fn default() -> Self {
        Self {
            life: 20,
            battlefield: Vec::new(),
            graveyard: Vec::new(),
            hand_size: 0,
            exile: Vec::new(),
            library_size: None,
            deck: None,
            counters: BTreeMap::new(),
            room: None,
            this_turn: BTreeMap::new(),
            mana_pool: ManaPool::default(),
            passed: false,
        }
    }
}

/// serde would also fill the struct from an array, field by field.
pub(super) fn from_object<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Object<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Object<T> {
        type Value = T;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            T::deserialize(MapAccessDeserializer::new(map))
        }
    }

    deserializer.deserialize_map(Object(PhantomData))
}

setters! {
    State {
        with_turn => turn: u32,
        with_phase => phase: Phase,
        with_active => active: bool,
        with_life => life: i32,
        with_land_played => land_played: bool,
        with_cards_drawn => cards_drawn: u32,
        with_spells_cast => spells_cast: u32,
        with_mulligans => mulligans: u32,
        with_hand => hand: Vec<Card>,
        with_battlefield => battlefield: Vec<Card>,
        with_graveyard => graveyard: Vec<Card>,
        with_exile => exile: Vec<Card>,
        with_stack => stack: Vec<Card>,
        with_opponent => opponent: Opponent,
        with_blocks_declared => blocks_declared: bool,
        with_block_limit => block_limit: Option<u32>,
        with_library => library: Option<DeckCounts>,
        with_source => source: Option<Card>,
        with_mana_pool => mana_pool: ManaPool,
        with_mana_due => mana_due: u32,
        with_picked => picked: Vec<Card>,
        with_picks_left => picks_left: u32,
        with_pending_draws => pending_draws: u32,
        with_step => step: Option<Step>,
        with_library_size => library_size: Option<u32>,
        with_monarch => monarch: Option<Player>,
        with_initiative => initiative: Option<Player>,
        with_events => events: Vec<GameEvent>,
        with_counters => counters: BTreeMap<String, i64>,
        with_room => room: Option<Text>,
        with_this_turn => this_turn: BTreeMap<String, u32>,
        with_in_progress => in_progress: Option<Card>,
        with_waiting => waiting: Vec<Card>,
        with_effects => effects: Vec<LastingEffect>,
    }
}

setters! {
    Opponent {
        with_life => life: i32,
        with_battlefield => battlefield: Vec<Card>,
        with_graveyard => graveyard: Vec<Card>,
        with_hand_size => hand_size: u32,
        with_exile => exile: Vec<Card>,
        with_library_size => library_size: Option<u32>,
        with_deck => deck: Option<DeckChoice>,
        with_counters => counters: BTreeMap<String, i64>,
        with_room => room: Option<Text>,
        with_this_turn => this_turn: BTreeMap<String, u32>,
        with_mana_pool => mana_pool: ManaPool,
        with_passed => passed: bool,
    }
}
