//! What a simulator needs to know of a card, beyond what can be seen at a glance.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fields::{Text, is_default, setters};
use crate::vocabulary::{Player, Until};

/// The parties to the event that triggered an ability.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
#[non_exhaustive]
pub struct Cause {
    /// The `id` of the card that moved, attacked, was cast, dealt damage or the like.
    #[serde(skip_serializing_if = "is_default")]
    pub card: Option<Value>,
    /// The `id` of the other card, such as the one that was dealt the damage.
    #[serde(skip_serializing_if = "is_default")]
    pub other: Option<Value>,
    /// Who did it, or whom it happened to.
    #[serde(skip_serializing_if = "is_default")]
    pub player: Option<Player>,
    /// How much damage, life or the like.
    #[serde(skip_serializing_if = "is_default")]
    pub amount: Option<i32>,
}

/// What the game remembers about a card in its present zone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
#[non_exhaustive]
pub struct Status {
    /// Its owner, if that is not its controller.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Player>,
    /// Whether it came to this zone this turn.
    #[serde(skip_serializing_if = "is_default")]
    pub arrived: bool,
    /// A permanent of any type that its controller has not had since their last turn began.
    #[serde(skip_serializing_if = "is_default")]
    pub newly_controlled: bool,
    /// The colours, types and names chosen for it, in lower case.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: Vec<Text>,
    /// Its designations, such as `prepared`, `monstrous` or `foretold`.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<Text>,
    /// The text of each ability that was activated this turn, once for each time. One that can
    /// be activated only once stays here.
    #[serde(skip_serializing_if = "is_default")]
    pub used: Vec<Text>,
    /// Its colours, such as `red`, if they are not those of its mana cost.
    #[serde(skip_serializing_if = "is_default")]
    pub colors: Option<Vec<Text>>,
    /// In exile: the `id` of the permanent that exiled it.
    #[serde(skip_serializing_if = "is_default")]
    pub exiled_by: Option<Value>,
    /// In exile: until when an effect lets it be played.
    #[serde(skip_serializing_if = "is_default")]
    pub playable: Option<Until>,
}

/// A creature's part in a combat, until the combat ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object")]
#[non_exhaustive]
pub struct Combat {
    /// Whether it is an attacker. If not, it is a blocker.
    #[serde(skip_serializing_if = "is_default")]
    pub attacking: bool,
    /// An attacker that was blocked, even if its blockers have gone.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: bool,
    /// The `id` of the planeswalker or battle that it attacks.
    #[serde(skip_serializing_if = "is_default")]
    pub defender: Option<Value>,
    /// The `id` of each attacker that it blocks, and that is still in the combat.
    #[serde(skip_serializing_if = "is_default")]
    pub blocking: Vec<Value>,
}

setters! {
    Cause {
        with_card => card: Option<Value>,
        with_other => other: Option<Value>,
        with_player => player: Option<Player>,
        with_amount => amount: Option<i32>,
    }
}

setters! {
    Status {
        with_owner => owner: Option<Player>,
        with_arrived => arrived: bool,
        with_newly_controlled => newly_controlled: bool,
        with_chosen => chosen: Vec<Text>,
        with_marks => marks: Vec<Text>,
        with_used => used: Vec<Text>,
        with_colors => colors: Option<Vec<Text>>,
        with_exiled_by => exiled_by: Option<Value>,
        with_playable => playable: Option<Until>,
    }
}

setters! {
    Combat {
        with_attacking => attacking: bool,
        with_blocked => blocked: bool,
        with_defender => defender: Option<Value>,
        with_blocking => blocking: Vec<Value>,
    }
}
