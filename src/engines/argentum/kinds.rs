//! The kinds of decision, action, cost and message that the adapter knows.

use serde::Deserialize;
use serde_json::Value;

use crate::engines::json::text;

/// What the game can pause for.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Decision {
    AssignDamage,
    BatchYesNo,
    BudgetModal,
    ChooseColor,
    ChooseMode,
    ChooseNumber,
    ChooseOption,
    ChooseReplacement,
    ChooseTargets,
    CombatResolution,
    Distribute,
    OrderObjects,
    PlayCard,
    ReorderLibrary,
    SearchLibrary,
    SelectCards,
    SelectManaSources,
    SplitPiles,
    YesNo,
}

impl Decision {
    pub fn of(decision: &Value) -> Option<Self> {
        let name = text(&decision["type"]).strip_suffix("Decision")?;
        Self::deserialize(Value::from(name)).ok()
    }
}

/// Those that can be among the legal actions.
const ACTIONS: [&str; 15] = [
    "ActivateAbility",
    "CastSpell",
    "CrewVehicle",
    "CycleCard",
    "DeclareAttackers",
    "DeclareBlockers",
    "ForetellCard",
    "PassPriority",
    "PlayLand",
    "PlotCard",
    "SaddleMount",
    "SuspendCardFromHand",
    "TurnFaceUp",
    "TypecycleCard",
    "UnlockRoomDoor",
];

/// Of additional costs. `Other` and `PayLife` leave nothing to choose.
const COSTS: [&str; 24] = [
    "Behold",
    "Blight",
    "BlightVariable",
    "BouncePermanent",
    "Casualty",
    "ChooseEntity",
    "CollectEvidence",
    "Conspire",
    "Craft",
    "DiscardCard",
    "ExileForTotal",
    "ExileFromGraveyard",
    "ExileFromHand",
    "ExileFromZone",
    "Other",
    "PayLife",
    "PayXLife",
    "RemoveCounters",
    "RevealCard",
    "SacrificeForCostReduction",
    "SacrificePermanent",
    "SacrificeSelf",
    "TapForTotalPower",
    "TapPermanents",
];

/// Those that reach a seat in a quick game, other than states, hands and pongs.
const MESSAGES: [&str; 21] = [
    "connected",
    "error",
    "friendPresence",
    "friendRequestReceived",
    "gameCancelled",
    "gameCreated",
    "gameOver",
    "gameStarted",
    "mulliganComplete",
    "onlinePlayersCount",
    "opponentAttackerTargets",
    "opponentBlockerAssignments",
    "opponentDisconnected",
    "opponentReconnected",
    "playerEliminated",
    "quickGameLobbyClosed",
    "quickGameLobbyState",
    "reconnected",
    "sessionReplaced",
    "spectatorCountChanged",
    "waitingForOpponentMulligan",
];

pub fn is_known_message(kind: &str) -> bool {
    MESSAGES.contains(&kind)
}

pub fn is_known_action(offer: &Value) -> bool {
    ACTIONS.contains(&text(&offer["action"]["type"]))
}

/// The name of an offer's action or cost, if the adapter does not know it.
pub fn unknown_in(offer: &Value) -> Option<&str> {
    if !is_known_action(offer) {
        return Some(text(&offer["action"]["type"]));
    }
    offer["additionalCostInfo"]["costType"].as_str().filter(|cost| !COSTS.contains(cost))
}
