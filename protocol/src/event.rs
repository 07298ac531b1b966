//! What happened in the open between two requests.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::card::Card;
use crate::fields::{is_default, setters};
use crate::vocabulary::{EventKind, Player, Zone};

/// One thing that the player saw happen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object")]
#[non_exhaustive]
pub struct GameEvent {
    /// What happened.
    pub event: EventKind,
    /// Who did it, or whom it happened to. For a card, its controller or owner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub player: Option<Player>,
    /// The card that it is about, unless the player could not see it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub card: Option<Card>,
    /// `draw`: how many cards. `damage`: how much. `life`: the change, negative for a loss.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<i32>,
    /// `move`: the zone that the card left. A new token has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<Zone>,
    /// `move`: the zone that it entered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<Zone>,
}

impl GameEvent {
    /// An event that names only its player.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let cast = GameEvent::new(EventKind::Cast, Player::Opponent);
    /// let json = serde_json::to_string(&cast.with_card(Some(Card::named("Shock"))))?;
    /// assert_eq!(json, r#"{"event":"cast","player":"opponent","card":"Shock"}"#);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn new(event: EventKind, player: Player) -> Self {
        Self { event, player: Some(player), card: None, amount: None, from: None, to: None }
    }
}

setters! {
    GameEvent {
        with_card => card: Option<Card>,
        with_amount => amount: Option<i32>,
        with_from => from: Option<Zone>,
        with_to => to: Option<Zone>,
    }
}
