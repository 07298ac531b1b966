//! A decision to be made.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::card::{Card, Text};
use crate::deck::DeckChoice;
use crate::fields::{is_default, setters};
use crate::limits::MAX_OPTIONS;
use crate::state::State;
use crate::vocabulary::{Action, Kind, Player, Via};

/// What the player is trying to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    /// Win as early as possible against an opponent who does nothing
    Goldfish,
    /// Beat an opponent who plays
    Duel,
}

/// One decision: its kind, the options on offer, and what the player sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Request {
    /// What is being decided.
    pub kind: Kind,
    /// The answer is an index into these.
    #[schemars(length(min = 1, max = MAX_OPTIONS))]
    pub options: Vec<Choice>,
    /// What the player sees.
    pub state: State,
    /// Overrides `--deck`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deck: Option<DeckChoice>,
    /// The cards of `deck` as they are printed, so that a pilot knows what it may draw.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deck_cards: Arc<[Card]>,
    /// Overrides `--objective`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objective: Option<Objective>,
    /// Asks for `scores` in the answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explain: bool,
    /// How long the pilot may think before a rule answers for it. Overrides `--deadline-ms`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deadline_ms: Option<u64>,
    /// The time left on the player's game clock.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock_ms: Option<u64>,
    /// Tells games apart for the loop guard, where several share a connection.
    #[serde(default, skip_serializing_if = "is_default")]
    pub game: Option<serde_json::Value>,
    /// Numbers the engine's prompts to both players of a game. The steps of one prompt share it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sequence: Option<u64>,
}

impl Request {
    /// A request with none of the optional fields.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let options = vec![Choice::new(Action::Keep), Choice::new(Action::Mulligan)];
    /// let request = Request::new(Kind::Mulligan, options, State::default())
    ///     .with_deck(Some(DeckChoice::Name("tron".into())))
    ///     .with_objective(Some(Objective::Goldfish));
    /// let json = serde_json::json!(request);
    /// assert!(json["deck"] == "tron" && json["objective"] == "goldfish");
    /// ```
    pub fn new(kind: Kind, options: Vec<Choice>, state: State) -> Self {
        Self {
            kind,
            options,
            state,
            deck: None,
            deck_cards: Arc::default(),
            objective: None,
            explain: false,
            deadline_ms: None,
            clock_ms: None,
            game: None,
            sequence: None,
        }
    }
}

/// One of the options on offer.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, expecting = "an object")]
#[non_exhaustive]
pub struct Choice {
    /// What it does.
    pub action: Action,
    /// The card played, chosen or targeted.
    #[serde(skip_serializing_if = "is_default")]
    pub card: Option<Card>,
    /// `cast`: how, if not from the hand for its mana cost.
    #[serde(skip_serializing_if = "is_default")]
    pub via: Option<Via>,
    /// `target`: the player targeted.
    #[serde(skip_serializing_if = "is_default")]
    pub player: Option<Player>,
    /// What the option says, such as a mode's rules text.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<Text>,
    /// `number`: the number.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<i64>,
    /// `attack`: the whole declaration.
    #[serde(skip_serializing_if = "is_default")]
    pub attackers: Vec<Card>,
    /// `block`: the whole declaration.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: Vec<Block>,
    /// The engine offers it, but the player's mana will not cover it.
    #[serde(skip_serializing_if = "is_default")]
    pub unpayable: bool,
}

impl Choice {
    /// An option that is only its action.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let face = Choice::new(Action::Target).with_player(Some(Player::Opponent));
    /// assert_eq!(serde_json::to_string(&face)?, r#"{"action":"target","player":"opponent"}"#);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn new(action: Action) -> Self {
        Self { action, ..Self::default() }
    }

    /// An option about one card.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let dart = Choice::with_card(Action::Cast, Card::named("Lava Dart"));
    /// let json = serde_json::to_string(&dart.with_via(Some(Via::Flashback)))?;
    /// assert_eq!(json, r#"{"action":"cast","card":"Lava Dart","via":"flashback"}"#);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn with_card(action: Action, card: Card) -> Self {
        Self { card: Some(card), ..Self::new(action) }
    }

    /// Whether choosing it starts nothing: a pass, a refusal, an empty declaration.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let no_blocks = Choice::new(Action::Block);
    /// assert!(no_blocks.declines());
    /// let block = Block { blocker: Card::named("Wall"), attacker: Card::named("Bear") };
    /// assert!(!no_blocks.with_blocks(vec![block]).declines());
    /// ```
    pub fn declines(&self) -> bool {
        match self.action {
            Action::Pass | Action::No | Action::Done | Action::Keep => true,
            Action::Attack => self.attackers.is_empty() && self.card.is_none(),
            Action::Block => self.blocks.is_empty() && self.card.is_none(),
            _ => false,
        }
    }
}

/// A declaration of no attack or no block keeps its empty list.
impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct EmptyDeclaration<'a> {
            #[serde(flatten, serialize_with = "Choice::serialize")]
            choice: &'a Choice,
            #[serde(flatten)]
            list: BTreeMap<&'static str, [Card; 0]>,
        }

        let field = match self.action {
            Action::Attack if self.declines() => "attackers",
            Action::Block if self.declines() => "blocks",
            _ => return Self::serialize(self, serializer),
        };
        EmptyDeclaration { choice: self, list: [(field, [])].into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// One creature blocking another.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    /// The player's creature.
    pub blocker: Card,
    /// The opponent's creature.
    pub attacker: Card,
}

setters! {
    Request {
        with_options => options: Vec<Choice>,
        with_state => state: State,
        with_deck => deck: Option<DeckChoice>,
        with_deck_cards => deck_cards: Arc<[Card]>,
        with_objective => objective: Option<Objective>,
        with_explain => explain: bool,
        with_deadline_ms => deadline_ms: Option<u64>,
        with_clock_ms => clock_ms: Option<u64>,
        with_game => game: Option<serde_json::Value>,
        with_sequence => sequence: Option<u64>,
    }
}

setters! {
    Choice {
        with_via => via: Option<Via>,
        with_player => player: Option<Player>,
        with_text => text: Option<Text>,
        with_value => value: Option<i64>,
        with_attackers => attackers: Vec<Card>,
        with_blocks => blocks: Vec<Block>,
        with_unpayable => unpayable: bool,
    }
}
