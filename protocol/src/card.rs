//! A card on the wire: a bare name, or an object with whatever the engine knows.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::details::{Cause, Combat, Status};
pub use crate::fields::Text;
use crate::fields::{is_default, setters};
use crate::mana::ManaPool;
use crate::vocabulary::{Player, Stage, Via, Zone};

/// When a card in exile was plotted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Plotted {
    /// It cannot be cast yet.
    ThisTurn,
    /// It can be cast for free.
    Earlier,
}

/// A card, token or ability that the player can see.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(transform = or_a_bare_name)]
#[non_exhaustive]
pub struct Card {
    /// The printed English name, in any letter case.
    pub name: Text,
    /// Tells copies apart within one request. No model sees it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<Value>,
    /// Whose it is, on the stack and in a target option.
    #[serde(default, skip_serializing_if = "is_default")]
    pub controller: Option<Player>,
    /// On the stack: an ability of this card, not the card itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ability: bool,
    /// Whether it is tapped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tapped: bool,
    /// A creature that has not been under its controller's control since their turn began.
    #[serde(default, skip_serializing_if = "is_default")]
    pub summoning_sick: bool,
    /// Whether it is attacking, until combat damage is dealt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attacking: bool,
    /// The `id` of the attacker that it blocks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocking: Option<Value>,
    /// In exile: when it was plotted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plotted: Option<Plotted>,
    /// Such as `Creature — Vampire`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub type_line: Option<Text>,
    /// Such as `{1}{R}`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mana_cost: Option<Text>,
    /// Its rules text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub oracle_text: Option<Text>,
    /// A number, or text as printed: `"2"` is read as 2 and `"*"` as unknown.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "printed_number")]
    #[schemars(with = "Option<PrintedNumber>")]
    pub power: Option<i32>,
    /// Read like `power`.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "printed_number")]
    #[schemars(with = "Option<PrintedNumber>")]
    pub toughness: Option<i32>,
    /// Kind of counter to count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counters: BTreeMap<String, i64>,
    /// The damage marked on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: u32,
    /// Whether it is a token.
    #[serde(default, skip_serializing_if = "is_default")]
    pub token: bool,
    /// Its keywords as they now are, in any letter case. Without them, its text decides.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keywords: Option<Vec<Text>>,
    /// The `id` of what it enchants or equips.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attached_to: Option<Value>,
    /// On the stack: what it targets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
    /// How it was cast, or which ability it is. A permanent keeps its spell's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub play: Option<Box<Play>>,
    /// What the game remembers about it in its present zone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<Box<Status>>,
    /// Its part in the combat, which it keeps after damage is dealt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub combat: Option<Box<Combat>>,
}

/// What a spell or an ability targets.
///
/// ```
/// # use deckpilot_protocol::*;
/// let targets = [Target::Player(Player::Own), Target::Card(7.into())];
/// assert_eq!(serde_json::to_string(&targets)?, r#"[{"player":"self"},{"card":7}]"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A player.
    Player(Player),
    /// The card with this `id`.
    Card(Value),
}

/// How a spell was cast, or which ability this is and how it came about.
///
/// ```
/// # use deckpilot_protocol::*;
/// let card: Card = serde_json::from_str(r#"{"name": "Blaze", "play": {"x": 3}}"#)?;
/// assert_eq!([card.play().x, Card::named("Shock").play().x], [Some(3), None]);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
#[non_exhaustive]
pub struct Play {
    /// How far it has got, unless it waits on the stack.
    #[serde(skip_serializing_if = "is_default")]
    pub stage: Option<Stage>,
    /// Whether it is an activated ability.
    #[serde(skip_serializing_if = "is_default")]
    pub activated: bool,
    /// Whether it is a triggered ability.
    #[serde(skip_serializing_if = "is_default")]
    pub triggered: bool,
    /// The ability's text, or the keyword that it comes from.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<Text>,
    /// The `id` of the ability's source, unless that has gone.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<Value>,
    /// Every target so far, in the order of choosing. One that has changed zones is null.
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Vec<Option<Target>>,
    /// The value chosen for X.
    #[serde(skip_serializing_if = "is_default")]
    pub x: Option<u32>,
    /// The modes chosen, counted from 0 in their printed order.
    #[serde(skip_serializing_if = "is_default")]
    pub modes: Vec<u32>,
    /// How many times a kicker, or another optional additional cost, was paid.
    #[serde(skip_serializing_if = "is_default")]
    pub kicked: u32,
    /// The way in which it was cast, such as `flashback` or `evoke`.
    #[serde(skip_serializing_if = "is_default")]
    pub via: Option<Via>,
    /// The zone that it was cast from.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<Zone>,
    /// The mana that was spent to cast it.
    #[serde(skip_serializing_if = "is_default")]
    pub mana_spent: ManaPool,
    /// The cards that a cost sacrificed, discarded or otherwise chose, as they last were.
    #[serde(skip_serializing_if = "is_default")]
    pub paid: Vec<Card>,
    /// The event that triggered it.
    #[serde(skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
}

impl Card {
    /// A card of which only the name is known.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let mountain = Card::named("Mountain");
    /// assert_eq!(serde_json::to_string(&mountain)?, r#""Mountain""#);
    /// let tapped = mountain.with_tapped(true);
    /// assert_eq!(serde_json::to_string(&tapped)?, r#"{"name":"Mountain","tapped":true}"#);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn named(name: impl Into<Text>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Compares names without regard to case.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// assert!(Card::named("lightning bolt").is("Lightning Bolt"));
    /// ```
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether this card, as an option names it, means `other`. Without an id, any copy will do.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let bear = |id: u32| Card::named("Grizzly Bears").with_id(Some(id.into()));
    /// assert!(Card::named("Grizzly Bears").refers_to(&bear(2)));
    /// assert!(!bear(1).refers_to(&bear(2)));
    /// ```
    pub fn refers_to(&self, other: &Self) -> bool {
        other.is(&self.name) && (self.id.is_none() || self.id == other.id)
    }

    /// Its `play`, or an empty one.
    pub fn play(&self) -> &Play {
        static EMPTY: LazyLock<Play> = LazyLock::new(Play::default);
        self.play.as_deref().unwrap_or_else(|| &EMPTY)
    }

    /// Its `status`, or an empty one.
    pub fn status(&self) -> &Status {
        static EMPTY: LazyLock<Status> = LazyLock::new(Status::default);
        self.status.as_deref().unwrap_or_else(|| &EMPTY)
    }
}

/// Leaves out the id, so that the loop guard knows a position whose objects were renumbered.
impl Hash for Card {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, &self.controller, self.tapped, self.attacking, self.plotted).hash(hasher);
        (self.power, self.toughness, &self.counters).hash(hasher);
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::named(self.name.clone()) {
            serializer.serialize_str(&self.name)
        } else {
            Self::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrObject;

        impl<'de> Visitor<'de> for NameOrObject {
            type Value = Card;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a card name, or an object with `name`")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Card, E> {
                Ok(Card::named(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Card, A::Error> {
                Card::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(NameOrObject)
    }
}

fn or_a_bare_name(schema: &mut Schema) {
    *schema = json_schema!({"anyOf": [{"type": "string"}, schema]});
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number, or text such as \"*\"")]
enum PrintedNumber {
    Number(i32),
    Text(String),
}

fn printed_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<i32>, D::Error> {
    Ok(Option::deserialize(deserializer)?.and_then(|printed| match printed {
        PrintedNumber::Number(number) => Some(number),
        PrintedNumber::Text(text) => text.trim().parse().ok(),
    }))
}

setters! {
    Play {
        with_stage => stage: Option<Stage>,
        with_activated => activated: bool,
        with_triggered => triggered: bool,
        with_text => text: Option<Text>,
        with_source => source: Option<Value>,
        with_targets => targets: Vec<Option<Target>>,
        with_x => x: Option<u32>,
        with_modes => modes: Vec<u32>,
        with_kicked => kicked: u32,
        with_via => via: Option<Via>,
        with_from => from: Option<Zone>,
        with_mana_spent => mana_spent: ManaPool,
        with_paid => paid: Vec<Card>,
        with_cause => cause: Option<Cause>,
    }
}

setters! {
    Card {
        with_name => name: Text,
        with_id => id: Option<Value>,
        with_controller => controller: Option<Player>,
        with_ability => ability: bool,
        with_tapped => tapped: bool,
        with_summoning_sick => summoning_sick: bool,
        with_attacking => attacking: bool,
        with_blocking => blocking: Option<Value>,
        with_plotted => plotted: Option<Plotted>,
        with_type_line => type_line: Option<Text>,
        with_mana_cost => mana_cost: Option<Text>,
        with_oracle_text => oracle_text: Option<Text>,
        with_power => power: Option<i32>,
        with_toughness => toughness: Option<i32>,
        with_counters => counters: BTreeMap<String, i64>,
        with_damage => damage: u32,
        with_token => token: bool,
        with_keywords => keywords: Option<Vec<Text>>,
        with_attached_to => attached_to: Option<Value>,
        with_targets => targets: Vec<Target>,
        with_play => play: Option<Box<Play>>,
        with_status => status: Option<Box<Status>>,
        with_combat => combat: Option<Box<Combat>>,
    }
}
