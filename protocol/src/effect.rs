//! What a spell or an ability has left behind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::card::{Card, Target, Text};
use crate::fields::{is_default, setters};
use crate::vocabulary::{EffectKind, Player, Until};

/// An effect that outlasts the spell or ability that made it.
///
/// ```
/// # use deckpilot_protocol::*;
/// let fog = r#"{"kind": "prevention", "source": "Fog", "until": "end_of_turn"}"#;
/// let fog: LastingEffect = serde_json::from_str(fog)?;
/// assert!(fog.source.is("Fog") && fog.until == Some(Until::EndOfTurn) && fog.affects.is_empty());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object")]
#[non_exhaustive]
pub struct LastingEffect {
    /// The card that made it. Its `play` says which ability did, and with what choices.
    pub source: Card,
    /// What sort of effect it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<EffectKind>,
    /// Who controls it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub controller: Option<Player>,
    /// The cards and players that it is about. None, if it is about whatever fits its text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub affects: Vec<Target>,
    /// When it ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<Until>,
    /// What it adds to power.
    #[serde(default, skip_serializing_if = "is_default")]
    pub power: i32,
    /// What it adds to toughness.
    #[serde(default, skip_serializing_if = "is_default")]
    pub toughness: i32,
    /// The keywords that it gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keywords: Vec<Text>,
    /// The colours that it names, such as the one chosen for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colors: Vec<Text>,
    /// The damage that it will still prevent, if there is a limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<u32>,
}

setters! {
    LastingEffect {
        with_source => source: Card,
        with_kind => kind: Option<EffectKind>,
        with_controller => controller: Option<Player>,
        with_affects => affects: Vec<Target>,
        with_until => until: Option<Until>,
        with_power => power: i32,
        with_toughness => toughness: i32,
        with_keywords => keywords: Vec<Text>,
        with_colors => colors: Vec<Text>,
        with_amount => amount: Option<u32>,
    }
}
